"""K2 without any search: on one ordering, or on random ones."""

import numpy as np
from pydantic import Field

from antecede.core.compiler import kernel
from antecede.core.search.algorithm import Algorithm, OrderingOptions
from antecede.core.search.chance import reseed, shuffle
from antecede.core.search.fitness import Fitness, evaluate, k2_fitness
from antecede.core.search.orderings import Ordering
from antecede.core.search.problem import Problem, paused
from antecede.core.search.run import Run, Steps, View

_DEFAULT_ORDERINGS = 10_000


class RandomOptions(OrderingOptions):
    orderings: int | None = Field(
        None,
        ge=1,
        le=1_000_000_000,
        title="Orderings",
        description="How many to try. If empty: as many as the time limit or evaluation limit "
        f"allows, or {_DEFAULT_ORDERINGS:,} where there is neither.",
    )


def _k2(run: Run, _options: OrderingOptions) -> Steps:
    score = run.call(evaluate, k2_fitness(run), run.first_ordering())
    yield lambda: View(score)
    return "completed"


@kernel
def _try_orderings(problem: Problem, fitness: Fitness, ordering: Ordering, until: int) -> None:
    while problem.tally.evaluations < until and not paused(problem.tally):
        reseed(problem.generator, problem.tally.evaluations)
        for place in range(len(ordering)):
            ordering[place] = place
        shuffle(problem.generator, ordering)
        evaluate(problem, fitness, ordering)


def _random(run: Run, options: RandomOptions) -> Steps:
    count = options.orderings or (
        np.iinfo(np.int64).max // 2 if run.budgeted else _DEFAULT_ORDERINGS
    )
    until = int(run.tally.evaluations) + count
    fitness, ordering = k2_fitness(run), run.first_ordering()
    run.call(evaluate, fitness, ordering)
    while True:
        run.call(_try_orderings, fitness, ordering, until)
        yield lambda: View(float(fitness.best_values[0]))
        if run.tally.evaluations == until:
            return "completed"


K2 = Algorithm(
    "k2",
    "K2",
    "Cooper and Herskovits's greedy choice of parents, on one ordering that you give.",
    OrderingOptions,
    _k2,
)
RANDOM = Algorithm(
    "random",
    "Random orderings",
    "K2 on random orderings: the baseline that a clever search has to beat.",
    RandomOptions,
    _random,
)
