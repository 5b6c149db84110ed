"""Structures without numbers: equivalence classes, differences and bootstrap averages."""

from antecede.core.graphs.comparison import (
    ArcDifference,
    Comparison,
    Differences,
    Overlap,
    compare,
    overlap,
)
from antecede.core.graphs.confidence import Average, Edge, as_drawn, average, count_edges
from antecede.core.graphs.equivalence import equivalent_dags, orient, undirected_arcs
from antecede.core.graphs.names import Alignment, align, match_names

__all__ = [
    "Alignment",
    "ArcDifference",
    "Average",
    "Comparison",
    "Differences",
    "Edge",
    "Overlap",
    "align",
    "as_drawn",
    "average",
    "compare",
    "count_edges",
    "equivalent_dags",
    "match_names",
    "orient",
    "overlap",
    "undirected_arcs",
]
