"""A Bayesian network by name: what readers return, writers take and inference works on."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Arc = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Network:
    """A structure and, where known, its states and probability tables.

    `parents` has every variable as a key. `probabilities[child]` has an axis per parent, in the
    order of `parents[child]`, and a last axis for the child.
    """

    parents: dict[str, tuple[str, ...]]
    states: dict[str, tuple[str, ...]] = field(default_factory=dict)
    probabilities: dict[str, NDArray[np.float64]] = field(default_factory=dict)

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.parents)

    @property
    def arcs(self) -> list[Arc]:
        return [(parent, child) for child, parents in self.parents.items() for parent in parents]
