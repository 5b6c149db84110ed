"""What the two regressions of a category share: priors, Newton's method and the choice of terms."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from antecede.families.design import Design, widened
from antecede.families.family import CategoryFamily
from antecede.families.growth import grow
from antecede.families.rows import Floats, Rows
from antecede.families.shrinkage import Shrinkage, shrinkage, with_bends
from antecede.families.surface import Form, Surface

# The log likelihood at some numbers, and a function for its slope and its downward curvature there.
Likelihood = Callable[[Floats], tuple[float, Callable[[], tuple[Floats, Floats]]]]

# Precisions of normal priors on the log odds: per standard deviation of a measurement, for a state
# of a parent, and for the constant. They keep separated classes and rare states finite.
_SLOPE_PRIOR, _STATE_PRIOR, _CONSTANT_PRIOR = 0.1, 1.0, 0.01
# Terms are picked as if the likelihood were a parabola, so it is fitted again after this many.
_ROUNDS = (1, 3, 8)
MOST_FOR_NEWTON = 400


@dataclass(frozen=True, eq=False)
class OddsFamily(CategoryFamily):
    odds: Surface

    @classmethod
    @abstractmethod
    def fitted(cls, design: Design, precision: Floats, start: Self | None) -> Self:
        """`start` has the first of the design's columns."""

    @abstractmethod
    def working(self, design: Design) -> tuple[Floats, Floats]:
        """Residuals, a row per output, and weights under which their noise has a variance of 1."""

    @property
    def variance_per_working_unit(self) -> float:
        """Of its weights, if those of a regression on the `working` residuals have 1."""
        return 1

    @classmethod
    def grown(cls, rows: Rows, form: Form) -> Self:
        """With the curves and interactions that pay, from a straight form."""
        few = rows.few()
        design = Design(few, form)
        family = cls.fitted(design, prior_precision(form), None)
        bendable = rows.count and 0 < family.odds.weights.size < MOST_FOR_NEWTON / 2
        for most in _ROUNDS if bendable else ():
            form = grow(design, *family.working(design), most=most, variance=1)
            if form.terms == design.form.terms:
                break
            design = Design(few, form)
            bent = cls.fitted(design, prior_precision(form), family)
            if bent.score(few) <= family.score(few):
                break
            family = bent
        form = family.odds.form
        return (
            family if few is rows else cls.fitted(Design(rows, form), prior_precision(form), family)
        )

    def refit(self, rows: Rows) -> Self:
        design = self._widened(rows)
        precision = prior_precision(design.form)
        if rows.weak:
            precision += self._shrinkage(design).precision / self.variance_per_working_unit
        return self.fitted(design, precision, self if rows.parents == self.parents else None)

    def weak_evidence(self, rows: Rows) -> float:
        """For adding the rows' weak parents to it, as a log Bayes factor."""
        return self._shrinkage(self._widened(rows)).evidence

    def left_out(self, rows: Rows) -> float:
        """About the log likelihood of its rows, were each left out in turn.

        As in Akaike's criterion each weight costs 1, less the share of it that the prior decided.
        """
        odds = self.odds
        variances = 0 if odds.errors is None else np.square(odds.errors)
        decided = (prior_precision(odds.form)[:, None] * variances).sum()
        likelihood = rows.each_weight() @ self.log_density(rows.values)
        return float(likelihood - odds.weights.size + decided)

    @property
    def regression(self) -> Surface:
        return self.odds

    def _widened(self, rows: Rows) -> Design:
        outputs = self.odds.weights.shape[1]
        return Design(rows, with_bends(widened(self.odds.form, rows), rows, outputs))

    def _shrinkage(self, design: Design) -> Shrinkage:
        residuals, weights = self.working(design)
        return shrinkage(design, design.gram(weights), design.moments(residuals * weights))


def prior_precision(form: Form) -> Floats:
    precision = np.full(form.width, _SLOPE_PRIOR)
    precision[: form.first_term] = _STATE_PRIOR
    precision[0] = _CONSTANT_PRIOR
    return precision


def climb(likelihood: Likelihood, numbers: Floats, precision: Floats) -> tuple[Floats, Floats]:
    """The most probable numbers under normal priors, and their standard errors."""

    def height(at: Floats) -> tuple[float, Callable[[], tuple[Floats, Floats]]]:
        value, derivatives = likelihood(at)
        return value - float(precision @ np.square(at)) / 2, derivatives

    value, derivatives = height(numbers)
    for _ in range(50):
        slope, curvature = derivatives()
        slope, inverse = slope - precision * numbers, np.linalg.inv(curvature + np.diag(precision))
        step = inverse @ slope
        if step @ slope < 0.01:
            numbers = numbers + step
            break
        for _ in range(30):
            if (tried := height(numbers + step))[0] >= value:
                break
            step /= 2
        else:
            break
        numbers, (value, derivatives) = numbers + step, tried
    return numbers, np.sqrt(np.abs(inverse.diagonal()))
