"""The searches that go past the papers: exact, anneal, polish, tabu and auto."""

import threading
from itertools import pairwise
from math import comb

import numpy as np
import pytest

from antecede.errors import InputError
from antecede.graph.knowledge import Knowledge, constrain
from antecede.io.networks import example_network
from antecede.scoring import FamilyScorer, Scoring
from antecede.scoring.families import HaltedError
from antecede.search import Settings, check
from antecede.search.anneal.cached import CachedAnnealer
from antecede.search.anneal.cooling import FROZEN
from antecede.search.anneal.graft import Candidate, graft
from antecede.search.anneal.reorder import make_way
from antecede.search.anneal.slide import slide
from antecede.search.context import Search
from antecede.search.exact.algorithm import ExactOptions, _prove
from antecede.search.stopping import StopRules
from tests import oracle
from tests.search.plain import Plain, is_acyclic
from tests.shared import thinned
from tests.tables import (
    FORMULAS,
    example_table,
    last,
    named_arcs,
    random_table,
    snapshots,
    table_of,
)


def new_run(table, metric="bic", max_parents=4, knowledge=None, arc_cost=0):
    constraints = constrain(knowledge or Knowledge(), table.variables, max_parents)
    run = Search(FamilyScorer(table, Scoring(metric, arc_cost=arc_cost)), constraints, seed=1)
    run.tally.pause_at = 2**62
    return run


def proven(*arguments):
    """The proof alone, without the annealing that usually finds the answer first."""
    run = new_run(*arguments)
    list(_prove(run, ExactOptions()))
    return run


@pytest.mark.parametrize("metric", FORMULAS)
@pytest.mark.parametrize("seed", range(6))
def test_exact_equals_brute_force(metric, seed):
    table, limit = random_table(seed, variables=1 + seed, rows=30 + 60 * seed), 5 - seed % 3 * 2
    plain, run = Plain(table, metric, limit), proven(table, metric, limit)
    assert run.tally.score == pytest.approx(plain.optimum(), abs=1e-6)
    assert plain.total(run.best_parents()) == pytest.approx(plain.optimum(), abs=1e-6)


@pytest.mark.parametrize("metric", oracle.FORMULAS)
@pytest.mark.parametrize("arc_cost", [1.5, 12])
def test_exact_equals_brute_force_with_an_arc_cost(metric, arc_cost):
    table = random_table(9, variables=5, rows=120)
    best = Plain(table, metric, 3, arc_cost).optimum()
    assert proven(table, metric, 3, None, arc_cost).tally.score == pytest.approx(best)


def test_exact_equals_brute_force_under_knowledge():
    table = random_table(8)
    knowledge = Knowledge(required=[("v3", "v1")], forbidden=[("v0", "v2")], roots=["v4"])

    def obeys(child, parents):
        return {1: 3 in parents, 2: 0 not in parents, 4: not parents}.get(child, True)

    best = Plain(table, "bic", 2).optimum(obeys)
    assert proven(table, "bic", 2, knowledge).tally.score == pytest.approx(best)


def test_exact_finds_parents_that_help_only_together():
    a, b, c = np.random.default_rng(0).integers(2, size=(3, 400))
    end = last(table_of({"a": a, "b": b, "c": c, "parity": a ^ b ^ c}))
    assert len(end.arcs) == 3
    assert end.proven_optimal


def test_exact_on_many_blocks_equals_the_sum_of_independent_parts():
    parts = [random_table(seed, variables=5, rows=300) for seed in range(3)]
    columns = {f"{n}{v}": p.codes[v] for v in range(5) for n, p in enumerate(parts)}
    apart = Knowledge(forbidden=[(a, b) for a in columns for b in columns if a[0] != b[0]])
    best = sum(Plain(part).optimum() for part in parts)
    assert proven(table_of(columns), "bic", 4, apart).tally.score == pytest.approx(best)


def test_exact_counts_each_parent_set_once_where_nothing_can_be_pruned():
    run = proven(random_table(1, variables=7), "k2", 3)
    assert run.tally.factor_evaluations == 7 * sum(comb(6, size) for size in range(4))


