"""From a DAG to its equivalence class, and from a partly directed graph back to a DAG."""

from collections import defaultdict
from collections.abc import Iterable

from antecede.core.network import Arc, Network


def undirected_arcs(arcs: Iterable[Arc]) -> set[Arc]:
    """The arcs that some equivalent DAG has the other way round (Chickering, 1995)."""
    network = Network.from_arcs((), arcs)
    place = {name: number for number, name in enumerate(network.ordering())}
    compelled: dict[str, set[str]] = {}
    for child in place:
        parents = set(network.parents[child])
        compelled[child] = set()
        if parents:
            last = max(parents, key=place.__getitem__)
            collides = not parents <= {last, *network.parents[last]}
            follows = not compelled[last] <= parents
            compelled[child] = parents if collides or follows else compelled[last]
    return {(parent, child) for parent, child in network.arcs if parent not in compelled[child]}


def orient(directed: Iterable[Arc], undirected: Iterable[Arc]) -> list[Arc]:
    """Directions for the undirected edges that make no cycle with the acyclic `directed` arcs.

    They make no new v-structure either, where that can be done (Dor and Tarsi, 1992).
    """
    neighbours: dict[str, set[str]] = defaultdict(set)
    children: dict[str, set[str]] = defaultdict(set)
    loose: dict[str, set[str]] = defaultdict(set)
    for parent, child in directed:
        children[parent].add(child)
        neighbours[parent].add(child)
        neighbours[child].add(parent)
    for one, other in undirected:
        for start, end in ((one, other), (other, one)):
            loose[start].add(end)
            neighbours[start].add(end)

    def v_structures(sink: str) -> int:
        return sum(len(neighbours[sink] - neighbours[parent]) - 1 for parent in loose[sink])

    arcs = []
    sinks = {name: v_structures(name) for name in neighbours if not children[name]}
    while sinks:
        sink = min(sinks, key=lambda name: (sinks[name], name))
        del sinks[sink]
        arcs += [(parent, sink) for parent in sorted(loose[sink])]
        for name in neighbours[sink]:
            for related in (neighbours, children, loose):
                related[name].discard(sink)
        sinks |= {name: v_structures(name) for name in neighbours[sink] if not children[name]}
    return arcs
