"""Regressions that gain and lose one parent at a time, by the sweep operator (Goodnight, 1979).

Each keeps, for every variable, its variance and its covariance with the child given the parents.
Whether a variable would help is then read off, and a change of parents is one pass over a few
rows of the correlation matrix. Rounding builds up, so these only propose: the metric scores.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as unsigned
from numpy.typing import NDArray

from antecede.kernels.compiler import Struct, fields, inlined, kernel, outlined, struct, structs
from antecede.scoring.cache import NONE
from antecede.scoring.covariance.moments import RIDGE
from antecede.search.context import Search

# A variable with no more variance than this left is a sum of the parents, and adds nothing.
_COLLINEAR = 10 * RIDGE
_MARGIN = 1 + 1e-6  # keeps a parent on the threshold from coming and going
_INDEX_BITS = 0xFFFF

_HEAD = fields(child=np.int64, size=np.int64, residual=np.float64, paid=np.float64)
_WORK = fields(
    passes=np.int64,  # over a slot's vectors
    rows=np.int64,  # of the correlation matrix that were read
    candidates=np.int64,  # that the unfinished evaluation has judged
)
_PASS_SECONDS = 1e-7
_PASS_SECONDS_PER_VARIABLE = 7e-10
_ROW_SECONDS_PER_VARIABLE = 2e-10


class Regressions(NamedTuple):
    """A regression lives in a *slot*. The first slots are the variables' own, the rest spare."""

    correlations: NDArray[np.float64]  # [sample, variable, variable]
    samples: NDArray[np.int64]  # [child]
    cases: NDArray[np.float64]  # [child]
    costs: NDArray[np.float64]  # [child, parent]: what that arc takes from the score
    appeal: NDArray[np.float64]  # [child, parent]: 1 / the share of variance that pays it, or 0
    required: NDArray[np.bool_]
    heads: Struct  # [slot]
    parents: NDArray[np.int64]  # [slot, place]
    members: NDArray[np.bool_]  # [slot, variable]: whether it is a parent
    slopes: NDArray[np.float64]  # [slot, place]
    inverses: NDArray[np.float64]  # [slot, place, place], of the parents' correlations
    variances: NDArray[np.float64]  # [slot, variable], and minus infinity for a parent
    covariances: NDArray[np.float64]  # [slot, variable]
    weights: NDArray[np.float64]  # room for a number per parent
    row: NDArray[np.float64]  # room for a number per variable
    work: Struct


def make_regressions(search: Search, spare: int) -> Regressions:
    linear, objective = search.scorer.formula.linear, search.scorer.objective
    assert linear is not None
    size, most, slots = search.size, search.constraints.max_parents, search.size + spare
    costs = linear.parent_costs[:, None] + np.full(size, objective.arc_cost)
    shares = -np.expm1(-2 * np.maximum(costs, 1e-6) / np.maximum(linear.cases, 1e-6)[:, None])
    return Regressions(
        linear.correlations,
        linear.samples,
        linear.cases,
        costs,
        search.constraints.allowed / shares,
        search.constraints.required,
        structs(_HEAD, slots),
        np.zeros((slots, most), np.int64),
        np.zeros((slots, size), np.bool_),
        np.zeros((slots, most)),
        np.zeros((slots, most, most)),
        np.zeros((slots, size)),
        np.zeros((slots, size)),
        np.zeros(most),
        np.zeros(size),
        struct(_WORK),
    )


def work_seconds(fits: Regressions) -> float:
    size, work = len(fits.row), fits.work
    passing = work.passes * (_PASS_SECONDS + _PASS_SECONDS_PER_VARIABLE * size)
    return float(passing + work.rows * _ROW_SECONDS_PER_VARIABLE * size)


