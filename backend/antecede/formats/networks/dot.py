"""Graphviz's DOT. Written only."""

from antecede.core.network import Network
from antecede.formats.networks.identifiers import NETWORK_NAME, identifiers

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"})


def write(network: Network) -> str:
    safe = identifiers(network.variables, "v")
    nodes = [f'  "{safe[name]}" [label="{name.translate(_ESCAPES)}"];' for name in safe]
    arcs = [f'  "{safe[parent]}" -> "{safe[child]}";' for parent, child in network.arcs]
    return "\n".join([f"digraph {NETWORK_NAME} {{", *nodes, *arcs, "}"]) + "\n"
