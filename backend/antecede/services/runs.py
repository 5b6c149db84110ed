"""Starting, reading, stopping and deleting one run."""

import logging

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session, undefer

from antecede.config import Config
from antecede.core.errors import InputError
from antecede.core.graphs import Comparison, compare
from antecede.core.network import Arc
from antecede.core.result import Result
from antecede.core.search import K2Explanation, Settings, check, explain_k2
from antecede.core.table import Table
from antecede.services.broker import Broker
from antecede.services.datasets import paired_reference
from antecede.services.errors import ConflictError, QueueFullError
from antecede.services.scorers import borrow_scorer, load_table
from antecede.store import queue
from antecede.store.database import find
from antecede.store.models import Dataset, Preparation, Run

log = logging.getLogger(__name__)

# Clients poll a run, and scoring its reference on a million rows each time would be felt.
_reference_scores: dict[object, float] = {}
_MAX_REFERENCE_SCORES = 200


class RunReference(BaseModel):
    """The dataset's present reference, over the variables that the run has too."""

    name: str
    variables: list[str]
    arcs: list[Arc]
    score: float = Field(description="Of these arcs, on the run's data and metric.")

    def compare(self, arcs: list[Arc]) -> Comparison:
        shared = set(self.variables)
        ours = [arc for arc in arcs if shared.issuperset(arc)]
        return Comparison(**compare(ours, self.arcs).counts(), reference_score=self.score)


def start_run(
    session: Session,
    broker: Broker,
    config: Config,
    preparation: Preparation,
    settings: Settings,
    name: str = "",
) -> Run:
    check_time_limit(config, settings)
    settings = check(load_table(session, preparation.id), settings)
    if queue.count_queued(session, Run.kind == "search") >= config.max_queued_runs:
        raise QueueFullError(
            f"{config.max_queued_runs:,} runs are waiting, which is the limit. "
            "Wait for some to end, or stop them."
        )
    run = Run(
        name=name,
        dataset_id=preparation.dataset_id,
        preparation_id=preparation.id,
        algorithm=settings.algorithm,
        metric=settings.metric,
        settings=settings.model_dump(mode="json"),
        result=None,
    )
    session.add(run)
    session.commit()
    log.info("Run %s: queued (%s)", run.id, run.algorithm)
    broker.announce(queue.Work(run.kind, run.id))
    return run


def check_time_limit(config: Config, settings: Settings) -> None:
    if (settings.time_limit or 0) > config.max_run_seconds:
        raise InputError(
            f"The time_limit is above this server's limit of {config.max_run_seconds:,g} seconds."
        )


def choose_preparation(
    session: Session, dataset_id: str, preparation_id: str | None
) -> Preparation:
    dataset = find(session, Dataset, dataset_id)
    if preparation_id is None:
        return dataset.preparation
    preparation = find(session, Preparation, preparation_id)
    if preparation.dataset_id != dataset.id:
        raise InputError(f"The preparation '{preparation_id}' belongs to another dataset.")
    return preparation


def find_run(session: Session, run_id: str) -> Run:
    """With its result, read in the same statement so that it matches the status."""
    return find(session, Run, run_id, undefer(Run.result))


def best_so_far(run: Run) -> Result | None:
    if run.result is None:
        return None
    # A run can stop while no worker holds it, and a continued one has not stopped after all.
    reasons = {"finished": run.stop_reason, "stopped": "requested"}
    return Result.model_validate({**run.result, "stop_reason": reasons.get(run.status)})


def find_result(session: Session, run_id: str) -> tuple[Run, Result]:
    run = find_run(session, run_id)
    result = best_so_far(run)
    if result is None:
        raise ConflictError(
            f"The run has no network, as its search has not begun: it is {run.status}."
        )
    return run, result


def searched_table(session: Session, run: Run) -> Table:
    table = load_table(session, run.preparation_id)
    return table if run.resample_seed is None else table.resample(run.resample_seed)


def reference_of(session: Session, run: Run) -> RunReference | None:
    if run.dataset.reference_name is None:
        return None
    table = load_table(session, run.preparation_id)
    reference = paired_reference(run.dataset, table)
    if reference is None:
        return None
    shared = table.index.keys() & reference.parents.keys()
    arcs = [arc for arc in reference.arcs if shared.issuperset(arc)]
    settings = Settings.model_validate(run.settings)
    key = (run.preparation_id, run.resample_seed, settings.scoring, tuple(arcs))
    score = _reference_scores.get(key)
    if score is None:
        with borrow_scorer(searched_table(session, run), settings.scoring) as scorer:
            score = scorer.score(arcs)
        if len(_reference_scores) >= _MAX_REFERENCE_SCORES:
            _reference_scores.clear()
        _reference_scores[key] = score
    return RunReference(
        name=run.dataset.reference_name,
        variables=[name for name in table.variables if name in shared],
        arcs=arcs,
        score=score,
    )


def explain_ordering(
    session: Session, run: Run, ordering: list[str], variable: str | None
) -> K2Explanation:
    settings = Settings.model_validate(run.settings)
    with borrow_scorer(searched_table(session, run), settings.scoring) as scorer:
        return explain_k2(scorer, ordering, settings.max_parents, settings.knowledge, variable)


def rename_run(session: Session, run: Run, name: str) -> None:
    run.name = name
    session.commit()


def stop_run(session: Session, run_id: str) -> None:
    queue.request_stop(session, Run.id == run_id)
    session.commit()


def delete_run(session: Session, run: Run) -> None:
    """A worker that holds the run notices at its next write, and moves on."""
    if run.kind != "search":
        raise ConflictError(
            "This run is part of an experiment or a bootstrap: delete that instead."
        )
    session.delete(run)
    session.commit()
