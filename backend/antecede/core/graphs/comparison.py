"""How a network's arcs differ from a reference's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from antecede.core.graphs.equivalence import undirected_arcs
from antecede.core.network import Arc

Kind = Literal["correct", "reversed", "added", "deleted"]


class ArcDifference(BaseModel):
    """An arc of the network or, if it is deleted, of the reference."""

    parent: str
    child: str
    kind: Kind
    undecidable: bool = Field(
        description="A reversal of an edge that both equivalence classes leave undirected."
    )


@dataclass(frozen=True)
class Differences:
    arcs: list[ArcDifference]
    cpdag_shd: int

    def counts(self) -> dict[str, int]:
        kinds = Counter(arc.kind for arc in self.arcs)
        return {
            "correct": kinds["correct"],
            "reversed": kinds["reversed"],
            "added": kinds["added"],
            "deleted": kinds["deleted"],
            "shd": len(self.arcs) - kinds["correct"],
            "cpdag_shd": self.cpdag_shd,
        }


def compare(arcs: Sequence[Arc], reference_arcs: Sequence[Arc]) -> Differences:
    ours, theirs = _equivalence_class(arcs), _equivalence_class(reference_arcs)
    reference = set(reference_arcs)
    kinds: dict[Arc, Kind] = {}
    for arc in arcs:
        kinds[arc] = (
            "correct" if arc in reference else "reversed" if arc[::-1] in reference else "added"
        )
    kinds |= {arc: "deleted" for arc in reference_arcs if frozenset(arc) not in ours}
    differences = []
    for (parent, child), kind in kinds.items():
        edge = frozenset((parent, child))
        undecidable = kind == "reversed" and ours[edge] is None and theirs[edge] is None
        differences.append(
            ArcDifference(parent=parent, child=child, kind=kind, undecidable=undecidable)
        )
    return Differences(differences, len({edge for edge, _ in ours.items() ^ theirs.items()}))


def _equivalence_class(arcs: Sequence[Arc]) -> dict[frozenset[str], Arc | None]:
    undirected = undirected_arcs(arcs)
    return {frozenset(arc): None if arc in undirected else arc for arc in arcs}
