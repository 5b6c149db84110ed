"""One cooling: sweeps of slides at a falling temperature, with the ordering redrawn between."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from antecede.core.compiler import Record, fields, inlined, kernel
from antecede.core.scoring.cache import NONE, parents_of
from antecede.core.search.anneal.slide import slide
from antecede.core.search.anneal.walk import Walk, adopt, climb
from antecede.core.search.chance import below, reseed, shuffle
from antecede.core.search.orderings import copy
from antecede.core.search.problem import TIE, Problem, offer, paused

PROGRESS = fields(
    step=np.int64,
    steps=np.int64,
    hot=np.float64,
    cold=np.float64,
    temperature=np.float64,
    score=np.float64,  # where the walk stands
    best=np.float64,  # the score of `kept`
    keep_ordering=np.bool_,  # whether the first sweep takes the walk's ordering as it is
)


class Cooling(NamedTuple):
    progress: Record
    sliders: NDArray[np.int64]
    kept: NDArray[np.int64]  # the families of the best network that the walk has seen


@kernel
def _redraw(problem: Problem, walk: Walk) -> None:
    """A random ordering that agrees with the walk's network, drawn from the last place back."""
    ordering, children = walk.ordering, walk.trial
    size = len(ordering)
    for variable in range(size):
        children[variable] = 0
    for child in range(size):
        parents = parents_of(problem.cache, walk.families[child])
        for at in range(len(parents)):
            children[parents[at]] += 1
    ready = 0  # the front of the ordering holds the variables whose children are all placed
    for variable in range(size):
        if children[variable] == 0:
            ordering[ready] = variable
            ready += 1
    for place in range(size - 1, -1, -1):
        drawn = below(problem.generator, ready)
        child = ordering[drawn]
        ready -= 1
        ordering[drawn] = ordering[ready]
        ordering[place] = child
        walk.positions[child] = place
        parents = parents_of(problem.cache, walk.families[child])
        for at in range(len(parents)):
            children[parents[at]] -= 1
            if children[parents[at]] == 0:
                ordering[ready] = parents[at]
                ready += 1


@kernel
def _settle(problem: Problem, walk: Walk, afresh: bool) -> None:
    """Climb every family among its variable's present predecessors."""
    for child in range(len(walk.ordering)):
        walk.trial[child] = climb(problem, walk, walk.families[child], walk.positions[child], NONE)
    for child in range(len(walk.ordering)):
        if afresh or walk.trial[child] != walk.families[child]:
            adopt(problem, walk, child, walk.trial[child])


@inlined
def _take_stock(problem: Problem, walk: Walk, cooling: Cooling) -> None:
    progress = cooling.progress
    progress.score = offer(problem, walk.ordering, walk.families)
    if progress.score > progress.best - TIE:
        progress.best = max(progress.best, progress.score)
        copy(walk.families, cooling.kept)


@kernel
def cool(problem: Problem, walk: Walk, cooling: Cooling) -> None:
    """Each redrawn ordering and each slide is one evaluation."""
    progress, tally, sliders = cooling.progress, problem.tally, cooling.sliders
    while progress.step < progress.steps and not paused(tally):
        reseed(problem.generator, tally.evaluations)
        walk.asked[0] = 0
        share = progress.step / progress.steps
        progress.temperature = progress.hot * (progress.cold / progress.hot) ** share
        turn = progress.step % (len(sliders) + 1)
        if turn == 0:
            if progress.step > 0 or not progress.keep_ordering:
                _redraw(problem, walk)
            _settle(problem, walk, progress.step == 0)
            shuffle(problem.generator, sliders)
        if turn == 0 or slide(problem, walk, sliders[turn - 1], progress.temperature):
            _take_stock(problem, walk, cooling)
        progress.step += 1
        tally.evaluations += 1
        tally.factor_evaluations += walk.asked[0]
