"""What a report holds, and its rendering."""

from dataclasses import dataclass
from datetime import datetime

from jinja2 import Environment, PackageLoader, StrictUndefined

from antecede.core.graphs import Comparison, Differences, Edge, undirected_arcs
from antecede.core.network import Arc
from antecede.core.result import Result
from antecede.formats.report.figures import NODE_HEIGHT, Style, draw_convergence, draw_graph

EdgeRow = tuple[Edge, bool]

LEAST_LISTED = 0.1


@dataclass(frozen=True)
class ReportedReference:
    name: str
    score: float
    differences: Differences


@dataclass(frozen=True)
class ReportedConfidence:
    resamples: int
    seed: int
    edges: list[Edge]
    threshold: float
    averaged: list[Arc]
    comparison: Comparison | None


@dataclass(frozen=True)
class Report:
    """`facts` and `script` are all that it takes to repeat the run."""

    title: str
    created_at: datetime
    variables: tuple[str, ...]
    metric: str
    result: Result
    curve: list[tuple[int, float]]
    reference: ReportedReference | None
    confidence: ReportedConfidence | None
    facts: dict[str, str]
    script: str


def _number(value: float, decimals: int = 0) -> str:
    return f"{value:z,.{decimals}f}".replace("-", "−")


_templates = Environment(
    loader=PackageLoader("antecede.formats.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["number"] = _number
_templates.filters["percent"] = "{:.0%}".format
_templates.globals["node_height"] = NODE_HEIGHT


def _edge_tables(
    confidence: ReportedConfidence, arcs: list[Arc]
) -> tuple[list[EdgeRow], list[EdgeRow]]:
    """Edges of the learned or averaged network, and the rest, with whether each is learned."""
    joined = {frozenset(arc) for arc in arcs}
    strong: list[EdgeRow] = []
    weak: list[EdgeRow] = []
    for edge in confidence.edges:
        learned = frozenset((edge.parent, edge.child)) in joined
        if learned or edge.strength >= confidence.threshold:
            strong.append((edge, learned))
        elif edge.strength >= LEAST_LISTED:
            weak.append((edge, learned))
    return strong, weak


def render(report: Report) -> str:
    arcs, reference, confidence = report.result.arcs, report.reference, report.confidence
    edges = confidence.edges if confidence else []
    strengths = {frozenset((edge.parent, edge.child)): edge.strength for edge in edges}

    def styles(drawn: list[Arc]) -> dict[Arc, Style]:
        undirected = undirected_arcs(drawn)
        return {
            arc: Style(
                "plain", strengths.get(frozenset(arc), 0) if confidence else None, arc in undirected
            )
            for arc in drawn
        }

    overlay = None
    if reference:
        kinds = {(arc.parent, arc.child): Style(arc.kind) for arc in reference.differences.arcs}
        overlay = draw_graph(report.variables, arcs, dict.fromkeys(arcs, Style()) | kinds)
    averaged = confidence and draw_graph(
        report.variables, confidence.averaged, styles(confidence.averaged)
    )
    learned = styles(arcs)
    strong, weak = _edge_tables(confidence, arcs) if confidence else ([], [])
    return _templates.get_template("report.html").render(
        **vars(report),
        graph=draw_graph(report.variables, arcs, learned),
        arcs=learned,
        strong_edges=strong,
        weak_edges=weak,
        overlay=overlay,
        averaged=averaged,
        plot=draw_convergence(report.curve, reference.score if reference else None),
    )
