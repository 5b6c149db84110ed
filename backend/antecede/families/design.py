"""A form's columns on some rows, and least squares on them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from antecede.errors import InputError
from antecede.families.axes import Axis, Shapes
from antecede.families.rows import Floats, Rows
from antecede.families.surface import Form, product

MAX_TERMS = 3000
LEAST_SD = 1e-5
FEWEST_FOR_A_LINE = 4
_MOST_LEVELS_APART = 16
_BATCH_CELLS = 4_000_000
# A share of the data's own scale, which keeps the weights of copied columns finite.
_RIDGE = 1e-10


def straight_form(rows: Rows, *, logs: bool = False, by_state: bool = False) -> Form:
    """A number per state of each category and a line per number, on a log scale if it is skewed.

    Unless `by_state`, an ordered category with several states counts as a number.
    """
    variables = {name: rows.variables[name] for name in rows.parents}
    sizes = {
        name: one.size
        for name, one in variables.items()
        if one.states and (by_state or not one.ordered or one.size < FEWEST_FOR_A_LINE)
    }
    axes = {name: _axis(rows, name) for name in variables if name not in sizes}
    terms = (((name, "log" if logs and axis.skewed else "line"),) for name, axis in axes.items())
    form = Form(sizes, axes, tuple(terms), rows.weak)
    if form.width > MAX_TERMS:
        raise InputError(
            f"The parents of '{rows.child}' have {form.width:,} states between them, and the "
            f"limit for a regression is {MAX_TERMS:,}. Group their rare states."
        )
    return form


def widened(form: Form, rows: Rows, *, logs: bool = True) -> Form:
    """With a plain term for each of the rows' parents that it lacks."""
    lacking = tuple(name for name in rows.parents if name not in form.sizes | form.axes)
    new = straight_form(replace(rows, parents=lacking), logs=logs)
    return Form(form.sizes | new.sizes, form.axes | new.axes, form.terms + new.terms, rows.weak)


def _axis(rows: Rows, name: str) -> Axis:
    variable, cells = rows.variables[name], rows.values[name]
    return rows.once(("axis", name), lambda: Axis.of(variable, cells, rows.each_weight()))


def shapes_on(rows: Rows, form: Form) -> dict[str, Shapes]:
    def shapes(name: str) -> Shapes:
        axis = form.axes.get(name)
        return rows.once(("shapes", name, axis), lambda: Shapes(axis, rows.values[name]))

    return {name: shapes(name) for name in rows.parents}


class Design:
    """Its matrices have a row per column of the form."""

    def __init__(self, rows: Rows, form: Form) -> None:
        self.rows = rows
        self.form = form
        self.weights = rows.each_weight()

    def batches(self, outputs: int = 1) -> Iterator[tuple[slice, Floats]]:
        """The matrix, some rows at a time, so that a tall table never needs all of it."""
        step = max(_BATCH_CELLS // (self.form.width + outputs), 1)
        if self.rows.count <= step:
            yield slice(None), self.matrix
            return
        for start in range(0, self.rows.count, step):
            part = slice(start, start + step)
            values = {name: self.rows.values[name][part] for name in self.rows.parents}
            yield part, self._matrix(part, self.form.shapes(values))

    @cached_property
    def matrix(self) -> Floats:
        rows = self.rows
        few = rows.few() is rows
        shapes = shapes_on(rows, self.form) if few else self.form.shapes(rows.values)
        return self._matrix(slice(None), shapes)

    def gram(self, weights: Floats) -> Floats:
        products = ((x * weights[part]) @ x.T for part, x in self.batches())
        return sum(products, np.zeros((self.form.width, self.form.width)))

    def moments(self, outcomes: Floats) -> Floats:
        """The columns' products with the outcomes, whose last axis is the rows."""
        products = (x @ outcomes[..., part].T for part, x in self.batches())
        return sum(products, np.zeros((self.form.width, *outcomes.shape[:-1])))

    def outputs(self, weights: Floats) -> Floats:
        return np.concatenate([weights.T @ x for _, x in self.batches()], axis=-1)

    def leverages(self, inverse: Floats) -> Floats:
        """Per unit of a row's weight."""
        return np.concatenate([((inverse @ x) * x).sum(axis=0) for _, x in self.batches()])

    def inverse(self, gram: Floats, precision: Floats | float = 0) -> Floats:
        ridge = _RIDGE * max(gram[0, 0], 1) + precision
        return np.linalg.inv(gram + np.eye(len(gram)) * ridge).astype(np.float64)

    def least_sd(self, gram: Floats, solution: Floats) -> float:
        """Of the noise in standard scores, which keeps the density of an exact relation finite.

        It grows with every term's part, so that it is the same whichever member is the child.
        """
        cases = max(gram[0, 0], 1e-300)
        variances = np.maximum(gram.diagonal() / cases - np.square(gram[0] / cases), 0)
        return LEAST_SD * min(float(1 + np.square(solution) @ variances) ** 0.5, 100)

    def _matrix(self, part: slice, shapes: Mapping[str, Shapes]) -> Floats:
        form = self.form
        matrix = np.empty((form.width, len(self.weights[part])))
        matrix[0] = 1
        for name, span in form.spans.items():
            matrix[span] = self.rows.values[name][part] == np.arange(1, form.sizes[name])[:, None]
        for row, term in enumerate(form.terms, form.first_term):
            matrix[row] = product(term, shapes)
        return matrix


def best_start(rows: Rows, outcomes: Floats) -> Form:
    """Straight lines, logs of the skewed parents, or a number per level: whichever fits best."""
    forms = [straight_form(rows)]
    if (logs := straight_form(rows, logs=True)).terms != forms[0].terms:
        forms.append(logs)
    levels = sum(rows.variables[name].size for name in forms[0].axes)
    if 0 < levels <= _MOST_LEVELS_APART:
        forms.append(straight_form(rows, by_state=True))
    if len(forms) == 1 or not rows.count:
        return forms[0]
    outputs = max(len(np.atleast_2d(outcomes)) - 1, 1)
    weights = rows.each_weight()
    total = float((np.square(outcomes) @ weights).sum())

    def merit(form: Form) -> float:
        design = Design(rows, form)
        moments = design.moments(outcomes * weights)
        left = total - float((moments * (design.inverse(design.gram(weights)) @ moments)).sum())
        fit = -outputs * rows.cases / 2 * np.log(max(left, LEAST_SD**2 * rows.cases))
        return float(fit - form.penalty(rows.cases, outputs))

    return max(forms, key=merit)
