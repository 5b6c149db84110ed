"""What is concluded from an experiment's runs, on made-up outcomes and on a small real design."""

import json
from zipfile import ZipFile

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

import antecede
from antecede.analysis.experiments.comparisons import advise, compare_across, compare_cells
from antecede.analysis.experiments.design import Design
from antecede.analysis.experiments.measures import Outcome
from antecede.analysis.experiments.record import Record, RunState
from antecede.analysis.experiments.results import read_results
from antecede.analysis.statistics.descriptive import attainment, expected_running_times


def design_of(searches, **data):
    return Design(arms=[{"algorithm": "k2", "label": name} for name in searches], **data)


def record_of(design, scores, changes=lambda cell: {}):
    """`scores[cell][repeat]`"""
    outcomes = [
        Outcome(cell, repeat, score, 1, 100, 1, 5, None)._replace(**changes(cell))
        for cell, row in enumerate(np.asarray(scores).tolist())
        for repeat, score in enumerate(row)
    ]
    runs = [RunState(each.cell, each.repeat, "finished") for each in outcomes]
    return Record(design, runs, outcomes, lambda *_: [])


RNG = np.random.default_rng(1)
# Samples differ by hundreds, and searches by a few.
SAMPLED = RNG.normal(-9000, 300, 10) + RNG.normal([[0], [-6], [-7]], 1, (3, 10))
ON_SAMPLES = record_of(design_of("abc", networks=["asia"], rows=[100]), SAMPLED)


def test_runs_on_shared_samples_are_paired():
    tests = compare_cells(ON_SAMPLES, [], None, "score")

    assert (tests.paired, tests.measure.name) == (True, "gap")
    assert max(box.high for box in tests.boxes) < 15
    pairs = ((0, 1), (0, 2), (1, 2))
    expected = [min(1, 3 * stats.ttest_rel(*SAMPLED[list(pair)]).pvalue) for pair in pairs]
    assert [pair.p for pair in tests.pairs] == pytest.approx(expected)
    friedman = stats.friedmanchisquare(*SAMPLED)
    assert (tests.friedman.statistic, tests.friedman.p) == pytest.approx(tuple(friedman))
    search, sample = np.indices(SAMPLED.shape).reshape(2, -1)
    long = pd.DataFrame({"search": search, "sample": sample, "score": SAMPLED.ravel()})
    anova = AnovaRM(long, "score", "sample", ["search"]).fit().anova_table.iloc[0]
    assert (tests.anova.statistic, tests.anova.p) == pytest.approx(
        (anova["F Value"], anova["Pr > F"]), rel=1e-6, abs=0
    )


def test_a_control_is_tested_against_each_other_search_alone():
    tests = compare_cells(ON_SAMPLES, [], None, "gap", ON_SAMPLES.cells[2].label)

    expected = [min(1, 2 * stats.ttest_rel(SAMPLED[one], SAMPLED[2]).pvalue) for one in (0, 1)]
    assert [pair.p for pair in tests.pairs] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("searches", "control", "needed"),
    [("ab", None, 6), ("abc", None, 7), ("abcdef", None, 10), ("abcdef", "a", 8)],
)
def test_the_advice_names_the_fewest_datasets_on_which_a_sure_winner_differs(
    searches, control, needed
):
    for count in (needed - 1, needed):
        design = design_of(searches, datasets=list(map(str, range(count))), repeats=1)
        scores = -np.outer(np.arange(1, count + 1), np.arange(len(searches))).reshape(-1, 1)

        across = compare_across(record_of(design, scores), [], "gap", control)

        assert any(pair.significant for pair in across.ranking.pairs) == (count == needed)
        assert any(f"need {needed} datasets" in note for note in across.notes) == (count < needed)
        assert (advise(design) is None) == (count == needed and not control)


def test_the_search_with_more_wins_is_ahead_whatever_its_mean_rank():
    scores = [[4, 3, 2, 1]] * 3 + [[1, 4, 3, 2]] * 2
    design = design_of("abcd", datasets=list("vwxyz"), repeats=1)

    ranking = compare_across(record_of(design, np.reshape(scores, (-1, 1))), [], "gap").ranking

    assert ranking.ranks[0].label == "b"
    assert [ranking.pairs[0].first, ranking.pairs[0].wins, ranking.pairs[0].losses] == ["a", 3, 2]


