"""Three sound plug-ins, and one for each way to fail."""

import os
import time

import numpy as np


def swaps(ordering, rng, *, tries: int = 500):
    """Swaps two variables while that does no harm."""
    best = yield ordering
    for _ in range(tries):
        trial, pair = ordering.copy(), rng.integers(len(ordering), size=2)
        trial[pair] = trial[pair[::-1]]
        if (score := (yield trial)) >= best:
            ordering, best = trial, score


def halves(first, second, rng):
    head = first[: rng.integers(len(first))]
    return np.concatenate([head, second[~np.isin(second, head)]])


def rotate(ordering, rng):
    print("Output does no harm.")
    return np.roll(ordering, rng.integers(1, len(ordering)))


def crashing(ordering, rng):
    yield ordering
    os._exit(7)


def raising(ordering, rng):
    return 1 / 0


def hanging(first, second, rng):
    time.sleep(1000)


def repeating(first, second, rng):
    return np.zeros_like(first)