@pytest.mark.parametrize(("variables", "max_parents"), [(37, 8), (1000, 4), (24, 20), (27, 26)])
def test_exact_refuses_what_it_cannot_list_and_names_the_highest_limit_that_fits(
    variables, max_parents
):
    def checked(limit):
        return check(random_table(1, variables, 5), Settings(algorithm="exact", max_parents=limit))

    with pytest.raises(InputError, match=r"of \d+ fits") as refusal:
        checked(max_parents)
    named = int(str(refusal.value).split()[-2])
    assert checked(named).max_parents == named
    with pytest.raises(InputError):
        checked(named + 1)


def settled(table, metric="bic", max_parents=4):
    run = new_run(table, metric, max_parents)
    annealer = CachedAnnealer(run, run.required)
    list(annealer.cool(np.arange(0), 1, 1.0, 1.0))
    return run, annealer.walk


def network_of(run, walk):
    return [frozenset(parents) for parents in run.scorer.parents(walk.families)]


@pytest.mark.parametrize(("metric", "max_parents"), [("bic", 4), ("k2", 2), ("bdeu", 3)])
def test_a_cold_slide_takes_the_best_position_at_a_plain_programs_cost(metric, max_parents):
    table = random_table(2, variables=9, rows=400)
    run, walk = settled(table, metric, max_parents)
    plain = Plain(table, metric, max_parents)
    for child, place in enumerate(walk.positions):
        assert (
            plain.climb(child, frozenset(), walk.ordering[:place]) == network_of(run, walk)[child]
        )
    assert run.tally.factor_evaluations == plain.asked
    for slider in range(9):
        plain.asked = walk.costs.factor_evaluations = 0
        totals = plain.slide(walk.ordering.tolist(), network_of(run, walk), slider)
        run.call(slide, walk, slider, FROZEN)
        assert totals[walk.positions[slider]] == pytest.approx(max(totals.values()))
        assert plain.total(network_of(run, walk)) == pytest.approx(max(totals.values()))
        assert walk.costs.factor_evaluations == plain.asked


def test_a_warm_slide_draws_positions_by_their_boltzmann_weight():
    table = random_table(2, variables=7, rows=100)
    run, walk = settled(table)
    arrays = walk.ordering, walk.positions, walk.families, walk.relevant, walk.checks
    start, slider = [array.copy() for array in arrays], int(walk.ordering[3])
    totals = Plain(table).slide(walk.ordering.tolist(), network_of(run, walk), slider)
    weights = np.exp((np.array([totals[place] for place in range(7)]) - max(totals.values())) / 5)
    drawn = np.zeros(7)
    for _ in range(4000):
        run.call(slide, walk, slider, 5.0)
        drawn[walk.positions[slider]] += 1
        for array, saved in zip(arrays, start, strict=True):
            array[:] = saved
    assert np.ptp(weights) > 0.2
    assert drawn / 4000 == pytest.approx(weights / weights.sum(), abs=0.025)


def test_making_way_keeps_the_network_and_frees_the_slider():
    run, walk = settled(example_table("alarm", 300))
    network = network_of(run, walk)
    for slider in range(37):
        run.call(make_way, walk, slider)
        assert list(walk.ordering[walk.positions]) == list(range(37))
        assert all(walk.positions[p] < walk.positions[c] for c in range(37) for p in network[c])
        descendants = {slider}
        for child in walk.ordering:
            descendants |= {child} if network[child] & descendants else set()
        assert set(walk.ordering[38 - len(descendants) :]) == descendants - {slider}


def test_grafting_takes_the_better_part_of_each_network():
    stock = Candidate([[], [0], [], [2]], np.array([-5.0, -1, -5, -3]))
    donor = Candidate([[1], [], [3], []], np.array([-2.0, -5, -1, -5]))
    assert graft(stock, donor).parents == [[], [0], [3], []]


