"""A run's bootstrap: the same search on resampled rows, and what the answers agree on."""

import numpy as np
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from antecede.core.graphs import Comparison, Edge, average, count_edges
from antecede.core.network import Arc
from antecede.core.result import Result
from antecede.core.search import ALGORITHMS, Settings
from antecede.services import groups
from antecede.services.broker import Broker
from antecede.services.errors import ConflictError
from antecede.services.runs import find_result, reference_of, searched_table
from antecede.services.scorers import borrow_scorer
from antecede.store.bootstraps import find_bootstraps, resampled_networks
from antecede.store.database import find
from antecede.store.models import ACTIVE, Bootstrap, Run

# Every move of the threshold slider asks for the same edges.
_counted: dict[tuple[str, int], list[Edge]] = {}
_MAX_COUNTED = 8


class Confidence(BaseModel):
    seed: int
    progress: groups.Progress
    edges: list[Edge] = Field(description="Over the finished resamples, the strongest first.")


class AveragedNetwork(BaseModel):
    """The edges with at least the threshold's strength, as a DAG."""

    threshold: float
    arcs: list[Arc]
    dropped: list[Arc] = Field(description="Strong enough, but they would close a cycle.")
    score: float = Field(description="On the run's own rows and metric.")
    comparison: Comparison | None


def resample_members(
    settings: Settings, result: Result, resamples: int, seed: int
) -> list[groups.Member]:
    """Scores differ between resamples, so a target score becomes the effort that reached it."""
    own = ALGORITHMS[settings.algorithm].options.model_validate(settings.options)
    options = own.for_resample().model_dump(mode="json", exclude_unset=True, exclude_none=True)
    budget = settings.max_evaluations
    if result.stop_reason in ("target", "requested"):
        budget = max(result.evaluations, 1)
    shared = {"options": options, "max_evaluations": budget}
    seeds = np.random.default_rng(seed).integers(2**48, size=(resamples, 2)).tolist()
    return [
        groups.Member(settings.model_copy(update={**shared, "seed": own}), resample_seed=of_rows)
        for own, of_rows in seeds
    ]


def start_bootstrap(
    session: Session, broker: Broker, run_id: str, resamples: int, seed: int | None
) -> None:
    """It replaces the run's earlier bootstrap."""
    run, result = find_result(session, run_id)
    if run.status in ACTIVE:
        raise ConflictError("The run is still searching. Wait for it to end, or stop it.")
    if run.bootstrap_id is not None:
        raise ConflictError("This run is itself a resample. Ask for the confidence of its source.")
    for earlier in find_bootstraps(session, run.id):
        if groups.progress(session, earlier).status in ACTIVE:
            raise ConflictError("This run's bootstrap is still going. Wait for it, or stop it.")
        session.delete(earlier)
    seed = result.seed if seed is None else seed
    members = resample_members(Settings.model_validate(run.settings), result, resamples, seed)
    bootstrap = Bootstrap(run_id=run.id, resamples=resamples, seed=seed)
    groups.add_group(session, bootstrap, run.preparation, members)
    groups.launch(session, broker)


def bootstrap_of(session: Session, run_id: str) -> Bootstrap:
    bootstraps = find_bootstraps(session, find(session, Run, run_id).id)
    if not bootstraps:
        raise ConflictError("This run has no bootstrap yet. Measure its confidence first.")
    return bootstraps[0]


def confidence_of(session: Session, run_id: str) -> Confidence | None:
    bootstraps = find_bootstraps(session, find(session, Run, run_id).id)
    return describe(session, bootstraps[0]) if bootstraps else None


def describe(session: Session, bootstrap: Bootstrap) -> Confidence:
    progress = groups.progress(session, bootstrap)
    edges = _counted.get((bootstrap.id, progress.finished))
    if edges is None:
        networks = resampled_networks(session, bootstrap)
        edges = count_edges(networks)
        if len(_counted) >= _MAX_COUNTED:
            _counted.clear()
        _counted[bootstrap.id, len(networks)] = edges
    return Confidence(seed=bootstrap.seed, progress=progress, edges=edges)


def averaged_network(session: Session, run: Run, threshold: float) -> AveragedNetwork:
    confidence = describe(session, bootstrap_of(session, run.id))
    if not confidence.progress.finished:
        raise ConflictError("No resample has finished yet, so there is nothing to average.")
    averaged = average(confidence.edges, threshold)
    settings = Settings.model_validate(run.settings)
    with borrow_scorer(searched_table(session, run), settings.scoring) as scorer:
        score = scorer.score(averaged.arcs)
    reference = reference_of(session, run)
    return AveragedNetwork(
        threshold=threshold,
        arcs=averaged.arcs,
        dropped=averaged.dropped,
        score=score,
        comparison=reference.compare(averaged.arcs) if reference else None,
    )
