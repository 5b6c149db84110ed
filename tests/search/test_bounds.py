"""Branch and cut, against the dynamic programme."""

import threading
from itertools import pairwise

import numpy as np
import pytest

from antecede.scoring import FamilyScorer
from antecede.search import Settings, search
from antecede.search.exact import algorithm
from antecede.search.exact.clusters import Families, broken_clusters, rank
from antecede.search.result import summarise
from tests.search.test_beyond import proven
from tests.search.test_contract import assert_valid, outcome, random_knowledge
from tests.shared import thinned
from tests.tables import example_table, last, random_table, snapshots

WIDE = example_table("alarm", 200)
PROOF = {"algorithm": "exact", "max_parents": 2, "arc_cost": 4}


@pytest.mark.parametrize("metric", ["bic", "aic", "k2", "bdeu", "bayes"])
@pytest.mark.parametrize("seed", thinned(1, range(4)))
def test_it_finds_what_the_dynamic_programme_finds(monkeypatch, metric, seed):
    """It starts from the required arcs alone, so it has to find the network too."""
    table = random_table(seed, variables=7 + seed % 2, rows=200)
    problem = (
        table,
        metric,
        3 - seed // 2,
        random_knowledge(seed, table.variables) if seed else None,
    )
    best = proven(*problem).tally.score
    monkeypatch.setattr(algorithm, "_MOST_SUBSET_VARIABLES", 0)
    solved = proven(*problem)
    assert solved.proven_optimal
    assert (solved.tally.score, solved.upper_bound) == pytest.approx((best, best), abs=1e-5)


def test_the_bound_falls_to_the_optimum_and_no_search_passes_it():
    seen = snapshots(WIDE, **PROOF)
    bounds = [snapshot.upper_bound for snapshot in seen if snapshot.upper_bound is not None]
    assert all(before >= after for before, after in pairwise(bounds))
    assert seen[-1].proven_optimal
    assert bounds[-1] == pytest.approx(seen[-1].score, abs=1e-6)
    assert_valid(seen[-1], WIDE, 2)
    for other in "anneal", "tabu":
        end = last(WIDE, **PROOF | {"algorithm": other})
        assert (end.score <= bounds[-1], end.upper_bound) == (True, None)


def test_a_stopped_proof_keeps_its_bound_and_replays():
    stop, settings = threading.Event(), Settings(seed=1, metric="bic", **PROOF)
    for end in search(FamilyScorer(WIDE, settings.scoring), settings, stop):
        if end.upper_bound is not None:
            stop.set()
    assert end.stop_reason == "requested"
    assert summarise(WIDE, settings, end).upper_bound > end.score + 1
    again = last(WIDE, max_evaluations=end.evaluations, **PROOF)
    assert (outcome(again), again.upper_bound) == (outcome(end), end.upper_bound)


def test_without_room_for_the_solver_the_best_families_give_the_bound(monkeypatch):
    monkeypatch.setattr(algorithm, "_SOLVER_BYTES_PER_SET", 1 << 30)
    result = summarise(WIDE, Settings(metric="bic", **PROOF), last(WIDE, **PROOF))
    assert result.upper_bound > result.score + 1
    assert [note.code for note in result.notes] == ["unproven"]


@pytest.mark.parametrize("seed", range(5))
def test_a_mixture_with_cycles_breaks_clusters_that_no_network_breaks(seed):
    rng, children = np.random.default_rng(seed), np.arange(6).repeat(3)
    members = (rng.random((18, 6)) < 0.4) & (children[:, None] != np.arange(6))
    mixture, weights = Families(children, members), rng.dirichlet([1] * 3, 6).ravel()
    found = broken_clusters(mixture, weights, seed)
    assert {rank(cluster) for cluster in found} == {1, 2}
    assert all(weights[mixture.split(cluster)[1]].sum() < rank(cluster) for cluster in found)
    for places in rng.permuted(np.tile(np.arange(6), (30, 1)), axis=1):
        complete = Families(np.arange(6), places < places[:, None])
        assert all(len(complete.split(cluster)[1]) >= rank(cluster) for cluster in found)
