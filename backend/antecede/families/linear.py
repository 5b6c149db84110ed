"""A measurement that is linear in its parents, with normal noise."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy
from pydantic import PositiveFloat

from antecede.families.axes import standardise
from antecede.families.design import Design, straight_form, widened
from antecede.families.family import MeasurementFamily
from antecede.families.rows import Floats, Rows, Values
from antecede.families.shrinkage import shrinkage
from antecede.families.surface import Form, Surface, given_lines, price


@dataclass(frozen=True, eq=False)
class LinearFamily(MeasurementFamily):
    kind = "linear"

    centre: Surface
    sd: PositiveFloat

    @cached_property
    def intercept(self) -> Floats:
        return self.centre.intercept()

    @cached_property
    def coefficients(self) -> dict[str, Floats]:
        """A measured parent's is one row, per unit. A category's are a row per state, from 0."""
        return self.centre.slopes()

    def mean(self, values: Values) -> Floats:
        return np.asarray(self.centre.at(values)[0])

    def log_density(self, values: Values) -> Floats:
        return normal_log_density(values[self.child], self.mean(values), self.sd)

    def below(self, values: Values) -> Floats:
        return np.asarray(scipy.special.ndtr((values[self.child] - self.mean(values)) / self.sd))

    def draw(self, values: Values, chance: Floats) -> Floats:
        return self.mean(values) + self.sd * normal_scores(chance)

    def refit(self, rows: Rows) -> "LinearFamily":
        return fit_linear(rows, widened(self.centre.form, rows, logs=False))

    def penalty(self, cases: float) -> float:
        return self.centre.form.penalty(cases) + price(cases)

    def describe(self) -> str:
        return "A straight line with normal noise." if self.parents else "A normal distribution."

    @property
    def regression(self) -> Surface:
        return self.centre

    @property
    def gaussian(self) -> "LinearFamily":
        return self


def normal_scores(chance: Floats) -> Floats:
    return np.asarray(scipy.special.ndtri(np.clip(chance, 1e-300, 1 - 1e-16)))


def normal_log_density(numbers: Floats, mean: Floats, sd: Floats | float) -> Floats:
    logs: Floats = -np.square((numbers - mean) / sd) / 2 - np.log(sd * np.sqrt(2 * np.pi))
    return logs


def given_normal(child: str, mean: float, sd: float) -> LinearFamily:
    return LinearFamily(child, (), None, given_lines(np.array([mean]), {}), sd)


def fit_linear(rows: Rows, form: Form | None = None) -> LinearFamily:
    """Weighted least squares, by default with a number for each state of every category."""
    form = form or straight_form(rows, by_state=True)
    design = Design(rows, form)
    centre, scale = standardise(rows.values[rows.child], design.weights)
    outcome = (rows.values[rows.child] - centre) / scale
    gram, moments = design.gram(design.weights), design.moments(outcome * design.weights)

    def solved(precision: Floats | float) -> tuple[Floats, Floats, float]:
        inverse = design.inverse(gram, precision)
        weights = inverse @ moments
        squares = design.weights @ np.square(outcome - design.outputs(weights))
        spare = rows.cases - (float((inverse * gram).sum()) if rows.weak else form.width)
        # With no case to spare, a perfect fit says nothing about the noise.
        sd = (
            max(float(np.sqrt(squares / spare)), design.least_sd(gram, weights))
            if spare >= 1
            else 1
        )
        return weights, inverse, sd

    weights, inverse, sd = solved(0)
    if rows.weak:
        weights, inverse, sd = solved(shrinkage(design, gram, moments / sd).precision)
    weights = weights[:, None] * scale
    weights[0] += centre
    errors = scale * sd * np.sqrt(np.abs(inverse.diagonal()))[:, None]
    surface = Surface(form, weights, errors)
    return LinearFamily(rows.child, rows.parents, rows.cases, surface, scale * sd)
