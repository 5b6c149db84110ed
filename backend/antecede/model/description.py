"""A family as people read it: a page of its table, or its coefficients and curves."""

from math import prod

import numpy as np
import scipy
from pydantic import BaseModel, ConfigDict, Field

from antecede.families import MeasurementFamily, Rows, TableFamily
from antecede.families.surface import Surface
from antecede.model.model import Model
from antecede.model.plots import Plot, plots_of


class TableRow(BaseModel):
    given: list[str] = Field(description="A state of each parent.")
    counts: list[int] = Field(description="Cases per state. All 0 marks a row without data.")
    probabilities: list[float]


class Coefficient(BaseModel):
    """The change in the mean, or in the log odds of `state` against the child's first state.

    In an ordered family it is the change in the log odds of every higher state. A parent whose
    effect curves has none: its plot shows it.
    """

    parent: str | None = Field(description="Null for the intercept.")
    level: str | None = Field(description="A parent's state, against its first. Null: per unit.")
    state: str | None
    estimate: float
    low: float | None = Field(description="Of a 95% interval that takes the parents as given.")
    high: float | None


class FamilyDescription(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    kind: str = Field(description="table, logistic, ordered, linear, curved or mass.")
    notes: list[str] = Field(description="Its form, in words.")
    cases: float | None = Field(description="With no gap in the family. Null if from a file.")
    combinations: int = Field(0, description="How many rows the whole table has.")
    combinations_seen: int = Field(0, description="How many of them have data.")
    rows: list[TableRow] = []
    coefficients: list[Coefficient] = []
    effect_on: str = Field("", description="What the coefficients measure, in words.")
    weak: list[str] = Field([], description="Predictors without an arc, whose effects are shrunk.")
    sd: float | None = Field(None, description="Of what a measurement's family leaves unexplained.")
    r2: float | None = None
    plots: list[Plot] = []


def describe(
    network: Model, name: str, data: Rows | None, page: range, seen_only: bool
) -> FamilyDescription:
    family = network.families[name]
    weak = list(network.weak.get(name, ()))
    found = FamilyDescription(
        kind=family.kind, notes=[family.describe()], cases=family.cases, weak=weak
    )
    if table := family.tabled:
        found.combinations = prod(table.counts.shape[:-1])
        found.combinations_seen = len(table.counts.cases) - 1
        found.rows = _table_rows(network, table, page, seen_only)
    if surface := family.regression:
        found.coefficients = _coefficients(network, name, surface)
        found.effect_on = f"Change in {family.outcome}"
    if data and data.count and surface:
        data = data.few()
        with_arcs = [one for one in family.parents if one in network.graph.parents[name]]
        found.plots = plots_of(family, data, with_arcs)
        if isinstance(family, MeasurementFamily):
            own, weights = data.values[name], data.each_weight()
            squares = float(weights @ np.square(own - family.mean(data.values)))
            spread = float(weights @ np.square(own - np.average(own, weights=weights)))
            found.r2 = 1 - squares / spread if spread else None
            found.sd = (squares / max(data.cases - surface.form.width, 1)) ** 0.5
    if line := family.gaussian:
        found.sd = line.sd
    return found


def _table_rows(
    network: Model, family: TableFamily, page: range, seen_only: bool
) -> list[TableRow]:
    counts, states = family.counts, [network.states[name] for name in family.parents]
    if seen_only:
        given = counts.combinations()[:, page.start : page.stop]
    else:
        numbers = np.arange(page.start, min(page.stop, prod(counts.shape[:-1])))
        given = np.empty((len(states), len(numbers)), np.uint16)
        for parent in reversed(range(len(states))):
            numbers, given[parent] = np.divmod(numbers, counts.shape[parent])
    return [
        TableRow(
            given=[names[state] for names, state in zip(states, combination, strict=True)],
            counts=[max(round(cases), int(cases > 0)) for cases in counts.cases[row].tolist()],
            probabilities=family.probabilities[row].tolist(),
        )
        for combination, row in zip(given.T, counts.locate(given), strict=False)
    ]


def _coefficients(network: Model, name: str, surface: Surface) -> list[Coefficient]:
    family, states = network.families[name], network.states
    spare = np.inf if name in states else max((family.cases or np.inf) - surface.form.width, 1)
    quantile = float(scipy.special.stdtrit(spare, 0.975))
    by_state = name in states and surface.weights.shape[1] == len(states[name]) - 1
    has_intercept = (by_state or name not in states) and not (surface.form.curved or surface.within)
    slopes = surface.slopes()
    errors = {} if surface.errors is None else surface.slopes(surface.errors)

    found = []
    for column, state in enumerate(states[name][1:] if by_state else [None]):
        if has_intercept:
            constant = {"estimate": surface.intercept()[column], "low": None, "high": None}
            found.append(Coefficient(parent=None, level=None, state=state, **constant))
        for parent in filter(slopes.__contains__, family.parents):
            levels = list(enumerate(states[parent]))[1:] if parent in states else [(0, None)]
            for row, level in levels:
                estimate = slopes[parent][row, column]
                margin = quantile * errors[parent][row, column] if errors else None
                found.append(
                    Coefficient(
                        parent=parent,
                        level=level,
                        state=state,
                        estimate=estimate,
                        low=None if margin is None else estimate - margin,
                        high=None if margin is None else estimate + margin,
                    )
                )
    return found
