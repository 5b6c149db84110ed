"""Probability tables counted from a table of data."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

from antecede.core.errors import InputError
from antecede.core.network import MAX_PROBABILITIES, Arc, Network
from antecede.core.table import Table

Codes = NDArray[np.unsignedinteger]

MAX_COUNTS = 30_000_000


@dataclass(frozen=True, eq=False)
class Family:
    """A child's counts for the parent combinations that occur, however many could occur.

    `counts` has a row per combination seen, and a last row of zeros for all others. `steps` finds
    the row a parent at a time: `steps[k][row so far, state of parent k]`, -1 once unseen.
    """

    shape: tuple[int, ...]
    steps: tuple[NDArray[np.int32], ...]
    counts: NDArray[np.int64]

    def locate(self, parents: Codes) -> NDArray[np.int32]:
        """The row of `counts` for each column of `parents`."""
        rows = np.zeros(parents.shape[1], np.int32)
        for step, states in zip(self.steps, parents, strict=True):
            rows = step[rows, states]
        return rows

    def combinations(self) -> NDArray[np.uint16]:
        """The inverse of `locate`: a column of parents' states per combination seen."""
        parents = np.empty((0, 1), np.uint16)
        for step in self.steps:
            rows, states = np.nonzero(step >= 0)
            parents = np.vstack([parents[:, rows], states.astype(np.uint16)])
        return parents

    def probabilities(self, pseudocount: float = 0) -> NDArray[np.float64]:
        """Relative frequencies, row by row; a row without data is uniform."""
        weights = self.counts + float(pseudocount)
        weights[~weights.any(axis=1)] = 1
        shares: NDArray[np.float64] = weights / weights.sum(axis=1, keepdims=True)
        return shares

    def full_table(self) -> NDArray[np.float64]:
        rows = np.zeros((), np.int32)
        for step in self.steps:
            rows = step[rows]
        table: NDArray[np.float64] = self.probabilities()[rows]
        return table


def count_family(name: str, child: Codes, parents: Codes, shape: tuple[int, ...]) -> Family:
    """`shape` is the number of states of each parent, and then of the child."""
    rows = np.zeros(len(child), np.int32)
    combinations = 1
    steps = []

    def tally(states: Codes, size: int) -> NDArray[np.int64]:
        if combinations * size > MAX_COUNTS:
            raise InputError(
                f"The table of '{name}' is too large to fit: it has {prod(shape):,} "
                "probabilities. Learn with a lower parent limit, or with fewer states."
            )
        cells = rows * size + states
        return np.bincount(cells, minlength=(combinations + 1) * size).reshape(-1, size)

    for states, size in zip(parents, shape, strict=False):
        seen = tally(states, size) > 0
        step = np.full(seen.shape, -1, np.int32)
        combinations = int(seen.sum())
        step[seen] = np.arange(combinations)
        steps.append(step)
        rows = step[rows, states]
    return Family(shape, tuple(steps), tally(child, shape[-1]))


@dataclass(frozen=True, eq=False)
class FittedNetwork:
    """A structure with its states, and each variable's counts."""

    structure: Network
    families: dict[str, Family]

    @property
    def size(self) -> int:
        """How many probabilities the full tables have."""
        return sum(prod(family.shape) for family in self.families.values())

    def with_full_tables(self) -> Network:
        if self.size > MAX_PROBABILITIES:
            sizes = {name: prod(family.shape) for name, family in self.families.items()}
            largest = max(sizes, key=sizes.__getitem__)
            raise InputError(
                f"The tables are too large to write: that of '{largest}' has {sizes[largest]:,} "
                f"probabilities, and all together {self.size:,}; the limit is "
                f"{MAX_PROBABILITIES:,}. Export the structure alone, or learn with a lower "
                "parent limit."
            )
        tables = {name: family.full_table() for name, family in self.families.items()}
        return Network(self.structure.parents, self.structure.states, tables)


def fit(table: Table, arcs: Sequence[Arc]) -> FittedNetwork:
    parents = Network.from_arcs(table.variables, arcs).parents
    states = dict(zip(table.variables, table.states, strict=True))
    families = {
        child: count_family(
            child,
            table.codes[table.index[child]],
            table.codes[[table.index[name] for name in names]],
            tuple(len(states[name]) for name in (*names, child)),
        )
        for child, names in parents.items()
    }
    return FittedNetwork(Network(parents, states), families)


def held_out_log_likelihood(training: Table, arcs: Sequence[Arc], held_out: Table) -> float:
    """The mean log-probability of a held-out row, under tables counted on the training rows.

    Every cell gets one extra count, or a single unseen combination would give minus infinity.
    """
    sizes = []
    codes = np.empty((len(training.variables), held_out.rows), np.uint16)
    for column, name in enumerate(training.variables):
        theirs = held_out.index[name]
        states = list(dict.fromkeys((*training.states[column], *held_out.states[theirs])))
        recode = np.array([states.index(state) for state in held_out.states[theirs]])
        codes[column] = recode[held_out.codes[theirs]]
        sizes.append(len(states))
    total = 0.0
    for name, names in Network.from_arcs(training.variables, arcs).parents.items():
        child, parents = training.index[name], [training.index[parent] for parent in names]
        shape = tuple(sizes[column] for column in (*parents, child))
        family = count_family(name, training.codes[child], training.codes[parents], shape)
        chances = family.probabilities(pseudocount=1)[family.locate(codes[parents]), codes[child]]
        total += float(np.log(chances).mean())
    return total
