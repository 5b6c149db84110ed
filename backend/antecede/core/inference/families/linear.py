"""A measurement: linear in its parents, with normal noise."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from antecede.core.inference.families.family import Floats, Rows, Values
from antecede.core.inference.families.regression import Design, Regression, standardise

# Both are shares of the data's own scale. They keep copied and constant columns finite.
_RIDGE = 1e-10
_LEAST_SD = 1e-5


@dataclass(frozen=True, eq=False)
class LinearFamily(Regression):
    sd: float

    def mean(self, values: Values) -> Floats:
        return self.outputs(values)[..., 0]

    def log_density(self, values: Values) -> Floats:
        return normal_log_density(values[self.child], self.mean(values), self.sd)

    def draw(self, values: Values, chance: Floats) -> Floats:
        return self.mean(values) + self.sd * ndtri(np.maximum(chance, 1e-300))


def normal_log_density(numbers: Floats, mean: Floats, sd: Floats | float) -> Floats:
    logs: Floats = -np.square((numbers - mean) / sd) / 2 - np.log(sd * np.sqrt(2 * np.pi))
    return logs


def fit_linear(rows: Rows) -> LinearFamily:
    """Weighted least squares."""
    design = Design(rows)
    centre, scale = standardise(rows.values[rows.child], design.weights)
    outcome = (rows.values[rows.child] - centre) / scale
    ridge = _RIDGE * max(rows.cases, 1) * np.eye(design.width)
    inverse = np.linalg.inv(design.gram() + ridge)
    moments = (x.T @ (outcome[part] * design.weights[part]) for part, x in design.batches())
    solution = inverse @ sum(moments, np.zeros(design.width))
    squares = sum(
        design.weights[part] @ np.square(outcome[part] - x @ solution)
        for part, x in design.batches()
    )
    spare = rows.cases - design.width
    # With no case to spare, a perfect fit says nothing about the noise.
    sd = scale * max(float(np.sqrt(squares / spare)), _LEAST_SD) if spare >= 1 else scale
    columns = solution[:, None] * scale
    return LinearFamily(
        rows.child,
        rows.parents,
        rows.cases,
        design.intercept(columns) + centre,
        design.by_parent(columns),
        design.by_parent(sd * np.sqrt(np.abs(inverse.diagonal()))[:, None]),
        float(sd),
    )
