"""Measurements, gaps, weights, interventions and state names, chosen on the Dataset screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_dataset import choose, stored
from tests.browser.test_dataset_edits import file, press
from tests.io.tables.survey import CLEAN, HEADER, ROWS, as_csv


def dropped(page, text):
    page.goto("/")
    page.get_by_label("Upload a table").set_input_files(file("table.csv", text))
    page.wait_for_url("/datasets/*")
    return "/datasets/" + page.url.rpartition("/")[2]


def more(page, title):
    press(page, "More choices")
    page.get_by_role("menuitem", name=title).click()


def apply(page):
    page.get_by_role("dialog").get_by_role("heading").click()  # Closes a list of options.
    press(page, "Apply")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_measurements_are_kept_and_one_click_from_bins(page, server):
    dropped(page, CLEAN)
    flow = page.get_by_role("listitem", name="peak flow")
    mean = sum(float(row[3]) for row in ROWS) / len(ROWS)
    expect(flow).to_contain_text(f"Mean {mean:.4g}")
    page.get_by_label("Measurements").select_option("5")
    expect(flow).to_contain_text("in 5 bins")
    page.get_by_label("A value at a cut point").select_option("above")
    expect(flow).to_contain_text(">=")
    page.get_by_label("Measurements").select_option("keep")
    press(page, "Cut into bins")
    press(page, "Keep as a measurement")
    expect(flow).to_contain_text("Mean")

    press(page, "Learn network")
    page.wait_for_url(re.compile("/networks/"))
    run = server.wait_for_run(page.url.rpartition("/")[2].partition("?")[0])
    assert run["settings"]["choice"]
    assert run["result"]["measurements"] == ["peak flow"]
    assert {"smoker", "peak flow"} in [set(arc) for arc in run["result"]["arcs"]]


@pytest.mark.thorough
def test_gap_codes_are_marked_in_many_columns_and_shared_gaps_shown(page, server):
    rows = [
        [*row[:3], *([999, -99] if n % 5 == 0 else [row[3], 20 + n % 31]), "uvw"[n % 3]]
        for n, row in enumerate(ROWS)
    ]
    content = as_csv([[*HEADER, "age", "mark"], *rows]).encode()
    path = f"/datasets/{server.upload('coded.csv', content, rules_off=['gap_codes'])}"
    page.goto(path)
    press(page, "Treat them all as gaps")
    expect(page.get_by_text("Missing together: peak flow and age. 18 rows lack")).to_be_visible()
    more(page, "Mark gap codes")
    page.get_by_role("combobox", name="Codes").fill("w")
    choose(page, "In the columns", "mark")
    apply(page)
    page.get_by_role("listitem", name="mark").get_by_text("Keep as a state").click()
    expect(page.get_by_role("listitem", name="mark")).to_contain_text("(missing) 33%")
    columns = stored(server, path)["profile"]["columns"][3:]
    found = [(column["gaps"], column["gap_policy"]) for column in columns]
    assert found == [(18, "infer"), (18, "infer"), (30, "state")]
    page.get_by_label("Gaps", exact=True).select_option("Drop those rows (72 remain)")
    expect(page.get_by_text("The search sees 72 of 90 rows.")).to_be_visible()


@pytest.mark.thorough
def test_weights_interventions_and_a_choice_of_rows_combine(page, server, check_accessibility):
    rows = [[*row[:3], 1 + n % 3, ["none", "Smoker"][n % 2]] for n, row in enumerate(ROWS)]
    path = dropped(page, as_csv([[*HEADER[:3], "people", "trial"], *rows]))
    more(page, "Counts or weights")
    choose(page, "Column", "people")
    apply(page)
    expect(page.get_by_text("90 rows · 180 cases · 4 variables")).to_be_visible()
    more(page, "Interventions")
    choose(page, "The column that tells what was set", "trial")
    check_accessibility(page)
    apply(page)
    more(page, "Keep only some rows")
    choose(page, "Add a column", "town")
    choose(page, "town", "Bath")
    apply(page)
    cases = sum(row[3] for row in rows if row[0] == "Bath")
    expect(page.get_by_text(f"{cases} cases · 3 variables")).to_be_visible()
    chosen = stored(server, path)["preparation"]
    assert chosen["interventions"] == {"column": "trial", "targets": {"Smoker": ["smoker"]}}
    page.get_by_role("note").filter(has_text="is 'Bath'").get_by_text("Change").click()
    press(page, "Remove the condition on town")
    apply(page)
    expect(page.get_by_text("180 cases")).to_be_visible()
    more(page, "Hold out rows")
    page.get_by_label("Held-out rows").select_option("0.2")
    apply(page)
    expect(page.get_by_text("144 cases")).to_be_visible()


@pytest.mark.thorough
def test_states_are_renamed_and_reordered(page, server):
    path = dropped(page, CLEAN)
    for state, name in (("no", "never"), ("never", "not at all")):
        press(page, "Edit smoker")
        press(page, "Rename or reorder the states")
        page.get_by_label(f"Name of {state}").fill(name)
        press(page, "Move yes up")
        apply(page)
    states = stored(server, path)["profile"]["columns"][1]["states"]
    smokers = sum(row[1] == "yes" for row in ROWS)
    assert states == [
        {"name": "yes", "rows": smokers},
        {"name": "not at all", "rows": 90 - smokers},
    ]


def test_the_gaussian_example_keeps_its_numbers(page):
    page.goto("/")
    page.get_by_label("Rows").fill("200")
    page.get_by_role("button", name=re.compile("E. coli.*Strimmer")).click()
    expect(page.get_by_role("listitem", name="aceB")).to_contain_text("Mean")
