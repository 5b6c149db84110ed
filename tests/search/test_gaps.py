"""Drawing gaps, against exact conditionals, and searching tables that have them."""

import threading
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from antecede.analysis.networks.scores import explain_ordering
from antecede.analysis.networks.search_data import SearchData
from antecede.data.table import GAP
from antecede.graph import compare
from antecede.graph.knowledge import Knowledge
from antecede.io.networks import example_network
from antecede.model.gaps import fill, separate_cases
from antecede.scoring import FamilyScorer
from antecede.search import Settings, search
from antecede.search.result import summarise
from antecede.search.structural_em import ROUNDS
from tests.measured import measured_table
from tests.search.test_contract import assert_valid, outcome
from tests.shared import thinned
from tests.tables import example_table, last, named_arcs, random_table, snapshots, table_of

CHAIN = [("a", "b"), ("b", "c")]


def with_gaps(table, gaps):
    """`gaps[variable, row]`"""
    numbers = {n: np.where(gaps[table.index[n]], np.nan, x) for n, x in table.numbers.items()}
    return replace(table, codes=np.where(gaps, GAP, table.codes).astype(np.uint8), numbers=numbers)


def at_random(table, share, seed=0):
    return with_gaps(table, np.random.default_rng(seed).random(table.codes.shape) < share)


def noisy_chain(rows):
    rng = np.random.default_rng(0)
    a = rng.integers(2, size=rows)
    b = a ^ (rng.random(rows) < 0.2)
    return table_of({"a": a, "b": b, "c": b ^ (rng.random(rows) < 0.1)})


def only_in(table, name, rows):
    return with_gaps(table, (np.array(table.variables) == name)[:, None] & rows)


def test_a_category_is_drawn_given_its_parent_and_its_child():
    hidden = np.arange(40_000) % 2 == 0
    a, b, c = fill(only_in(noisy_chain(40_000), "b", hidden), CHAIN).codes[:, hidden]
    assert b[(a == 1) & (c == 1)].mean() == pytest.approx(0.72 / 0.74, abs=0.01)
    assert b[(a == 1) & (c == 0)].mean() == pytest.approx(0.08 / 0.26, abs=0.03)


def test_a_child_that_was_set_says_nothing_of_a_gap():
    hidden = np.arange(20_000) % 2 == 0
    table = replace(only_in(noisy_chain(20_000), "b", hidden), intervened={"c": hidden})
    a, b, c = fill(table, CHAIN).codes[:, hidden]
    assert b[(a == 1) & (c == 0)].mean() == pytest.approx(0.8, abs=0.04)


def test_a_measurement_is_drawn_from_its_conditional_also_where_gaps_depend_on_its_child():
    a, noise, more = np.random.default_rng(0).normal(size=(3, 20_000))
    b = a + noise
    c = b + more
    hidden = c > 1
    filled = fill(only_in(measured_table({"a": a, "b": b, "c": c}), "b", hidden), CHAIN)
    errors = (filled.numbers["b"] - (a + c) / 2)[hidden]
    assert (errors.mean(), errors.var()) == pytest.approx((0, 0.5), abs=0.06)
    assert np.array_equal(filled.numbers["b"][~hidden], b[~hidden])
    assert not filled.has_gaps


def test_a_measurement_is_drawn_given_a_category_that_depends_on_it():
    rng = np.random.default_rng(0)
    dose, hidden = rng.normal(size=6000), rng.random(6000) < 0.3
    ill = (rng.logistic(size=6000) < 2 * dose).astype(int)
    table = only_in(measured_table({"dose": dose, "ill": ill}), "dose", hidden)
    drawn, cases = fill(table, [("dose", "ill")]).numbers["dose"], hidden & (ill == 1)
    assert drawn[cases].mean() == pytest.approx(dose[cases].mean(), abs=0.1)


def test_each_counted_case_gets_a_draw_of_its_own():
    table = table_of({"a": [0, 0, 1, 1, 0], "b": [0, 1, 0, 1, 0]})
    table = replace(
        only_in(table, "b", np.arange(5) == 4), weights=np.array([3e5, 1e5, 1, 1, 1e6 + 1])
    )
    assert separate_cases(table).cases == table.cases
    filled = fill(table, [("a", "b")])
    assert np.average(filled.codes[1, 4:], weights=filled.weights[4:]) == pytest.approx(
        0.25, abs=0.01
    )


SMALL = at_random(random_table(1, variables=8, rows=400), 0.15)


