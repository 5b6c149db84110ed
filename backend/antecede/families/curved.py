"""A measurement y with link(y) = centre(parents) + spread(parents) · noise, within its support."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from antecede.data.variable import Support
from antecede.families.axes import Warp
from antecede.families.design import LEAST_SD, Design, best_start, widened
from antecede.families.drift import DriftingNoise, best_noise
from antecede.families.family import MeasurementFamily
from antecede.families.growth import grow, prune
from antecede.families.linear import normal_scores
from antecede.families.links import best_link, standard_scores
from antecede.families.noise import NORMAL, Noise
from antecede.families.rows import Floats, Rows, Values, scattered
from antecede.families.shrinkage import shrinkage
from antecede.families.surface import Form, Surface, is_plain, price

_MOST_TERMS, _MOST_SPREAD_TERMS = 60, 8
_LUMPS_PER_TERM = 6
# Shares of the usual spread: the least that a row has, and the least that it is weighed by.
_LEAST_SPREAD, _LEAST_WEIGHING_SPREAD = 0.02, 0.4
# A bound this many standard deviations away cuts nothing off.
_FAR = np.array([-5.5, 5.5])
# How far draws go beyond the data, as a share of their range: the least, and that of one case.
_LEAST_REACH, _REACH_OF_ONE = 0.15, 3
# Rounding matters where it moves a typical value by this many standard deviations of the noise.
_COARSE = 0.05
# Points in the sum that gives a mean. Steps in the quantiles need more.
_NODES, _NODES_IF_DISCRETE = 41, 151


@dataclass(frozen=True, eq=False)
class CurvedFamily(MeasurementFamily):
    """`spread` gives logs. Draws are rounded to a discrete support, and cut off by any other.

    They are also cut off at `reach`, a little beyond the data. A heavy tail on a logarithmic scale
    would otherwise decide every mean.
    """

    kind = "curved"

    support: Support
    link: Warp
    centre: Surface
    spread: Surface
    noise: Noise | DriftingNoise
    reach: tuple[float, float]

    def log_density(self, values: Values) -> Floats:
        given, numbers = _Given(self, values), values[self.child]
        if self.support.discrete:
            cell = _log_between(*map(given.score, self.support.cells(numbers)))
            return np.asarray(np.minimum(cell - np.log(given.kept), 0))
        numbers = np.clip(numbers, *self.support.bounds)
        logs = given.shape.log_density(given.noise(numbers)) + self.link.log_slope(numbers)
        return np.asarray(logs - np.log(given.sd * given.kept))

    def below(self, values: Values) -> Floats:
        given, numbers = _Given(self, values), values[self.child]
        if self.support.discrete:
            nearest = self.support.nearest(numbers)
            low, high = self.support.cells(nearest)
            numbers = np.where(nearest > numbers, low, high)
        return np.clip((scipy.special.ndtr(given.score(numbers)) - given.cut) / given.kept, 0, 1)

    def draw(self, values: Values, chance: Floats) -> Floats:
        return _Given(self, values).quantile(chance)

    def mean(self, values: Values) -> Floats:
        nodes = np.linspace(-4, 4, _NODES_IF_DISCRETE if self.support.discrete else _NODES)
        given, weights = _Given(self, values), scipy.special.softmax(-np.square(nodes) / 2)
        chances = scipy.special.ndtr(nodes)[:, None]
        parts = (w * given.quantile(p) for p, w in zip(chances, weights, strict=True))
        return sum(parts, np.zeros(1))

    def refit(self, rows: Rows) -> "CurvedFamily":
        fit = _Fit(rows, self.link, widened(self.centre.form, rows))
        return fit.family(self.spread.form, self.noise)

    def penalty(self, cases: float) -> float:
        others = self.noise.parameters + (self.link.width is not None)
        return (
            self.centre.form.penalty(cases)
            + self.spread.form.penalty(cases)
            + others * price(cases)
        )

    @property
    def outcome(self) -> str:
        if self.link.width is None:
            return self.child
        return f"{self.child} on a {'logarithmic' if self.link.top is None else 'log-odds'} scale"

    def describe(self) -> str:
        noise = "noise shaped as in the data" if self.noise.slices else "normal noise"
        scale = self.outcome.removeprefix(self.child)
        if not self.parents:
            return "The data's own distribution." if self.noise.slices else f"Normal{scale}."
        varying = sorted({name for term in self.spread.form.terms for name, _ in term})
        spread = f" Its spread varies with {', '.join(varying)}." if varying else ""
        return f"A regression{scale}, with {noise}.{self.centre.form.describe()}{spread}"

    @property
    def regression(self) -> Surface:
        return self.centre


class _Given:
    """The child's distribution at the parents' values, of which `cut` lies below the support."""

    def __init__(self, family: CurvedFamily, values: Values) -> None:
        self.family = family
        self.centre: Floats = family.centre.at(values)[0]
        self.sd: Floats = np.exp(family.spread.at(values)[0])
        self.cut: Floats | float = 0.0
        self.kept: Floats | float = 1.0
        low, high = self._ends()
        self.shape = family.noise.given(self.centre)
        far = np.array([shape.at(_FAR) for shape in family.noise.shapes])
        lowest, highest = far.min(), far.max()
        if ((low - self.centre) / self.sd).max(initial=lowest) > lowest:
            self.cut = scipy.special.ndtr(self.shape.score((low - self.centre) / self.sd))
        top: Floats | float = 1.0
        if ((high - self.centre) / self.sd).min(initial=highest) < highest:
            top = scipy.special.ndtr(self.shape.score((high - self.centre) / self.sd))
        self.kept = np.maximum(top - self.cut, 1e-12)

    def _ends(self) -> tuple[Floats, Floats]:
        """On the link's scale. The centre is moved between them."""
        family, support = self.family, self.family.support
        (least, most), (low, high) = support.bounds, np.array(family.reach)[:, None]
        if support.grid:
            return np.array([-np.inf]), np.array([np.inf])
        if family.centre.within is None:
            half = (high - low) / 2
            low, high = np.minimum(low, self.centre - half), np.maximum(high, self.centre + half)
        if support.whole:
            # All that lies beyond a bound is rounded to it.
            low = np.where(low > least, family.link(np.floor(low) - 0.5), -np.inf)
            high = np.where(high < most, family.link(np.ceil(high) + 0.5), np.inf)
        else:
            low, high = (
                family.link(np.clip(low, least, most)),
                family.link(np.clip(high, least, most)),
            )
        self.centre = np.clip(self.centre, low, high)
        return low, high

    def noise(self, numbers: Floats) -> Floats:
        return (self.family.link(numbers) - self.centre) / self.sd

    def score(self, numbers: Floats) -> Floats:
        return self.shape.score(self.noise(numbers))

    def quantile(self, chance: Floats) -> Floats:
        family = self.family
        noise = self.shape.at(normal_scores(self.cut + chance * self.kept))
        return family.support.nearest(family.link.undo(self.centre + self.sd * noise))


