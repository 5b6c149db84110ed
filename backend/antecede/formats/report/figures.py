"""The geometry of the report's pictures. The template turns it into SVG."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import floor, log10
from typing import NamedTuple
from unicodedata import east_asian_width

import networkx as nx

from antecede.core.network import Arc
from antecede.formats.report.layout import Point, lay_out

NODE_HEIGHT = 24
LONGEST_LABEL = 28


class Style(NamedTuple):
    kind: str = "plain"
    strength: float | None = None
    undirected: bool = False


class Box(NamedTuple):
    name: str
    label: str
    x: float
    y: float
    width: float


@dataclass(frozen=True)
class Graph:
    boxes: list[Box]
    lines: list[tuple[str, Style]]
    width: float
    height: float


def draw_graph(variables: Sequence[str], arcs: Sequence[Arc], styles: Mapping[Arc, Style]) -> Graph:
    """Draws the keys of `styles`. Those among `arcs`, a DAG, are sure to point down."""
    labels = {
        name: name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…"
        for name in variables
    }
    widths = {name: 16 + sum(map(_letter_width, label)) for name, label in labels.items()}
    downward = _downward(arcs, styles)
    layout = lay_out(widths, list(downward.values()))
    lines = []
    for arc, style in styles.items():
        upper, lower = downward[arc]
        points = _waypoints(layout.routes[upper, lower], widths[upper], widths[lower])
        lines.append((_curve(points if arc == (upper, lower) else points[::-1]), style))
    boxes = [Box(name, labels[name], *layout.centres[name], widths[name]) for name in variables]
    return Graph(boxes, lines, layout.width, layout.height)


def _letter_width(letter: str) -> float:
    """An upper estimate for 12 px text, since the reader's font cannot be measured from here."""
    if east_asian_width(letter) in "WF" or letter in "MWmw":
        return 12
    return 8.5 if letter.isupper() else 6.8


def _downward(arcs: Sequence[Arc], drawn: Iterable[Arc]) -> dict[Arc, Arc]:
    """Each arc as it is laid out: turned round if it would close a cycle."""
    graph: nx.DiGraph[str] = nx.DiGraph(list(arcs))
    downward = {arc: arc for arc in arcs}
    for parent, child in (arc for arc in drawn if arc not in downward):
        graph.add_nodes_from((parent, child))
        laid = (child, parent) if nx.has_path(graph, child, parent) else (parent, child)
        graph.add_edge(*laid)
        downward[parent, child] = laid
    return downward


def _waypoints(route: list[Point], upper_width: float, lower_width: float) -> list[Point]:
    def port(centre: Point, towards: Point, width: float, side: int) -> Point:
        """Arcs meet a box at different places, so that their arrowheads stay apart."""
        lean = towards[0] - centre[0]
        shift = (width / 2 - 4) * lean / (abs(lean) + 60)
        return centre[0] + shift, centre[1] + side * (NODE_HEIGHT / 2 + 1)

    passes = [(x, y + side * NODE_HEIGHT / 2) for x, y in route[1:-1] for side in (-1, 1)]
    start = port(route[0], route[1], upper_width, 1)
    return [start, *passes, port(route[-1], route[-2], lower_width, -1)]


def _curve(points: list[Point]) -> str:
    """An SVG path that rounds each corner."""
    path = "M{:.0f} {:.0f}".format(*points[0])
    for (x0, y0), (x1, y1) in pairwise(points[1:]):
        path += f"Q{x0:.0f} {y0:.0f} {(x0 + x1) / 2:.0f} {(y0 + y1) / 2:.0f}"
    return path + "L{:.0f} {:.0f}".format(*points[-1])


@dataclass(frozen=True)
class Plot:
    """Places are percentages of the plotting area, from its top left."""

    line: list[Point]
    x_ticks: list[tuple[float, int]]
    y_ticks: list[tuple[float, float]]
    reference: float | None


def draw_convergence(points: Sequence[tuple[int, float]], reference: float | None) -> Plot | None:
    """The best score against evaluations, on a log scale.

    The empty network would flatten all later gains, so it shows only where there are none.
    """
    if len(points) < 2:
        return None
    searched = [(evaluations, score) for evaluations, score in points if evaluations > 0]
    if len({score for _, score in searched}) > 1:
        points = searched
    points = [(max(evaluations, 1), score) for evaluations, score in points]
    scores = [score for _, score in points] + ([] if reference is None else [reference])
    margin = (max(scores) - min(scores)) * 0.06 or 1
    low, high = min(scores) - margin, max(scores) + margin
    first = floor(log10(points[0][0]))
    last = max(log10(points[-1][0]), first + 1)

    def x(evaluations: int) -> float:
        return 100 * (log10(evaluations) - first) / (last - first)

    def y(score: float) -> float:
        return 100 * (high - score) / (high - low)

    line = [(x(points[0][0]), y(points[0][1]))]
    for (_, before), (evaluations, score) in pairwise(points):
        line += [(x(evaluations), y(before)), (x(evaluations), y(score))]
    unit = 10.0 ** floor(log10((high - low) / 6))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 6.01)
    ticks = [step * number for number in range(floor(low / step) + 1, floor(high / step) + 1)]
    return Plot(
        line,
        [(x(10**power), 10**power) for power in range(first, floor(last) + 1)],
        [(y(tick), tick) for tick in ticks],
        None if reference is None else y(reference),
    )
