"""Work done by hand is kept, or its loss is confirmed by name."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.checks import graph_of, read_graph
from tests.deployments import wait_until


def sample(server, rows=500):
    asked = {"example": "asia", "rows": rows, "seed": 1}
    return server.client.post("/api/datasets/example", json=asked).json()["id"]


def edited_copy(server, run, name):
    new = {"network_id": run, "arcs": [["smoke", "lung"], ["lung", "xray"]], "name": name}
    return server.client.post("/api/networks", json=new).json()["id"]


@pytest.fixture(scope="module")
def run(server):
    return server.wait_for_run(server.start_run(sample(server), seed=1))


def answer(page, button):
    page.get_by_role("dialog").get_by_role("button", name=button, exact=True).click()
    expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.thorough
def test_deleting_names_the_networks_that_go(page, server):
    dataset = sample(server)
    run = server.wait_for_run(server.start_run(dataset))["id"]
    server.client.patch(f"/api/networks/{run}", json={"name": "For the thesis"})
    copy = edited_copy(server, run, "By hand")
    named = page.get_by_role("dialog").get_by_role("listitem")

    page.goto(f"/runs/{run}")
    page.get_by_role("button", name="More actions").click()
    page.get_by_role("menuitem", name="Delete").click()
    expect(named).to_have_text(["For the thesis (learned)"])
    answer(page, "Delete")
    page.get_by_role("button", name="More about this dataset").click()
    page.get_by_role("menuitem", name="Delete").click()
    expect(named).to_have_text(["By hand (edited by hand)"])
    answer(page, "Cancel")

    page.goto(f"/networks/{copy}")
    expect(page.get_by_role("link", name="Dataset", exact=True)).to_be_visible()
    expect(page.get_by_role("link", name="Before the edit")).to_have_count(0)


@pytest.mark.thorough
def test_the_network_page_keeps_what_was_done_on_it(page, server, run):
    copy = edited_copy(server, run["id"], "Mine")
    address = f"/api/networks/{copy}"
    names = ["asia", "tub", "smoke", "lung", "bronc", "either", "xray", "dysp"]
    positions = {name: [200 * (at % 3), 120 * (at // 3)] for at, name in enumerate(names)}
    server.client.patch(address, json={"positions": positions})
    page.goto(f"/networks/{copy}?tab=predict&target=lung")
    rows = {"name": "new.csv", "mimeType": "text/csv", "buffer": b"smoke,xray\nyes,yes\nno,no\n"}
    page.get_by_label("Rows to predict").set_input_files(rows)
    expect(page.get_by_text("Predicted 2 rows")).to_be_visible()
    page.get_by_role("tab", name="Figure").click()
    page.get_by_role("switch", name="Probabilities in the nodes").click()
    page.get_by_role("tab", name="Predict").click()
    expect(page.get_by_text("Predicted 2 rows")).to_be_visible()

    read_graph(page)
    page.get_by_role("button", name="Lay out again").click()
    answer(page, "Cancel")
    wait_until(lambda: not server.client.get(address).json()["look"]["bars"], "the switch")
    assert server.client.get(address).json()["positions"] == positions
    page.get_by_role("button", name="Lay out again").click()
    answer(page, "Lay out again")
    wait_until(lambda: not server.client.get(address).json()["positions"], "a new layout")

    page.goto(f"/networks/{copy}?tab=figure&edits=a0-1")
    expect(page.get_by_role("switch", name="Probabilities in the nodes")).not_to_be_checked()
    page.get_by_role("link", name="Before the edit").click()
    expect(page.get_by_role("dialog")).to_contain_text("Added asia → tub")
    answer(page, "Cancel")
    expect(page).to_have_url(re.compile("edits=a0-1"))
    page.get_by_role("link", name="Before the edit").click()
    answer(page, "Leave")
    expect(page).to_have_url(re.compile(f"/networks/{run['id']}$"))


@pytest.mark.thorough
def test_a_variable_is_found_by_its_own_name_and_the_picture_keeps_its_focus(page, server, run):
    copy = edited_copy(server, run["id"], "Named")
    server.client.patch(f"/api/networks/{copy}", json={"labels": {"xray": "Radiograph"}})
    page.set_viewport_size({"width": 1280, "height": 600})
    page.goto(f"/networks/{copy}")
    panel = page.get_by_role("tabpanel")
    panel.get_by_role("group", name="xray").scroll_into_view_if_needed()
    expect(panel.get_by_role("group", name="asia")).not_to_be_in_viewport()
    page.get_by_placeholder("Find a variable").fill("radio")
    page.get_by_role("option", name="Radiograph (xray)").click()
    expect(panel.get_by_role("group", name="xray")).to_be_in_viewport(ratio=0.9)

    page.get_by_role("button", name="Markov blanket").click()
    page.get_by_role("button", name="Fit the whole graph").click()
    expect(graph_of(page).locator("[data-variable][data-emphasis=faded]")).to_have_count(6)
    page.get_by_role("button", name="Save the graph").click()
    with page.expect_download() as saved:
        page.get_by_role("menuitem", name="SVG").click()
    faded = re.findall(r'data-variable="(\w+)"[^>]*opacity="0.2"', saved.value.path().read_text())
    assert sorted(faded) == ["asia", "bronc", "dysp", "either", "smoke", "tub"]


def test_forms_outlive_back_and_a_reload(page, run, console_errors):
    page.goto(f"/datasets/{run['dataset_id']}/new-run")
    page.get_by_label("Time limit").fill("1e9")
    page.get_by_role("button", name="Start the search").click()
    expect(page.get_by_role("alert")).to_contain_text("The time limit is above")
    assert ["422" in error for error in console_errors] == [True]
    console_errors.clear()
    page.get_by_role("link", name="Experiments").click()
    page.get_by_role("link", name="New experiment").click()
    expect(page.get_by_role("button", name="Start the experiment")).to_be_visible()
    page.get_by_label("Repeats", exact=True).fill("7")
    page.reload()
    expect(page.get_by_label("Repeats", exact=True)).to_have_value("7")
    page.go_back()
    page.go_back()
    expect(page.get_by_label("Time limit")).to_have_value("1000000000")


@pytest.mark.thorough
def test_named_bins_and_paired_names_outlive_other_changes(page, server):
    ages = np.arange(300) / 4 + 18
    lines = [f"{age},{'' if age > 70 else 'ab'[at % 2]}" for at, age in enumerate(ages)]
    form = {"preparation": '{"measurements": "bin"}'}
    file = {"file": ("ages.csv", "\n".join(["age,group", *lines]))}
    dataset = server.client.post("/api/datasets", data=form, files=file).json()["id"]
    page.goto(f"/datasets/{dataset}?column=age")
    page.get_by_role("button", name="Rename the bins").click()
    for place, name in enumerate(["young", "middle", "old"]):
        page.get_by_label("Name of").nth(place).fill(name)
    answer(page, "Apply")
    page.get_by_label("Gaps", exact=True).select_option("drop")
    expect(page.get_by_role("button", name="Version 3")).to_be_visible()
    expect(page.get_by_role("listitem", name="age")).to_contain_text(
        re.compile(r"young \d+%middle \d+%old \d+%")
    )

    def revise(text):
        file = {"name": "expert.dot", "mimeType": "text/plain", "buffer": text.encode()}
        page.get_by_label("Reference file").set_input_files(file)

    page.get_by_role("tab", name="Reference").click()
    revise("digraph { years -> group }")
    pair = page.get_by_role("combobox", name="Variable for years")
    pair.click()
    page.get_by_role("option", name="age").click()
    expect(page.get_by_text("Each of its variables matches")).to_be_visible()
    revise("digraph { years -> group; diet -> group }")
    expect(page.get_by_text("2 of its 3 variables match")).to_be_visible()
    expect(pair).to_have_value("age")
    page.get_by_role("button", name="Unpair years").click()
    expect(page.get_by_text("1 of its 3 variables match")).to_be_visible()


@pytest.mark.thorough
def test_the_runs_link_drops_the_search_with_its_ticks(page, server, run):
    server.wait_for_run(server.start_run(run["dataset_id"], name="a needle"))
    page.goto("/runs")
    search = page.get_by_role("searchbox", name="Search runs")
    search.fill("needle")
    expect(page.get_by_role("row")).to_have_count(2)
    page.get_by_role("checkbox", name="Select all").check()
    page.get_by_role("navigation").get_by_role("link", name="Runs").click()
    expect(search).to_have_value("")
    expect(page.get_by_role("button", name="Delete")).to_be_disabled()
