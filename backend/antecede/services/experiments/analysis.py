"""What a stored experiment shows so far: its cells, its tests and its curves."""

from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from antecede.core.errors import InputError
from antecede.core.statistics import Band, Box, Significance, compare_groups, draw_box, median_band
from antecede.services.experiments.design import ALGORITHM, Cell, Design, list_cells, name_level
from antecede.services.experiments.summary import (
    CellSummary,
    Outcome,
    pool_scores,
    summarise_cells,
)
from antecede.store.experiments import RunRow, finished_curves, run_rows
from antecede.store.models import Experiment, Status

Axis = Literal["evaluations", "factor_evaluations", "seconds"]


class Target(BaseModel):
    """The score that counts as a success, and where it comes from."""

    score: float
    source: Literal["request", "design", "reference", "best"]


class CellRun(BaseModel):
    id: str
    status: Status
    score: float | None


class CellResult(CellSummary):
    runs: list[CellRun] = Field(description="One per repeat.")


class Results(BaseModel):
    """Only finished runs count in the figures."""

    target: Target | None = Field(description="Null while there is nothing to take it from.")
    cells: list[CellResult]
    errors: list[str] = Field(description="The distinct reasons why runs failed.")


class GroupTests(Significance):
    boxes: list[Box]


class CellCurve(Band):
    cell: int
    label: str
    runs: int


def read_results(
    session: Session, experiment: Experiment, target: float | None = None, base: int = 0
) -> Results:
    design = Design.model_validate(experiment.design)
    cells = list_cells(design)
    _check_numbers(cells, [base])
    rows = run_rows(session, experiment)
    outcomes = [_outcome(row) for row in rows if row.status == "finished"]
    aim = _choose_target(target, design, outcomes)
    results = [
        CellResult(**dict(summary), runs=[])
        for summary in summarise_cells(cells, outcomes, aim.score if aim else 0, base)
    ]
    for row in rows:
        results[row.cell].runs.append(CellRun(id=row.id, status=row.status, score=row.score))
    errors = {row.error for row in rows if row.status == "failed" and row.error}
    return Results(target=aim, cells=results, errors=sorted(errors))


def compare_cells(
    session: Session, experiment: Experiment, numbers: Sequence[int], factor: str | None
) -> GroupTests:
    """Of the numbered cells, or all of them: cell by cell, or pooled by a factor's levels."""
    cells = read_results(session, experiment).cells
    _check_numbers(cells, numbers)
    factors = dict.fromkeys(name for cell in cells for name in cell.levels)
    if factor is not None and factor not in factors:
        raise InputError(f"The cells do not vary in '{factor}'. Choose from {', '.join(factors)}.")
    groups = pool_scores([cells[number] for number in sorted(set(numbers))] or cells, factor)
    if factor and factor != ALGORITHM:
        groups = {name_level(factor, level): scores for level, scores in groups.items()}
    boxes = [draw_box(label, scores) for label, scores in groups.items()]
    return GroupTests(**dict(compare_groups(groups)), boxes=boxes)


def read_curves(
    session: Session, experiment: Experiment, numbers: Sequence[int], axis: Axis
) -> list[CellCurve]:
    cells = list_cells(Design.model_validate(experiment.design))
    _check_numbers(cells, numbers)
    column = get_args(Axis).index(axis)
    bands = []
    for number, runs in finished_curves(session, experiment, numbers).items():
        # The empty network at the start lies far below the rest, and would flatten a plot.
        curves = [[(point[column], point[-1]) for point in run[1:] or run] for run in runs]
        label = cells[number].label
        bands.append(
            CellCurve(**dict(median_band(curves)), cell=number, label=label, runs=len(runs))
        )
    return bands


def _outcome(row: RunRow) -> Outcome:
    costs = row.evaluations, row.factor_evaluations, row.seconds
    return Outcome(row.cell, row.repeat, row.score, *costs, row.arc_count, row.comparison)


def _choose_target(asked: float | None, design: Design, runs: Sequence[Outcome]) -> Target | None:
    if asked is not None:
        return Target(score=asked, source="request")
    if design.target is not None:
        return Target(score=design.target, source="design")
    for run in runs:
        if run.comparison:
            return Target(score=run.comparison["reference_score"], source="reference")
    return Target(score=max(run.score for run in runs), source="best") if runs else None


def _check_numbers(cells: Sequence[Cell], numbers: Sequence[int]) -> None:
    for number in numbers:
        if not 0 <= number < len(cells):
            raise InputError(f"There is no cell {number}: they run from 0 to {len(cells) - 1}.")
