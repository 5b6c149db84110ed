"""Threads change no result, and independent walks decide when a search has converged."""

import threading
import time
from functools import partial

import numpy as np
import pytest

from antecede import cores
from antecede.graph import compare
from antecede.io.networks import example_network
from antecede.model import sample
from antecede.scoring import FamilyScorer
from antecede.search import Settings, check, crew, search
from antecede.search.anneal import schedule
from antecede.search.context import Search, View
from antecede.search.settings import resolve
from benchmarks.tables import read_table
from tests.measured import linear_table
from tests.search.test_contract import outcome
from tests.shared import shared_file
from tests.tables import example_table, last, named_arcs, random_table, snapshots, table_of

ALARM = example_table("alarm", 500)


@pytest.fixture
def on_threads(monkeypatch):
    """Runs a search as on a machine of so many cores, and checks that it used that many or one."""
    twin, twins = FamilyScorer.twin, []
    monkeypatch.setattr(crew, "_ALONE_SECONDS", 0)
    monkeypatch.setattr(FamilyScorer, "twin", lambda scorer: twins.append(1) or twin(scorer))

    def run(threads, table, **settings):
        monkeypatch.setattr(cores, "present", lambda: threads)
        twins.clear()
        before = threading.active_count()
        end = last(table, **settings)
        assert bool(twins) == (threads > 1)
        assert threading.active_count() <= before
        return outcome(end), end.stop_reason

    return run


@pytest.mark.parametrize(
    ("table", "settings"),
    [
        (ALARM, {}),
        (ALARM, {"metric": "bayes", "arc_cost": 3}),
        (ALARM, {"max_evaluations": 1234}),
        (ALARM, {"max_factor_evaluations": 900_000}),
        (ALARM, {"options": {"restarts": 1, "polish": True, "effort": 0.1}}),
        (linear_table(1, variables=30), {"algorithm": "anneal"}),
        (random_table(1, 12), {"algorithm": "exact"}),
    ],
)
def test_any_number_of_threads_gives_one_result(on_threads, table, settings):
    alone, *together = (on_threads(threads, table, **settings) for threads in (1, 2, 5))
    assert together == [alone, alone]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_foreseen_job_counts_only_once_it_is_given(monkeypatch, threads):
    monkeypatch.setattr(crew, "_ALONE_SECONDS", 0)
    monkeypatch.setattr(cores, "present", lambda: threads)
    trunk, begun = Search(FamilyScorer(ALARM), resolve(ALARM, Settings())[1], 1), []
    foreseen_began = threading.Event()

    def job(evaluations, fork):
        begun.append(evaluations)
        if evaluations == 10:
            foreseen_began.set()
        assert threads == 1 or foreseen_began.wait(30)
        fork.tally.evaluations += evaluations
        yield View

    trunk.tally.pause_at, foreseen = 100, partial(job, 10)
    with crew.Crew(trunk) as team:
        team.foresee(foreseen)
        for given, total in [(partial(job, 1), 1), (foreseen, 11)]:
            team.give(given)
            list(team.take())
            assert trunk.tally.evaluations == total
    assert sorted(begun) == [1, 10]


def test_threads_reach_a_target_at_the_same_evaluation(on_threads):
    target = {"options": {"target": last(ALARM).score}}
    assert on_threads(4, ALARM, **target) == on_threads(1, ALARM, **target)


def test_threads_share_a_cache_that_keeps_filling_up(on_threads):
    small = FamilyScorer(ALARM, cache_bytes=60_000)
    first = small.cache
    assert on_threads(4, ALARM, scorer=small) == on_threads(1, ALARM)
    assert small.cache.moves is not first.moves


def test_threads_that_the_clock_cuts_short_are_replayed_by_one(on_threads):
    endless = {"options": {"effort": 1000}}
    cut, reason = on_threads(3, ALARM, time_limit=0.3, **endless)
    assert reason == "time"
    assert on_threads(1, ALARM, max_evaluations=cut["evaluations"], **endless)[0] == cut


