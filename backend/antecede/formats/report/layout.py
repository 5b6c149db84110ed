"""A layered drawing of a DAG, parents above children (after Sugiyama, Tagawa and Toda, 1981)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean

import numpy as np
from scipy.optimize import isotonic_regression

from antecede.core.network import Arc, Network

Point = tuple[float, float]
# A variable, or the point where a long arc passes a layer.
Node = str | tuple[Arc, int]

GAP = 14
LAYER_HEIGHT = 70
NARROWEST = 700
MAX_STRETCH = 3
SWEEPS = 12
MAX_BENDS = 20_000


@dataclass(frozen=True)
class Layout:
    centres: dict[str, Point]
    routes: dict[Arc, list[Point]]
    width: float
    height: float


def lay_out(widths: Mapping[str, float], arcs: Sequence[Arc]) -> Layout:
    """`widths` has every variable. Those without arcs go in rows at the bottom."""
    depth = _depths(arcs)
    straight = sum(depth[child] - depth[parent] - 1 for parent, child in arcs) > MAX_BENDS
    layers: list[list[Node]] = [[] for _ in range(max(depth.values(), default=-1) + 1)]
    for name, level in depth.items():
        layers[level].append(name)
    paths: dict[Arc, list[Node]] = {}
    for arc in arcs:
        bends = [] if straight else [(arc, n) for n in range(depth[arc[0]] + 1, depth[arc[1]])]
        for bend in bends:
            layers[bend[1]].append(bend)
        paths[arc] = [arc[0], *bends, arc[1]]
    size = {node: widths[node] if isinstance(node, str) else 0 for row in layers for node in row}
    across = _arrange(layers, list(paths.values()), size)
    span = max(across.values(), default=0) - min(across.values(), default=0)
    stretch = min(max(0.8 * NARROWEST / (span or 1), 1), MAX_STRETCH)
    across = {node: place * stretch for node, place in across.items()}
    left = min((across[node] - size[node] / 2 for node in size), default=0) - GAP
    width = max((across[node] + size[node] / 2 for node in size), default=0) + GAP - left
    left -= max(NARROWEST - width, 0) / 2
    width = max(width, NARROWEST)
    points = {
        node: (across[node] - left, (level + 0.5) * LAYER_HEIGHT)
        for level, row in enumerate(layers)
        for node in row
    }
    centres = {name: points[name] for name in depth}
    x, y = width, len(layers) * LAYER_HEIGHT - LAYER_HEIGHT / 4
    for name in (name for name in widths if name not in depth):
        if x + widths[name] + GAP > width:
            x, y = GAP, y + LAYER_HEIGHT / 2
        centres[name] = (x + widths[name] / 2, y)
        x += widths[name] + GAP
    routes = {arc: [points[node] for node in path] for arc, path in paths.items()}
    return Layout(centres, routes, width, y + LAYER_HEIGHT / 4)


def _depths(arcs: Sequence[Arc]) -> dict[str, int]:
    network = Network.from_arcs((), arcs)
    children = Network.from_arcs((), [(child, parent) for parent, child in arcs]).parents
    depth: dict[str, int] = {}
    for name in network.ordering():
        depth[name] = max((depth[parent] + 1 for parent in network.parents[name]), default=0)
    # Moving a variable down to its nearest child shortens more arcs than it lengthens.
    for name in reversed(depth):
        if len(children[name]) >= len(network.parents[name]):
            depth[name] = min(depth[child] for child in children[name]) - 1
    return depth


def _arrange(
    layers: list[list[Node]], paths: list[list[Node]], size: dict[Node, float]
) -> dict[Node, float]:
    """Sweep down and up, putting each node near the mean of its neighbours in the last layer."""
    above: dict[Node, list[Node]] = defaultdict(list)
    below: dict[Node, list[Node]] = defaultdict(list)
    for path in paths:
        for upper, lower in pairwise(path):
            above[lower].append(upper)
            below[upper].append(lower)
    across: dict[Node, float] = {}
    for row in layers:
        across |= _spread(dict.fromkeys(row, 0.0), size)
    for sweep in range(SWEEPS):
        for row in reversed(layers) if sweep % 2 else layers:
            wanted = {}
            for node in row:
                both = above[node] + below[node]
                near = (
                    both if sweep >= SWEEPS - 3 else (below if sweep % 2 else above)[node] or both
                )
                wanted[node] = fmean(across[other] for other in near)
            across |= _spread(wanted, size)
    return across


def _spread(wanted: dict[Node, float], size: dict[Node, float]) -> dict[Node, float]:
    """The places closest to those wanted at which no two nodes overlap."""
    row = sorted(wanted, key=wanted.__getitem__)
    if not row:
        return {}
    steps = ((size[one] + size[other]) / 2 + GAP for one, other in pairwise(row))
    offsets = np.array([0, *accumulate(steps)])
    shifts = isotonic_regression(np.array([wanted[node] for node in row]) - offsets).x
    return dict(zip(row, (shifts + offsets).tolist(), strict=True))
