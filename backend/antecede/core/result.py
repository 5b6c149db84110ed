"""The answer of a run, by name: what `learn --json` prints and a run stores."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from antecede.core.graphs import Comparison, overlap
from antecede.core.network import Arc, Network
from antecede.core.scoring import Metric, Scorer
from antecede.core.search import Settings, Snapshot, StopReason
from antecede.core.table import Table


class Fit(BaseModel):
    """Log-likelihood per held-out row, with tables fitted on the training rows."""

    held_out_rows: int
    log_likelihood: float
    empty_log_likelihood: float


class Result(BaseModel):
    """The best network that a search found, and what finding it cost."""

    algorithm: str
    metric: Metric
    seed: int
    rows: int
    states: dict[str, list[str]]
    score: float
    ordering: list[str]
    arcs: list[Arc]
    evaluations: int
    factor_evaluations: int
    seconds: float
    stop_reason: StopReason | None = Field(description="Null while the search is running.")
    proven_optimal: bool
    notes: list[str] = []
    comparison: Comparison | None = None
    fit: Fit | None = None


def summarise(
    table: Table, settings: Settings, snapshot: Snapshot, notes: Sequence[str] = ()
) -> Result:
    names = table.variables
    return Result(
        algorithm=settings.algorithm,
        metric=settings.metric,
        seed=settings.seed,
        rows=table.rows,
        states={name: list(states) for name, states in zip(names, table.states, strict=True)},
        score=snapshot.score,
        ordering=[names[variable] for variable in snapshot.ordering],
        arcs=[(names[parent], names[child]) for parent, child in snapshot.arcs],
        evaluations=snapshot.evaluations,
        factor_evaluations=snapshot.factor_evaluations,
        seconds=snapshot.seconds,
        stop_reason=snapshot.stop_reason,
        proven_optimal=snapshot.proven_optimal,
        notes=list(notes),
    )


def compare_with(scorer: Scorer, arcs: Sequence[Arc], reference: Network) -> Comparison:
    """`reference` already has the table's spelling of every name that the two share."""
    shared = overlap(reference, scorer.table.variables)
    reference_score = scorer.score(shared.arcs)
    difference = scorer.score(shared.within(arcs)) - reference_score
    return shared.comparison(arcs, scorer.table.intervened, reference_score, difference)
