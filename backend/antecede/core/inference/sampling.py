"""Rows drawn from a network: as a dataset, or weighted by evidence."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from antecede.core.errors import InputError
from antecede.core.inference.fitting import FittedNetwork
from antecede.core.network import Network
from antecede.core.table import MAX_STATES, Table

MAX_SAMPLED_CELLS = 500_000_000
# Weighting costs about a step per sample and state of every variable.
WEIGHTING_STEPS = 60_000_000
FEWEST_WEIGHTED, MOST_WEIGHTED = 1_000, 200_000


def sample(network: Network, rows: int, seed: int) -> Table:
    """Draw each variable given its parents. The columns keep the network's order."""
    _check(network, rows, seed)
    random = np.random.default_rng(seed)
    column = {name: place for place, name in enumerate(network.variables)}
    codes = np.empty((len(column), rows), np.uint8)
    for name in network.ordering():
        table = network.probabilities[name]
        given = np.zeros(rows, np.int32)
        for parent, size in zip(network.parents[name], table.shape, strict=False):
            given = given * size + codes[column[parent]]
        codes[column[name]] = _draw(table.reshape(-1, table.shape[-1]), given, random)
    states = tuple(network.states[name] for name in column)
    return Table(network.variables, states, codes).take(np.arange(rows))


def _check(network: Network, rows: int, seed: int) -> None:
    if not network.probabilities:
        raise InputError("This network has only arcs, and sampling needs probability tables.")
    for name in network.variables:
        if name not in network.probabilities:
            raise InputError(f"The network cannot be sampled: '{name}' has no probability table.")
        if len(network.states[name]) > MAX_STATES:
            raise InputError(
                f"'{name}' has {len(network.states[name]):,} states; the limit is {MAX_STATES}."
            )
    most = MAX_SAMPLED_CELLS // len(network.variables)
    if not 1 <= rows <= most:
        raise InputError(f"The number of rows must be from 1 to {most:,} for this network.")
    if seed < 0:
        raise InputError("The seed must not be negative.")


def _draw(
    table: NDArray[np.float64], rows: NDArray[np.int32], random: np.random.Generator
) -> NDArray[np.uint8]:
    bounds = table.cumsum(axis=1)
    # Ending on exactly 1 keeps rounding from ever drawing a last state of probability 0.
    bounds /= bounds[:, -1:]
    chance = random.random(len(rows))
    states = np.zeros(len(rows), np.uint8)
    for bound in bounds.T[:-1]:
        states += chance >= bound[rows]
    return states


def weighted_marginals(
    network: FittedNetwork, evidence: Mapping[str, int]
) -> tuple[dict[str, NDArray[np.float64]], float]:
    """Likelihood weighting: the marginals, and how many independent samples they are worth."""
    structure = network.structure
    steps = sum(len(states) for states in structure.states.values())
    samples = min(max(WEIGHTING_STEPS // steps, FEWEST_WEIGHTED), MOST_WEIGHTED)
    random = np.random.default_rng(0)
    column = {name: place for place, name in enumerate(structure.variables)}
    codes = np.empty((len(column), samples), np.uint8)
    log_weights = np.zeros(samples)
    for name in structure.ordering():
        family = network.families[name]
        rows = family.locate(codes[[column[parent] for parent in structure.parents[name]]])
        if name in evidence:
            codes[column[name]] = evidence[name]
            with np.errstate(divide="ignore"):
                log_weights += np.log(family.probabilities()[:, evidence[name]])[rows]
        else:
            codes[column[name]] = _draw(family.probabilities(), rows, random)
    if np.isneginf(log_weights.max()):
        raise InputError(
            f"This evidence is impossible, or too rare to sample: none of {samples:,} samples "
            "agrees with it. Take back part of it."
        )
    weights = np.exp(log_weights - log_weights.max())
    marginals = {}
    for name, place in column.items():
        sums = np.bincount(codes[place], weights, minlength=len(structure.states[name]))
        marginals[name] = sums / sums.sum()
    return marginals, float(1 / np.square(weights / weights.sum()).sum())
