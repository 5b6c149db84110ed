"""The graph itself: its layout, bringing variables into view, and its saved pictures."""

import re
import zlib
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.checks import graph_of, read_graph
from tests.deployments import wait_until

READABLE = 0.75


def open_network(page, server, names, arcs):
    parents = {name: [parent for parent, child in arcs if child == name] for name in names}
    blocks = [f'variable "{name}" {{ type discrete [ 2 ] {{ no, yes }}; }}' for name in names]
    for name, above in parents.items():
        family = " ".join(f'"{each}"' for each in (name, *above))
        blocks.append(f"probability ( {family} ) {{ default 0.25 0.75; }}")
    file = {"file": ("network.bif", "\n".join(blocks).encode())}
    network = server.client.post("/api/networks/file", files=file).raise_for_status().json()
    page.goto(f"/networks/{network['id']}")
    return read_graph(page)


def find(page, name):
    page.get_by_placeholder("Find a variable").fill(name)
    page.get_by_role("option", name=name, exact=True).click()


def shown(page, count):
    expect(graph_of(page).locator("[data-variable]")).to_have_count(count)
    return read_graph(page)


@pytest.mark.thorough
def test_find_brings_far_neighbours_together_in_a_large_graph(page, server):
    names = [f"v{number}" for number in range(200)]
    arcs = [*pairwise(names), ("v0", "v100"), ("v100", "v199")]
    whole = open_network(page, server, names, arcs)
    assert len(whole["in_view"]) == 200
    expect(graph_of(page).locator("[data-state]")).to_have_count(0)

    find(page, "v100")
    near = shown(page, 5)
    assert set(near["in_view"]) == {"v0", "v99", "v100", "v101", "v199"}
    assert near["zoom"] >= READABLE
    assert [arc["emphasis"] for arc in near["arcs"]] == ["touched"] * 4
    expect(graph_of(page).locator("[data-state=yes]").first).to_contain_text("75%")

    graph_of(page).locator("[data-variable=v99] [data-state=no]").click()
    expect(graph_of(page).locator("[data-variable=v99]")).to_have_attribute(
        "data-evidence", "observed"
    )
    assert read_graph(page)["positions"] == near["positions"]

    find(page, "v100")
    page.get_by_role("button", name="Markov blanket").click()
    blanket = shown(page, 6)
    assert "v198" in blanket["in_view"]
    assert blanket["zoom"] >= READABLE

    page.get_by_role("button", name="Show all").click()
    assert shown(page, 200)["positions"] == whole["positions"]


def test_a_chain_folds_and_bars_give_way_to_names_when_zoomed_out(page, server):
    names = [f"step{number}" for number in range(20)]
    graph = open_network(page, server, names, list(pairwise(names)))
    assert (len(graph["in_view"]), graph["zoom"] >= READABLE) == (20, True)
    expect(graph_of(page).locator("[data-state]")).to_have_count(40)

    graph_of(page).hover()
    page.mouse.wheel(0, 800)
    expect(graph_of(page).locator("[data-state]")).to_have_count(0)
    expect(graph_of(page)).to_contain_text("step19")
    assert read_graph(page)["positions"] == graph["positions"]

    corner = graph_of(page).bounding_box()
    before = read_graph(page)["arcs"][0]["middle"]
    page.mouse.move(corner["x"] + 5, corner["y"] + 5)
    page.mouse.down()
    page.mouse.move(corner["x"] + 65, corner["y"] + 25, steps=2)
    page.mouse.up()
    moved = {"x": before["x"] + 60, "y": before["y"] + 20}
    wait_until(
        lambda: read_graph(page)["arcs"][0]["middle"] == pytest.approx(moved, abs=1), "a pan"
    )


def test_a_pdf_holds_names_as_text_and_other_scripts_as_an_image(page, server):
    open_network(page, server, ["Größe", "Доза"], [("Größe", "Доза")])
    page.get_by_role("button", name="Save the graph").click()
    with page.expect_download() as saved:
        page.get_by_role("menuitem", name="PDF").click()
    pdf = saved.value.path().read_bytes()
    drawing = zlib.decompressobj().decompress(re.search(rb"stream\n(.*)", pdf, re.DOTALL)[1])
    assert "(Größe) Tj".encode("cp1252") in drawing
    assert b"(75%) Tj" in drawing
    assert b"/Subtype /Image" in pdf
