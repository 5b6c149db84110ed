"""The default search."""

from antecede.core.search.algorithm import Algorithm
from antecede.core.search.anneal import AnnealOptions, anneal
from antecede.core.search.exact import EXACT, exact, rough_seconds
from antecede.core.search.run import Run, Steps

_SECONDS_FOR_A_PROOF = 3


def _auto(run: Run, options: AnnealOptions) -> Steps:
    affordable = _SECONDS_FOR_A_PROOF * min(options.effort, 1)
    if rough_seconds(run) <= affordable:
        return exact(run, options)
    return anneal(run, options)


AUTO = Algorithm(
    "auto",
    "Automatic",
    "The best network that can be found, with no settings: proven on small tables, else annealed.",
    AnnealOptions,
    _auto,
    EXACT.phases,
)
