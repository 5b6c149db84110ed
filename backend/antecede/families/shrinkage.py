"""Weak parents: the columns that they get, and the prior that shrinks those."""

from typing import NamedTuple

import numpy as np
import scipy

from antecede.families.design import Design
from antecede.families.rows import Floats, Rows
from antecede.families.surface import Form

# Standard deviations of a weak column's effect, in those of the noise. Any in that range is as
# likely beforehand.
_SDS = np.array([0.003, 0.01, 0.02, 0.04, 0.08, 0.12, 0.18, 0.27, 0.4, 0.6])
# A state's effect is a difference of two, and so has twice the variance.
_OF_A_STATE = 0.5
_MOST_WITH_BENDS = 200


class Shrinkage(NamedTuple):
    """`evidence` is the log of how much likelier the rows are with the weak parents."""

    precision: Floats
    evidence: float


def with_bends(form: Form, rows: Rows, outputs: int) -> Form:
    """A parabola for each weak number, and a line beside a logarithm, if there is room for all."""
    bends = [
        term
        for name, axis in form.axes.items()
        if name in form.weak
        for shape in (("line", "square") if axis.skewed else ("square",))
        if (term := ((name, shape),)) not in form.terms
    ]
    roomy = (form.width + len(bends)) * outputs <= min(_MOST_WITH_BENDS, rows.cases / 2)
    return form.with_terms([*form.terms, *bends]) if roomy else form


def shrinkage(design: Design, gram: Floats, moments: Floats) -> Shrinkage:
    """One width for the weak parents' plain effects, and one for their bends.

    `gram` and `moments` are of a regression whose noise has a variance of 1.
    """
    form, outputs = design.form, moments.size // design.form.width
    plain, bends = _columns(form)
    if not plain.any():
        return Shrinkage(plain, 0)

    def log_evidence(precision: Floats) -> float:
        inverse = design.inverse(gram, precision)
        volume = np.linalg.slogdet(inverse)[1] + np.log(precision[precision > 0]).sum()
        return float((moments * (inverse @ moments)).sum() + outputs * volume) / 2

    without = log_evidence((plain + bends) / _SDS[0] ** 2)
    precision = bends / _SDS[0] ** 2
    for own in (plain, bends) if bends.any() else (plain,):
        others = np.where(own > 0, 0, precision)
        logs = np.array([log_evidence(others + own / sd**2) for sd in _SDS])
        precision = others + own / _width(logs, design.rows) ** 2
    return Shrinkage(precision, log_evidence(precision) - without)


def _width(log_evidences: Floats, rows: Rows) -> float:
    """For a category the mean, since the likeliest is often next to 0 and loses a faint signal.

    For a measurement the likeliest, since a density with a sharp edge suffers from any idle shift.
    """
    if rows.variables[rows.child].is_measurement:
        return float(_SDS[log_evidences.argmax()])
    return float(scipy.special.softmax(log_evidences + np.log(np.gradient(_SDS))) @ _SDS)


def _columns(form: Form) -> tuple[Floats, Floats]:
    """Precisions at a width of 1: of a weak parent's states or first term, and of later terms."""
    plain, bends = np.zeros((2, form.width))
    owners = [term[0][0] for term in form.terms]
    for name in form.weak:
        plain[form.spans.get(name, slice(0))] = _OF_A_STATE
        own = [column for column, owner in enumerate(owners, form.first_term) if owner == name]
        plain[own[:1]] = bends[own[1:]] = 1
    return plain, bends
