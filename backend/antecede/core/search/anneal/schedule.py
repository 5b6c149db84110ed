"""When to reheat, how much, and when to stop."""

import numpy as np
from pydantic import Field

from antecede.core.search.algorithm import Algorithm, OrderingOptions
from antecede.core.search.anneal.annealer import Annealer
from antecede.core.search.run import Run, Steps


class AnnealOptions(OrderingOptions):
    effort: float = Field(
        1,
        ge=0.01,
        le=10_000,
        title="Effort",
        description="Multiplies how long the search goes on before it stops by itself.",
    )


def anneal(run: Run, options: AnnealOptions) -> Steps:
    run.phase = "anneal"
    annealer = Annealer(run, run.required, run.start)
    sweeps = 4
    while sweeps < 1000 * options.effort:
        yield from annealer.cool(np.arange(run.size), sweeps, 10 ** run.rng.uniform(1, 2), 0.3)
        sweeps += sweeps // 2
    yield from annealer.descend()
    return "converged"


ANNEAL = Algorithm(
    "anneal",
    "Annealing",
    "Slides variables through the ordering at a falling temperature, and reheats.",
    AnnealOptions,
    anneal,
)
