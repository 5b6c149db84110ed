import threading

import pytest

from antecede.analysis.experiments.cells import Cell, list_cells
from antecede.analysis.experiments.design import Design
from antecede.analysis.experiments.local import run_locally
from antecede.analysis.experiments.measures import Outcome
from antecede.analysis.experiments.planning import Data, check_design, plan_runs
from antecede.analysis.experiments.summary import pool_scores, summarise_cells
from antecede.analysis.samples import prepare_sample
from antecede.errors import InputError
from antecede.io.networks import example_network

ASIA = example_network("asia")
DATA = Data(prepare_sample(ASIA, 500, 1).table, reference=ASIA)


def checked(*arms, **fields):
    return check_design(Design(arms=arms, **{"seed": 7, "repeats": 2, **fields}), [DATA])


def planned(design):
    return list(plan_runs(design, lambda *_: DATA))


def ga(**options):
    return {"algorithm": "k2ga", "options": options}


def test_cells_are_the_product_of_the_values_named_by_what_varies():
    design = checked(
        ga(population=["10", 50, 10.0], crossover=["cx", "ox2"], mutation=["em"]),
        {"algorithm": "k2aco", "label": " Ants "},
    )

    cells = list_cells(design)

    assert [cell.label for cell in cells] == [
        "K2GA · population 10 · crossover cx",
        "K2GA · population 10 · crossover ox2",
        "K2GA · population 50 · crossover cx",
        "K2GA · population 50 · crossover ox2",
        "Ants",
    ]
    assert cells[1].options == {"population": 10, "crossover": "ox2", "mutation": "em"}
    assert cells[1].levels == {"algorithm": "K2GA", "population": "10", "crossover": "ox2"}


def test_two_arms_of_one_algorithm_are_told_apart():
    cells = list_cells(checked(ga(), ga(polish=["true"])))

    assert [cell.label for cell in cells] == ["K2GA", "K2GA · polish on"]


def test_runs_go_repeat_by_repeat_and_more_repeats_keep_the_earlier_seeds():
    few, many = (planned(checked(ga(population=[4, 6]), repeats=n)) for n in (2, 3))

    assert [(run.repeat, run.cell, run.settings.seed) for run in few] == [
        (0, 0, 7),
        (0, 1, 8),
        (1, 0, 9),
        (1, 1, 10),
    ]
    assert many[:4] == few


@pytest.mark.parametrize(
    ("arms", "fields", "cause"),
    [
        ([{"algorithm": "simplex"}], {}, "no algorithm 'simplex'"),
        ([ga(ants=[4])], {}, "no k2ga option 'ants'"),
        ([ga(population=[10, 1])], {}, "option 'population' is not valid"),
        ([ga(voters=[4, 9], votes=[3])], {}, "'votes' must be more than half"),
        ([ga(), ga()], {}, "'K2GA' is there twice"),
        ([ga() | {"label": "Ours", "max_factor_evaluations": 0}], {}, "^Ours: .*not valid"),
        ([ga()], {"time_limit": -1}, "'time_limit' is not valid"),
        ([ga()], {"knowledge": {"roots": ["age"]}}, "'age'"),
        ([ga(population=list(range(2, 13)))], {"repeats": 1000}, "11,000 runs"),
        ([ga(**{name: list(range(999)) for name in "abcdef"})], {}, "over 500 cells"),
    ],
)
def test_a_design_that_cannot_run_is_refused_by_name(arms, fields, cause):
    with pytest.raises(InputError, match=cause):
        checked(*arms, **fields)


def run_all(design):
    ended = run_locally(design, planned(design), lambda *_: DATA, threading.Event())
    return [each.outcome for each in ended]


@pytest.mark.thorough
def test_equal_budgets_make_every_search_use_all_of_the_limit():
    names = ("k2", "k2ga", "chainga", "k2aco", "chainaco", "anneal", "tabu", "random")
    arms = [{"algorithm": name} for name in names]

    capped = run_all(checked(*arms, repeats=1, max_evaluations=3000))
    equal = run_all(checked(*arms, repeats=1, max_evaluations=3000, equal_budgets=True))

    assert min(run.evaluations for run in capped) < 3000
    assert [run.evaluations for run in equal] == [3000] * len(names)


def test_a_stopped_local_experiment_leaves_out_what_did_not_finish():
    design = checked({"algorithm": "k2"}, {"algorithm": "random"}, time_limit=200, repeats=1)
    stop = threading.Event()
    ended = run_locally(design, planned(design), lambda *_: DATA, stop)

    first = next(ended).outcome
    stop.set()

    assert first.cell == 0
    assert [(run.status, outcome) for run, outcome, _ in ended] == [("stopped", None)]


def outcome(cell, repeat, score, effort, arcs, added, deleted, turned):
    counts = {"added": added, "deleted": deleted, "reversed": turned}
    return Outcome(cell, repeat, score, 10, effort, 0.5, arcs, counts)


def cell(label, **levels):
    return Cell(label=label, algorithm="k2", options={}, levels=levels, search=label)


def test_a_cells_figures_worked_by_hand():
    cells = [cell("a", size="1"), cell("b", size="1"), cell("c")]
    outcomes = [
        outcome(0, 1, -14.0, 156, 6, 3, 0, 0),
        outcome(0, 0, -10.0 - 1e-9, 100, 9, 1, 0, 0),
        outcome(1, 0, -20.0, 0, 5, 1, 0, 2),
    ]

    a, b, c = summarise_cells(cells, outcomes, target=-10)

    assert a.scores == pytest.approx([-10, -14])
    assert (a.figures.best, a.figures.mean, a.figures.deviation) == pytest.approx(
        (-10, -12, 8**0.5)
    )
    assert (a.figures.arcs, a.figures.best_arcs, a.figures.success_rate) == (7.5, 9, 0.5)
    # The 2010 paper's Table 7 has 39.06 for 50% at 128 factor evaluations.
    assert a.figures.success_per_effort == pytest.approx(39.06, abs=0.005)
    assert dict(b.figures.normalised_errors) == {"added": 0.5, "deleted": 1, "reversed": None}
    assert (b.figures.deviation, b.figures.success_per_effort, c.figures) == (None, None, None)
    assert pool_scores([a, b, c], "size") == {"1": [*a.scores, -20]}
    assert list(pool_scores([a, b, c], None)) == ["a", "b"]
    rebased, _, _ = summarise_cells(cells, outcomes, target=-10, base=1)
    assert dict(rebased.figures.normalised_errors) == {"added": 2, "deleted": 1, "reversed": 0}
