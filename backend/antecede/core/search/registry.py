"""Every algorithm, in the order in which people are offered them."""

from pkgutil import resolve_name

from antecede.core.search.algorithm import Algorithm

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
