"""GraphML, for Gephi, Cytoscape and yEd. Written only."""

from xml.etree import ElementTree

from antecede.core.network import Network
from antecede.formats.networks.elements import add, xml_text
from antecede.formats.networks.identifiers import NETWORK_NAME, identifiers


def write(network: Network) -> str:
    safe = identifiers(network.variables, "v")
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    key = {"id": "label", "for": "node", "attr.name": "label", "attr.type": "string"}
    ElementTree.SubElement(root, "key", key)
    graph = add(root, "graph", id=NETWORK_NAME, edgedefault="directed")
    for name, identifier in safe.items():
        add(add(graph, "node", id=identifier), "data", name, key="label")
    for parent, child in network.arcs:
        add(graph, "edge", source=safe[parent], target=safe[child])
    return xml_text(root)
