"""One table under one metric: the owner of its bitsets and its family cache."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from antecede.core.network import Arc
from antecede.core.scoring.cache import (
    BYTES_PER_FAMILY,
    Cache,
    CacheFullError,
    find_family,
    make_cache,
)
from antecede.core.scoring.families import Counter, make_counter, score_additions, score_family
from antecede.core.scoring.metrics import Metric
from antecede.core.table import Table

CACHE_BYTES = 192 << 20
_CACHE_BYTES_PER_VARIABLE = 1 << 20
_LARGEST_CACHE_BYTES = 1 << 30


class Scorer:
    """Scores families and networks. It serves one thread, and one search, at a time.

    The cache takes memory as it fills, up to `cache_bytes`: by default 192 MB, or 1 MB per
    variable up to 1 GB. Its contents never change a result.
    """

    def __init__(
        self, table: Table, metric: Metric = "bic", ess: float = 1, cache_bytes: int | None = None
    ) -> None:
        self.table = table
        self.metric = metric
        self.ess = ess
        wide = min(len(table.variables) * _CACHE_BYTES_PER_VARIABLE, _LARGEST_CACHE_BYTES)
        self._capacity = max((cache_bytes or max(CACHE_BYTES, wide)) // BYTES_PER_FAMILY, 1)

    @cached_property
    def counter(self) -> Counter:
        return make_counter(self.table, self.metric, self.ess)

    @cached_property
    def cache(self) -> Cache:
        return make_cache(len(self.table.variables), self._capacity)

    def family(self, child: str, parents: Iterable[str]) -> float:
        index = self.table.index
        return self.score_columns(index[child], sorted({index[parent] for parent in parents}))

    def score(self, arcs: Iterable[Arc]) -> float:
        parents: dict[str, list[str]] = {name: [] for name in self.table.variables}
        for parent, child in arcs:
            parents[child].append(parent)
        return math.fsum(self.family(child, names) for child, names in parents.items())

    def score_columns(self, child: int, parents: Iterable[int]) -> float:
        return score_family(self.counter, int(child), np.fromiter(parents, np.int64))

    def score_additions(self, child: int, parents: Iterable[int]) -> NDArray[np.float64]:
        """The family's score with each variable as one more parent."""
        scores = np.empty(len(self.table.variables))
        score_additions(self.counter, int(child), np.fromiter(parents, np.int64), scores)
        return scores

    def parents(self, families: NDArray[np.int64]) -> list[list[int]]:
        """The parents of families in the cache."""
        entries = self.cache.families[families]
        spans = zip(entries["parents"].tolist(), entries["size"].tolist(), strict=True)
        return [self.cache.members[start : start + size].tolist() for start, size in spans]

    def make_room(self, keep: NDArray[np.int64], *, enlarge: bool) -> None:
        """Empty the cache of all but the families in `keep`, which get their new numbers.

        `enlarge` is for an evaluation that does not fit even an empty cache.
        """
        entries = self.cache.families[keep]
        parents = [np.array(members, np.int64) for members in self.parents(keep)]
        while True:
            self._capacity *= 2 if enlarge else 1
            del self.cache
            try:
                for place, entry in enumerate(entries):
                    keep[place] = find_family(self.cache, int(entry["child"]), parents[place])
            except CacheFullError:
                enlarge = True
            else:
                self.cache.families["score"][keep] = entries["score"]
                return
