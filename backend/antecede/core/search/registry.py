"""Every algorithm, in the order in which people are offered them."""

from antecede.core.search.algorithm import Algorithm
from antecede.core.search.anneal import ANNEAL
from antecede.core.search.auto import AUTO
from antecede.core.search.baselines import K2, RANDOM
from antecede.core.search.exact import EXACT
from antecede.core.search.papers import CHAIN_ACO, CHAIN_GA, K2ACO, K2GA
from antecede.core.search.tabu import TABU

ALGORITHMS: dict[str, Algorithm] = {
    algorithm.name: algorithm
    for algorithm in (AUTO, ANNEAL, EXACT, K2GA, CHAIN_GA, K2ACO, CHAIN_ACO, K2, RANDOM, TABU)
}
