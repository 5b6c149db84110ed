"""Fed the papers' own figures, the reports must reach the papers' own conclusions."""

from itertools import product
from math import log
from statistics import fmean

import pytest

from antecede.analysis.experiments.cells import list_cells
from antecede.analysis.experiments.measures import Outcome
from antecede.analysis.experiments.summary import summarise_cells
from antecede.analysis.samples import sample_csv
from antecede.analysis.studies import STUDIES, larranaga_published, wu_published
from antecede.analysis.studies.findings import leader_claim, ranking_claim
from antecede.analysis.studies.study import Part, Sample
from antecede.errors import InputError
from antecede.io.networks import NetworkFile, example_network, read_network
from antecede.scoring import FamilyScorer, Scoring
from tests.shared import shared_file
from tests.tables import last

LARRANAGA, WU = STUDIES["larranaga-1996"], STUDIES["wu-2010"]

REPEATS = {"larranaga-1996": None, "wu-2010": 2}  # the latter for few pilot runs


@pytest.fixture(scope="module")
def asia_plans():
    given = [("asia", example_network("asia"))]
    return {
        name: study.plan(*study.subjects(given), REPEATS[name]) for name, study in STUDIES.items()
    }


def spread(mean, deviation, count):
    """Scores with exactly this mean and sample standard deviation."""
    step = deviation * ((count - 1) / count) ** 0.5
    return [mean + step * (-1) ** repeat for repeat in range(count)]


def published_sample(title, baseline):
    scores = {"baseline": baseline, "reference_score": baseline, "reading": "genitor"}
    return Sample(study="", network=title, title=title, rows=1, published=True, **scores)


def larranaga_findings(design, sign=1):
    cells, outcomes = list_cells(design), []
    baseline = larranaga_published.BASELINE * log(10)
    for number, cell in enumerate(cells):
        options = {"population": 50, "crossover": "cx", "mutation": "dm"} | cell.options
        row = larranaga_published.published(
            options["population"], options["crossover"].upper(), options["mutation"].upper()
        )
        for repeat, score in enumerate(spread(row.mean, row.deviation, 20)):
            score = baseline + sign * (score * log(10) - baseline)
            outcomes.append(Outcome(number, repeat, score, row.evaluations, 1, 1, 46, None))
    sample = published_sample("ALARM", baseline)
    return LARRANAGA.findings([Part(sample, baseline, summarise_cells(cells, outcomes, baseline))])


def test_the_1996_tables_give_the_1996_conclusions(asia_plans):
    findings = larranaga_findings(asia_plans["larranaga-1996"].design)

    findings.model_dump(warnings="error")
    claims = {claim.topic: claim for claim in findings.claims}
    rankings = [claim for topic, claim in claims.items() if " from " in topic and "ρ" in claim.ours]
    assert len(rankings) == 8
    assert [claim.ours for claim in rankings] == [f"{c.published} (ρ = 1.00)" for c in rankings]
    # Only means and deviations were fed in, so claims about best runs are not expected to hold.
    about_best_runs = ("No run beats", "With population 50")
    assert {c.verdict for t, c in claims.items() if not t.startswith(about_best_runs)} == {
        "reproduced"
    }
    for sheet in (sheet for sheet in findings.sheets if "in log10" in sheet.title):
        assert len(sheet.rows) == 42
        for row in sheet.rows:
            entries = dict(zip((heading.label for heading in sheet.headings), row, strict=True))
            for label in ("Gap", "Mean", "SD", "Evaluations"):
                assert entries[label] == pytest.approx(entries[f"{label}, paper"])


def test_the_papers_own_figures_stand_beside_it_with_cx_first(asia_plans):
    sheet = larranaga_findings(asia_plans["larranaga-1996"].design).readings

    published, ours = sheet.rows[:2]
    assert (published[0], ours[0]) == ("The paper", "CX's copies mutated")
    assert ours[1:] == pytest.approx(published[1:])
    assert ours[-2:] == pytest.approx([1, 1])


def test_one_option_of_cx_is_all_that_tells_two_readings_apart(asia_plans):
    plan = asia_plans["larranaga-1996"]
    admitted = plan.sample.model_copy(update={"reading": "admit"})

    other = LARRANAGA.design_for(plan.table, admitted, 20)

    pairs = zip(list_cells(plan.design), list_cells(other), strict=True)
    changes = [
        (one.options["crossover"], one.options.items() - two.options.items())
        for one, two in pairs
        if one.options != two.options
    ]
    assert changes == [("cx", {("copies", "mutate")})] * 12


