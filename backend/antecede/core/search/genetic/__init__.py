"""The steady-state genetic algorithm and its thirteen operators."""

from antecede.core.search.genetic.genitor import evolve
from antecede.core.search.genetic.options import GeneticOptions

__all__ = ["GeneticOptions", "evolve"]
