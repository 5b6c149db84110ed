"""Experiments: algorithms × option values × repeats, and the papers' studies."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Query, UploadFile
from pydantic import BaseModel, Field, FiniteFloat
from sqlalchemy.orm import Session

from antecede.api.dependencies import BrokerDep, ConfigDep, SessionDep
from antecede.api.paging import Page, PagingDep
from antecede.formats.networks import MAX_FILE_BYTES, read_network
from antecede.services import groups
from antecede.services.experiments import analysis, lifecycle
from antecede.services.experiments.design import MAX_CELLS, MAX_REPEATS, Design, list_cells
from antecede.services.runs import choose_preparation
from antecede.services.studies import STUDIES, find_study, stored
from antecede.services.studies.findings import Findings
from antecede.services.studies.study import Sample
from antecede.store.database import fetch_page, find
from antecede.store.experiments import select_experiments, series_of
from antecede.store.models import Experiment

router = APIRouter(tags=["experiments"])

MAX_CURVES = 8


class NewExperiment(Design):
    dataset_id: str
    name: str = Field("", max_length=200)

    def design(self) -> Design:
        return Design(**{name: getattr(self, name) for name in Design.model_fields})


class ExperimentSize(BaseModel):
    cells: int
    runs: int


class ExperimentSummary(BaseModel):
    id: str
    name: str
    created_at: datetime
    dataset_id: str
    dataset_name: str
    progress: groups.Progress
    sample: Sample | None = Field(description="Set where the experiment is part of a study.")


class ExperimentDetail(ExperimentSummary, analysis.Results):
    design: Design
    series: list[ExperimentSummary] = Field(description="Its study's experiments, or just itself.")


class StudyDescription(BaseModel):
    name: str
    title: str
    citation: str
    summary: str
    repeats: int
    own_networks: list[str] = Field(description="The paper's networks that are not built in.")


def _summary(session: Session, experiment: Experiment) -> ExperimentSummary:
    return ExperimentSummary(
        id=experiment.id,
        name=experiment.name,
        created_at=experiment.created_at,
        dataset_id=experiment.preparation.dataset_id,
        dataset_name=experiment.preparation.dataset.name,
        progress=groups.progress(session, experiment),
        sample=Sample.model_validate(experiment.study) if experiment.study else None,
    )


@router.post("/experiments/size")
def size_experiment(new: NewExperiment, session: SessionDep, config: ConfigDep) -> ExperimentSize:
    """Check a design and count its runs, without starting it."""
    preparation = choose_preparation(session, new.dataset_id, None)
    cells = len(list_cells(lifecycle.settle_design(session, config, preparation, new.design())))
    return ExperimentSize(cells=cells, runs=cells * new.repeats)


@router.post("/experiments", status_code=201)
def start_experiment(
    new: NewExperiment, session: SessionDep, broker: BrokerDep, config: ConfigDep
) -> ExperimentSummary:
    preparation = choose_preparation(session, new.dataset_id, None)
    design = lifecycle.settle_design(session, config, preparation, new.design())
    experiment = Experiment(name=new.name.strip())
    lifecycle.add_experiment(session, experiment, preparation, design)
    groups.launch(session, broker)
    return _summary(session, experiment)


@router.get("/experiments")
def list_experiments(
    session: SessionDep, paging: PagingDep, dataset_id: str | None = None
) -> Page[ExperimentSummary]:
    query = select_experiments(dataset_id)
    experiments, total = fetch_page(session, query, paging.limit, paging.offset)
    return Page(items=[_summary(session, each) for each in experiments], total=total)


@router.get("/experiments/{experiment_id}")
def get_experiment(
    experiment_id: str,
    session: SessionDep,
    target: Annotated[FiniteFloat | None, Query(description="Instead of the design's.")] = None,
    base: Annotated[int, Query(description="The cell that errors are normalised to.")] = 0,
) -> ExperimentDetail:
    experiment = find(session, Experiment, experiment_id)
    # Progress is read first, so that a client that sees "finished" has every run's figures.
    series = {each.id: _summary(session, each) for each in series_of(session, experiment)}
    return ExperimentDetail(
        **dict(series[experiment.id]),
        **dict(analysis.read_results(session, experiment, target, base)),
        design=Design.model_validate(experiment.design),
        series=list(series.values()),
    )


@router.post("/experiments/{experiment_id}/stop")
def stop_experiment(experiment_id: str, session: SessionDep) -> ExperimentSummary:
    experiment = find(session, Experiment, experiment_id)
    groups.stop_group(session, experiment)
    return _summary(session, experiment)


@router.post("/experiments/{experiment_id}/continue")
def continue_experiment(
    experiment_id: str, session: SessionDep, broker: BrokerDep
) -> ExperimentSummary:
    """Stopped and failed runs start again from their seeds."""
    experiment = find(session, Experiment, experiment_id)
    groups.continue_group(session, broker, experiment)
    return _summary(session, experiment)


@router.delete("/experiments/{experiment_id}", status_code=204)
def delete_experiment(experiment_id: str, session: SessionDep) -> None:
    lifecycle.delete_experiment(session, find(session, Experiment, experiment_id))


@router.get("/experiments/{experiment_id}/tests")
def get_experiment_tests(
    experiment_id: str,
    session: SessionDep,
    cell: Annotated[list[int] | None, Query(max_length=MAX_CELLS, description="Or all.")] = None,
    by: Annotated[str | None, Query(description="Pool cells by this key of their levels.")] = None,
) -> analysis.GroupTests:
    """Box plots of the final scores, Kruskal-Wallis, one-way ANOVA and corrected pairs."""
    return analysis.compare_cells(session, find(session, Experiment, experiment_id), cell or [], by)


@router.get("/experiments/{experiment_id}/curves")
def get_experiment_curves(
    experiment_id: str,
    session: SessionDep,
    cell: Annotated[list[int], Query(max_length=MAX_CURVES)],
    axis: analysis.Axis = "evaluations",
) -> Page[analysis.CellCurve]:
    """The median best score of each cell's finished runs, with the quartiles."""
    curves = analysis.read_curves(session, find(session, Experiment, experiment_id), cell, axis)
    return Page(items=curves, total=len(curves))


@router.get("/experiments/{experiment_id}/findings")
def get_study_findings(experiment_id: str, session: SessionDep) -> Findings:
    """The report of the study that the experiment is part of, beside the paper's figures."""
    return stored.read_findings(session, find(session, Experiment, experiment_id))


@router.get("/studies")
def list_studies() -> Page[StudyDescription]:
    items = [
        StudyDescription(
            **vars(study),
            own_networks=[each.title for each in study.benchmarks if each.example is None],
        )
        for study in STUDIES.values()
    ]
    return Page(items=items, total=len(items))


@router.post("/studies/{name}", status_code=201)
def start_study(
    name: str,
    session: SessionDep,
    broker: BrokerDep,
    repeats: Annotated[int | None, Form(ge=1, le=MAX_REPEATS)] = None,
    network: UploadFile | None = None,
) -> Page[ExperimentSummary]:
    """Sample the paper's networks into datasets, and start an experiment on each."""
    given = []
    if network:
        file_name = network.filename or "network"
        given.append((file_name, read_network(network.file.read(MAX_FILE_BYTES + 1), file_name)))
    experiments = stored.start_study(session, broker, find_study(name), given, repeats)
    return Page(items=[_summary(session, each) for each in experiments], total=len(experiments))
