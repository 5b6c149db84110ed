"""Gathering a run's report."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from antecede.core.graphs import undirected_arcs
from antecede.core.graphs.shared_gaps import arcs_on_shared_gaps
from antecede.core.inference.description import FamilyDescription, describe
from antecede.core.inference.families import Regression
from antecede.core.inference.fitting import Fitter
from antecede.core.network import Arc
from antecede.core.result import Result
from antecede.core.scoring import METRICS
from antecede.core.search import ALGORITHMS, Settings
from antecede.core.table import Table
from antecede.formats.report import (
    Figure,
    Report,
    ReportedConfidence,
    ReportedReference,
    ReportedSearch,
    render,
)
from antecede.services.comparisons import compare_run
from antecede.services.confidence import averaged_network, confidence_of
from antecede.services.errors import ConflictError
from antecede.services.repetition import facts_of, script_of
from antecede.services.scorers import load_table
from antecede.store.events import read_snapshots
from antecede.store.models import Run


def report_run(session: Session, run: Run, result: Result, threshold: float) -> str:
    if run.bootstrap_id is not None:
        raise ConflictError("This run is a resample. Ask for the report of its source.")
    settings = Settings.model_validate(run.settings)
    table = load_table(session, run.preparation_id)
    report = Report(
        title=run.name or f"{ALGORITHMS[run.algorithm].title} on {run.dataset.name}",
        origin="learned by Antecede",
        created_at=run.created_at,
        figure=Figure(
            table.variables,
            result.arcs,
            undirected_arcs(result.arcs, settings.knowledge, table.intervened),
            tiers=settings.knowledge.tiers,
            flagged=arcs_on_shared_gaps(table, result.arcs),
        ),
        notes=[note for note in result.notes if note != settings.choice],
        regressions=_regressions(table, result.arcs),
        intervened=list(table.intervened),
        reference=_reference(session, run, table, result),
        confidence=_confidence(session, run, table, settings, threshold),
        search=ReportedSearch(
            result=result,
            metric=METRICS[result.metric].title,
            choice=settings.choice,
            has_knowledge=any(settings.knowledge.names()),
            curve=[(one.evaluations, one.score) for one in read_snapshots(session, run.id)],
            facts=facts_of(run, settings, result),
            script=script_of(run, settings, result),
        ),
    )
    session.commit()
    return render(report)


def _regressions(table: Table, arcs: Sequence[Arc]) -> dict[str, FamilyDescription]:
    if not table.numbers:
        return {}
    fitter = Fitter(table)
    network = fitter.network(arcs)
    return {
        name: describe(network, name, fitter.rows(name, family.parents), range(0), False)
        for name, family in network.families.items()
        if isinstance(family, Regression) and family.parents
    }


def _reference(
    session: Session, run: Run, table: Table, result: Result
) -> ReportedReference | None:
    reference, comparison = compare_run(session, run, result)
    if reference is None or comparison is None:
        return None
    differences = reference.differences(result.arcs, table.intervened)
    return ReportedReference(reference.name, reference, differences, comparison)


def _confidence(
    session: Session, run: Run, table: Table, settings: Settings, threshold: float
) -> ReportedConfidence | None:
    confidence = confidence_of(session, run.id)
    if confidence is None or not confidence.progress.finished:
        return None
    averaged = averaged_network(session, run.id, threshold)
    return ReportedConfidence(
        resamples=confidence.progress.finished,
        seed=confidence.seed,
        edges=averaged.edges,
        threshold=threshold,
        averaged=averaged.arcs,
        undirected=list(undirected_arcs(averaged.arcs, settings.knowledge, table.intervened)),
        comparison=averaged.comparison,
    )
