"""The Dataset screen and the knowledge editor."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.checks import graph_of, read_graph
from tests.io.tables.survey import BINNED, HEADER, ROWS, as_csv

MESSY = as_csv(
    [
        ["Clinic survey", "", "", "", "", ""],
        ["patient", *HEADER, "<b>mark</b>"],
        *([f"P{n}", *row, "?uv"[n % 3]] for n, row in enumerate(ROWS)),
    ]
)


@pytest.fixture
def path(server):
    return f"/datasets/{server.upload('survey.csv', MESSY.encode(), **BINNED)}"


def stored(server, path):
    return server.client.get(f"/api{path}").json()


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_decisions_are_shown_changed_and_taken_back(page, server, path, check_accessibility):
    page.goto(path)
    patient, flow, mark = (
        page.get_by_role("listitem", name=name) for name in ("patient", "peak flow", "<b>mark</b>")
    )
    expect(patient).to_contain_text("every row has its own value")
    expect(flow.get_by_role("img", name="Histogram")).to_be_visible()
    check_accessibility(page)

    mark.get_by_role("button", name="Treat as gaps").click()
    mark.get_by_role("button", name="Drop those rows (60 remain)").click()
    expect(page.get_by_text("The search sees 60 of 90 rows.")).to_be_visible()
    page.get_by_role("button", name="Edit peak flow").click()
    page.get_by_label("Binning").select_option("own")
    page.get_by_label("Cut points", exact=True).fill("4, 6")
    page.get_by_role("button", name="Apply").click()
    expect(flow).to_contain_text("(4, 6]")
    page.get_by_label("Use town").click()
    expect(page.get_by_text("4 variables · 2 columns left out")).to_be_visible()

    page.get_by_role("button", name="Version 5").click()
    page.get_by_role("menuitem", name="Version 1: As imported").click()
    expect(page.get_by_text("The search sees all 90 rows.")).to_be_visible()
    page.get_by_role("tab", name="Preview").click()
    expect(page.get_by_role("cell", name="P0", exact=True)).to_be_visible()
    page.get_by_label("Header row").select_option("1")
    expect(page.get_by_role("columnheader", name="Clinic survey")).to_be_visible()
    versions = stored(server, path)["versions"]
    assert [version["rows"] for version in versions] == [90, 90, 60, 60, 60, 90, 90]


@pytest.mark.thorough
def test_a_reference_is_paired_by_hand_and_the_dataset_deleted(page, server, path, console_errors):
    page.goto(f"{path}?tab=reference")
    arcs = {"name": "expert.csv", "mimeType": "text/csv", "buffer": b"from,to\nSmoker,coughing\n"}
    page.get_by_label("Reference file").set_input_files(arcs)
    expect(page.get_by_text("1 of its 2 variables match")).to_be_visible()
    choose(page, "Variable for coughing", "cough")
    expect(page.get_by_text("Each of its variables matches")).to_be_visible()

    page.get_by_role("button", name="More about this dataset").click()
    page.get_by_role("menuitem", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    page.wait_for_url("/")
    assert server.client.get(f"/api{path}").status_code == 404
    expect(page.get_by_role("button", name="More about this dataset")).to_be_hidden()
    assert console_errors == []
    page.go_back()
    expect(page.get_by_text("Not found", exact=True)).to_be_visible()
    assert all("404" in error for error in console_errors)
    console_errors.clear()


@pytest.mark.thorough
def test_knowledge_is_edited_and_obeyed(page, server, path, check_accessibility, console_errors):
    page.goto(f"{path}?tab=knowledge")
    first, second = (page.get_by_role("group", name=f"Tier {number}") for number in (1, 2))
    page.get_by_role("button", name="smoker").drag_to(first, steps=8)
    expect(first).to_contain_text("smoker")
    page.get_by_role("button", name="cough").press("Enter")
    page.get_by_role("menuitem", name="Move to tier 2").click()
    expect(second).to_contain_text("cough")
    choose(page, "From", "cough")
    choose(page, "To", "smoker")
    page.get_by_role("button", name="Require").click()
    expect(page.get_by_role("alert").filter(has_text="goes against the tiers")).to_be_visible()
    assert ["422" in error for error in console_errors] == [True]
    console_errors.clear()
    check_accessibility(page)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save as a file").click()
    saved = json.loads(Path(saving.value.path()).read_text())
    assert (saved["tiers"], saved["required"]) == ([["smoker"], ["cough"]], [])

    page.get_by_role("button", name="Learn network").click()
    page.get_by_role("link", name="The run that found it").click()
    page.wait_for_url("/runs/*")
    first_run = page.url
    expect(page.get_by_text("Finished", exact=True)).to_be_visible()
    expect(graph_of(page)).to_have_attribute("aria-busy", "false")
    [arc] = [each for each in read_graph(page)["arcs"] if each["arc"] == ["smoker", "cough"]]
    graph_of(page).click(button="right", position=arc["middle"])
    page.get_by_role("menuitem", name="Forbid and run again").click()
    expect(page).not_to_have_url(first_run)
    run = server.wait_for_run(page.url.rpartition("/")[2])
    assert not [arc for arc in run["result"]["arcs"] if set(arc) == {"smoker", "cough"}]
    page.get_by_role("link", name="Dataset", exact=True).click()
    page.get_by_role("tab", name="Knowledge").click()
    expect(page.get_by_text("smoker → cough")).to_be_visible()
