"""Structures without numbers: equivalence classes, differences and bootstrap averages."""

from antecede.core.graphs.comparison import ArcDifference, Differences, compare
from antecede.core.graphs.confidence import Average, Edge, average, count_edges
from antecede.core.graphs.equivalence import orient, undirected_arcs
from antecede.core.graphs.names import Alignment, align, match_names

__all__ = [
    "Alignment",
    "ArcDifference",
    "Average",
    "Differences",
    "Edge",
    "align",
    "average",
    "compare",
    "count_edges",
    "match_names",
    "orient",
    "undirected_arcs",
]
