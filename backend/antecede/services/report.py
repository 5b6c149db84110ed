"""Gathering a run's report."""

import csv
import hashlib
import json
import shlex
from importlib.metadata import version
from io import StringIO

from pydantic import BaseModel
from sqlalchemy.orm import Session

from antecede.core.graphs import compare
from antecede.core.result import Result
from antecede.core.scoring import METRICS
from antecede.core.search import ALGORITHMS, Settings
from antecede.formats.report import Report, ReportedConfidence, ReportedReference, render
from antecede.formats.tables import Preparation
from antecede.services.confidence import averaged_network, confidence_of
from antecede.services.datasets import original_file
from antecede.services.errors import ConflictError
from antecede.services.replay import replay_settings
from antecede.services.runs import reference_of
from antecede.services.scorers import load_table
from antecede.store.events import read_snapshots
from antecede.store.models import Dataset, Run


def report_run(session: Session, run: Run, result: Result, threshold: float) -> str:
    if run.bootstrap_id is not None:
        raise ConflictError("This run is a resample. Ask for the report of its source.")
    settings = Settings.model_validate(run.settings)
    preparation = Preparation.model_validate(run.preparation.options)
    algorithm = ALGORITHMS[run.algorithm].title
    options = {name: value for name, value in settings.options.items() if value is not None}
    report = Report(
        title=run.name or f"{algorithm} on {run.dataset.name}",
        created_at=run.created_at,
        variables=load_table(session, run.preparation_id).variables,
        metric=METRICS[result.metric].title,
        result=result,
        curve=[(one.evaluations, one.score) for one in read_snapshots(session, run.id)],
        reference=_reference(session, run, result),
        confidence=_confidence(session, run, threshold),
        facts={
            "Data file": run.dataset.file_name,
            "SHA-256 of the file": hashlib.sha256(original_file(run.dataset)).hexdigest(),
            "SHA-256 of the prepared table": run.preparation.digest,
            "Preparation": _chosen(preparation) or "the defaults",
            "Algorithm": settings.algorithm,
            "Options": ", ".join(f"{name} = {_text(value)}" for name, value in options.items())
            or "none",
            "Metric": settings.metric + f", ess = {settings.ess:g}" * (settings.metric == "bdeu"),
            "Parent limit": str(settings.max_parents),
            "Time limit": f"{settings.time_limit:g} s" if settings.time_limit else "none",
            "Evaluation limit": str(settings.max_evaluations or "none"),
            "Knowledge": _chosen(settings.knowledge) or "none",
            "Seed": str(settings.seed),
            "Antecede version": version("antecede"),
        },
        script=_script(run.dataset, preparation, settings, result),
    )
    session.commit()
    return render(report)


def _reference(session: Session, run: Run, result: Result) -> ReportedReference | None:
    reference = reference_of(session, run)
    if reference is None:
        return None
    shared = set(reference.variables)
    differences = compare([arc for arc in result.arcs if shared.issuperset(arc)], reference.arcs)
    return ReportedReference(reference.name, reference.score, differences)


def _confidence(session: Session, run: Run, threshold: float) -> ReportedConfidence | None:
    confidence = confidence_of(session, run.id)
    if confidence is None or not confidence.progress.finished:
        return None
    averaged = averaged_network(session, run, threshold)
    return ReportedConfidence(
        resamples=confidence.progress.finished,
        seed=confidence.seed,
        edges=confidence.edges,
        threshold=threshold,
        averaged=averaged.arcs,
        comparison=averaged.comparison,
    )


def _chosen(choices: BaseModel) -> str:
    """As JSON on one line, or empty if all is as by default."""
    chosen = choices.model_dump(mode="json", exclude_defaults=True)
    return json.dumps(chosen, ensure_ascii=False) if chosen else ""


def _text(option: object) -> str:
    return option if isinstance(option, str) else json.dumps(option, ensure_ascii=False)


def _script(dataset: Dataset, preparation: Preparation, settings: Settings, result: Result) -> str:
    """Shell commands that repeat the run."""
    name = dataset.file_name
    file = shlex.quote(f"./{name}" if name.startswith("-") else name)
    lines = []
    if source := dataset.source:
        network = shlex.quote(source["example"] or f"./{source['network']}")
        drawn = f"--rows {source['rows']} --seed {source['seed']}"
        lines.append(f"antecede sample {network} {drawn} > {file}")
    flags: list[tuple[str, object]] = [
        ("algorithm", settings.algorithm),
        ("metric", settings.metric),
        ("ess", settings.ess),
        ("max-parents", settings.max_parents),
        ("seed", settings.seed),
    ]
    if count := (replay_settings(settings, result) or settings).max_evaluations:
        flags.append(("max-evaluations", count))
    options = {name: value for name, value in settings.options.items() if value not in (None, [])}
    if ordering := options.pop("ordering", None):
        row = StringIO()
        csv.writer(row, lineterminator="").writerow(ordering)
        flags.append(("ordering", row.getvalue()))
    flags += [("set", f"{name}={_text(value)}") for name, value in options.items()]
    for name, choices in (("preparation", preparation), ("knowledge", settings.knowledge)):
        if chosen := _chosen(choices):
            lines.append(f"cat > {name}.json <<'END'\n{chosen}\nEND")
            flags.append((name, f"{name}.json"))
    words = (f"--{flag} {shlex.quote(str(value))}" for flag, value in flags)
    return "\n".join([*lines, " ".join(["antecede learn", file, *words, "--json"])])
