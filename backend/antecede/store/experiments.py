"""Queries on experiments and on the figures of their runs."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Select, select
from sqlalchemy.orm import Session, joinedload

from antecede.store.models import Experiment, Json, Preparation, Run, Status

# Enough for a steady median, and a bound on what one request reads.
MAX_CURVE_REPEATS = 200


class RunRow(NamedTuple):
    """The figures are the final ones where the status is "finished"."""

    id: str
    status: Status
    error: str | None
    cell: int
    repeat: int
    score: float
    evaluations: int
    factor_evaluations: int
    seconds: float
    arc_count: int
    comparison: Json | None


def select_experiments(dataset_id: str | None = None) -> Select[Experiment]:
    """Newest first."""
    query = (
        select(Experiment)
        .options(joinedload(Experiment.preparation).joinedload(Preparation.dataset))
        .order_by(Experiment.created_at.desc(), Experiment.id)
    )
    if dataset_id is None:
        return query
    return query.where(Experiment.preparation.has(Preparation.dataset_id == dataset_id))


def series_of(session: Session, experiment: Experiment) -> list[Experiment]:
    """The experiments of the same study, the given one among them, smallest table first."""
    if experiment.series is None:
        return [experiment]
    members = session.scalars(select_experiments().where(Experiment.series == experiment.series))
    return sorted({experiment, *members}, key=lambda each: (each.preparation.variables, each.id))


def run_rows(session: Session, experiment: Experiment) -> list[RunRow]:
    columns = select(*(getattr(Run, name) for name in RunRow._fields))
    rows = session.execute(columns.where(Run.experiment_id == experiment.id))
    return sorted(map(RunRow._make, rows), key=lambda row: row.repeat)


def finished_curves(
    session: Session, experiment: Experiment, cells: Sequence[int]
) -> dict[int, list[list[list[float]]]]:
    query = select(Run.cell, Run.curve).where(
        Run.experiment_id == experiment.id,
        Run.status == "finished",
        Run.cell.in_(cells),
        Run.repeat < MAX_CURVE_REPEATS,
    )
    curves: dict[int, list[list[list[float]]]] = {cell: [] for cell in cells}
    for cell, curve in session.execute(query):
        if cell is not None and curve:
            curves[cell].append(curve)
    return curves
