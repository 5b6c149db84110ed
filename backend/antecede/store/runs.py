"""Queries for lists of runs."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Select, select
from sqlalchemy.orm import selectinload

from antecede.store.models import Dataset, Priority, Run, Status

SortKey = Literal[
    "created_at", "name", "algorithm", "status", "score", "arc_count", "evaluations", "seconds"
]


@dataclass
class RunFilter:
    """Without `experiment_id`, only the runs that were started one by one."""

    dataset_id: str | None = None
    experiment_id: str | None = None
    status: Status | None = None
    algorithm: str | None = None
    q: str | None = None
    sort: SortKey = "created_at"
    order: Literal["asc", "desc"] = "desc"


def select_runs(wanted: RunFilter) -> Select[Run]:
    query = select(Run).options(selectinload(Run.dataset), selectinload(Run.preparation))
    if wanted.experiment_id is None:
        query = query.where(Run.priority == Priority.SINGLE)
    for name in ("dataset_id", "experiment_id", "status", "algorithm"):
        if (value := getattr(wanted, name)) is not None:
            query = query.where(getattr(Run, name) == value)
    if wanted.q:
        datasets = select(Dataset.id).where(Dataset.name.icontains(wanted.q, autoescape=True))
        query = query.where(
            Run.dataset_id.in_(datasets)
            | Run.name.icontains(wanted.q, autoescape=True)
            | Run.algorithm.icontains(wanted.q, autoescape=True)
        )
    column = getattr(Run, wanted.sort)
    key = column.desc() if wanted.order == "desc" else column.asc()
    return query.order_by(key.nulls_last() if column.nullable else key, Run.id)