def test_grafting_never_makes_a_cycle_or_a_loss():
    rng = np.random.default_rng(0)

    def candidate():
        order = rng.permutation(8)
        parents = [
            [p for p in range(8) if order[p] < order[c] and rng.random() < 0.3] for c in range(8)
        ]
        return Candidate(parents, np.array([worth(*family) for family in enumerate(parents)]))

    def worth(child, parents):
        return np.random.default_rng([child, *parents]).random()

    gains = []
    for _ in range(100):
        stock = candidate()
        parents = graft(stock, candidate()).parents
        assert is_acyclic(parents)
        gains.append(sum(worth(*family) for family in enumerate(parents)) - stock.scores.sum())
    assert min(gains) > -1e-9
    assert max(gains) > 1


@pytest.mark.parametrize("metric", thinned(2, FORMULAS))
def test_anneal_reaches_the_proven_optimum(metric):
    table = example_table("child", 1000)
    best = proven(table, metric, 3).tally.score
    end = last(table, algorithm="anneal", metric=metric, max_parents=3)
    assert end.score == pytest.approx(best, abs=1e-6)
    assert not end.proven_optimal


def test_anneal_finds_two_parents_that_help_only_together():
    noise = np.random.default_rng(0).integers(2, size=(30, 500))
    table = table_of({f"v{n}": cells for n, cells in enumerate([*noise, noise[7] ^ noise[19]])})
    arcs = last(table, algorithm="anneal", options={"effort": 0.3}).arcs
    assert sum(set(arc) <= {7, 19, 30} for arc in arcs) == 2


def test_auto_proves_small_tables_and_anneals_large_ones():
    assert last(example_table("sachs", 1000)).proven_optimal
    table = example_table("alarm", 3000)
    end = last(table)
    assert (end.proven_optimal, end.stop_reason) == (False, "converged")
    assert end.score > FamilyScorer(table).score(example_network("alarm").arcs)


def test_polish_and_restarts_improve_on_one_k2_pass():
    table = example_table("alarm", 1000)
    once, polished, again = (
        last(table, algorithm="k2", options=options)
        for options in ({}, {"polish": True}, {"restarts": 9})
    )
    assert polished.score > once.score
    assert polished.found_in == "polish"
    assert again.score > once.score
    assert (again.evaluations, again.restart) == (10, 9)


@pytest.mark.parametrize("seed", range(3))
def test_tabu_without_a_memory_is_plain_hill_climbing(seed):
    table = random_table(seed, rows=300)
    plain = Plain(table, "k2", 2)
    score, steps = plain.hill_climb()
    end = last(
        table, algorithm="tabu", metric="k2", max_parents=2, options={"tenure": 0, "stall": 1}
    )
    assert end.score == pytest.approx(score)
    assert (end.evaluations, end.factor_evaluations) == (steps, plain.asked)


def test_tabu_walks_downhill_to_get_past_hill_climbing():
    table = example_table("insurance", 2000)
    seen = snapshots(table, algorithm="tabu")
    assert any(after.fitness < before.fitness for before, after in pairwise(seen[1:]))
    assert seen[-1].score > last(table, algorithm="tabu", options={"tenure": 0, "stall": 1}).score


@pytest.mark.parametrize("metric", ["bic", "k2"])
@pytest.mark.parametrize("seed", range(3))
def test_tabu_keeps_no_arc_that_earns_nothing(metric, seed):
    child = example_table("child", 1000)
    columns = dict(zip(child.variables, child.codes, strict=True))
    table = table_of(columns | {"constant": [0] * 1000, "copy": columns["Disease"]})
    arcs = named_arcs(table, last(table, algorithm="tabu", metric=metric, seed=seed))
    scorer = FamilyScorer(table, Scoring(metric))
    assert all(scorer.score(set(arcs) - {arc}) < scorer.score(arcs) - 1e-9 for arc in arcs)


def test_counting_is_broken_off_when_a_search_does_not_answer_stop():
    scorer, stop = FamilyScorer(random_table(1)), threading.Event()

    def count_for_ever():
        while True:
            scorer.score_additions(0, [1])

    stop.set()
    with pytest.raises(HaltedError), StopRules(Settings(), stop).watching(scorer.objective):
        count_for_ever()
    assert scorer.family("v0", ["v1"]) < 0