@kernel
def clear(fits: Regressions, child: int) -> None:
    """Leave the child's own regression without parents."""
    head, own = fits.heads[child], fits.correlations[fits.samples[child], child]
    head.child, head.size, head.residual, head.paid = child, 0, 1 + RIDGE, 0.0
    for variable in range(len(own)):
        fits.members[child, variable] = False
        fits.variances[child, variable] = 1 + RIDGE
        fits.covariances[child, variable] = own[variable]
    fits.work.passes += 1


@inlined
def _copy(source: NDArray[Any], target: NDArray[Any], count: int) -> None:
    for at in range(unsigned(count)):
        target[at] = source[at]


@kernel
def duplicate(fits: Regressions, source: int, target: int) -> int:
    """Returns the target."""
    old, new = fits.heads[source], fits.heads[target]
    new.child, new.size, new.residual, new.paid = old.child, old.size, old.residual, old.paid
    for place in range(old.size):
        fits.parents[target, place] = fits.parents[source, place]
        fits.slopes[target, place] = fits.slopes[source, place]
        _copy(fits.inverses[source, place], fits.inverses[target, place], old.size)
    _copy(fits.members[source], fits.members[target], len(fits.row))
    _copy(fits.variances[source], fits.variances[target], len(fits.row))
    _copy(fits.covariances[source], fits.covariances[target], len(fits.row))
    fits.work.passes += 1
    return target


@inlined
def value(fits: Regressions, slot: int) -> float:
    """The family's score, less that of the child alone."""
    head = fits.heads[slot]
    return float(-fits.cases[head.child] / 2 * math.log(head.residual) - head.paid)


@inlined
def is_parent(fits: Regressions, slot: int, variable: int) -> bool:
    return bool(fits.members[slot, variable])


@inlined
def _update_vectors(fits: Regressions, slot: int, count: int, scale: float, slope: float) -> None:
    """With z the first `count` parents' rows summed by `weights`, add scale · z² and slope · z."""
    matrix = fits.correlations[fits.samples[fits.heads[slot].child]]
    parents, weights, row = fits.parents[slot], fits.weights, fits.row
    size, first = unsigned(len(row)), matrix[parents[0]]
    weight = weights[0]
    for at in range(size):
        row[at] = weight * first[at]
    place = 1
    while place + 3 <= count:  # three at a time, to write `row` less often
        one, two, three = (
            matrix[parents[place]],
            matrix[parents[place + 1]],
            matrix[parents[place + 2]],
        )
        a, b, c = weights[place], weights[place + 1], weights[place + 2]
        for at in range(size):
            row[at] += a * one[at] + b * two[at] + c * three[at]
        place += 3
    for rest in range(place, count):
        one, weight = matrix[parents[rest]], weights[rest]
        for at in range(size):
            row[at] += weight * one[at]
    variances, covariances = fits.variances[slot], fits.covariances[slot]
    for at in range(size):
        variances[at] += scale * row[at] * row[at]
        covariances[at] += slope * row[at]
    fits.work.passes += 1
    fits.work.rows += count


@inlined
def _update_inverse(fits: Regressions, slot: int, count: int, scale: float, slope: float) -> None:
    weights, slopes = fits.weights, fits.slopes[slot]
    for place in range(count):
        inverse, weight = fits.inverses[slot, place], weights[place] * scale
        slopes[place] += slope * weights[place]
        for at in range(unsigned(count)):
            inverse[at] += weight * weights[at]


@kernel
def add(fits: Regressions, slot: int, parent: int) -> None:
    head, parents, weights = fits.heads[slot], fits.parents[slot], fits.weights
    own, size = fits.correlations[fits.samples[head.child], parent], head.size
    for place in range(size):
        weights[place] = 0
    for place in range(size):
        inverse, correlation = fits.inverses[slot, place], own[parents[place]]
        for at in range(unsigned(size)):
            weights[at] -= correlation * inverse[at]
        inverse[size] = fits.inverses[slot, size, place] = 0
    parents[size], weights[size] = parent, 1
    fits.slopes[slot, size] = fits.inverses[slot, size, size] = 0
    scale = 1 / max(fits.variances[slot, parent], RIDGE)
    slope = fits.covariances[slot, parent] * scale
    head.residual = max(head.residual - slope * fits.covariances[slot, parent], RIDGE)
    head.paid += fits.costs[head.child, parent]
    head.size += 1
    _update_vectors(fits, slot, size + 1, -scale, -slope)
    _update_inverse(fits, slot, size + 1, scale, slope)
    fits.members[slot, parent], fits.variances[slot, parent] = True, -np.inf


