"""A category whose log odds, against its first state, are a regression on its parents."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from antecede.families.design import Design, best_start, straight_form
from antecede.families.odds import MOST_FOR_NEWTON, OddsFamily, climb, prior_precision
from antecede.families.rows import Floats, Rows, Values
from antecede.families.surface import Surface

_LEAST_VARIANCE = 0.005


@dataclass(frozen=True, eq=False)
class LogisticFamily(OddsFamily):
    """`odds` has an output for each state after the first."""

    kind = "logistic"

    def log_chances(self, values: Values) -> Floats:
        return np.moveaxis(_log_shares(self.odds.at(values)), 0, -1)

    def penalty(self, cases: float) -> float:
        return self.odds.form.penalty(cases, self.odds.weights.shape[1])

    @property
    def outcome(self) -> str:
        return "the log odds"

    def describe(self) -> str:
        return f"A logistic regression.{self.odds.form.describe()}"

    @classmethod
    def fitted(cls, design: Design, precision: Floats, start: Self | None) -> Self:
        rows, form = design.rows, design.form
        size = rows.variables[rows.child].size
        weights, errors = np.zeros((size - 1, form.width)), None
        if start:
            weights[:, : start.odds.form.width] = start.odds.weights.T
        else:
            counts = np.bincount(rows.values[rows.child], rows.weights, size) + 0.5
            weights[:, 0] = np.log(counts[1:] / counts[0])
        if weights.size > MOST_FOR_NEWTON:
            weights = _by_slopes_alone(design, precision, weights)
        elif size > 1:
            found = climb(
                partial(_likelihood, design), weights.ravel(), np.tile(precision, size - 1)
            )
            weights, errors = found[0].reshape(weights.shape), found[1].reshape(weights.shape).T
        return cls(rows.child, rows.parents, rows.cases, Surface(form, weights.T, errors))

    def working(self, design: Design) -> tuple[Floats, Floats]:
        """Every row's covariance is taken as a multiple of the mean one."""
        rows = design.rows
        shares = np.broadcast_to(self.chances(rows.values).T, (self._size, rows.count))
        residuals = _indicators(rows, slice(None)) - shares
        variances = np.maximum(1 - np.square(shares).sum(axis=0), _LEAST_VARIANCE)
        weights = design.weights * variances
        covariance = np.diag(shares @ design.weights) - (shares * design.weights) @ shares.T
        sizes, directions = np.linalg.eigh(covariance / weights.sum())
        whitening = directions[:, 1:] / np.sqrt(np.maximum(sizes[1:], 1e-6))
        return whitening.T @ residuals / variances, weights

    @property
    def variance_per_working_unit(self) -> float:
        """A weight is the difference between two states, which are taken as equally common."""
        return 2 * max(self._size - 1, 1)

    @property
    def _size(self) -> int:
        return int(self.odds.weights.shape[1]) + 1


def fit_logistic(rows: Rows) -> LogisticFamily:
    few = rows.few()
    return LogisticFamily.grown(rows, best_start(few, _indicators(few, slice(None))))


def fit_straight_logistic(rows: Rows) -> LogisticFamily:
    form = straight_form(rows)
    return LogisticFamily.fitted(Design(rows, form), prior_precision(form), None)


def _log_shares(log_odds: Floats) -> Floats:
    """With a first axis of states, which NumPy reduces far faster than a last one."""
    logs = np.concatenate([np.zeros((1, *log_odds.shape[1:])), log_odds])
    logs -= logs.max(axis=0)
    logs -= np.log(np.exp(logs).sum(axis=0))
    return logs


def _indicators(rows: Rows, part: slice) -> Floats:
    states = np.arange(rows.variables[rows.child].size)[:, None]
    return np.asarray(rows.values[rows.child][part] == states, np.float64)


def _parts(design: Design, weights: Floats, cells: int) -> Iterator[tuple[slice, Floats, Floats]]:
    """Each batch with its log shares. A batch leaves room for `cells` more numbers per row."""
    return ((part, x, _log_shares(weights @ x)) for part, x in design.batches(cells))


def _value_and_slope(design: Design, weights: Floats) -> tuple[float, Floats]:
    value, slope = 0.0, np.zeros_like(weights)
    for part, x, logs in _parts(design, weights, len(weights)):
        own = _indicators(design.rows, part) * design.weights[part]
        value += float(np.vdot(own, logs))
        slope += (own[1:] - np.exp(logs[1:]) * design.weights[part]) @ x.T
    return value, slope


def _likelihood(design: Design, flat: Floats) -> tuple[float, Callable[[], tuple[Floats, Floats]]]:
    width = design.form.width
    weights = flat.reshape(-1, width)
    value, slope = _value_and_slope(design, weights)

    def derivatives() -> tuple[Floats, Floats]:
        curvature = np.zeros((len(flat), len(flat)))
        for part, x, logs in _parts(design, weights, len(flat)):
            rooted = x * np.sqrt(design.weights[part])
            spread = (np.exp(logs[1:, None]) * rooted).reshape(len(flat), -1)
            curvature -= spread @ spread.T
            own = spread @ rooted.T
            for start in range(0, len(flat), width):
                curvature[start : start + width, start : start + width] += own[
                    start : start + width
                ]
        return slope.ravel(), curvature

    return value, derivatives


def _by_slopes_alone(design: Design, precision: Floats, start: Floats) -> Floats:
    """By L-BFGS on uncorrelated columns, where it needs few steps whatever the data."""
    from scipy.optimize import minimize

    cases = max(design.rows.cases, 1)
    root = np.linalg.cholesky((design.gram(design.weights) / 4 + np.diag(precision)) / cases)
    whitening = np.linalg.inv(root)

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(start.shape) @ whitening
        value, slope = _value_and_slope(design, weights)
        value -= float((precision * np.square(weights)).sum()) / 2
        return -value / cases, ((precision * weights - slope) @ whitening.T).ravel() / cases

    flat = minimize(loss, (start @ root).ravel(), jac=True, method="L-BFGS-B", tol=1e-7).x
    return np.asarray(flat.reshape(start.shape) @ whitening)
