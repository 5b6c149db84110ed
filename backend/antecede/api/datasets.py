"""Datasets: uploads, samples, preparations, references and knowledge."""

from pathlib import Path, PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from sqlalchemy.orm import Session

from antecede.api.dataset_views import DatasetDetail, DatasetSummary, detail_of, summary_of
from antecede.api.dependencies import SessionDep
from antecede.api.downloads import download
from antecede.api.heavy import HeavyDep
from antecede.api.paging import Page, PagingDep
from antecede.api.pool_child import report_progress
from antecede.core.errors import InputError, explain
from antecede.core.knowledge import Knowledge
from antecede.core.network import Network
from antecede.formats.networks import EXAMPLES, MAX_FILE_BYTES, example_network, read_network
from antecede.formats.tables import Preparation, check_size
from antecede.services import datasets
from antecede.services.runs import find_result
from antecede.store.database import find
from antecede.store.datasets import newest_datasets
from antecede.store.models import Dataset

router = APIRouter(tags=["datasets"])

MAX_SAMPLE_ROWS = 1_000_000


class ExampleDescription(BaseModel):
    name: str
    title: str
    summary: str
    credit: str


class ExampleRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    example: str
    rows: int = Field(3000, ge=1, le=MAX_SAMPLE_ROWS)
    seed: int = Field(0, ge=0, lt=2**53)


class DatasetChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=datasets.MAX_NAME_LENGTH),
    ]


class ReferenceChoice(BaseModel):
    """One of the two."""

    model_config = ConfigDict(extra="forbid")

    run_id: str | None = None
    example: str | None = None


def _dataset(dataset_id: str, session: SessionDep) -> Dataset:
    return find(session, Dataset, dataset_id)


DatasetDep = Annotated[Dataset, Depends(_dataset, scope="function")]


def _name_of(file: UploadFile) -> str:
    return PureWindowsPath(file.filename or "").name or "upload"


def _network_in(file: Path, name: str) -> Network:
    with file.open("rb") as opened:
        return read_network(opened.read(MAX_FILE_BYTES + 1), name)


@router.get("/examples")
def list_examples() -> Page[ExampleDescription]:
    items = [ExampleDescription(name=name, **one._asdict()) for name, one in EXAMPLES.items()]
    return Page(items=items, total=len(items))


@router.get("/datasets")
def list_datasets(paging: PagingDep, session: SessionDep) -> Page[DatasetSummary]:
    """Newest first."""
    found, total = newest_datasets(session, paging.limit, paging.offset)
    return Page(items=[summary_of(dataset) for dataset in found], total=total)


@router.post("/datasets", status_code=201)
def upload_dataset(
    file: UploadFile,
    heavy: HeavyDep,
    preparation: Annotated[str, Form(description="A preparation, as JSON.")] = "{}",
) -> DatasetDetail:
    """Import a table. It is ready for runs when this returns."""
    try:
        options = Preparation.model_validate_json(preparation)
    except ValidationError as error:
        raise explain(error, "preparation key") from None
    name = _name_of(file)
    check_size(file.size or 0, name)
    return heavy.run(_import_table, heavy.spool(file), name, options)


def _import_table(session: Session, file: Path, name: str, options: Preparation) -> DatasetDetail:
    dataset = datasets.create_dataset(session, file.read_bytes(), name, options, report_progress)
    return detail_of(dataset)


@router.post("/datasets/example", status_code=201)
def sample_example(asked: ExampleRequest, heavy: HeavyDep) -> DatasetDetail:
    """Draw rows from a built-in network, which becomes their reference."""
    return heavy.run(_sample_example, asked)


def _sample_example(session: Session, asked: ExampleRequest) -> DatasetDetail:
    network, name = example_network(asked.example), asked.example.lower()
    title = EXAMPLES[name].title
    return detail_of(datasets.create_sample(session, network, title, asked.rows, asked.seed, name))


@router.post("/datasets/sample", status_code=201)
def sample_network(
    file: UploadFile,
    heavy: HeavyDep,
    rows: Annotated[int, Form(ge=1, le=MAX_SAMPLE_ROWS)] = 3000,
    seed: Annotated[int, Form(ge=0, lt=2**53)] = 0,
) -> DatasetDetail:
    """Draw rows from a network file, which becomes their reference."""
    return heavy.run(_sample_network, heavy.spool(file), _name_of(file), rows, seed)


