"""The live Run page, replay, the graph's tools, and the list of runs."""

import re

import pytest
from defusedxml import ElementTree
from playwright.sync_api import expect

from tests.browser.checks import (
    as_shown,
    drawn_arcs,
    figure,
    graph_of,
    read_graph,
    read_plot,
    run_shown,
)
from tests.deployments import wait_until
from tests.runs import ENDLESS, all_events, chain_csv, stop


@pytest.fixture(scope="module")
def child(server):
    example = {"example": "child", "rows": 1000, "seed": 1}
    return server.client.post("/api/datasets/example", json=example).json()["id"]


def snapshots_of(server, run_id):
    return [snapshot for event in all_events(server, run_id) for snapshot in event["snapshots"]]


def test_a_reload_loses_nothing_and_stop_keeps_the_best_network(page, server, child):
    run_id = server.start_run(child, seed=1, **ENDLESS)
    try:
        page.goto(f"/runs/{run_id}")
        wait_until(lambda: read_plot(page)[0] > 10, "the plot to grow")
        points, first, _ = read_plot(page)
        page.reload()
        wait_until(lambda: read_plot(page)[0] > points, "the plot to come back")
        assert read_plot(page)[1] == first
        points, positions = read_plot(page)[0], read_graph(page)["positions"]
        wait_until(lambda: read_plot(page)[0] > points, "the plot to grow again")
        assert read_graph(page)["positions"] == positions
        page.get_by_role("button", name="Stop").click()
        run = run_shown(page, server)
    finally:
        stop(server, run_id)
    expect(page.get_by_text("Stopped on request")).to_be_visible()
    expect(figure(page, "Score")).to_have_text(as_shown(run["score"]))
    assert drawn_arcs(page) == sorted(run["result"]["arcs"])
    stored = len(snapshots_of(server, run_id)) - 1  # The empty network is not plotted.
    wait_until(lambda: read_plot(page)[0] == stored, "every point, once")

    page.get_by_role("button", name="Run again").click()
    expect(page).not_to_have_url(re.compile(run_id))
    expect(page.get_by_text("limit of evaluations")).to_be_visible()
    assert run_shown(page, server)["result"]["arcs"] == run["result"]["arcs"]


@pytest.mark.parametrize(
    ("algorithm", "inside"),
    [("k2ga", "Population"), pytest.param("chainaco", "Pheromone", marks=pytest.mark.thorough)],
)
def test_graph_ordering_and_heat_map_follow_the_replay(page, server, child, algorithm, inside):
    run = server.wait_for_run(server.start_run(child, algorithm=algorithm, seed=1))
    names, snapshots = run["variables"], snapshots_of(server, run["id"])
    page.goto(f"/runs/{run['id']}")
    slider = page.get_by_role("slider", name="Replay")
    expect(slider).to_have_attribute("aria-valuemax", str(len(snapshots) - 1))
    positions = read_graph(page)["positions"]

    slider.press("Home")
    expect(figure(page, "Arcs")).to_have_text("0")
    assert drawn_arcs(page) == []
    step = next(place for place, each in enumerate(snapshots) if place > 3 and each["heat_map"])
    for _ in range(step):
        slider.press("ArrowRight")
    early = snapshots[step]
    assert early["score"] < run["score"]
    expect(figure(page, "Score")).to_have_text(as_shown(early["score"]))
    ordering = page.get_by_role("list", name="Best ordering").get_by_role("button")
    expect(ordering).to_have_text([names[column] for column in early["ordering"]])
    heat_map = f"{inside} heat map after {early['evaluations']:,} evaluations"
    expect(page.get_by_role("img", name=heat_map)).to_be_visible()
    assert drawn_arcs(page) == sorted([names[a], names[b]] for a, b in early["arcs"])
    assert read_graph(page)["positions"] == positions

    page.get_by_role("button", name="Replay the search").click()
    expect(slider).not_to_have_attribute("aria-valuenow", str(step))
    slider.press("End")
    expect(figure(page, "Score")).to_have_text(as_shown(run["score"]))


