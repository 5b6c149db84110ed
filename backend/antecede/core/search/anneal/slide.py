"""The annealer's move: one variable slides through every position, and settles in one."""

import math

from antecede.core.compiler import inlined, kernel
from antecede.core.scoring.cache import NONE, parents_of
from antecede.core.scoring.moves import count_moves, without_parent
from antecede.core.search.anneal.walk import (
    Walk,
    adopt,
    climb,
    count_checks,
    has_parent,
    known_moves,
    wishes_for,
)
from antecede.core.search.chance import below, uniform
from antecede.core.search.orderings import move
from antecede.core.search.problem import Problem

# A position this many temperatures below the best one is never drawn.
_HOPELESS = 20.0


@inlined
def _next_concern(problem: Problem, walk: Walk, family: int, place: int, step: int) -> int:
    """The nearest position beyond `place` whose variable changes the slider's own family."""
    if step < 0:
        nearest = -1
        parents = parents_of(problem.cache, family)
        for at in range(len(parents)):
            nearest = max(nearest, walk.positions[parents[at]])
        return nearest
    nearest = len(walk.ordering)
    child = problem.cache.families[family].child
    for kind in range(2):
        moves = known_moves(problem, family, kind)
        for at in range(len(moves)):
            added = moves[at].added
            if added != NONE and place < walk.positions[added] < nearest:
                nearest = walk.positions[added] if problem.rules.allowed[child, added] else nearest
    return nearest


@inlined
def _pass_unconcerned(walk: Walk, slider: int, place: int, concern: int, step: int) -> int:
    """The last position that the slider reaches from `place` with no family changing."""
    checks = 0
    while place + step != concern:
        other = walk.ordering[place + step]
        if wishes_for(walk, other, slider):
            break
        walk.trial[other] = walk.families[other]
        checks += walk.checks[other]
        place += step
    walk.costs.asked += checks if step < 0 else 0
    return place


@inlined
def _gain(problem: Problem, before: int, after: int) -> float:
    return float(problem.cache.families[after].score - problem.cache.families[before].score)


@kernel
def slide(problem: Problem, walk: Walk, slider: int, temperature: float) -> bool:
    """Draw the slider's new position with weight exp(score / temperature).

    Passing a variable changes two families at most, and mostly none. So the positions fall into
    stretches of equal score, and one stretch is drawn by the Gumbel-max trick as they go by.
    Returns whether any family changed.
    """
    counter, cache, rules, generator = (
        problem.counter,
        problem.cache,
        problem.rules,
        problem.generator,
    )
    home, size = walk.positions[slider], len(walk.ordering)
    start = walk.families[slider]
    count_moves(counter, cache, start, rules.max_parents)  # the cache may have been emptied
    best_key, best_place, best_family = -math.inf, home, start
    for step in range(-1, 2, 2):
        family, gain, near, place = start, 0.0, home, home
        concern = _next_concern(problem, walk, family, place, step)
        while True:
            place = _pass_unconcerned(walk, slider, place, concern, step)
            ahead = place + step
            other = walk.ordering[ahead] if 0 <= ahead < size else NONE
            if step > 0:
                walk.costs.asked += (place - near) * count_checks(problem, family)

            length = abs(place - near) + 1 - (step > 0 and near == home)
            if length and gain / temperature > best_key - _HOPELESS:
                key = gain / temperature + math.log(length / -math.log(1 - uniform(generator)))
                if key > best_key:
                    best_key, best_family = key, family
                    best_place = place - step * below(generator, length)
            if other == NONE or rules.required[slider, other] or rules.required[other, slider]:
                break

            walk.costs.asked += walk.checks[other] if step < 0 else count_checks(problem, family)
            walk.trial[other], walk.trial[slider] = walk.families[other], family
            for turn in range(2):
                child, passed = (other, slider) if turn == 0 else (slider, other)
                before = after = walk.trial[child]
                if has_parent(problem, before, passed):
                    after = without_parent(counter, cache, before, passed)
                elif not (
                    step < 0 and wishes_for(walk, other, slider) if turn == 0 else ahead == concern
                ):
                    continue
                end = ahead + (turn == 1 and step > 0)
                odd = NONE if turn == 1 and step < 0 else slider
                walk.trial[child] = climb(problem, walk, after, end, odd)
                gain += _gain(problem, before, walk.trial[child])
            if ahead == concern:
                family = walk.trial[slider]
                concern = _next_concern(problem, walk, family, ahead, step)
            near = place = ahead

    walk.trial[slider] = best_family
    changed = False
    for place in range(min(home, best_place), max(home, best_place) + 1):
        child = walk.ordering[place]
        if walk.trial[child] != walk.families[child]:
            adopt(problem, walk, child, walk.trial[child])
            changed = True
    move(walk.ordering, walk.positions, slider, best_place)
    return changed
