"""Using a run's network: exports, the report, tables and queries."""

from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from antecede.api.confidence import Threshold
from antecede.api.dependencies import SessionDep
from antecede.api.downloads import download
from antecede.api.paging import Page, PagingDep
from antecede.core.inference import Answer
from antecede.formats.networks import FORMATS, export
from antecede.services import networks
from antecede.services.confidence import averaged_network
from antecede.services.report import report_run
from antecede.services.runs import find_result, searched_table
from antecede.store.models import Run

router = APIRouter(tags=["networks"])


class FormatDescription(BaseModel):
    name: str
    title: str
    suffix: str
    has_tables: bool


class QueryRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    evidence: dict[str, str] = Field({}, description="The observed state of each variable.")


def _file_of(*media_types: str) -> dict[int | str, dict[str, object]]:
    return {200: {"content": {media_type: {} for media_type in media_types}}}


def _stem(run: Run) -> str:
    return run.name or PurePath(run.dataset.name.removesuffix(".gz")).stem


@router.get("/formats")
def list_formats() -> Page[FormatDescription]:
    """The formats that a network can be exported in."""
    items = [
        FormatDescription(name=name, title=one.title, suffix=one.suffix, has_tables=one.has_tables)
        for name, one in FORMATS.items()
    ]
    return Page(items=items, total=len(items))


@router.get(
    "/runs/{run_id}/export",
    response_class=Response,
    responses=_file_of(*(entry.media_type for entry in FORMATS.values())),
)
def export_network(
    run_id: str,
    session: SessionDep,
    format_name: Annotated[str, Query(alias="format", description=", ".join(FORMATS))] = "bif",
    threshold: Annotated[float | None, Query(ge=0, le=1)] = None,
) -> Response:
    """The run's network or, given a `threshold`, the averaged network of its bootstrap."""
    run, result = find_result(session, run_id)
    arcs = result.arcs if threshold is None else averaged_network(session, run, threshold).arcs
    stem = _stem(run) if threshold is None else f"{_stem(run)}-averaged"
    table = searched_table(session, run)
    session.commit()
    content = export(table, arcs, format_name)
    entry = FORMATS[format_name]
    return download(content, stem + entry.suffix, entry.media_type)


@router.get("/runs/{run_id}/report", response_class=Response, responses=_file_of("text/html"))
def get_report(run_id: str, session: SessionDep, threshold: Threshold = 0.5) -> Response:
    """One HTML file that needs no other, with all that it takes to repeat the run."""
    run, result = find_result(session, run_id)
    page = report_run(session, run, result, threshold)
    return download(page.encode(), f"{_stem(run)}-report.html", "text/html")


@router.post("/runs/{run_id}/query")
def query_network(run_id: str, asked: QueryRequest, session: SessionDep) -> Answer:
    """Every variable's probabilities given the evidence."""
    return networks.query_run(session, run_id, asked.evidence)


@router.get("/runs/{run_id}/family")
def get_family(
    run_id: str, variable: str, paging: PagingDep, session: SessionDep, seen_only: bool = False
) -> networks.FamilyDetail:
    """A variable with its parents. `seen_only` leaves out the table's rows without data."""
    return networks.describe_family(
        session, run_id, variable, seen_only=seen_only, limit=paging.limit, offset=paging.offset
    )