def test_a_search_converges_only_if_its_walks_agree(monkeypatch):
    assert last(ALARM, algorithm="anneal").stop_reason == "converged"
    assert last(ALARM, algorithm="anneal", options={"effort": 0.01}).stop_reason == "completed"
    monkeypatch.setattr(schedule, "_CHALLENGE", 0)
    assert last(ALARM, algorithm="anneal", options={"effort": 0.2}).stop_reason == "completed"


def test_no_walk_starts_that_could_not_afford_to_match_the_leader(monkeypatch):
    def walks(sweeps_left):
        taken = set()
        monkeypatch.setattr(schedule.Effort, "affordable", lambda *_: sweeps_left)
        monkeypatch.setattr(schedule, "_Reheat", lambda w, n: taken.add(w) or reheat(w, n))
        last(ALARM, algorithm="anneal", options={"effort": 0.3})
        return len(taken)

    reheat = schedule._Reheat
    assert walks(1) == 1
    assert walks(1000) > 1


def test_walks_that_share_a_trap_do_not_end_the_search_in_it():
    """Short walks end 5 below the best known score, and with this seed many agree on that."""
    table = read_table(shared_file("data/benchmarks/hailfinder-5000.csv.gz"))
    assert last(table, metric="bic", max_parents=4, seed=1083).score > -251_951


def test_more_effort_goes_on_after_the_walks_agree():
    usual, more = (last(ALARM, algorithm="anneal", options={"effort": e}) for e in (1, 4))
    assert more.evaluations > 2 * usual.evaluations


def test_seeds_agree_on_a_table_of_many_states():
    rng = np.random.default_rng(0)
    columns = [rng.integers(40, size=2000), rng.integers(6, size=2000)]
    for states in [30, 5, 50, 8, 4, 25, 6, 12, 40, 3]:
        one, other = (columns[at] for at in rng.choice(len(columns), 2, replace=False))
        rule = rng.integers(states, size=(50, 50))[one, other % 4]
        columns.append(np.where(rng.random(2000) < 0.2, rng.integers(states, size=2000), rule))
    table = table_of({f"v{n}": cells for n, cells in enumerate(columns)})
    shared = {"metric": "bayes", "arc_cost": 3, "max_parents": 3}
    best = last(table, algorithm="exact", **shared).score
    for seed in range(3):
        end = snapshots(table, algorithm="anneal", seed=seed, **shared)[-1]
        assert (end.stop_reason, end.score) == ("converged", pytest.approx(best, abs=1.5))


@pytest.mark.parametrize(("present", "limit", "busy", "most"), [(4, 3, 1, 3), (4, None, 2, 2)])
def test_spread_keeps_the_order_and_to_its_share(monkeypatch, present, limit, busy, most):
    monkeypatch.setattr(cores, "present", lambda: present)
    monkeypatch.setattr(cores, "_limit", limit)
    monkeypatch.setattr(cores, "_sharers", busy)
    running, seen, together = set(), [], threading.Barrier(most)

    def square(number):
        running.add(number)
        together.wait(30)
        time.sleep(0.01 * (number % 2))
        seen.append((len(running), cores.allowed()))
        running.remove(number)
        return number**2

    assert list(cores.spread(square, range(6))) == [0, 1, 4, 9, 16, 25]
    assert max(seen) == (most, 1)


@pytest.mark.thorough
def test_two_young_walks_on_a_tall_table_are_no_agreement():
    """With this seed two agree after a few sweeps, on a network with 18 errors."""
    alarm = example_network("alarm")
    table, settings = sample(alarm.model, 50_000, 50_002), Settings(seed=50_002)
    settings = check(table, settings)
    *_, end = search(FamilyScorer(table, settings.scoring), settings)
    assert compare(named_arcs(table, end), alarm.arcs).cpdag_shd <= 2