def test_the_graphs_tools_keep_names_as_text(page, server):
    names = ["<b>a</b>", "b & c", "__proto__", "é→#1", "v4"]
    body = chain_csv(variables=5, rows=2000).split(b"\n", 1)[1]
    dataset = server.upload("names.csv", ",".join(names).encode() + b"\n" + body)
    knowledge = {"required": [names[place : place + 2] for place in range(4)]}
    run = server.wait_for_run(server.start_run(dataset, knowledge=knowledge, max_parents=1))
    page.goto(f"/runs/{run['id']}")
    assert drawn_arcs(page) == sorted(knowledge["required"])

    page.get_by_placeholder("Find a variable").fill("<b>")
    page.get_by_role("option", name="<b>a</b>").click()
    page.get_by_role("button", name="Markov blanket").click()
    assert sorted(read_graph(page)["faded"]) == sorted(names[2:])
    page.get_by_role("button", name="Markov blanket").click()

    assert {arc["head"] for arc in read_graph(page)["arcs"]} == {"triangle"}
    page.get_by_role("switch", name="Equivalence class").check()
    expect(page.get_by_text("not proof of cause")).to_be_visible()
    assert {arc["head"] for arc in read_graph(page)["arcs"]} == {"triangle"}, "they are required"

    for kind in ("SVG", "PNG"):
        page.get_by_role("button", name="Save the graph").click()
        with page.expect_download() as saved:
            page.get_by_role("menuitem", name=kind).click()
        picture = saved.value.path().read_bytes()
        if kind == "SVG":
            assert set(names) <= set(ElementTree.fromstring(picture).itertext())
        expect(page.get_by_role("menu")).to_have_count(0)
    assert picture.startswith(b"\x89PNG")

    arc = next(each for each in read_graph(page)["arcs"] if each["arc"] == names[:2])
    graph_of(page).click(button="right", position=arc["middle"])
    expect(page.get_by_role("menu")).to_contain_text("<b>a</b> → b & c")


def test_an_empty_graph_says_why(page, server):
    dataset = server.upload("independent.csv", b"a,b\n" + b"x,x\nx,y\ny,x\ny,y\n" * 25)
    page.goto(f"/runs/{server.start_run(dataset)}")
    expect(page.get_by_role("alert")).to_contain_text("in 100 rows the variables look independent")
    assert list(read_graph(page)["positions"]) == ["a", "b"]


@pytest.mark.thorough
def test_an_option_out_of_range_is_refused_by_name_before_queueing(page, server):
    dataset = server.upload("chain.csv", chain_csv())
    page.goto(f"/datasets/{dataset}/new-run?algorithm=k2ga")
    page.get_by_role("button", name="More options").click()
    page.get_by_label("Mutation rate", exact=True).fill("1.5")
    page.get_by_role("button", name="Start the search").click()
    expect(page.get_by_role("alert").last).to_have_text("Mutation rate must be at most 1.")
    assert server.client.get("/api/runs", params={"dataset_id": dataset}).json()["total"] == 0

    page.get_by_label("Mutation rate", exact=True).fill("")
    page.get_by_label("Mutation rate", exact=True).press_sequentially("0.05")
    page.get_by_role("button", name="Start the search").click()
    assert run_shown(page, server)["settings"]["options"]["mutation_rate"] == 0.05


@pytest.mark.thorough
def test_runs_are_filtered_sorted_renamed_and_deleted(page, server, check_accessibility):
    dataset = server.upload("browsed.csv", chain_csv())
    for name, limit in (("sparse", 0), ("dense", 2)):
        server.wait_for_run(server.start_run(dataset, name=name, max_parents=limit))
    page.goto("/runs")
    links = page.get_by_role("table", name="Runs").get_by_role("link")
    page.get_by_role("searchbox").fill("browsed")
    expect(links).to_have_text(["dense", "sparse"])
    page.get_by_role("button", name="Score").click()
    expect(page.get_by_role("columnheader", name="Score")).to_have_attribute(
        "aria-sort", "descending"
    )
    page.get_by_role("button", name="Score").click()
    expect(links).to_have_text(["sparse", "dense"])
    check_accessibility(page)

    page.get_by_role("button", name="Rename dense").click()
    page.get_by_role("textbox", name="Name").fill("<b>best</b>")
    page.keyboard.press("Enter")
    expect(links).to_have_text(["sparse", "<b>best</b>"])
    page.get_by_role("checkbox", name="Select sparse").check()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(links).to_have_text(["<b>best</b>"])
    page.reload()
    expect(links).to_have_text(["<b>best</b>"])


@pytest.mark.thorough
def test_one_click_shows_how_far_a_run_is_from_the_best(page, server, child):
    run = server.wait_for_run(server.start_run(child, algorithm="k2", metric="bic", max_parents=2))
    page.goto(f"/runs/{run['id']}")
    page.get_by_role("button", name="How far from the best?").click()
    plot = page.get_by_role("region", name="Convergence")
    expect(plot).to_contain_text("above this run's")
    plot.get_by_role("link", name="See why").click()
    expect(plot).to_contain_text("No network scores higher than this one")
