"""Statistics over repeated runs."""

from antecede.core.statistics.box import Box, draw_box
from antecede.core.statistics.curves import Attainment, Band, Curve, attainment, median_band
from antecede.core.statistics.ranks import Ranking, rank_searches
from antecede.core.statistics.significance import (
    ALPHA,
    Quantity,
    Significance,
    compare_groups,
    describe_p,
    rank_correlation,
    untested,
)
from antecede.core.statistics.ties import TIE, level_ties

__all__ = [
    "ALPHA",
    "TIE",
    "Attainment",
    "Band",
    "Box",
    "Curve",
    "Quantity",
    "Ranking",
    "Significance",
    "attainment",
    "compare_groups",
    "describe_p",
    "draw_box",
    "level_ties",
    "median_band",
    "rank_correlation",
    "rank_searches",
    "untested",
]
