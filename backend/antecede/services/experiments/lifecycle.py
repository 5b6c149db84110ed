"""Checking, queueing and deleting an experiment."""

from sqlalchemy.orm import Session

from antecede.config import Config
from antecede.core.search import Settings
from antecede.services.datasets import knowledge_of
from antecede.services.experiments.design import Design, check_design, plan_runs
from antecede.services.groups import add_group
from antecede.services.runs import check_time_limit
from antecede.services.scorers import load_table
from antecede.store.models import Experiment, Preparation

_NAMED_ARMS = 4


def settle_design(
    session: Session, config: Config, preparation: Preparation, design: Design
) -> Design:
    """The design as it would be stored. Raises InputError where a run of it could not start."""
    table = load_table(session, preparation.id)
    if design.knowledge is None:
        knowledge = knowledge_of(preparation.dataset, table.variables)
        design = design.model_copy(update={"knowledge": knowledge})
    design = check_design(table, design)
    check_time_limit(config, Settings(time_limit=design.time_limit))
    return design


def add_experiment(
    session: Session, experiment: Experiment, preparation: Preparation, design: Design
) -> None:
    """Adds the experiment with the runs of a settled design; `groups.launch` commits them."""
    members = list(plan_runs(load_table(session, preparation.id), design))
    experiment.name = experiment.name or _default_name(design, preparation.dataset.name)
    experiment.preparation_id = preparation.id
    experiment.design = design.model_dump(mode="json")
    add_group(session, experiment, preparation, members)


def delete_experiment(session: Session, experiment: Experiment) -> None:
    """Its runs go with it; a worker that holds one notices at its next write."""
    session.delete(experiment)
    session.commit()


def _default_name(design: Design, dataset: str) -> str:
    labels = list(dict.fromkeys(arm.label for arm in design.arms))
    searches = ", ".join(labels) if len(labels) <= _NAMED_ARMS else f"{len(labels)} searches"
    return f"{searches} on {dataset}"
