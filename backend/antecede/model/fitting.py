"""Fitting families to a table."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from antecede.data.encoder import Encoder, VariableEncoder, bin_names
from antecede.data.panel import past_name
from antecede.data.table import GAP, Table
from antecede.data.variable import Variable, quantiles, variables_of
from antecede.families import Family, MeasurementFamily, Rows, fit_family, fit_linear, fit_table
from antecede.families.intercepts import design_effect
from antecede.graph import settled_arcs, undirected_arcs
from antecede.graph.graph import Arc, Graph
from antecede.graph.knowledge import Knowledge
from antecede.model.allowance import spend
from antecede.model.ratings import act_as_numbers

_KEPT_PER_CHILD = 6
_LEAST_DESIGN_EFFECT = 1.2
# A series drifts if its changes have less than this share of its variance.
_FEWEST_TO_DRIFT, _MOST_CHANGE = 15, 0.15
_LATEST, _CLEARLY_BETTER = 0.2, 0.7


def values_of(table: Table) -> dict[str, NDArray[Any]]:
    return dict(zip(table.variables, table.codes, strict=True)) | dict(table.numbers)


class Fitter:
    """Fits families to one table, and keeps the latest of each variable.

    `completions` are copies of the table with its gaps drawn. Without them, a family is fitted to
    the rows in which it has no gap.
    """

    def __init__(
        self, table: Table, encoder: Encoder | None = None, completions: Sequence[Table] = ()
    ) -> None:
        self.table = table
        self._encoder, self._completions = encoder, completions
        self._kept: dict[str, dict[object, Family]] = {}
        self._shared: dict[Hashable, Any] = {}

    @cached_property
    def variables(self) -> dict[str, Variable]:
        return variables_of(self.table)

    @cached_property
    def encoder(self) -> Encoder:
        return self._encoder or Encoder(
            variables=[
                measurement_encoder(name, quantiles(self.table.numbers[name], (1 / 3, 2 / 3)))
                if variable.is_measurement
                else VariableEncoder(name=name, states=list(variable.states))
                for name, variable in self.variables.items()
            ]
        )

    @cached_property
    def completions(self) -> Sequence[Table]:
        return self._completions

    @cached_property
    def has_regressions(self) -> bool:
        """Otherwise every family is a table, which is what searches on categories score."""
        rows_of = partial(self.rows, drawn=False)
        return bool(self.table.numbers) or act_as_numbers(self.table, self.variables, rows_of)

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge()

    def graph(self, arcs: Sequence[Arc], drawn: Collection[Arc] = ()) -> Graph:
        """With what each direction rests on. The user's `drawn` arcs are as good as required."""
        knowledge, intervened = self.table.settled(self.knowledge), self.table.intervened
        knowledge = knowledge.model_copy(update={"required": [*knowledge.required, *drawn]})
        return Graph(
            Graph.from_arcs(self.table.variables, arcs).parents,
            undirected=frozenset(undirected_arcs(arcs, knowledge, intervened)),
            suggested=frozenset(arcs) - settled_arcs(arcs, knowledge, intervened),
        )

    def background(self, child: str) -> tuple[str, ...]:
        return tuple(n for n in self.table.background.get(child, ()) if n in self.table.index)

    def weak(self, graph: Graph) -> dict[str, tuple[str, ...]]:
        """The predictors that enter a family without an arc. They close no cycle."""
        return {}

    def kept_family(self, child: str, parents: tuple[str, ...], weak: tuple[str, ...]) -> Family:
        """Threads share a fitter, so what is kept is replaced and never changed."""
        kept, key = dict(self._kept.get(child, {})), (parents, weak)
        kept[key] = family = kept.pop(key, None) or self.family(child, parents, weak)
        self._kept[child] = dict(list(kept.items())[-_KEPT_PER_CHILD:])
        return family

    def family(self, child: str, parents: tuple[str, ...], weak: tuple[str, ...] = ()) -> Family:
        parents = tuple(dict.fromkeys(parents + self.background(child)))
        rows = self.family_rows(child, parents, weak)
        sizes = [max(self.variables[name].size, 1) for name in (child, *rows.parents)]
        spend(rows.count * (sizes[0] * sum(sizes[1:]) if self.has_regressions or weak else 1))
        if self._goes_straight_on(child, parents):
            return fit_linear(rows)
        return fit_family(rows) if self.has_regressions or weak else fit_table(rows)

    def family_rows(self, child: str, parents: tuple[str, ...], weak: tuple[str, ...]) -> Rows:
        return self._by_units(replace(self.rows(child, parents + weak), weak=weak))

    def _goes_straight_on(self, child: str, parents: tuple[str, ...]) -> bool:
        """A series that drifts leaves the range of its rows, and curves level off there.

        So it is a straight line, unless curves predict its latest steps clearly better.
        """
        table, last = self.table, past_name(child, 1)
        if not (table.panel and parents and child in table.numbers) or child in table.given:
            return False
        if table.steps is None or table.panel.longest < _FEWEST_TO_DRIFT:
            return False
        if table.panel.time not in parents:
            if last not in table.numbers:
                return False
            own = table.numbers[child]
            if not np.nanvar(own - table.numbers[last]) < _MOST_CHANGE * np.nanvar(own):
                return False
        rows, steps = self.rows(child, parents, drawn=False), table.steps
        late = steps[_counted(table, child, parents)] > np.quantile(steps, 1 - _LATEST)
        if late.all() or not late.any():
            return True
        early, latest = rows.where(~late, object()), rows.where(late, object())
        line, curve = fit_linear(early), fit_family(early)
        assert isinstance(curve, MeasurementFamily)
        errors = [
            np.square(one.mean(latest.values) - latest.values[child]) for one in (line, curve)
        ]
        return bool(errors[1].mean() > _CLEARLY_BETTER * errors[0].mean())

    def _by_units(self, rows: Rows) -> Rows:
        """Weighted down to the independent cases that rows in groups are worth.

        A family then takes no more curves than the groups can show, and its errors are theirs.
        """
        table = self.table
        if table.groups is None or not table.panel or table.units(rows.child):
            return rows
        counted = _counted(table, rows.child, rows.parents)
        seen = self.rows(rows.child, rows.parents, drawn=False)
        if (effect := design_effect(seen, table.groups[counted])) < _LEAST_DESIGN_EFFECT:
            return rows
        return replace(rows, weights=rows.each_weight() / effect, shared={})

    def rows(self, child: str, parents: tuple[str, ...], *, drawn: bool = True) -> Rows:
        """Those in which the child was not set. Drawn cells add no weight to them."""
        values, weights = _whole_rows(self.table, child, parents)
        columns = [self.table.index[name] for name in values]
        gappy = self.table.has_gaps and (self.table.codes[columns] == GAP).any()
        gappy = gappy or not self.table.beyond.keys().isdisjoint(values)
        if drawn and gappy and self.completions:
            cases = max(len(values[child]) if weights is None else weights.sum(), 1)
            parts = [_whole_rows(table, child, parents) for table in self.completions]
            values = {name: np.concatenate([own[name] for own, _ in parts]) for name in values}
            each = [np.ones(len(own[child])) if by is None else by for own, by in parts]
            weights = np.concatenate(each)
            weights *= cases / (weights.sum() or 1)
        own_rows = gappy or child in self.table.intervened or self.table.units(child)
        shared = {} if own_rows else self._shared
        return Rows(child, parents, values, self.variables, weights, shared=shared)


