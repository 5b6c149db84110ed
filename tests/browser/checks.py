"""Ways to see what a page shows: its accessibility, and what is drawn on its canvases."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

AXE = Path(__file__).resolve().parents[2] / "frontend/node_modules/axe-core/axe.min.js"

_RUN_AXE = """async () => {
    const fading = document.getAnimations().filter((each) => each instanceof CSSTransition);
    await Promise.allSettled(fading.map((each) => each.finished));
    return (await axe.run({ resultTypes: ["violations"] })).violations;
}"""

_READ_GRAPH = """(element) => {
    const { cy } = element._cyreg;
    const name = (node) => node.data("name");
    return {
        zoom: cy.zoom(),
        positions: Object.fromEntries(cy.nodes().map((node) => [name(node), node.position()])),
        faded: cy.nodes(".faded").map(name),
        arcs: cy.edges().map((edge) => ({
            arc: [name(edge.source()), name(edge.target())],
            kind: edge.data("kind"),
            line: edge.style("line-style") + edge.style("line-dash-pattern"),
            head: edge.style("target-arrow-shape"),
            middle: edge.renderedMidpoint(),
        })),
    };
}"""


def serious_violations(page):
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE.read_text(encoding="utf-8"))
    return [
        f"{violation['id']}: {node['html']} {node['failureSummary']}"
        for violation in page.evaluate(_RUN_AXE)
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def graph_of(page):
    return page.get_by_role("img", name="Network of").first


def read_graph(page):
    """The nodes and arcs that Cytoscape holds, once it has drawn them."""
    expect(graph_of(page)).to_have_attribute("aria-busy", "false")
    return graph_of(page).evaluate(_READ_GRAPH)


def drawn_arcs(page):
    """The network's own arcs: those that only the reference has are left out."""
    return sorted(each["arc"] for each in read_graph(page)["arcs"] if each["kind"] != "deleted")


def figure(page, label):
    """The value under a label at the top of a page."""
    return page.get_by_role("group", name=label).first.locator("p").last


def as_shown(score):
    return f"{score:,.2f}".replace("-", "−")


def as_number(text):
    return float(text.replace("−", "-").replace(",", ""))


def run_shown(page, server):
    """The run whose page is opening, once the page says that it has ended."""
    expect(page.get_by_role("status", name="Status")).to_have_text(re.compile("Finished|Stopped"))
    return server.get_run(urlsplit(page.url).path.split("/")[2])


def read_plot(page, ending_at=None):
    """How many points the convergence plot has, and its first and last score."""
    plot = page.get_by_role("img", name="Convergence plot")
    if ending_at is not None:
        expect(plot).to_have_accessible_name(re.compile(f"to {as_shown(ending_at)}$"))
    words = re.search(r"of (\S+) points?, from (\S+) to (\S+)", plot.get_attribute("aria-label"))
    return tuple(map(as_number, words.groups()))
