"""The median of several runs' convergence curves, with the middle half as a band."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

Curve = Sequence[tuple[float, float]]
"""A run's cost and best score at each snapshot, in order of cost."""

POINTS = 80


class Band(BaseModel):
    """Quartiles of the best score that the runs had reached at each cost."""

    costs: list[float]
    lower_quartile: list[float]
    median: list[float]
    upper_quartile: list[float]


def median_band(curves: Sequence[Curve]) -> Band:
    """A run that has ended keeps its last score, so that quick runs stay in the median."""
    runs = [np.array(curve).T for curve in curves if curve]
    if not runs:
        return Band(costs=[], lower_quartile=[], median=[], upper_quartile=[])
    # Before the slowest starter's first snapshot, the quartiles would be of some runs only.
    first = max(costs[0] for costs, _ in runs)
    grid = np.unique(np.concatenate([costs[costs >= first] for costs, _ in runs]))
    grid = grid[np.unique(np.linspace(0, len(grid) - 1, POINTS).round().astype(int))]
    reached = [scores[np.searchsorted(costs, grid, side="right") - 1] for costs, scores in runs]
    lower, median, upper = np.percentile(reached, [25, 50, 75], axis=0).tolist()
    return Band(costs=grid.tolist(), lower_quartile=lower, median=median, upper_quartile=upper)
