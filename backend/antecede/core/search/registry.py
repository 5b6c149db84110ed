"""Every algorithm, in the order in which people are offered them."""

from pkgutil import resolve_name

from antecede.core.search.algorithm import Algorithm
from antecede.core.search.phases import POLISH, START, Phase
from antecede.core.search.snapshot import Snapshot

_DECLARATIONS = (
    "auto:AUTO",
    "anneal:ANNEAL",
    "exact:EXACT",
    "papers:K2GA",
    "papers:CHAIN_GA",
    "papers:K2ACO",
    "papers:CHAIN_ACO",
    "baselines:K2",
    "baselines:RANDOM",
    "tabu:TABU",
)

ALGORITHMS: dict[str, Algorithm] = {
    algorithm.name: algorithm
    for algorithm in (resolve_name(f"{__package__}.{place}") for place in _DECLARATIONS)
}


def known_phases() -> dict[str, Phase]:
    """By the names that snapshots give them."""
    declared = (phase for algorithm in ALGORITHMS.values() for phase in algorithm.phases)
    return {phase.name: phase for phase in (START, *declared, POLISH)}


def is_stand_in(snapshot: Snapshot) -> bool:
    """Whether its network is one that the algorithm would not give as an answer, as a chain."""
    phase = known_phases().get(snapshot.found_in, START)
    return phase.provisional and phase != START
