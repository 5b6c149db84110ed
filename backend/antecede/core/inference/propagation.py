"""Exact marginals of all variables, by two passes over a tree of cliques."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from antecede.core.errors import InputError
from antecede.core.inference.elimination import plan
from antecede.core.network import Network

Potential = NDArray[np.float64]


def exact_marginals(network: Network, evidence: Mapping[str, int]) -> dict[str, Potential] | None:
    """None where the network is too dense."""
    sizes = {name: len(states) for name, states in network.states.items()}
    known = {name: 0 for name, size in sizes.items() if size == 1} | dict(evidence)
    scopes, factors = {}, {}
    for child, parents in network.parents.items():
        family = (*parents, child)
        scopes[child] = [name for name in family if name not in known]
        factors[child] = network.probabilities[child][
            tuple(known.get(name, slice(None)) for name in family)
        ]
        _total(factors[child])
    cliques = plan(scopes, {name: size for name, size in sizes.items() if name not in known})
    if cliques is None:
        return None

    # On the way up, a clique's belief is of its first variable given the others.
    beliefs: dict[str, Potential] = {}
    messages: dict[str, Potential] = {}
    for name, clique in cliques.items():
        belief = np.ones([sizes[variable] for variable in clique.variables])
        parts = [(factors[factor], scopes[factor]) for factor in clique.factors]
        parts += [(messages.pop(one), list(cliques[one].variables[1:])) for one in clique.senders]
        for potential, scope in parts:
            belief *= _spread(potential, scope, clique.variables)
            belief /= _total(belief)
        messages[name] = belief.sum(axis=0)
        beliefs[name] = np.divide(belief, messages[name], out=belief, where=messages[name] > 0)

    marginals = {name: np.eye(sizes[name])[state] for name, state in known.items()}
    for name, clique in reversed(cliques.items()):
        belief = beliefs.pop(name)
        marginals[name] = belief.reshape(sizes[name], -1).sum(axis=1)
        for sender in clique.senders:
            shared = cliques[sender].variables
            others = [axis for axis, other in enumerate(clique.variables) if other not in shared]
            beliefs[sender] *= belief.sum(axis=tuple(others))
    return marginals


def _spread(potential: Potential, scope: Sequence[str], variables: Sequence[str]) -> Potential:
    """The potential with its axes in the order of `variables`, ready to broadcast."""
    arranged = potential.transpose([scope.index(name) for name in variables if name in scope])
    return arranged[tuple(slice(None) if name in scope else None for name in variables)]


def _total(potential: Potential) -> float:
    total = float(potential.sum())
    if total == 0:
        raise InputError(
            "This evidence is impossible: the network gives it probability 0, because no row of "
            "the data has such a combination. Take back part of it."
        )
    return total
