"""The annealer's job for a thread: reheat a whole network, and then its regions for as long."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from antecede.search.anneal.cached import CachedAnnealer
from antecede.search.anneal.cooling import Annealer, Slices, Work
from antecede.search.anneal.graft import Candidate, graft
from antecede.search.anneal.linear.annealer import LinearAnnealer, arc_cost
from antecede.search.anneal.pairs import add_pairs
from antecede.search.context import Describe, Search, View
from antecede.search.orderings import Ordering

# `benchmarks.targets` shows what a change in these constants does.
_COLD = 0.3
_LEAST_SCALE = 10.0
_HEAT = (0.02, 0.3)  # the first temperature, as a share of an arc's typical gain
_REGION_HEAT = (0.01, 0.5)
_TALL_ROWS = 20_000
_REGION_SIZES = (4, 40)
_REGION_SWEEPS = (3, 20)
_DOUBTFUL_SHARE = 0.5  # of the regions, which begin at a triangle

# And `benchmarks.measurements` in these. Given all its predecessors, every ordering fits a Gaussian
# table alike, and orderings differ by how many arcs they can do without. So temperatures are
# multiples of an arc's cost, not of its gain.
_LINEAR_COLD = 0.02
_LINEAR_FIRST_HEAT = 0.15
_LINEAR_HEAT = (0.3, 3.0)
_LINEAR_FIRST_SWEEPS = 3


class Outcome(NamedTuple):
    network: Candidate
    work: Work


Reheating = Generator[Describe, None, Outcome]


def _annealer(search: Search, parents: list[list[int]], ordering: Ordering | None) -> Annealer:
    kind = LinearAnnealer if search.scorer.formula.linear else CachedAnnealer
    return kind(search, parents, ordering)


def _begin(annealer: Annealer) -> Slices:
    search, everyone = annealer.search, np.arange(annealer.search.size)
    if not search.scorer.formula.linear:
        return annealer.cool(everyone, 1, 1, 1)
    hot, cold = (share * arc_cost(search) for share in (_LINEAR_FIRST_HEAT, _LINEAR_COLD))
    return annealer.cool(everyone, _LINEAR_FIRST_SWEEPS, hot, cold)


def reheat(
    start: Candidate | Ordering | None, sweeps: int, pair_tries: int, search: Search
) -> Reheating:
    """Without a network to start from, it first makes one: on this ordering, or a random one."""
    if isinstance(start, Candidate):
        annealer = _annealer(search, start.parents, None)
    else:
        annealer = _annealer(search, search.required, start)
        yield from _begin(annealer)
        start = annealer.kept()
    began = int(search.tally.evaluations)
    if search.scorer.formula.linear:
        hot, cold = arc_cost(search) * _draw(search, _LINEAR_HEAT), arc_cost(search) * _LINEAR_COLD
        yield from annealer.cool(np.arange(search.size), sweeps, hot, cold)
        return Outcome(_better_parts(start, annealer), annealer.work())
    scale = _typical_gain(search, start)
    hot = max(scale * _draw_heat(search, _HEAT), 2)
    yield from annealer.cool(np.arange(search.size), sweeps, hot, _COLD)
    parents = _better_parts(start, annealer).parents
    annealer.keep(parents)
    neighbours, until = _neighbours(parents), 2 * int(search.tally.evaluations) - began
    doubtful = _in_triangles(parents)
    while search.tally.evaluations < until:
        starts = doubtful if search.rng.random() < _DOUBTFUL_SHARE else []
        region = _draw_region(neighbours, starts, int(_draw(search, _REGION_SIZES)), search.rng)
        hot = max(scale * _draw_heat(search, _REGION_HEAT), 1)
        yield from annealer.cool(region, int(_draw(search, _REGION_SWEEPS)), hot, _COLD)
    if pair_tries:
        parents = annealer.kept().parents
        for _ in add_pairs(search, parents, pair_tries):
            yield View
        annealer.keep(parents)
    return Outcome(annealer.kept(), annealer.work())


def finish(start: Candidate, search: Search) -> Reheating:
    annealer = _annealer(search, start.parents, None)
    yield from annealer.descend()
    return Outcome(annealer.kept(), annealer.work())


def _better_parts(before: Candidate, annealer: Annealer) -> Candidate:
    """Of the best network, and of the worse of those before and after a cooling."""
    after = annealer.present()
    return graft(annealer.kept(), before if after.score > before.score else after)


def _draw(search: Search, bounds: tuple[float, float]) -> float:
    """Evenly on a logarithmic scale."""
    low, high = bounds
    return float(low * (high / low) ** search.rng.random())


def _draw_heat(search: Search, bounds: tuple[float, float]) -> float:
    """Gains grow with the rows but a needless arc's cost hardly does, so tall tables run cooler."""
    taller = max(search.scorer.table.rows / _TALL_ROWS, 1)
    low, high = bounds
    return _draw(search, (low / taller, high / math.sqrt(taller)))


def _typical_gain(search: Search, network: Candidate) -> float:
    """What an arc is worth on this table, which sets the scale of the temperatures."""
    gain = network.score - float(search.root_scores.sum())
    return max(gain / max(sum(map(len, network.parents)), 1), _LEAST_SCALE)


def _neighbours(parents: list[list[int]]) -> list[list[int]]:
    neighbours = [list(row) for row in parents]
    for child, row in enumerate(parents):
        for parent in row:
            neighbours[parent].append(child)
    return neighbours


def _in_triangles(parents: list[list[int]]) -> list[int]:
    """Variables with two linked parents, as an arc that points the wrong way often leaves."""
    return [
        child
        for child, row in enumerate(parents)
        if any(other in parents[parent] for parent in row for other in row)
    ]


def _draw_region(
    neighbours: list[list[int]], starts: list[int], size: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Grows along arcs from one of `starts`, or from any variable where there is none to take."""
    region: list[int] = []
    frontier = [starts[rng.integers(len(starts))]] if starts else []
    for chance in rng.random(min(size, len(neighbours))).tolist():
        frontier = [variable for variable in frontier if variable not in region]
        choices = frontier or [other for other in range(len(neighbours)) if other not in region]
        region.append(choices[int(chance * len(choices))])
        frontier += neighbours[region[-1]]
    return np.array(region)
