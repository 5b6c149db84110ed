"""GeNIe's XDSL."""

from xml.etree import ElementTree

from antecede.core.network import Network
from antecede.formats.networks.draft import Draft, not_discrete, numbers
from antecede.formats.networks.elements import Element, add, parse_xml, xml_text
from antecede.formats.networks.identifiers import NETWORK_NAME, with_identifiers
from antecede.formats.networks.padding import with_two_states
from antecede.formats.networks.positions import positions


def read(text: str) -> Network:
    smile = parse_xml(text).one("smile")
    nodes = smile.one("nodes").children
    layouts = [genie for part in smile.all("extensions") for genie in part.all("genie")]
    # GeNIe has the last parent change fastest in a table, and aGrUM the first.
    from_agrum = any(genie.attributes.get("app", "").startswith("aGrUM") for genie in layouts)
    draft = Draft()
    for node in nodes:
        name = node.attributes.get("id", "")
        if node.tag not in ("cpt", "deterministic", "noisymax", "noisyadder"):
            raise not_discrete(node.line, name, node.tag)
        draft.declare(node.line, name, [one.attributes.get("id", "") for one in node.all("state")])
    for node in nodes:
        child = node.attributes["id"]
        line = min((parents.line for parents in node.all("parents")), default=node.line)
        names = " ".join(node.texts("parents")).split()
        draft.set_parents(line, child, names[::-1] if from_agrum else names)
        if node.tag == "cpt":
            table = node.one("probabilities")
            rows = draft.as_rows(table.line, child, numbers(table.text, table.line))
            draft.set_table(table.line, child, rows)
        elif node.tag == "deterministic":
            results = node.one("resultingstates")
            draft.set_function(results.line, child, results.text.split())
    if smile.attributes.get("id") == NETWORK_NAME:
        _restore_names(draft, nodes, layouts)
    return draft.finish()


def _restore_names(draft: Draft, nodes: list[Element], layouts: list[Element]) -> None:
    labels = {
        node.attributes.get("id"): "".join(name.text for name in node.all("name"))
        for genie in layouts
        for node in genie.all("node")
    }
    for node in nodes:
        states = [one.attributes.get("label", one.attributes["id"]) for one in node.all("state")]
        draft.label(node.attributes["id"], labels.get(node.attributes["id"]), states)


def write(network: Network) -> str:
    network = with_two_states(network)
    safe = with_identifiers(network, integer_states=False)
    originals = dict(zip(safe.variables, network.variables, strict=True))
    root = ElementTree.Element("smile", version="1.0", id=NETWORK_NAME, numsamples="10000")
    nodes = add(root, "nodes")
    genie = add(add(root, "extensions"), "genie", version="1.0", app="Antecede", name=NETWORK_NAME)
    # GeNIe needs every parent to come before its children, as `positions` has them.
    for name, (left, top) in positions(safe).items():
        table = add(nodes, "cpt", id=name)
        for state, label in zip(safe.states[name], network.states[originals[name]], strict=True):
            add(table, "state", None, id=state, **({} if label == state else {"label": label}))
        if safe.parents[name]:
            add(table, "parents", " ".join(safe.parents[name]))
        add(table, "probabilities", " ".join(map(str, safe.probabilities[name].ravel().tolist())))
        node = add(genie, "node", id=name)
        add(node, "name", originals[name])
        add(node, "interior", color="e5f6f7")
        add(node, "outline", color="000080")
        add(node, "font", color="000000", name="Arial", size="8")
        add(node, "position", f"{left} {top} {left + 120} {top + 40}")
    return xml_text(root)
