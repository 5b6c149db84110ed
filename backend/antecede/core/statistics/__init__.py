"""Statistics over the scores of repeated runs."""

from antecede.core.statistics.box import Box, draw_box
from antecede.core.statistics.curves import Band, Curve, median_band
from antecede.core.statistics.significance import (
    ALPHA,
    TIE,
    Significance,
    compare_groups,
    describe_p,
    rank_correlation,
)

__all__ = [
    "ALPHA",
    "TIE",
    "Band",
    "Box",
    "Curve",
    "Significance",
    "compare_groups",
    "describe_p",
    "draw_box",
    "median_band",
    "rank_correlation",
]
