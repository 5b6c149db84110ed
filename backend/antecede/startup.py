"""Starting a process of our own quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing() -> Iterator[None]:
    """Modules live on, so the collector is spared them: now, and at the exit.

    That is a quarter of a short command's time. A library call leaves its caller's collector alone.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
