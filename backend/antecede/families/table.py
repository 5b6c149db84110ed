"""A category whose parents are categories: a row of probabilities per combination."""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt

from antecede.data.table import MAX_STATES
from antecede.families.counts import Counts, count_family
from antecede.families.family import CategoryFamily, draw_states, neighbours
from antecede.families.rows import Floats, Rows, Values, with_values

_PRIOR_CASES = (0.3, 1, 3, 10, 30)
# A strong prior makes a needless parent nearly free, so each also pays this much log likelihood.
_PARENT_COST = 1.5


class _StoredTable(BaseModel):
    """With `combinations` of parents' states, a row for each and a last one for all others.

    Without them, a row for every combination, the last parent changing fastest. `cells` are the
    row, the state and the cases of each count above 0. A `prior` added to them gives the
    probabilities, where those are not listed.
    """

    model_config = ConfigDict(allow_inf_nan=False)

    child: str
    parents: tuple[str, ...]
    cases: NonNegativeFloat | None = None
    shape: tuple[NonNegativeInt, ...] = Field(min_length=1)
    combinations: list[list[NonNegativeInt]] | None = None
    cells: list[tuple[NonNegativeInt, NonNegativeInt, NonNegativeFloat]] = []
    prior: list[NonNegativeFloat] | None = None
    probabilities: list[list[NonNegativeFloat]] | None = None


@dataclass(frozen=True, eq=False)
class TableFamily(CategoryFamily):
    """`probabilities` has the rows of `counts.cases`, to each of which `prior` was added."""

    kind = "table"

    counts: Counts
    probabilities: Floats
    prior: Floats | None = None

    def locate(self, values: Values) -> NDArray[np.int32]:
        return self.counts.locate(values[name] for name in self.parents)

    def chances(self, values: Values) -> Floats:
        """Between two states of a parent, a mixture of their rows."""
        for name in self.parents:
            if values[name].dtype.kind == "f":
                *sides, share = neighbours(values[name])
                below, above = (self.chances(with_values(values, {name: at})) for at in sides)
                return below + share[..., None] * (above - below)
        return self.probabilities[self.locate(values)]

    def log_chances(self, values: Values) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.chances(values))

    def log_density(self, values: Values) -> Floats:
        if any(values[name].dtype.kind == "f" for name in self.members):
            return super().log_density(values)
        return self._logs[self.locate(values), values[self.child]]

    def draw(self, values: Values, chance: Floats) -> NDArray[np.uint8]:
        if any(values[name].dtype.kind == "f" for name in self.parents):
            return super().draw(values, chance)
        return draw_states(self.probabilities, self.locate(values), chance)

    def refit(self, rows: Rows) -> "TableFamily":
        return fit_table(rows)

    def penalty(self, cases: float) -> float:
        """What makes the score a marginal likelihood, with the prior's centre paid for too."""
        counts, prior = self.counts.cases, _centred_prior(self.counts.cases)
        likelihood = float(counts[counts > 0] @ self._logs[counts > 0])
        centre = (len(prior) - 1) * float(np.log1p(prior.sum())) / 2
        return likelihood - _log_evidence(counts, prior) + centre + _PARENT_COST * len(self.parents)

    def left_out(self) -> float:
        """The log likelihood of its cases, each under the table that the others give."""
        counts, prior = self.counts.cases, _centred_prior(self.counts.cases)
        rows, states = np.nonzero(counts)
        cases = counts[rows, states]
        own = np.minimum(cases, 1)
        totals = counts.sum(axis=1)[rows] + prior.sum()
        return float(cases @ np.log((cases + prior[states] - own) / (totals - own)))

    def describe(self) -> str:
        return "A table of probabilities."

    @property
    def tabled(self) -> "TableFamily":
        return self

    def full_table(self) -> Floats:
        """With an axis per parent, and a last one for the child."""
        table: Floats = self.probabilities[self.counts.every_row()]
        return table

    def dump(self) -> dict[str, Any]:
        counts = self.counts.cases
        stored: dict[str, Any] = {"kind": self.kind, "child": self.child, "parents": self.parents}
        stored |= {"cases": self.cases, "shape": self.counts.shape}
        if self.cases is None:
            return stored | {"probabilities": self.probabilities[:-1].tolist()}
        cells = zip(*np.argwhere(counts).T.tolist(), counts[counts != 0].tolist(), strict=True)
        stored |= {"combinations": self.counts.combinations().T.tolist(), "cells": list(cells)}
        if self.prior is None:
            return stored | {"probabilities": self.probabilities.tolist()}
        return stored | {"prior": self.prior.tolist()}

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "TableFamily":
        table = _StoredTable.model_validate(stored)
        shape = table.shape
        if len(shape) != len(table.parents) + 1 or max(shape) > MAX_STATES:
            raise ValueError
        if table.combinations is None:
            given = _given_shares(table, prod(shape[:-1]))
            return given_table(table.child, table.parents, given.reshape(shape))
        seen = len(table.combinations)
        combinations = np.array(table.combinations, np.uint8).reshape(seen, len(shape) - 1).T
        if (shape[:-1] <= combinations.T).any():
            raise ValueError
        counts = count_family(table.child, np.zeros(seen, np.uint8), combinations, shape)
        if not np.array_equal(counts.combinations(), combinations):
            raise ValueError
        counts.cases[:] = 0
        for row, state, cases in table.cells:
            counts.cases[:-1][row, state] = cases
        prior = None if table.prior is None else np.reshape(table.prior, shape[-1])
        shares = _given_shares(table, seen + 1) if prior is None else _shares(counts.cases + prior)
        return TableFamily(table.child, table.parents, table.cases or 0, counts, shares, prior)

    @cached_property
    def _logs(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.probabilities)


