"""Making a child: the random choices that the operators need."""

from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from antecede.core.compiler import Record, inlined, kernel
from antecede.core.search.chance import below, uniform
from antecede.core.search.genetic.crossovers import ap, cx, ox1, ox2, pmx, pos, vr
from antecede.core.search.genetic.mutations import dm, em, ism, ivm, sim, sm
from antecede.core.search.genetic.options import Crossover, GeneticOptions, Mutation
from antecede.core.search.orderings import Ordering, copy

_PMX, _CX, _OX1, _OX2, _POS, _VR, _AP = range(len(get_args(Crossover)))
_DM, _EM, _ISM, _SIM, _IVM, _SM = range(len(get_args(Mutation)))


class Breeder(NamedTuple):
    crossover: int
    mutation: int
    crossover_chance: float
    mutation_chance: float
    votes: int
    parents: NDArray[np.int64]  # [parent, position]
    child: Ordering
    chosen: NDArray[np.int64]
    spare: NDArray[np.int64]


def make_breeder(options: GeneticOptions, size: int) -> Breeder:
    genes = size if options.mutation_per == "gene" else 1
    return Breeder(
        get_args(Crossover).index(options.crossover),
        get_args(Mutation).index(options.mutation),
        float(options.crossover_rate),
        1.0 - (1.0 - options.mutation_rate) ** genes,
        options.votes,
        np.zeros((options.voters if options.crossover == "vr" else 2, size), np.int64),
        *np.zeros((3, size), np.int64),
    )


@inlined
def _two_below(generator: Record, limit: int) -> tuple[int, int]:
    """Two different numbers."""
    one, other = below(generator, limit), below(generator, limit - 1)
    return one, other + (other >= one)


@inlined
def _substring(generator: Record, size: int) -> tuple[int, int]:
    one, other = _two_below(generator, size + 1)
    return min(one, other), max(one, other)


@kernel
def _cross(breeder: Breeder, generator: Record) -> None:
    first, second = breeder.parents[0], breeder.parents[1]
    kind, child, chosen, spare = breeder.crossover, breeder.child, breeder.chosen, breeder.spare
    start, end = _substring(generator, len(child))
    for place in range(len(child)):
        chosen[place] = below(generator, 2)
    if kind == _PMX:
        pmx(first, second, start, end, child, spare)
    elif kind == _CX:
        cx(first, second, chosen, child, spare)
    elif kind == _OX1:
        ox1(first, second, start, end, child, spare)
    elif kind == _OX2:
        ox2(first, second, chosen, child, spare)
    elif kind == _POS:
        pos(first, second, chosen, child, spare)
    elif kind == _VR:
        vr(breeder.parents, breeder.votes, generator, child, spare)
    else:
        ap(first, second, child, spare)


@kernel
def _mutate(kind: int, child: Ordering, generator: Record) -> None:
    one, other = _two_below(generator, len(child))
    start, end = _substring(generator, len(child))
    to = below(generator, len(child) - (end - start) + 1)
    if kind == _DM:
        dm(child, start, end, to)
    elif kind == _EM:
        em(child, one, other)
    elif kind == _ISM:
        ism(child, one, other)
    elif kind == _SIM:
        sim(child, start, end)
    elif kind == _IVM:
        ivm(child, start, end, to)
    else:
        sm(child, start, end, generator)


@inlined
def breed(breeder: Breeder, generator: Record) -> None:
    """Make `breeder.child` from `breeder.parents`."""
    if uniform(generator) < breeder.crossover_chance:
        _cross(breeder, generator)
    else:
        copy(breeder.parents[0], breeder.child)
    if len(breeder.child) > 1 and uniform(generator) < breeder.mutation_chance:
        _mutate(breeder.mutation, breeder.child, generator)
