"""What all regressions share: a sum of terms, each the product of shapes of some parents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from antecede.families.axes import Axis, Shapes, eased
from antecede.families.rows import Floats, Stored, Values

# A parent and one of its shapes.
Factor = tuple[str, str]
Term = tuple[Factor, ...]

# What it costs, in log likelihood, to have picked a term of so many factors from all the others.
CHOICE_COSTS = (0.0, 1.5, 2.5, 3.5)
_REACH = 0.1


def choice_cost(term: Term) -> float:
    return 0 if is_plain(term) else CHOICE_COSTS[len(term)]


def is_plain(term: Term) -> bool:
    return len(term) == 1 and term[0][1] in ("line", "log")


def product(term: Term, shapes: Mapping[str, Shapes]) -> Floats:
    return reduce(np.multiply, (shapes[name][shape] for name, shape in term))


@dataclass(frozen=True, eq=False)
class Form:
    """A regression's columns: a constant, each later state of the parents in `sizes`, and `terms`.

    `axes` has the parents that act as numbers, and `weak` those whose columns are shrunk.
    """

    sizes: dict[str, int]
    axes: dict[str, Axis]
    terms: tuple[Term, ...]
    weak: tuple[str, ...] = ()

    @cached_property
    def spans(self) -> dict[str, slice]:
        ends = np.cumsum([1, *(size - 1 for size in self.sizes.values())]).tolist()
        return dict(zip(self.sizes, map(slice, ends, ends[1:]), strict=False))

    @cached_property
    def first_term(self) -> int:
        return 1 + sum(self.sizes.values()) - len(self.sizes)

    @property
    def width(self) -> int:
        return self.first_term + len(self.terms)

    @cached_property
    def curved(self) -> list[str]:
        """The parents whose effect is not one straight line, or one number per state."""
        bent = (term for term in self.terms if len(term) > 1 or term[0][1] != "line")
        return list(dict.fromkeys(name for term in bent for name, _ in term))

    def penalty(self, cases: float, outputs: int = 1) -> float:
        return self.width * outputs * price(cases) + sum(map(choice_cost, self.terms))

    def with_terms(self, terms: Iterable[Term]) -> "Form":
        return replace(self, terms=tuple(terms))

    def shapes(self, values: Values) -> dict[str, Shapes]:
        """Only a form without any curve goes straight on beyond the data."""
        names = {name for term in self.terms for name, _ in term}
        gently = bool(self.curved)
        return {name: Shapes(self.axes.get(name), values[name], gently=gently) for name in names}

    def describe(self) -> str:
        """Which parents curve and which interact, in sentences. Weak ones go unnamed."""
        alone = {term[0][0] for term in self.terms if len(term) == 1 and term[0][1] != "line"}
        alone -= set(self.weak)
        together = {name for term in self.terms if len(term) > 1 for name, _ in term}
        curves = f" It curves along {', '.join(sorted(alone))}." if alone else ""
        return curves + (f" {', '.join(sorted(together))} interact." if together else "")


def price(cases: float) -> float:
    """Of one fitted number, by the Bayesian information criterion."""
    return float(np.log(max(cases, 2))) / 2


@dataclass(frozen=True, eq=False)
class Surface:
    """`weights` has a row per column of the form, and a column per output.

    `errors` are their standard errors, where those are known. Outputs level off beyond `within`.
    """

    form: Form
    weights: Stored
    errors: Stored | None = None
    within: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if self.weights.ndim != 2 or len(self.weights) != self.form.width:
            raise ValueError("The weights do not fit the terms.")

    def at(self, values: Values) -> Floats:
        """With a first axis of outputs."""
        form, shapes = self.form, self.form.shapes(values)
        axes = max((values[name].ndim for name in (*form.sizes, *shapes)), default=1)
        weights = self.weights.reshape(*self.weights.shape, *[1] * axes)
        total: Floats = weights[0]
        for name, rows in self._by_state.items():
            total = total + _looked_up(rows, values[name], axes)
        for term, weight in zip(form.terms, weights[form.first_term :], strict=True):
            total = total + weight * product(term, shapes)
        return eased(total, *self.within, _REACH) if self.within else total

    def slopes(self, numbers: Floats | None = None) -> dict[str, Floats]:
        """For each parent that is not curved: a row per unit, or a row per state from 0.

        They are taken from `numbers`, such as the errors, in place of the weights.
        """
        form, numbers = self.form, self.weights if numbers is None else numbers
        found = {name: np.vstack([0 * numbers[0], numbers[at]]) for name, at in form.spans.items()}
        for ((name, _), *_), row in zip(form.terms, numbers[form.first_term :], strict=True):
            if name not in form.curved:
                axis = form.axes[name]
                units = np.subtract(axis.levels, axis.levels[0]) if axis.levels else np.ones(1)
                found[name] = np.outer(units, row / axis.line.sd)
        return {name: rows for name, rows in found.items() if name not in form.curved}

    def intercept(self) -> Floats:
        """The outputs where every measurement is 0 and every category in its first state."""
        names = (*self.form.sizes, *self.form.axes)
        return self.at(dict.fromkeys(names, np.zeros(1)))[:, 0]

    @cached_property
    def _by_state(self) -> dict[str, Floats]:
        first = np.zeros((1, self.weights.shape[1]))
        spans = self.form.spans.items()
        return {name: np.vstack([first, self.weights[span]]).T.copy() for name, span in spans}


def given_lines(
    intercept: Floats, slopes: Mapping[str, Floats], errors: Mapping[str, Floats] | None = None
) -> Surface:
    """From what `intercept` and `slopes` return. A parent with one row is a measurement."""
    sizes = {name: len(rows) for name, rows in slopes.items() if len(rows) > 1}
    measured = [name for name in slopes if name not in sizes]
    form = Form(sizes, dict.fromkeys(measured, Axis()), tuple(((n, "line"),) for n in measured))

    def stacked(first: Floats, rows: Mapping[str, Floats]) -> Floats:
        return np.vstack([first, *(rows[n][1:] for n in sizes), *(rows[n] for n in measured)])

    known = stacked(0 * intercept, errors) if errors else None
    return Surface(form, stacked(intercept, slopes), known)


def _looked_up(rows: Floats, states: NDArray[Any], axes: int) -> Floats:
    states = states.reshape((1,) * (axes - states.ndim) + states.shape)
    if states.dtype.kind != "f":
        return rows.take(states, axis=1)
    return np.array([np.interp(states, range(len(row)), row) for row in rows])
