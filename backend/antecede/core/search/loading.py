"""Getting kernels ready before a search's clock starts, by running them on a toy table."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from antecede.core.machine_code import CACHE_FOLDER, digest, toolchain
from antecede.core.scoring import Scorer
from antecede.core.search.registry import ALGORITHMS
from antecede.core.search.runner import run_search
from antecede.core.search.settings import Settings
from antecede.core.search.snapshot import Snapshot
from antecede.core.table import Table

_TOY = Table(("a", "b"), (("0", "1"),) * 2, np.array([[0, 1] * 8] * 2, np.uint8))


@cache
def _all_compiled() -> Path:
    """A file that stands for all the kernels of these sources."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    return CACHE_FOLDER / f"complete-{digest(toolchain(), sources)}"


@cache
def _load(algorithm: str) -> None:
    """With the smallest cache, so that making room in it is loaded too."""
    settings = Settings(algorithm=algorithm, seed=0)
    deque(run_search(Scorer(_TOY, cache_bytes=1), settings, None), maxlen=0)


def kernels_compiled() -> bool:
    """False until `load_kernels` has run once for this installation, which takes a while."""
    return _all_compiled().exists()


def load_kernels() -> None:
    for algorithm in ALGORITHMS:
        _load(algorithm)
    with suppress(OSError):  # each process then compiles for itself
        _all_compiled().touch()


def search(
    scorer: Scorer, settings: Settings, stop: threading.Event | None = None
) -> Iterator[Snapshot]:
    """Snapshots of a search, from the network without arcs to the one with a `stop_reason`.

    The scorer's metric is the one used. Setting `stop` from any thread ends it within a second.
    """
    _load(settings.algorithm)
    if settings.options.get("polish"):
        _load("anneal")
    if settings.algorithm == "tabu":
        _load("k2")
    return run_search(scorer, settings, stop)
