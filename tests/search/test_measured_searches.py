"""Every algorithm on tables with measurements, whose scores may be positive."""

import threading
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest

from antecede.graph import compare
from antecede.scoring import FamilyScorer
from antecede.search import ALGORITHMS, Settings, search
from tests.measured import least_squares, linear_columns, linear_table, measured_table
from tests.search.test_contract import assert_valid, outcome, quick, random_knowledge
from tests.shared import thinned
from tests.tables import last, named_arcs, snapshots

# Categories of two states keep to the walk on regressions, and larger ones take the cached walk.
KINDS = pytest.mark.parametrize("categories", [0, 1, 3])
WIDE = linear_table(1, variables=40)
ENDLESS = quick("anneal", restarts=10**9)


def brute_force(table, max_parents, arc_cost=0):
    names = table.variables
    scores = {
        (child, frozenset(parents)): least_squares(table, child, parents) - arc_cost * size
        for child in names
        for size in range(max_parents + 1)
        for parents in combinations(set(names) - {child}, size)
    }
    return max(
        sum(
            max(s for (c, parents), s in scores.items() if c == child and parents <= {*order[:at]})
            for at, child in enumerate(order)
        )
        for order in permutations(names)
    )


@KINDS
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_snapshot_is_a_dag_with_its_positive_score(algorithm, categories):
    table = linear_table(2, variables=8, categories=categories, unit=1e-3)
    seen = snapshots(table, max_parents=3, **quick(algorithm))
    for snapshot in {snapshot.score: snapshot for snapshot in seen}.values():
        assert_valid(snapshot, table, 3)
        arcs = named_arcs(table, snapshot)
        families = ((name, [p for p, c in arcs if c == name]) for name in table.variables)
        assert snapshot.score == pytest.approx(sum(least_squares(table, *f) for f in families))
    assert all(before.score <= after.score for before, after in pairwise(seen))
    assert seen[-1].score > seen[0].score > 0


@KINDS
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("algorithm", ["exact", "anneal"])
def test_the_optimum_is_that_of_brute_force(algorithm, seed, categories):
    table = linear_table(seed, variables=5, rows=120, categories=categories, unit=1e-3)
    if seed == 1:
        table = measured_table(table.numbers, intervened={"v4": np.arange(120) < 50})
    rules = {"max_parents": 2 + seed, "arc_cost": 4 * seed}
    end = last(table, **rules, **quick(algorithm))
    assert 0 < end.score == pytest.approx(brute_force(table, **rules), abs=1e-5)


@pytest.mark.parametrize("algorithm", ["k2aco", "chainaco"])
@pytest.mark.parametrize("heuristic", ["inverse", "gain"])
def test_ants_walk_alike_whatever_the_sign_of_the_scores(algorithm, heuristic):
    settings = {"max_evaluations": 60, **quick(algorithm, heuristic=heuristic)}
    small, large = (
        snapshots(linear_table(3, variables=12, unit=unit), **settings)
        for unit in (2.0**-20, 2.0**20)
    )
    assert large[-1].score < 0 < small[-1].score
    assert small[-1].ordering == large[-1].ordering
    assert small[-1].heat_map == large[-1].heat_map


def test_units_and_the_order_of_columns_leave_the_class_as_it_is():
    columns = linear_columns(4, variables=25, rows=500)
    units = 10.0 ** np.random.default_rng(1).choice([-9, 0, 9], 25)
    moved = {name: columns[name] * unit for name, unit in zip(sorted(columns), units, strict=True)}
    one, other = (
        named_arcs(table, last(table, arc_cost=3))
        for table in map(measured_table, (columns, moved))
    )
    assert len(one) > 30
    assert compare(one, other).cpdag_shd == 0


@pytest.mark.parametrize("seed", thinned(4, range(12)))
def test_knowledge_is_obeyed_and_costs_no_more_than_it_must(seed):
    table = linear_table(seed)
    knowledge = random_knowledge(seed, table.variables)
    rules = {"knowledge": knowledge, "max_parents": 1 + seed % 3, "seed": seed}
    seen = snapshots(table, **rules, algorithm="anneal")
    for snapshot in seen:
        assert_valid(snapshot, table, rules["max_parents"])
        arcs = set(named_arcs(table, snapshot))
        assert set(knowledge.required) <= arcs
        assert arcs.isdisjoint(knowledge.forbidden)
    assert seen[-1].score == pytest.approx(last(table, algorithm="exact", **rules).score, abs=1e-6)


@pytest.mark.parametrize("max_parents", [0, 3, 30])
@pytest.mark.parametrize("rows", [2, 8, 200])
@pytest.mark.parametrize("algorithm", ["anneal", "tabu", "k2"])
def test_copies_sums_constants_and_few_rows_give_a_true_score(algorithm, rows, max_parents):
    columns = linear_columns(5, variables=10, rows=rows)
    columns |= {f"copy {n}": columns["v0"] * 1.8**n + 32 for n in range(3)}
    columns |= {f"sum {n}": columns[f"v{n}"] + columns[f"v{n + 1}"] for n in range(4)}
    columns |= {"rounded": columns["v7"].round(4), "constant": np.full(rows, 0.1)}
    table = measured_table(columns)
    end = last(table, max_parents=max_parents, max_evaluations=2000, **quick(algorithm))
    assert_valid(end, table, max_parents)
    arcs = named_arcs(table, end)
    assert end.score == pytest.approx(FamilyScorer(table).score(arcs))
    assert not any("constant" in arc for arc in arcs)
    if rows == 200 and max_parents:
        assert {"rounded", "v7"} in map(set, arcs)


@pytest.mark.parametrize("budget", [1, 7, 150])
def test_the_evaluation_budget_is_kept(budget):
    end = last(WIDE, max_evaluations=budget, **ENDLESS)
    assert (end.evaluations, end.stop_reason) == (budget, "evaluations")
    assert end.arcs


def test_a_run_cut_by_the_clock_is_replayed_by_its_evaluation_count():
    cut = last(WIDE, time_limit=0.3, **ENDLESS)
    assert cut.stop_reason == "time"
    assert outcome(last(WIDE, max_evaluations=cut.evaluations, **ENDLESS)) == outcome(cut)


def test_stop_is_answered_before_any_more_work():
    stop, after = threading.Event(), []
    for snapshot in search(FamilyScorer(WIDE), Settings(seed=1, **ENDLESS), stop):
        if snapshot.evaluations >= 50:
            stop.set()
            after.append(snapshot)
    assert [snapshot.stop_reason for snapshot in after] == [None, "requested"]
    assert after[0].evaluations == after[1].evaluations


def test_the_walk_starts_from_the_ordering_given():
    names = list(WIDE.variables[::-1])
    end = last(WIDE, max_evaluations=1, **quick("anneal", ordering=names))
    assert [WIDE.variables[variable] for variable in end.ordering] == names


@KINDS
@pytest.mark.parametrize("algorithm", ["anneal", "k2ga", "tabu"])
def test_the_result_does_not_depend_on_the_cache(algorithm, categories):
    table = linear_table(6, variables=14, categories=categories)
    used = FamilyScorer(table)
    last(table, scorer=used, algorithm="random", seed=7, max_evaluations=200)
    cold, warm, full = (
        outcome(last(table, scorer=s, max_evaluations=500, **quick(algorithm, polish=True)))
        for s in (None, used, FamilyScorer(table, cache_bytes=1))
    )
    assert cold == warm == full
