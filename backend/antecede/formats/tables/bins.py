"""Cutting numbers into bins. A bin includes its upper cut point."""

from decimal import ROUND_CEILING, Context, Decimal

import numpy as np
from numpy.typing import NDArray

from antecede.formats.tables.preparation import ColumnChoices

Values = NDArray[np.float64]


def cut_points(values: Values, counts: NDArray[np.intp], choices: ColumnChoices) -> list[float]:
    """`counts` says how many rows have each of `values`; none of them is zero."""
    if choices.cuts:
        return sorted(set(choices.cuts))
    values, places = np.unique(values, return_inverse=True)
    if len(values) < 2:
        return []
    if choices.binning == "width":
        edges = np.linspace(values[0], values[-1], choices.bins + 1)
        decimals = 2 - int(np.floor(np.log10(values[-1] - values[0]) - np.log10(choices.bins)))
        return sorted({round(float(edge), decimals) for edge in edges[1:-1]})
    below = np.cumsum(np.bincount(places, counts))
    quantiles = np.searchsorted(below * choices.bins, below[-1] * np.arange(1, choices.bins))
    # A cut at the largest value would leave nothing above it: it goes just below instead.
    lasts = np.unique(np.minimum(quantiles, len(values) - 2))
    return [_short(float(values[last]), float(values[last + 1])) for last in lasts]


def _short(value: float, above: float) -> float:
    """A readable number that divides the rows as `value` does."""
    if value.is_integer():
        return value
    for digits in range(4, 17):
        rounded = float(Context(digits, ROUND_CEILING).plus(Decimal(repr(value))))
        if rounded < above:
            return rounded
    return value
