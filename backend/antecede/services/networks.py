"""Using a run's network: its tables, and queries."""

from collections.abc import Mapping
from functools import lru_cache

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from antecede.core.errors import InputError
from antecede.core.inference import Answer, FittedNetwork, fit, query
from antecede.core.inference.description import FamilyDescription, describe
from antecede.core.network import Arc
from antecede.core.search import Settings
from antecede.core.table import Table
from antecede.services.runs import find_result, searched_table
from antecede.services.scorers import borrow_scorer


class Parent(BaseModel):
    name: str
    removal_cost: float = Field(description="How far the score would fall without this parent.")


class FamilyDetail(FamilyDescription):
    """A variable's part of the score, and a page of its probability table."""

    variable: str
    states: list[str]
    parents: list[Parent]
    children: list[str]
    score: float
    share: float = Field(description="Of the network's score.")
    gain: float = Field(description="Over the variable's score without parents.")


@lru_cache(maxsize=2)
def _fitted(table: Table, arcs: tuple[Arc, ...]) -> FittedNetwork:
    """People query one network many times, and counting a million rows takes a second."""
    return fit(table, arcs)


def query_run(session: Session, run_id: str, evidence: Mapping[str, str]) -> Answer:
    run, result = find_result(session, run_id)
    table = searched_table(session, run)
    session.commit()
    return query(_fitted(table, tuple(result.arcs)), evidence)


def describe_family(
    session: Session, run_id: str, variable: str, *, seen_only: bool, limit: int, offset: int
) -> FamilyDetail:
    run, result = find_result(session, run_id)
    table = searched_table(session, run)
    session.commit()
    if variable not in table.index:
        raise InputError(f"'{variable}' is not a variable of this run.")
    network = _fitted(table, tuple(result.arcs))
    parents = network.structure.parents[variable]
    with borrow_scorer(table, Settings.model_validate(run.settings).scoring) as scorer:
        score = scorer.family(variable, parents)
        alone = scorer.family(variable, ())
        costs = {name: score - scorer.family(variable, set(parents) - {name}) for name in parents}
    return FamilyDetail(
        variable=variable,
        states=result.states[variable],
        parents=[Parent(name=name, removal_cost=cost) for name, cost in costs.items()],
        children=[child for parent, child in result.arcs if parent == variable],
        score=score,
        share=score / result.score if result.score else 0,
        gain=score - alone,
        **dict(describe(network, variable, None, range(offset, offset + limit), seen_only)),
    )