def _log_between(low: Floats, high: Floats) -> Floats:
    """The log probability of a normal variable between two scores."""
    flipped = low > 0
    low, high = np.where(flipped, -high, low), np.where(flipped, -low, high)
    top = scipy.special.log_ndtr(high)
    return np.asarray(
        top + np.log(np.maximum(-np.expm1(scipy.special.log_ndtr(low) - top), 1e-300))
    )


def fit_curved(rows: Rows) -> CurvedFamily:
    """Chooses the link, the centre's terms, the spread's and the noise's shape, in that order."""
    few = rows.few()
    link = best_link(few)
    outcome = standard_scores(link, few)[0]
    start = best_start(few, outcome)
    # With more terms it would learn the lumps by heart, and be wild between them.
    lumps = rows.variables[rows.child].support.lumps
    most = min(lumps // _LUMPS_PER_TERM, _MOST_TERMS) if lumps else _MOST_TERMS
    form = grow(Design(few, start), outcome[None], few.each_weight(), most=most)
    if form.terms != start.terms:
        form = prune(Design(few, form), outcome)
    fit = _Fit(few, link, form)
    spread = fit.spread_form()
    return (fit if few is rows else _Fit(rows, link, form)).family(spread, None)


class _Fit:
    """Least squares on the link's standard scores, with each row's residual as if it were new."""

    def __init__(self, rows: Rows, link: Warp, form: Form) -> None:
        self.rows, self.link = rows, link
        self.design = Design(rows, form)
        self.outcome, self.mean, self.scale = standard_scores(link, rows)
        self._solve(np.ones(1))

    def _solve(self, trust: Floats) -> None:
        design, form = self.design, self.design.form
        weights = design.weights * trust
        gram, moments = design.gram(weights), design.moments(self.outcome * weights)
        # With barely more cases than columns, all but the constant are held back.
        precision = np.full(form.width, float(self.rows.cases < 2 * form.width))
        precision[0] = 0
        solution = design.inverse(gram, precision) @ moments
        squares = float(weights @ np.square(self.outcome - design.outputs(solution)))
        variance = max(squares / max(self.rows.cases - form.width, 1), LEAST_SD**2)
        # A term that was picked for its size is shrunk, the more the nearer it is to chance.
        for column, term in enumerate(form.terms, form.first_term):
            if not is_plain(term):
                precision[column] += variance / max(solution[column] ** 2, 1e-12)
        precision += shrinkage(design, gram, moments / np.sqrt(variance)).precision
        inverse = design.inverse(gram, precision)
        self.solution = inverse @ moments
        self.least_sd = design.least_sd(gram, self.solution)
        self.errors = np.sqrt(variance * np.abs(inverse.diagonal()))
        leverages = design.leverages(inverse) * trust * np.minimum(design.weights, 1)
        self.left = (self.outcome - design.outputs(self.solution)) / np.maximum(1 - leverages, 0.2)

    def spread_form(self) -> Form:
        constant = Form({}, self.design.form.axes, ())
        sizes, weights = self._sizes(), self.design.weights
        if np.abs(self.left).max() < 10 * LEAST_SD:
            return constant
        outcome = np.sqrt(sizes)
        design = Design(self.rows, constant)
        return grow(design, outcome[None], weights, most=_MOST_SPREAD_TERMS, depth=1)

    def family(self, spread_form: Form, like: Noise | DriftingNoise | None) -> CurvedFamily:
        rows, weights = self.rows, self.design.weights
        spread = Design(rows, spread_form)
        log_weights, logs = np.zeros(1), np.zeros(1)
        if spread_form.terms:
            log_weights, logs = self._log_spread(spread)
            self._solve(1 / np.square(np.maximum(np.exp(logs), _LEAST_WEIGHING_SPREAD)))
        noise = self.left / np.exp(logs)
        sd = max(float(weights @ np.square(noise) / rows.cases) ** 0.5, self.least_sd)
        if rows.cases < self.design.form.width + 2:
            sd = max(sd, 1)
        shift = float(np.log(sd * self.scale))
        log_weights[0] += shift
        within = (float(logs.min()) + shift, float(logs.max()) + shift)
        support = replace(rows.variables[rows.child].support, masses=(), mass_widths=())
        numbers = rows.values[rows.child]
        room = np.ptp(numbers) * max(_LEAST_REACH, _REACH_OF_ONE / rows.count**0.5)
        normal = CurvedFamily(
            rows.child,
            rows.parents,
            rows.cases,
            support,
            self.link,
            self._centre(),
            Surface(spread_form, log_weights[:, None], within=within),
            NORMAL,
            (float(numbers.min() - room), float(numbers.max() + room)),
        )
        if sd == self.least_sd or (like and not like.slices):
            return normal

        centre = self.mean + self.scale * self.design.outputs(self.solution)

        def shaped(noise: Floats) -> CurvedFamily:
            return replace(normal, noise=best_noise(noise, weights, centre, like))

        rounding = self._rounding(support) / np.exp(logs) / sd
        if np.abs(rounding).mean() < _COARSE:
            return shaped(noise / sd)
        return max(
            shaped(noise / sd), shaped(noise / sd + rounding), key=lambda one: one.score(rows)
        )

    def _rounding(self, support: Support) -> Floats:
        """Steps that spread the rows of each repeated value evenly over what rounds to it."""
        if not support.discrete:
            return np.zeros(1)

        def steps() -> Floats:
            numbers = self.rows.values[self.rows.child]
            low, high = support.cells(numbers)
            near = np.minimum(numbers - low, high - numbers)
            near = np.where(np.isfinite(near), near, 0)
            low = np.where(np.isfinite(low), low, numbers - near)
            high = np.where(np.isfinite(high), high, numbers + near)
            shares = scattered(len(numbers))[np.argsort(np.argsort(numbers, kind="stable"))]
            moved = self.link(low + shares * (high - low)) - self.link(numbers)
            return np.where(np.isfinite(moved), moved / self.scale, 0)

        return self.rows.once(("rounding", self.rows.child, self.link), steps)

    def _centre(self) -> Surface:
        form, weights = self.design.form, self.solution[:, None] * self.scale
        weights[0] += self.mean
        ends = self.mean + self.scale * np.array([self.outcome.min(), self.outcome.max()])
        straight = self.link.width is None and not form.curved
        within = None if straight else (float(ends[0]), float(ends[1]))
        return Surface(form, weights, self.errors[:, None] * self.scale, within)

    def _sizes(self) -> Floats:
        """Of the residuals, as shares of their mean."""
        sizes = np.abs(self.left)
        usual = max(float(self.design.weights @ sizes) / self.rows.cases, LEAST_SD / 10)
        return np.maximum(sizes / usual, _LEAST_SPREAD)

    def _log_spread(self, design: Design) -> tuple[Floats, Floats]:
        """A gamma regression of the residuals' sizes: its weights, and each row's log."""
        sizes = self._sizes()
        inverse = design.inverse(design.gram(design.weights), 1)
        weights = inverse @ design.moments((np.log(sizes) + 0.4) * design.weights)
        for _ in range(4):
            ratios = np.minimum(sizes / np.exp(design.outputs(weights)), 10)
            weights += inverse @ design.moments((ratios - 1) * design.weights)
        return weights, design.outputs(weights)
