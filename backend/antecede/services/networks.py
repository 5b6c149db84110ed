"""Using a run's network: its tables, and queries."""

from collections.abc import Mapping
from functools import lru_cache
from math import prod

import numpy as np
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from antecede.core.errors import InputError
from antecede.core.inference import Answer, Family, FittedNetwork, fit, query
from antecede.core.network import Arc
from antecede.core.search import Settings
from antecede.core.table import Table
from antecede.services.runs import find_result, searched_table
from antecede.services.scorers import borrow_scorer


class Parent(BaseModel):
    name: str
    removal_cost: float = Field(description="How far the score would fall without this parent.")


class TableRow(BaseModel):
    given: list[str] = Field(description="A state of each parent.")
    counts: list[int] = Field(description="Rows of data per state. All 0 marks a row without data.")
    probabilities: list[float]


class FamilyDetail(BaseModel):
    """A variable's part of the score, and a page of its probability table."""

    variable: str
    states: list[str]
    parents: list[Parent]
    children: list[str]
    score: float
    share: float = Field(description="Of the network's score.")
    gain: float = Field(description="Over the variable's score without parents.")
    combinations: int = Field(description="How many rows the whole table has.")
    combinations_seen: int = Field(description="How many of them have data.")
    rows: list[TableRow]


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
    parents, family = network.structure.parents[variable], network.families[variable]
    with borrow_scorer(table, Settings.model_validate(run.settings).scoring) as scorer:
        score = scorer.family(variable, parents)
        alone = scorer.family(variable, ())
        costs = {name: score - scorer.family(variable, set(parents) - {name}) for name in parents}
    states = [result.states[name] for name in parents]
    return FamilyDetail(
        variable=variable,
        states=result.states[variable],
        parents=[Parent(name=name, removal_cost=cost) for name, cost in costs.items()],
        children=[child for parent, child in result.arcs if parent == variable],
        score=score,
        share=score / result.score if result.score else 0,
        gain=score - alone,
        combinations=prod(family.shape[:-1]),
        combinations_seen=len(family.counts) - 1,
        rows=_table_rows(family, states, range(offset, offset + limit), seen_only),
    )


def _table_rows(
    family: Family, states: list[list[str]], wanted: range, seen_only: bool
) -> list[TableRow]:
    if seen_only:
        given = family.combinations()[:, wanted.start : wanted.stop]
    else:
        numbers = np.arange(wanted.start, min(wanted.stop, prod(family.shape[:-1])))
        given = np.empty((len(states), len(numbers)), np.uint16)
        for parent in reversed(range(len(states))):
            numbers, given[parent] = np.divmod(numbers, family.shape[parent])
    probabilities = family.probabilities()
    return [
        TableRow(
            given=[names[state] for names, state in zip(states, combination, strict=True)],
            counts=family.counts[row].tolist(),
            probabilities=probabilities[row].tolist(),
        )
        for combination, row in zip(given.T, family.locate(given), strict=True)
    ]