def _whole_rows(
    table: Table, child: str, parents: tuple[str, ...]
) -> tuple[dict[str, NDArray[Any]], NDArray[np.float64] | None]:
    """The values and weights of the rows that count for a family, and have no gap in it."""
    kept = _counted(table, child, parents)
    values = {n: table.numbers.get(n, table.codes[table.index[n]])[kept] for n in (*parents, child)}
    return values, None if table.weights is None else table.weights[kept]


def _counted(table: Table, child: str, parents: tuple[str, ...]) -> slice | NDArray[np.bool_]:
    """What is constant within groups, or within steps, has one case in each."""
    members = (*parents, child)
    counted = ~table.intervened.get(child, np.False_)
    if units := table.units(child):
        counted = counted & units.is_first
    if table.weights is not None:
        counted = counted & (table.weights > 0)
    if table.has_gaps:
        counted = counted & (table.codes[[table.index[n] for n in members]] != GAP).all(axis=0)
    return slice(None) if counted.all() else np.asarray(counted)


def measurement_encoder(name: str, cuts: Sequence[float]) -> VariableEncoder:
    rounded = sorted({float(f"{cut:.4g}") for cut in cuts})
    return VariableEncoder(name=name, kind="measurement", states=bin_names(rounded), cuts=rounded)