def test_the_1996_tables_upside_down_do_not(asia_plans):
    findings = larranaga_findings(asia_plans["larranaga-1996"].design, sign=-1)

    about_scores = ("best to worst", "smallest gap", "larger population", "No run beats")
    verdicts = [c.verdict for c in findings.claims if any(t in c.topic for t in about_scores)]
    assert verdicts == ["not reproduced"] * 9


def test_the_2010_tables_agree_with_each_other():
    for results, name in product(wu_published.RESULTS.values(), wu_published.SEARCHES):
        row = results.rows[name]
        rate = row.success_rate * 10_000 / row.factor_evaluations
        assert rate == pytest.approx(row.success_per_effort, abs=0.006)


def wu_part(design, title):
    results, cells, outcomes = wu_published.RESULTS[title], list_cells(design), []
    for number, cell in enumerate(cells):
        row = results.rows.get(cell.label.split(",")[0], results.rows["K2GA"])
        for repeat, score in enumerate(spread(row.mean, row.deviation, 30)):
            effort = row.factor_evaluations
            outcomes.append(Outcome(number, repeat, score, 1, effort, 1, row.arcs, row._asdict()))
    sample = published_sample(title, 0)
    return Part(sample, results.target, summarise_cells(cells, outcomes, results.target))


def test_the_2010_tables_give_the_2010_tests(asia_plans):
    parts = [wu_part(asia_plans["wu-2010"].design, title) for title in wu_published.RESULTS]

    findings = WU.findings(parts)

    claims = {claim.topic: claim for claim in findings.claims}
    for title, results in wu_published.RESULTS.items():
        anova = claims[f"{title}: the four differ (ANOVA)"]
        f_ratio = float(anova.ours.removeprefix("F(3, 116) = ").split(",")[0])
        assert f_ratio == pytest.approx(results.f_ratio, rel=0.12)
        for topic in ("the best mean score", "the fewest factor evaluations"):
            assert claims[f"{title}: {topic}"].verdict == "reproduced"
    assert (
        claims["ALARM: ChainACO differs from the other three (Bonferroni)"].verdict == "reproduced"
    )
    assert (
        claims["Asia: ChainACO differs from the other three (Bonferroni)"].verdict == "reproduced"
    )
    # In Table 4, K2GA leads K2ACO by 0.66 with a deviation of 7.52.
    assert claims["Car: K2GA differs from the other three (Bonferroni)"].verdict == "partly"
    assert [each.title[:8] for each in (*findings.sheets, *findings.figures)] == [
        *(f"Table {number}:" for number in range(3, 8)),
        "How each",
        *(f"Figure {number}" for number in range(3, 6)),
    ]


@pytest.mark.thorough
def test_at_t0_k2ga_succeeds_about_as_often_as_in_the_paper():
    plan = WU.plan(*WU.subjects([("alarm", example_network("alarm"))]), 10)
    [options] = [cell.options for cell in list_cells(plan.design) if cell.label == "K2GA"]
    scorer = FamilyScorer(plan.table, Scoring("k2"))

    settings = {"scorer": scorer, "metric": "k2", "algorithm": "k2ga", "options": options}
    ends = [last(plan.table, seed=seed, **settings) for seed in range(40)]

    assert 0.3 < fmean(end.stop_reason == "target" for end in ends) < 0.75
    assert fmean(end.evaluations for end in ends) > 3 * options["population"]


def test_verdicts():
    def ranking(order):
        return ranking_claim("", "abcde", {name: -order.index(name) for name in order}).verdict

    def lead(**values):
        return leader_claim("", "a", values, ".0f").verdict

    expected = ["reproduced", "partly", "not reproduced"]
    assert [ranking("badce"), ranking("cabde"), ranking("ebcda")] == expected
    assert [lead(a=2, b=1), lead(a=2, b=2 + 1e-9), lead(a=1, b=2)] == expected


def test_exact_ties_share_a_place_whatever_their_order():
    for merits in ({"a": 2, "b": 2 + 1e-9, "c": 1}, {"a": 2 + 1e-9, "b": 2, "c": 1}):
        assert ranking_claim("", "abc", merits).ours == "a = b, c (ρ = 0.87)"
        assert leader_claim("", "b", merits, ".0f").ours == "a = b 2; c 1"


