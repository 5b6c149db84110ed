"""What every algorithm promises."""

import threading
from collections import Counter
from itertools import cycle, pairwise, permutations

import numpy as np
import pytest

from antecede.graph.knowledge import Knowledge
from antecede.scoring import FamilyScorer, Scoring
from antecede.search import ALGORITHMS, Settings, search
from tests import oracle
from tests.shared import thinned
from tests.tables import (
    FORMULAS,
    as_text,
    example_table,
    last,
    named_arcs,
    random_table,
    snapshots,
    table_of,
)

pytestmark = pytest.mark.parametrize("algorithm", ALGORITHMS)

TABLE = random_table(1, variables=9, rows=300)
QUICK = {"anneal": {"effort": 0.05}, "auto": {"effort": 0.05}, "random": {"orderings": 300}}


def quick(algorithm, **options):
    return {"algorithm": algorithm, "options": QUICK.get(algorithm, {}) | options}


def endless(algorithm):
    """Settings and a table on which the search would go on for minutes."""
    if algorithm == "exact":
        return random_table(2, variables=24, rows=300), {"algorithm": algorithm, "max_parents": 5}
    return example_table("alarm", 500), quick(algorithm, restarts=10**9)


def outcome(snapshot):
    return snapshot.model_dump(
        include={"score", "arcs", "ordering", "evaluations", "factor_evaluations"}
    )


def assert_valid(snapshot, table, max_parents=4):
    assert sorted(snapshot.ordering) == list(range(len(table.variables)))
    place = snapshot.ordering.index
    assert all(place(parent) < place(child) for parent, child in snapshot.arcs)
    assert len(set(snapshot.arcs)) == len(snapshot.arcs)
    assert max(Counter(child for _, child in snapshot.arcs).values(), default=0) <= max_parents


@pytest.mark.parametrize(("metric", "max_parents"), list(zip(FORMULAS, cycle([4, 2, 1, 30]))))
def test_every_snapshot_is_a_dag_with_its_true_score(algorithm, metric, max_parents):
    seen = snapshots(TABLE, metric=metric, ess=3, max_parents=max_parents, **quick(algorithm))
    for snapshot in {snapshot.score: snapshot for snapshot in seen}.values():
        assert_valid(snapshot, TABLE, max_parents)
        rescored = oracle.score(as_text(TABLE), named_arcs(TABLE, snapshot), metric, 3)
        assert snapshot.score == pytest.approx(rescored, abs=1e-6)
    for before, after in pairwise(seen):
        assert before.score <= after.score
        assert before.evaluations <= after.evaluations
        assert before.factor_evaluations <= after.factor_evaluations
        assert before.stop_reason is None
    assert seen[-1].stop_reason in ("converged", "completed")
    assert seen[-1].score > seen[0].score


def test_each_arc_is_paid_for(algorithm):
    free, dear = (last(TABLE, arc_cost=cost, **quick(algorithm)) for cost in (0, 30))
    rescored = oracle.score(as_text(TABLE), named_arcs(TABLE, dear), "bic") - 30 * len(dear.arcs)
    assert dear.score == pytest.approx(rescored, abs=1e-6)
    assert 0 < len(dear.arcs) < len(free.arcs)


@pytest.mark.parametrize("table", [TABLE, example_table("alarm", 300)], ids=["small", "alarm"])
def test_the_result_does_not_depend_on_the_cache(algorithm, table):
    table = TABLE if algorithm == "exact" else table
    settings = (
        quick(algorithm) if algorithm == "exact" else quick(algorithm, restarts=1, polish=True)
    )
    used = FamilyScorer(table)
    last(table, scorer=used, algorithm="random", seed=7, max_parents=2, max_evaluations=200)
    tiny = FamilyScorer(table, cache_bytes=1)
    first_cache = tiny.cache
    cold, warm, full = (
        outcome(last(table, scorer=scorer, max_evaluations=5000, **settings))
        for scorer in (None, used, tiny)
    )
    assert cold == warm == full
    assert tiny.cache is not first_cache


@pytest.mark.parametrize("budget", [1, 7, 150])
def test_the_evaluation_budget_is_kept(algorithm, budget):
    table, settings = endless(algorithm)
    end = last(table, max_evaluations=budget, **settings)
    assert (end.evaluations, end.stop_reason) == (budget, "evaluations")
    assert_valid(end, table, 5)


