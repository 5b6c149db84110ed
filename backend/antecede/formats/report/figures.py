"""The geometry of the report's pictures. The template turns it into SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import floor, log10
from typing import NamedTuple
from unicodedata import east_asian_width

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
    """`arcs` decide the places. A styled arc that is not among them is drawn as a bow."""
    labels = {
        name: name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…"
        for name in variables
    }
    widths = {name: 16 + sum(map(_letter_width, label)) for name, label in labels.items()}
    layout = lay_out(widths, arcs)
    lines = []
    for arc, style in styles.items():
        start, end = (layout.centres[name] for name in arc)
        route = layout.routes.get(arc)
        lines.append((_curve(route, widths, arc) if route else _bow(start, end), style))
    boxes = [Box(name, labels[name], *layout.centres[name], widths[name]) for name in variables]
    return Graph(boxes, lines, layout.width, layout.height)


def _letter_width(letter: str) -> float:
    """An upper estimate for 12 px text, since the reader's font cannot be measured from here."""
    if east_asian_width(letter) in "WF" or letter in "MWmw":
        return 12
    return 8.5 if letter.isupper() else 6.8


def _curve(route: list[Point], widths: Mapping[str, float], arc: Arc) -> str:
    def port(centre: Point, towards: Point, width: float, side: int) -> Point:
        """Arcs meet a box at different places, so that their arrowheads stay apart."""
        lean = towards[0] - centre[0]
        shift = (width / 2 - 4) * lean / (abs(lean) + 60)
        return centre[0] + shift, centre[1] + side * (NODE_HEIGHT / 2 + 1)

    points = [port(route[0], route[1], widths[arc[0]], 1)]
    for x, y in route[1:-1]:
        points += [(x, y - NODE_HEIGHT / 2), (x, y + NODE_HEIGHT / 2)]
    points.append(port(route[-1], route[-2], widths[arc[1]], -1))
    path = "M{:.0f} {:.0f}".format(*points[0])
    for (x0, y0), (x1, y1) in pairwise(points):
        pull, lean = (y1 - y0) * 0.4, (x1 - x0) * 0.1
        path += (
            f"C{x0 + lean:.0f} {y0 + pull:.0f} {x1 - lean:.0f} {y1 - pull:.0f} {x1:.0f} {y1:.0f}"
        )
    return path


def _bow(start: Point, end: Point) -> str:
    leave = 1 if end[1] >= start[1] else -1
    enter = -1 if end[1] > start[1] else 1
    y0, y1 = start[1] + leave * NODE_HEIGHT / 2, end[1] + enter * (NODE_HEIGHT / 2 + 1)
    controls = f"{start[0] - 20:.0f} {y0 + leave * 28:.0f} {end[0] - 20:.0f} {y1 + enter * 28:.0f}"
    return f"M{start[0]:.0f} {y0:.0f}C{controls} {end[0]:.0f} {y1:.0f}"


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