def tied_part(design, title):
    """One repeat, and every run alike."""
    cells = list_cells(design)
    errors = {"added": 0, "deleted": 0, "reversed": 0}
    outcomes = [Outcome(number, 0, -9.0, 1, 1, 1, 8, errors) for number in range(len(cells))]
    return Part(published_sample(title, -9.0), -9.0, summarise_cells(cells, outcomes, -9.0))


def test_one_repeat_leaves_tests_untested_and_ties_undecided(asia_plans):
    wu = WU.findings([tied_part(asia_plans["wu-2010"].design, each) for each in ("Asia", "ALARM")])
    larranaga = LARRANAGA.findings([tied_part(asia_plans["larranaga-1996"].design, "ALARM")])

    claims = {claim.topic: claim for claim in wu.claims + larranaga.claims}
    untested = [topic for topic, claim in claims.items() if claim.verdict == "not tested"]
    assert len(untested) == 5
    assert all(any(word in each for word in ("ANOVA", "Bonferroni", "vary")) for each in untested)
    second = claims["OX2 is second best, and faster than CX, population 10"]
    assert (second.ours.split(";")[0], second.verdict) == ("Places 1 to 7, shared", "partly")
    leaders = claims["The algorithm with the best mean score depends on the network"].ours
    assert leaders.startswith("Asia: ChainACO = K2ACO = ChainGA = K2GA;")


def test_the_designs_have_the_papers_sizes_and_settings(asia_plans):
    larranaga, wu = asia_plans["larranaga-1996"], asia_plans["wu-2010"]

    genetic = [cell for cell in list_cells(larranaga.design) if cell.algorithm == "k2ga"]
    assert len(genetic) * larranaga.design.repeats == 1680
    assert (larranaga.table.rows, wu.table.rows, WU.repeats) == (3000, 5000, 30)
    cells = {cell.label: cell.options for cell in list_cells(wu.design)}
    assert cells["K2ACO"].items() >= {"ants": 6, "q0": 0.8, "target": wu.design.target}.items()
    assert cells["ChainGA"].items() >= {"population": 100, "crossover_rate": 0.9}.items()
    assert "target" not in cells["K2GA, no stop"]


def test_the_baseline_is_k2_on_an_ordering_with_causes_first(asia_plans, referee, tmp_path):
    asia = example_network("asia")
    (tmp_path / "asia.csv").write_bytes(sample_csv(asia, 5000, 1))
    table = referee.read_table(tmp_path / "asia.csv")
    ordering = ["asia", "tub", "smoke", "lung", "bronc", "either", "xray", "dysp"]

    expected = referee.score(table, referee.k2(table, ordering), "k2")

    assert asia_plans["wu-2010"].sample.baseline == pytest.approx(expected, abs=1e-6)
    true_score = referee.score(table, asia.arcs, "k2")
    assert asia_plans["wu-2010"].sample.reference_score == pytest.approx(true_score, abs=1e-6)


def test_car_joins_the_built_in_networks_and_any_other_replaces_them():
    car = ("x/car.bif", read_network(shared_file("data/networks/car.bif").read_bytes(), "car.bif"))
    asia, child = ((name, example_network(name)) for name in ("asia", "child"))

    def chosen(*given):
        return [(each.name, each.benchmark.title, each.published) for each in WU.subjects(given)]

    assert chosen() == [("asia", "Asia", True), ("alarm", "ALARM", True)]
    assert chosen(car) == [("asia", "Asia", True), ("car", "Car", True), ("alarm", "ALARM", True)]
    assert chosen(car, asia) == [("asia", "Asia", True), ("car", "Car", True)]
    assert chosen(child) == [("child", "Car", False)]


@pytest.mark.parametrize(
    ("variables", "repeats", "cause"), [(101, 1, "101 variables"), (2, 0, "repeats must be from 1")]
)
def test_a_study_past_its_limits_is_refused(variables, repeats, cause):
    network = NetworkFile.from_arcs([f"v{number}" for number in range(variables)], [])

    with pytest.raises(InputError, match=cause):
        WU.plan(*WU.subjects([("wide.bif", network)]), repeats)