def _sample_network(session: Session, file: Path, name: str, rows: int, seed: int) -> DatasetDetail:
    return detail_of(datasets.create_sample(session, _network_in(file, name), name, rows, seed))


@router.get("/datasets/{dataset_id}")
def get_dataset(dataset: DatasetDep) -> DatasetDetail:
    return detail_of(dataset)


@router.patch("/datasets/{dataset_id}")
def rename_dataset(
    dataset: DatasetDep, change: DatasetChange, session: SessionDep
) -> DatasetDetail:
    datasets.rename_dataset(session, dataset, change.name)
    return detail_of(dataset)


@router.delete("/datasets/{dataset_id}", status_code=204)
def delete_dataset(dataset: DatasetDep, session: SessionDep) -> None:
    """Delete it with its runs and experiments."""
    datasets.delete_dataset(session, dataset)


@router.get(
    "/datasets/{dataset_id}/file",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
def download_dataset(dataset: DatasetDep) -> Response:
    """The file as it was uploaded or sampled."""
    return download(datasets.original_file(dataset), dataset.file_name, "application/octet-stream")


@router.post("/datasets/{dataset_id}/preparations", status_code=201)
def prepare_dataset(
    dataset: DatasetDep, preparation: Preparation, heavy: HeavyDep
) -> DatasetDetail:
    """Make a new version with these choices. Earlier runs keep the version they had."""
    return heavy.run(_prepare_again, dataset.id, preparation)


def _prepare_again(session: Session, dataset_id: str, options: Preparation) -> DatasetDetail:
    dataset = find(session, Dataset, dataset_id)
    datasets.prepare_again(session, dataset, options, report_progress)
    return detail_of(dataset)


@router.put("/datasets/{dataset_id}/reference")
def upload_reference(dataset: DatasetDep, file: UploadFile, heavy: HeavyDep) -> DatasetDetail:
    return heavy.run(_read_reference, dataset.id, heavy.spool(file), _name_of(file))


def _read_reference(session: Session, dataset_id: str, file: Path, name: str) -> DatasetDetail:
    network = _network_in(file, name)
    dataset = find(session, Dataset, dataset_id)
    datasets.set_reference(session, dataset, network, name)
    return detail_of(dataset)


@router.put("/datasets/{dataset_id}/reference/choice")
def choose_reference(
    dataset: DatasetDep, choice: ReferenceChoice, session: SessionDep
) -> DatasetDetail:
    """Take a run's network, or a built-in one, as the reference."""
    if choice.example is not None and choice.run_id is None:
        network, name = example_network(choice.example), EXAMPLES[choice.example.lower()].title
    elif choice.run_id is not None and choice.example is None:
        run, result = find_result(session, choice.run_id)
        network = Network.from_arcs(result.states, result.arcs)
        name = run.name or f"{result.algorithm} run, seed {result.seed}"
    else:
        raise InputError("Give either a run_id or an example.")
    datasets.set_reference(session, dataset, network, name)
    return detail_of(dataset)


@router.put("/datasets/{dataset_id}/reference/pairing")
def pair_reference(
    dataset: DatasetDep, pairing: dict[str, str], session: SessionDep
) -> DatasetDetail:
    """Pair names of the reference (the keys) with variables that are spelt differently."""
    datasets.pair_names(session, dataset, pairing)
    return detail_of(dataset)


@router.delete("/datasets/{dataset_id}/reference")
def remove_reference(dataset: DatasetDep, session: SessionDep) -> DatasetDetail:
    datasets.set_reference(session, dataset, None, "")
    return detail_of(dataset)


@router.put("/datasets/{dataset_id}/knowledge")
def set_knowledge(dataset: DatasetDep, knowledge: Knowledge, session: SessionDep) -> DatasetDetail:
    """What runs on this dataset obey, unless they bring knowledge of their own."""
    datasets.set_knowledge(session, dataset, knowledge)
    return detail_of(dataset)