@pytest.mark.parametrize("algorithm", thinned(1, ["chainga", "auto", "tabu"]))
def test_rounds_are_shown_and_repeat_from_the_seed(algorithm):
    seen = snapshots(SMALL, algorithm=algorithm)
    assert {s.round for s in seen if s.phase == "gaps"} == set(range(1, ROUNDS + 1))
    assert all(a.standing <= b.standing for a, b in pairwise(seen[:-1]) if a.round != b.round)
    for cost in "evaluations", "factor_evaluations", "seconds":
        assert all(getattr(a, cost) <= getattr(b, cost) for a, b in pairwise(seen))
    end, arcs = seen[-1], named_arcs(SMALL, seen[-1])
    assert_valid(end, SMALL)
    assert not end.proven_optimal
    assert end.score == FamilyScorer(fill(SMALL, arcs)).score(arcs)
    whole = FamilyScorer(random_table(1, variables=8, rows=400)).score(arcs)
    assert end.score == pytest.approx(whole, rel=0.03)
    assert outcome(last(SMALL, algorithm=algorithm)) == outcome(end)


@pytest.mark.parametrize("seed", thinned(1, range(2)))
def test_the_workbench_gives_what_k2_gives_on_its_ordering(seed):
    ordering = np.random.default_rng(seed).permutation(SMALL.variables).tolist()
    run = last(SMALL, algorithm="k2", seed=seed, options={"ordering": ordering})
    data = SearchData(SMALL, None, Settings(metric="bic", seed=7), [])
    told = explain_ordering(data, ordering, ordering[-1])
    assert (set(told.arcs), told.score) == (set(named_arcs(SMALL, run)), run.score)


def test_a_budget_of_evaluations_belongs_to_the_chosen_algorithm():
    end = last(SMALL, algorithm="random", max_evaluations=7)
    assert (end.evaluations, end.stop_reason, end.round) == (7, "evaluations", ROUNDS + 1)


def test_the_rounds_leave_half_of_the_factor_evaluations():
    seen = snapshots(SMALL, algorithm="random", max_factor_evaluations=4000)
    assert max(s.factor_evaluations for s in seen if s.phase == "gaps") < 2400
    assert (seen[-1].stop_reason, seen[-1].round) == ("factor_evaluations", ROUNDS + 1)
    assert 4000 <= seen[-1].factor_evaluations < 4100


@pytest.mark.thorough
def test_equivalent_networks_get_one_score_whatever_the_seed():
    table = at_random(noisy_chain(500), 0.2)
    ends = [last(table, algorithm="k2ga", seed=seed) for seed in range(4)]
    assert len({frozenset(end.arcs) for end in ends}) > 1
    assert [end.score for end in ends] == pytest.approx([ends[0].score] * 4, abs=1e-6)


def test_stop_keeps_the_last_rounds_network():
    stop = threading.Event()
    for end in search(FamilyScorer(SMALL), Settings(seed=1), stop):
        if end.round == 2 and not end.stop_reason:
            stop.set()
            kept = end.arcs
    assert (end.stop_reason, end.round, end.arcs) == ("requested", 2, kept)
    assert "round 2 of filling" in summarise(SMALL, Settings(metric="bic"), end).notes[0]


def test_the_time_limit_ends_the_rounds():
    end = last(SMALL, time_limit=1e-6)
    assert (end.stop_reason, end.round) == ("time", 1)


def test_answers_that_break_off_together_are_not_linked():
    rng = np.random.default_rng(0)
    table = table_of({f"q{n}": rng.integers(3, size=600) for n in range(6)})
    table = with_gaps(table, np.arange(6)[:, None] >= rng.integers(1, 12, size=600))
    assert last(table, metric="bayes", arc_cost=2).arcs == []
    required = Knowledge(required=[("q4", "q5")])
    assert named_arcs(table, last(table, knowledge=required)) == required.required


def test_columns_that_are_nearly_or_wholly_empty_and_empty_rows_do_no_harm():
    rng, whole = np.random.default_rng(0), example_table("sachs", 2000)
    columns = dict(zip(whole.variables, whole.codes, strict=True))
    table = table_of(columns | {f"rare{n}": rng.integers(3, size=2000) for n in range(4)})
    gaps = rng.random(table.codes.shape) < np.array([0] * 11 + [0.95] * 3 + [1])[:, None]
    gaps[:, :20] = True
    settings = {"algorithm": "anneal", "metric": "bayes", "arc_cost": 3}
    found = named_arcs(table, last(with_gaps(table, gaps), **settings))
    assert set(map(frozenset, found)) == set(
        map(frozenset, named_arcs(whole, last(whole, **settings)))
    )


def test_gaps_cost_few_errors():
    table, truth = example_table("child", 3000), example_network("child").arcs
    end = last(at_random(table, 0.15), algorithm="anneal", options={"effort": 0.5})
    assert compare(named_arcs(table, end), truth).counts()["cpdag_shd"] <= 6
