import numpy as np
import pytest

from antecede.graph.knowledge import Knowledge
from antecede.scoring import FamilyScorer, Scoring
from antecede.search import explain_k2
from tests import oracle
from tests.search.plain import Plain
from tests.shared import thinned
from tests.tables import FORMULAS, as_text, last, named_arcs, random_table, table_of

TABLE = random_table(3, variables=8, rows=400)
TWINS = table_of(as_text(random_table(4, 3)) | {"twin": as_text(random_table(4, 3))["v0"]})


def assert_k2_chooses_the_oracles_parents(metric, table, orderings):
    scorer, rng = FamilyScorer(table, Scoring(metric)), np.random.default_rng(0)
    for trial in range(orderings):
        ordering, limit = rng.permutation(table.variables).tolist(), 4 - trial % 4
        end = last(
            table, scorer=scorer, algorithm="k2", max_parents=limit, options={"ordering": ordering}
        )
        assert set(named_arcs(table, end)) == set(
            oracle.k2(as_text(table), ordering, metric, limit)
        )
        assert [table.variables[column] for column in end.ordering] == ordering


@pytest.mark.parametrize("metric", FORMULAS)
@pytest.mark.parametrize(
    ("table", "orderings"),
    [(TABLE, 5), (TWINS, 12), (random_table(5, 6, rows=8), 10)],
    ids=["ordinary", "tied columns", "few rows"],
)
def test_k2_chooses_the_oracles_parents(metric, table, orderings):
    assert_k2_chooses_the_oracles_parents(metric, table, orderings)


@pytest.mark.parametrize("metric", thinned(2, [*dict.fromkeys(["bic", "k2", *FORMULAS])]))
def test_k2_chooses_the_oracles_parents_in_a_wide_table(metric):
    assert_k2_chooses_the_oracles_parents(metric, random_table(6, 66, rows=40), 1)


@pytest.mark.parametrize("max_parents", [0, 1, 2, 7])
def test_k2_counts_the_scores_that_a_plain_program_asks_for(max_parents):
    end = last(TABLE, algorithm="k2", metric="k2", max_parents=max_parents)
    plain = Plain(TABLE, "k2", max_parents)
    assert end.score == pytest.approx(plain.k2(end.ordering))
    assert end.factor_evaluations == plain.asked


def test_without_an_ordering_k2_does_not_take_the_files():
    orderings = {tuple(last(TABLE, algorithm="k2", seed=seed).ordering) for seed in range(5)}
    assert len(orderings - {tuple(range(8))}) == 5


def test_the_explanation_retraces_each_choice():
    scorer, text, reasons = FamilyScorer(TABLE, Scoring("k2")), as_text(TABLE), set()
    for variable in TABLE.variables:
        told = explain_k2(scorer, TABLE.variables, 2, Knowledge(), variable)
        assert set(told.arcs) == set(oracle.k2(text, list(TABLE.variables), "k2", 2))
        assert {(parent, variable) for parent in told.choice.parents} == {
            arc for arc in told.arcs if arc[1] == variable
        }
        for step in told.choice.steps:
            best = step.candidates[0]
            after = oracle.family_score(text, variable, [*step.parents, best.variable], "k2")
            assert step.score + best.gain == pytest.approx(after)
            assert step.chosen == (best.variable if best.gain > 0 else None)
        reasons.add(told.choice.stop_reason)
    assert reasons == {"no_gain", "parent_limit", "no_candidates"}
