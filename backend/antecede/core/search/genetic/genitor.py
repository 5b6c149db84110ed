"""GENITOR: parents drawn by rank make one child, which replaces the worst member if better."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from antecede.core.compiler import Record, fields, inlined, kernel, record
from antecede.core.search.chance import reseed, uniform
from antecede.core.search.fitness import Fitness, evaluate, goal_reached
from antecede.core.search.genetic.breeding import Breeder, breed, make_breeder
from antecede.core.search.genetic.crossovers import majority
from antecede.core.search.genetic.options import GeneticOptions
from antecede.core.search.orderings import copy
from antecede.core.search.problem import TIE, Problem, paused
from antecede.core.search.run import Run, Steps, View
from antecede.core.search.snapshot import MAX_HEAT_MAP_VARIABLES, HeatMap

_PROGRESS = fields(born=np.int64, stalled=np.int64, converged=np.bool_)


class Population(NamedTuple):
    members: NDArray[np.int64]  # [member, position]
    values: NDArray[np.float64]
    ranking: NDArray[np.int64]  # members, best first
    progress: Record
    rank_bias: float
    agreeing_members: int  # at this many a position has converged
    converged_positions: int  # at this many the population has
    stall: int


def make_population(run: Run, options: GeneticOptions) -> Population:
    members = run.rng.permuted(np.tile(np.arange(run.size), (options.population, 1)), axis=1)
    members[0] = run.first_ordering()
    return Population(
        members,
        np.zeros(options.population),
        np.arange(options.population),
        record(_PROGRESS),
        float(options.rank_bias),
        math.ceil(round(options.gene_convergence * options.population, 9)),
        math.ceil(round(options.population_convergence * run.size, 9)),
        options.stall,
    )


@inlined
def draw_rank(generator: Record, size: int, bias: float) -> int:
    """Whitley's linear ranking, in a form that also holds for a bias of 1."""
    chance = uniform(generator)
    share = 2 * chance / (bias + math.sqrt(bias * bias - 4 * (bias - 1) * chance))
    return min(int(share * size), size - 1)


@inlined
def _draw_parents(population: Population, breeder: Breeder, generator: Record) -> None:
    last = -1
    for parent in range(len(breeder.parents)):
        rank = last
        while rank == last:
            rank = draw_rank(generator, len(population.members), population.rank_bias)
        copy(population.members[population.ranking[rank]], breeder.parents[parent])
        last = rank


@inlined
def _rise(population: Population, rank: int, value: float) -> None:
    """Give the member at `rank` its fitness, and move it up to where that belongs."""
    member = population.ranking[rank]
    population.values[member] = value
    while rank > 0 and value > population.values[population.ranking[rank - 1]] + TIE:
        population.ranking[rank] = population.ranking[rank - 1]
        rank -= 1
    population.ranking[rank] = member


@kernel
def has_converged(population: Population) -> bool:
    """De Jong's criterion."""
    positions = population.members.shape[1]
    may_differ = positions - population.converged_positions
    for place in range(positions):
        may_differ -= majority(population.members, place)[1] < population.agreeing_members
        if may_differ < 0:
            return False
    return True


@kernel
def _advance(problem: Problem, population: Population, breeder: Breeder, fitness: Fitness) -> None:
    progress, size = population.progress, len(population.members)
    while not (progress.converged or goal_reached(fitness) or paused(problem.tally)):
        founder = progress.born < size
        if founder:
            copy(population.members[progress.born], breeder.child)
        else:
            reseed(problem.generator, problem.tally.evaluations)
            _draw_parents(population, breeder, problem.generator)
            breed(breeder, problem.generator)
        value = evaluate(problem, fitness, breeder.child)

        rank = min(progress.born, size - 1)
        progress.born += 1
        if founder or value > population.values[population.ranking[rank]] + TIE:
            copy(breeder.child, population.members[population.ranking[rank]])
            _rise(population, rank, value)
            progress.stalled = 0
            progress.converged = progress.born >= size and has_converged(population)
        else:
            progress.stalled += 1
            progress.converged = progress.stalled >= population.stall


def _view(population: Population) -> View:
    born = population.progress.born
    members, values = population.members[:born], population.values[:born]
    size = members.shape[1]
    heat_map = None
    if size <= MAX_HEAT_MAP_VARIABLES:
        counts = np.bincount((members * size + np.arange(size)).ravel(), minlength=size * size)
        heat_map = HeatMap(kind="population", cells=HeatMap.encode(counts / len(members)))
    return View(float(values.max()), float(values.mean()), float(values.std()), heat_map=heat_map)


def evolve(run: Run, options: GeneticOptions, fitness: Fitness) -> Steps:
    population, breeder = make_population(run, options), make_breeder(options, run.size)
    while not (population.progress.converged or fitness.best_values[0] >= fitness.goal):
        run.call(_advance, population, breeder, fitness)
        yield lambda: _view(population)
    return "converged" if population.progress.converged else "completed"