def test_errors_are_normalised_on_their_own_data_and_a_table_without_a_reference_counts():
    def errors(cell):
        counts = dict.fromkeys(("added", "deleted", "reversed", "shd"), [1, 2, 10, 50, 0, 0][cell])
        return {"comparison": counts if cell < 4 else None}

    design = design_of("ab", datasets=list("xyz"), repeats=1)
    record = record_of(design, [[-1], [-2]] * 3, errors)

    results = read_results(record)

    assert [cell.figures.normalised_errors.added for cell in results.cells[:4]] == [1, 2, 1, 5]
    assert [cell.runs[0].value for cell in results.cells] == [0, 1] * 3
    assert compare_across(record, [], "gap").ranking.pairs[0].wins == 3
    assert (
        "without a reference, and are left out here: on z"
        in compare_across(record, [], "shd").notes[0]
    )


def test_a_run_that_the_clock_ended_has_no_rate_per_factor_evaluation():
    ends = [{"stop_reason": "time"}, {"stop_reason": "factor_evaluations"}]

    cells = read_results(
        record_of(design_of("ab", repeats=1), [[-1], [-1]], ends.__getitem__)
    ).cells

    assert [cell.figures.success_per_effort for cell in cells] == [None, 100]


def test_the_gap_to_a_bound_takes_the_tightest():
    bounds = [{"upper_bound": -1.0}, {"upper_bound": -3.0}]

    record = record_of(design_of("ab", repeats=1), [[-5], [-9]], bounds.__getitem__)

    assert [(run.gap, run.optimum_gap) for run in record.outcomes] == [(0, 2), (4, 6)]


def test_expected_running_times_worked_by_hand():
    curves = [[(10, -5), (30, -1), (100, -1)], [(20, -8), (50, -4), (200, -4)]]

    assert expected_running_times(curves, [-5, -1, 0]) == [(10 + 50) / 2, 30 + 200, None]
    assert dict(attainment(curves, [-5, -1])) == {
        "costs": [10, 30, 50],
        "shares": [0.25, 0.5, 0.75],
    }


SMALL = {"networks": ["asia"], "rows": [200], "metric": "bic", "repeats": 3, "seed": 4}


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    arms = [
        {"algorithm": "k2ga", "label": "<GA>"},
        {"algorithm": "exact", "label": "Cut"},
        {"algorithm": "exact", "max_factor_evaluations": None},
    ]
    design = SMALL | {"arms": arms, "max_factor_evaluations": 500, "equal_budgets": True}
    return antecede.experiment(design, report=folder), folder


def test_an_arm_with_its_own_budget_gives_each_samples_optimum(reported):
    runs, folder = reported
    genetic, cut, exact = runs.partition_by("algorithm")

    assert set(cut.select("stop_reason", "proven_optimal").rows()) == {
        ("factor_evaluations", False)
    }
    assert exact["proven_optimal"].all()
    assert genetic["factor_evaluations"].is_between(500, 600).all()
    assert genetic["optimum_gap"].to_list() == pytest.approx(
        (exact["score"] - genetic["score"]).to_list(), abs=1e-6
    )
    assert set(runs["version"]) == {antecede.__version__}
    assert "Cut was cut short by its budget in 3" in (folder / "report.html").read_text("utf-8")


def test_another_design_draws_the_same_samples(reported):
    other = SMALL | {"networks": ["sachs", "asia"], "rows": [50, 200], "repeats": 2}

    runs = antecede.experiment(other | {"arms": [{"algorithm": "k2"}]})

    scores = runs.filter(data="Asia", rows=200)["reference_score"].to_list()
    assert scores == reported[0]["reference_score"].to_list()[:2]
    assert runs["sample_seed"].n_unique() == 8


def test_the_report_comes_with_its_tables_and_traces(reported):
    runs, folder = reported
    page, traces = (folder / "report.html").read_text("utf-8"), pl.read_csv(folder / "traces.csv")

    assert "<GA>" not in page
    assert all(each in page for each in ("&lt;GA&gt;", "Expected running time", "Targets reached"))
    assert pl.read_csv(folder / "runs.csv")["score"].equals(runs["score"])
    assert len(pl.read_csv(folder / "pairs.csv")) == 3
    costs = ["factor_evaluations", "score"]
    assert traces.group_by("cell", "repeat", maintain_order=True).last()[costs].equals(runs[costs])
    with ZipFile(folder / "iohanalyzer.zip") as logs:
        [scenario] = json.loads(logs.read("search-1/IOHprofiler_f1.json"))["scenarios"]
        logged = logs.read(f"search-1/{scenario['path']}").decode().split("evaluations raw_y\n")[1:]
    for text, run in zip(logged, runs.head(3).to_dicts(), strict=True):
        assert text.startswith("1 ")
        last = list(map(float, text.split()[-2:]))
        assert last == pytest.approx([run["factor_evaluations"], run["gap"]])
