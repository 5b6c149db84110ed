"""A column's line in the profile."""

import numpy as np

from antecede.formats.tables.columns import Column
from antecede.formats.tables.preparation import GapPolicy
from antecede.formats.tables.profile import ColumnProfile, Histogram, StateCount
from antecede.formats.tables.variables import Variable

HISTOGRAM_STEPS = 30
COMMONEST = 8


def summarise(column: Column, variable: Variable | None, gaps: GapPolicy) -> ColumnProfile:
    """`variable` is None for a column that is left out."""
    if variable is None:
        present = np.flatnonzero(~column.is_gap)
        is_late = ~np.isin(present, column.cells[:COMMONEST])  # Among equals, the first rows'.
        top = present[np.lexsort((is_late, -column.counts[present]))[:COMMONEST]]
        names = [text[:80] for text in column.vocabulary.spell(column.texts[top])]
        states = dict(zip(names, column.counts[top].tolist(), strict=True))
    else:
        states = variable.rows
    is_constant = variable is not None and len(states) == 1
    return ColumnProfile(
        name=column.name,
        role="left_out" if variable is None else "constant" if is_constant else "variable",
        kind=column.kind,
        numeric=not np.isnan(column.values).all(),
        distinct=column.distinct,
        gaps=len(column.cells) - column.filled,
        gap_policy=gaps,
        gap_markers=column.markers,
        decimal=column.decimal,
        states=[StateCount(name=name, rows=rows) for name, rows in states.items()],
        cuts=variable.cuts if variable else [],
        histogram=_histogram(column) if column.kind == "number" and column.filled else None,
    )


def _histogram(column: Column) -> Histogram:
    values, counts = column.values[~column.is_gap], column.counts[~column.is_gap]
    low, high = least, greatest = float(values.min()), float(values.max())
    steps = HISTOGRAM_STEPS
    if not (values % 1).any() and high - low < 2 * steps:
        # A step per whole number: otherwise some steps would hold two numbers and others one.
        low, high, steps = low - 0.5, high + 0.5, int(high - low) + 1
    places = np.minimum((values - low) / ((high - low) or 1) * steps, steps - 1).astype(np.intp)
    rows = np.bincount(places, counts, steps).astype(int).tolist()
    return Histogram(low=low, high=high, least=least, greatest=greatest, rows=rows)
