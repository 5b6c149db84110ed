"""Where the annealer stands: an ordering, and the best family it knows for each variable."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from antecede.core.compiler import Record, fields, inlined, kernel, record, slicing
from antecede.core.scoring.cache import NONE, parents_of
from antecede.core.scoring.metrics import MIN_GAIN
from antecede.core.scoring.moves import count_moves, follow
from antecede.core.search.orderings import Ordering
from antecede.core.search.problem import Problem

_COSTS = fields(
    asked=np.int64,  # the factor evaluations of the unfinished evaluation
    new_climbs=np.int64,  # its steps of climbing
    climbs=np.int64,  # those of all finished ones
)


class Walk(NamedTuple):
    """Every family is a local optimum among its variable's predecessors."""

    ordering: Ordering
    positions: NDArray[np.int64]
    families: NDArray[np.int64]
    trial: NDArray[np.int64]  # families that an unfinished evaluation is considering
    spare: NDArray[np.int64]
    wishes: NDArray[np.int64]  # [child, word]: bits of the variables that would improve its family
    checks: NDArray[np.int64]  # [child]: `count_checks` of its family
    costs: Record
    met: NDArray[np.bool_]  # which families it has climbed through, by a hash of their score
    new_families: NDArray[np.int64]  # how many different ones, by their number of parents


def make_walk(families: NDArray[np.int64], ordering: Ordering, max_parents: int) -> Walk:
    size = len(ordering)
    return Walk(
        ordering,
        np.argsort(ordering),
        families,
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros((size, -(-size // 64)), np.int64),
        np.zeros(size, np.int64),
        record(_COSTS),
        np.zeros(1 << min((size * size * 64).bit_length(), 23), np.bool_),
        np.zeros(max_parents + 1, np.int64),
    )


@inlined
def _first_open(problem: Problem, walk: Walk, moves: Record, child: int, end: int, odd: int) -> int:
    for at in range(len(moves)):
        added, dropped = moves[at].added, moves[at].dropped
        if added != NONE and not (
            (walk.positions[added] < end) != (added == odd) and problem.rules.allowed[child, added]
        ):
            continue
        if dropped == NONE or not problem.rules.required[child, dropped]:
            return at
    return NONE


@inlined
def _note_step(walk: Walk, score: float, size: int) -> None:
    """Tells what a cold cache would have to count, whatever the real one holds."""
    slot = int(score * -65537.0) & (len(walk.met) - 1)
    walk.new_families[size] += not walk.met[slot]
    walk.met[slot] = True
    walk.costs.new_climbs += 1


@inlined
def climb(problem: Problem, walk: Walk, family: int, end: int, odd: int) -> int:
    """Add, swap or drop one parent, whichever is best, until nothing improves the family.

    Candidates are the ordering's first `end` variables. The variable `odd`, which is on the move,
    counts as being on the other side of that line.

    Inlining this makes annealing four times as fast, and each call of it slow to compile.
    """
    counter, cache, rules = problem.counter, problem.cache, problem.rules
    child = cache.families[family].child
    candidates = end
    if odd != NONE:
        candidates += -1 if walk.positions[odd] < end else 1
    while True:
        size = cache.families[family].size
        _note_step(walk, cache.families[family].score, size)
        count_moves(counter, cache, family, rules.max_parents)
        moves = known_moves(problem, family, 0)
        at = _first_open(problem, walk, moves, child, end, odd)
        walk.costs.asked += size * (1 + candidates - size)
        if size < rules.max_parents:
            walk.costs.asked += candidates - size
            more = known_moves(problem, family, 1)
            other = _first_open(problem, walk, more, child, end, odd)
            if other != NONE and (at == NONE or more[other].score > moves[at].score + MIN_GAIN):
                moves, at = more, other
        if at == NONE:
            return family
        family = follow(cache, family, moves[at])


@slicing
def known_moves(problem: Problem, family: int, kind: int) -> Record:
    """A family's exchanges (kind 0) or additions (1), once they are counted."""
    entry, moves = problem.cache.families[family], problem.cache.moves
    if kind == 0:
        return moves[entry.exchanges : entry.exchanges + entry.exchange_count]
    count = entry.addition_count if entry.size < problem.rules.max_parents else 0
    return moves[entry.additions : entry.additions + count]


@inlined
def count_checks(problem: Problem, family: int) -> int:
    """The factor evaluations that tell whether one new candidate helps: added, or swapped in."""
    size = problem.cache.families[family].size
    return int(size + (size < problem.rules.max_parents))


@inlined
def wishes_for(walk: Walk, child: int, variable: int) -> bool:
    return bool((walk.wishes[child, variable >> 6] >> (variable & 63)) & 1)


@inlined
def has_parent(problem: Problem, family: int, variable: int) -> bool:
    parents = parents_of(problem.cache, family)
    found = False
    for place in range(len(parents)):
        found |= parents[place] == variable
    return found


@kernel
def adopt(problem: Problem, walk: Walk, child: int, family: int) -> None:
    """Make a family that was just climbed the child's own."""
    walk.families[child] = family
    walk.checks[child] = count_checks(problem, family)
    wishes = walk.wishes[child]
    for word in range(len(wishes)):
        wishes[word] = 0
    for kind in range(2):
        moves = known_moves(problem, family, kind)
        for at in range(len(moves)):
            added = moves[at].added
            if added != NONE and problem.rules.allowed[child, added]:
                wishes[added >> 6] |= 1 << (added & 63)
    parents = parents_of(problem.cache, family)
    for place in range(len(parents)):  # so that one test finds all whom a variable concerns
        wishes[parents[place] >> 6] |= 1 << (parents[place] & 63)