def fit_table(rows: Rows) -> TableFamily:
    """Each row is smoothed towards the child's own frequencies."""
    shape = tuple(rows.variables[name].size for name in (*rows.parents, rows.child))
    parents = (rows.values[name] for name in rows.parents)
    counts = count_family(rows.child, rows.values[rows.child], parents, shape, rows.weights)
    prior = _centred_prior(counts.cases)
    shares = _shares(counts.cases + prior)
    return TableFamily(rows.child, rows.parents, rows.cases, counts, shares, prior)


def given_table(child: str, parents: tuple[str, ...], table: Floats) -> TableFamily:
    """A table as a file has it, with an axis per parent."""
    steps, combinations = [], 1
    for size in table.shape[:-1]:
        steps.append(np.arange(combinations * size, dtype=np.int32).reshape(-1, size))
        combinations *= size
    size = table.shape[-1]
    shares = np.vstack([table.reshape(-1, size), np.full(size, 1 / size)])
    counts = Counts(table.shape, tuple(steps), np.zeros_like(shares))
    return TableFamily(child, parents, None, counts, shares)


def _given_shares(table: _StoredTable, rows: int) -> Floats:
    shares: Floats = np.reshape(table.probabilities or [], (rows, table.shape[-1]))
    if not np.allclose(shares.sum(axis=1), 1, atol=0.01):
        raise ValueError
    return shares


def _shares(cells: Floats) -> Floats:
    cells[~cells.any(axis=1)] = 1
    return np.asarray(cells / cells.sum(axis=1, keepdims=True))


def _centred_prior(cases: Floats) -> Floats:
    """The child's own frequencies, worth as many cases as make the counts most likely."""
    frequencies: Floats = cases.sum(axis=0) + 1 / cases.shape[1]
    frequencies /= frequencies.sum()
    priors = (frequencies * worth for worth in _PRIOR_CASES)
    return max(priors, key=lambda prior: _log_evidence(cases, prior))


def _log_evidence(cases: Floats, prior: Floats) -> float:
    gammaln, (rows, states) = scipy.special.gammaln, np.nonzero(cases)
    cells = gammaln(cases[rows, states] + prior[states]) - gammaln(prior[states])
    totals = gammaln(cases.sum(axis=1) + prior.sum()) - gammaln(prior.sum())
    return float(cells.sum() - totals.sum())
