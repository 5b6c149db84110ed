"""The encoded table that every search reads."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

MAX_STATES = 255


@dataclass(frozen=True, eq=False)
class Table:
    """Discrete data without gaps: `codes[variable, row]` indexes `states[variable]`.

    A variable's states are those in the data: every one of them occurs in some row.
    """

    variables: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    codes: NDArray[np.uint8]

    @property
    def rows(self) -> int:
        return int(self.codes.shape[1])

    @cached_property
    def index(self) -> dict[str, int]:
        """Each variable's column number."""
        return {name: column for column, name in enumerate(self.variables)}

    @cached_property
    def digest(self) -> str:
        """SHA-256 of names, states and cells: scores compare only between equal digests."""
        digest = hashlib.sha256(json.dumps([self.variables, self.states]).encode())
        digest.update(np.ascontiguousarray(self.codes).data)
        return digest.hexdigest()

    def take(self, rows: NDArray[np.int64]) -> "Table":
        """The given rows, without the states that none of them has."""
        codes = np.empty((len(self.variables), len(rows)), np.uint8)
        states = []
        for column, names in enumerate(self.states):
            cells = self.codes[column, rows]
            seen = np.bincount(cells, minlength=len(names)) > 0
            codes[column] = (np.cumsum(seen) - 1)[cells]
            states.append(tuple(name for name, kept in zip(names, seen, strict=True) if kept))
        return Table(self.variables, tuple(states), codes)

    def resample(self, seed: int) -> "Table":
        """A bootstrap sample: as many rows, drawn with replacement."""
        return self.take(np.random.default_rng(seed).integers(self.rows, size=self.rows))