@pytest.mark.parametrize("budget", [1, 400_000])
def test_the_evaluation_that_spends_the_factor_evaluations_is_the_last(algorithm, budget):
    table, settings = endless(algorithm)
    budget = min(budget, 20_000) if algorithm == "tabu" else budget  # Its steps score few families.
    end = last(table, max_factor_evaluations=budget, **settings)
    assert end.stop_reason == "factor_evaluations"
    assert end.factor_evaluations >= budget
    assert outcome(last(table, max_evaluations=end.evaluations, **settings)) == outcome(end)
    if end.evaluations > 1 and "chain" not in algorithm:  # K2 on the best chains follows any end
        before = last(table, max_evaluations=end.evaluations - 1, **settings)
        assert before.factor_evaluations < budget


def test_a_run_cut_by_the_clock_is_replayed_by_its_evaluation_count(algorithm):
    table, settings = endless(algorithm)
    cut = last(table, time_limit=0.15, **settings)
    assert cut.stop_reason == "time"
    assert outcome(last(table, max_evaluations=cut.evaluations, **settings)) == outcome(cut)


def test_stop_is_answered_before_any_more_work(algorithm):
    table, settings = endless(algorithm)
    stop, after = threading.Event(), []
    for snapshot in search(FamilyScorer(table), Settings(seed=1, **settings), stop):
        if snapshot.evaluations >= 50:
            stop.set()
            after.append(snapshot)
    assert [snapshot.stop_reason for snapshot in after] == [None, "requested"]
    assert after[0].evaluations == after[1].evaluations
    assert after[1].arcs


def test_a_target_ends_the_search(algorithm):
    table, settings = endless(algorithm)
    target = last(table, max_evaluations=3, **settings).score - 1
    options = settings.pop("options", {}) | {"target": target}
    end = last(table, options=options, **settings)
    assert end.stop_reason == "target"
    assert end.score >= target


DEGENERATE = {
    "one column": {"a": [0, 1, 1, 0]},
    "one row": {"a": [0], "b": [1], "c": [2]},
    "constant and identical": {"a": [0, 1] * 20, "b": [0, 1] * 20, "c": [0] * 40, "d": [5] * 40},
}


@pytest.mark.parametrize("metric", thinned(1, ["bdeu", "bic", "k2"]))
@pytest.mark.parametrize("kind", DEGENERATE)
def test_degenerate_tables(algorithm, kind, metric):
    table = table_of(DEGENERATE[kind])
    end = last(table, metric=metric, **quick(algorithm))
    assert_valid(end, table)
    assert [set(arc) for arc in end.arcs] == ([{0, 1}] if "identical" in kind else [])
    assert end.score == pytest.approx(
        FamilyScorer(table, Scoring(metric)).score(named_arcs(table, end))
    )


def test_a_parent_limit_of_zero_gives_no_arcs(algorithm):
    assert last(TABLE, max_parents=0, **quick(algorithm)).arcs == []


def random_knowledge(seed, names):
    """It agrees with one hidden ordering, so some network obeys it."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(names).tolist()
    required = [(order[a], order[b]) for a, b in np.sort(rng.permutation(6)[:4].reshape(2, 2))]
    arcs = [arc for arc in permutations(names, 2) if arc not in required]
    return Knowledge(
        required=required,
        forbidden=[arcs[at] for at in rng.integers(len(arcs), size=6)],
        tiers=[order[:2], order[3:5]] if seed % 2 else [],
        roots=order[: seed % 3 == 0],
        leaves=order[-1:] if seed % 4 == 0 else [],
    )


@pytest.mark.parametrize("seed", thinned(2, range(8)))
def test_knowledge_is_obeyed_and_costs_no_more_than_it_must(algorithm, seed):
    table = random_table(seed, rows=300)
    knowledge = random_knowledge(seed, table.variables)
    shared = {"knowledge": knowledge, "max_parents": 1 + seed % 3, "seed": seed}
    seen = snapshots(table, **shared, **quick(algorithm))
    tier = {name: number for number, names in enumerate(knowledge.tiers) for name in names}
    for snapshot in seen:
        assert_valid(snapshot, table, shared["max_parents"])
        arcs = named_arcs(table, snapshot)
        assert set(knowledge.required) <= set(arcs)
        for parent, child in arcs:
            assert (parent, child) not in knowledge.forbidden
            assert child not in knowledge.roots
            assert parent not in knowledge.leaves
            assert tier.get(parent, -1) <= tier.get(child, 9)
    assert seen[-1].score == pytest.approx(FamilyScorer(table).score(named_arcs(table, seen[-1])))

    best = last(table, algorithm="exact", **shared).score
    assert seen[-1].score <= best + 1e-6
    if algorithm != "exact":
        thorough = last(table, **shared, **quick(algorithm, restarts=30, polish=True))
        assert thorough.score == pytest.approx(best, abs=1e-6)
