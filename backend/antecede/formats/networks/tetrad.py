"""Tetrad's text graphs. Read only. A pattern (CPDAG) is read as one of its DAGs."""

import re

from antecede.core.graphs import orient
from antecede.core.network import Arc, Network
from antecede.formats.networks.draft import Draft, excerpt, fault

_HEADING = re.compile(r"([A-Za-z][A-Za-z ]*?) ?(\(.*\))?:")
_NUMBERING = re.compile(r"^\d+\.\s+")
_MARK = re.compile(r" ([-<o]-[->o]) ")


def read(text: str) -> Network:
    draft = Draft()
    undirected: dict[Arc, int] = {}
    section = ""
    for line, row in enumerate((" ".join(row.split()) for row in text.split("\n")), 1):
        if heading := _HEADING.fullmatch(row):
            section = heading[1].lower()
        elif row and section == "graph nodes":
            for name in re.split(";" if ";" in row else ",| ", row):
                if name.strip():
                    draft.declare(line, re.sub(r"^\((.*)\)$", r"\1", name.strip()))
        elif row and section == "graph edges":
            one, mark, other = _edge(draft, line, row)
            if mark == "---":
                draft.check_declared(line, (one, other))
                undirected[min(one, other), max(one, other)] = line
            else:
                draft.add_arc(line, *((one, other) if mark == "-->" else (other, one)))
    for (one, other), line in undirected.items():
        if _joined(draft, one, other):
            raise fault(line, f"the edges form a cycle: '{one}' → '{other}' → '{one}'.")
    oriented = orient(draft.finish().arcs, undirected) if undirected else []
    for arc in oriented:
        draft.add_arc(undirected[min(arc), max(arc)], *arc)
    for parent, child in oriented:
        if not all(_joined(draft, parent, other) for other in draft.parents[child]):
            raise fault(
                draft.parents[child][parent],
                f"no network fits this pattern: the edge '{parent}' --- '{child}' makes a cycle "
                "or a new v-structure in either direction.",
            )
    return draft.finish()


def _edge(draft: Draft, line: int, row: str) -> tuple[str, str, str]:
    parts = _MARK.split(_NUMBERING.sub("", row), maxsplit=1)
    if len(parts) != 3:
        raise fault(line, f"syntax error at {excerpt(row)}: an edge looks like '1. A --> B'.")
    one, mark, other = parts
    if mark not in ("-->", "<--", "---"):
        raise fault(line, f"the edge {excerpt(row)} has no meaning in a Bayesian network.")
    # Properties such as "dd nl", or bootstrap shares, may follow the second name.
    return one, mark, other if other in draft.lines else other.split()[0]


def _joined(draft: Draft, one: str, other: str) -> bool:
    return (
        one == other or one in draft.parents.get(other, ()) or other in draft.parents.get(one, ())
    )
