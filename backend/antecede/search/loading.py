"""Compiling all kernels ahead of time. Otherwise each is compiled when a search first needs it."""

from collections import deque
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from antecede.data.table import Table
from antecede.kernels.machine_code import CACHE_FOLDER, digest, toolchain
from antecede.scoring import METRICS, FamilyScorer, Scoring
from antecede.search.registry import BUILT_IN
from antecede.search.settings import Settings
from antecede.search.structural_em import search

_TOY = Table(("a", "b"), (("0", "1"),) * 2, np.array([[0, 1] * 8] * 2, np.uint8))
_MEASURED_TOY = Table(
    ("a", "b", "c"), (("0", "1"),) * 3, _TOY.codes[[0, 0, 0]], {"a": np.arange(16.0)}
)


@cache
def _all_compiled() -> Path:
    """A file that stands for all the kernels of these sources."""
    folders = [Path(__file__).parents[1] / name for name in ("kernels", "scoring", "search")]
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))]
    return CACHE_FOLDER / f"complete-{digest(toolchain(), sources)}"


def kernels_compiled() -> bool:
    """False until `load_kernels` has run once for this installation, which takes a while."""
    return _all_compiled().exists()


def load_kernels() -> None:
    """Those of `fit` come first."""
    FamilyScorer(_TOY, Scoring("bayes")).score_additions(0, [])
    FamilyScorer(_MEASURED_TOY, Scoring("flexible")).score_additions(0, [])
    deque(search(FamilyScorer(_MEASURED_TOY), Settings(seed=0)), maxlen=0)
    for algorithm in BUILT_IN:
        # With the smallest cache, so that making room in it is loaded too.
        deque(
            search(FamilyScorer(_TOY, cache_bytes=1), Settings(algorithm=algorithm, seed=0)),
            maxlen=0,
        )
    given = Settings(algorithm="k2", options={"ordering": list(_TOY.variables)}, seed=0)
    deque(search(FamilyScorer(_TOY), given), maxlen=0)
    for metric in METRICS:
        FamilyScorer(_TOY, Scoring(metric)).score_additions(0, [])
    with suppress(OSError):  # each process then compiles for itself
        _all_compiled().touch()
