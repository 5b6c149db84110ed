"""A study on the server: a dataset and an experiment for each of its networks."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from antecede.core.network import Network
from antecede.services.broker import Broker
from antecede.services.datasets import create_sample
from antecede.services.errors import ConflictError
from antecede.services.experiments.analysis import read_results
from antecede.services.experiments.lifecycle import add_experiment
from antecede.services.groups import launch
from antecede.services.studies import STUDIES
from antecede.services.studies.findings import Findings
from antecede.services.studies.study import SEED, Part, Sample, Study
from antecede.store.experiments import series_of
from antecede.store.models import Experiment, new_id


def start_study(
    session: Session,
    broker: Broker,
    study: Study,
    given: Sequence[tuple[str, Network]],
    repeats: int | None,
) -> list[Experiment]:
    """All is planned before anything is stored, so that a refusal leaves nothing behind."""
    plans = [study.plan(subject, repeats) for subject in study.subjects(given)]
    datasets = [
        create_sample(session, plan.subject.network, plan.sample.title, plan.sample.rows, SEED)
        for plan in plans
    ]
    series = new_id()
    experiments = []
    for plan, dataset in zip(plans, datasets, strict=True):
        name = f"{study.title}: {plan.sample.title}"
        experiments.append(Experiment(name=name, series=series, study=plan.sample.model_dump()))
        add_experiment(session, experiments[-1], dataset.preparation, plan.design)
    launch(session, broker)
    return experiments


def read_findings(session: Session, experiment: Experiment) -> Findings:
    if experiment.study is None:
        raise ConflictError("This experiment is not part of a study, so it has no paper to match.")
    parts = [
        Part(
            Sample.model_validate(member.study),
            member.design["target"],
            read_results(session, member).cells,
        )
        for member in series_of(session, experiment)
    ]
    return STUDIES[parts[0].sample.study].findings(parts)