@kernel
def drop(fits: Regressions, slot: int, place: int) -> None:
    head, parents, inverse = fits.heads[slot], fits.parents[slot], fits.inverses[slot]
    parent, last = parents[place], head.size - 1
    _copy(inverse[place], fits.weights, head.size)
    scale = 1 / max(inverse[place, place], 0.5)
    slope = fits.slopes[slot, place] * scale
    head.residual += slope * fits.slopes[slot, place]
    head.paid -= fits.costs[head.child, parent]
    _update_vectors(fits, slot, head.size, scale, slope)
    _update_inverse(fits, slot, head.size, -scale, -slope)
    fits.members[slot, parent], fits.variances[slot, parent] = False, scale
    parents[place], fits.slopes[slot, place] = parents[last], fits.slopes[slot, last]
    _copy(inverse[last], inverse[place], head.size)
    for other in range(last):
        inverse[other, place] = inverse[other, last]
    head.size = last


@inlined
def helps(fits: Regressions, slot: int, variable: int) -> bool:
    """Whether the variable would earn its cost as one more parent."""
    head, variance = fits.heads[slot], fits.variances[slot, variable]
    earned = fits.covariances[slot, variable] ** 2 * fits.appeal[head.child, variable]
    return bool((earned > _MARGIN * head.residual * variance) & (variance > _COLLINEAR))


@inlined
def best_candidate(fits: Regressions, slot: int, positions: NDArray[np.int64], end: int) -> int:
    """The variable before position `end` that explains most for its cost, or NONE.

    Positive floats rise as their bits do, so one vectorised maximum finds value and index together.
    """
    variances, covariances = fits.variances[slot], fits.covariances[slot]
    appeal, best = fits.appeal[fits.heads[slot].child], 0
    for at in range(unsigned(len(appeal))):
        earned = np.float64(covariances[at] * covariances[at] * appeal[at] / variances[at])
        key: Any = earned.view(np.int64) & ~_INDEX_BITS | np.int64(at)
        is_open = (positions[at] < end) & (variances[at] > _COLLINEAR)
        best = max(best, key if is_open else 0)
    fits.work.passes += 1
    fits.work.candidates += end
    return best & _INDEX_BITS if best > _INDEX_BITS else NONE


@inlined
def _weakest(fits: Regressions, slot: int) -> int:
    """The place of the parent that falls furthest short of its cost, or NONE."""
    head, weakest, least = fits.heads[slot], NONE, 1.0
    for place in range(head.size):
        parent = fits.parents[slot, place]
        lost = fits.slopes[slot, place] ** 2
        earned = lost * fits.appeal[head.child, parent]
        whole = head.residual * fits.inverses[slot, place, place] + lost
        if earned < least * whole and not fits.required[head.child, parent]:
            weakest, least = place, earned / whole
    return weakest


@outlined
def climb(fits: Regressions, slot: int, positions: NDArray[np.int64], end: int) -> bool:
    """Drop and add parents from before position `end` while that helps. True if any changed."""
    most = len(fits.weights)
    for step in range(4 * most + 1):  # bounded, since rounding could lead round in a circle
        weakest = _weakest(fits, slot)
        if weakest != NONE:
            drop(fits, slot, weakest)
            continue
        best = best_candidate(fits, slot, positions, end) if fits.heads[slot].size < most else NONE
        if best == NONE or not helps(fits, slot, best):
            return step > 0
        add(fits, slot, best)
    return True
