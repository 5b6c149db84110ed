"""The Network page, on tables whose right answers are known."""

import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from antecede.io.networks import example_network, read_network
from tests.browser.checks import as_number, drawn_arcs, figure, graph_of, read_graph, run_shown
from tests.deployments import wait_until

ARCS = [["age", "cure"], ["age", "drug"], ["drug", "cure"]]
# Simpson's paradox: the drug adds 10 points at each age, but the old take it most.
CASES = {
    ("old", "yes"): (1600, 0.4),
    ("old", "no"): (400, 0.3),
    ("young", "yes"): (400, 0.9),
    ("young", "no"): (1600, 0.8),
}


def learn(server, name, lines, **settings):
    form = {"files": {"file": (name, "\n".join(lines).encode())}}
    dataset = server.client.post("/api/datasets", **form).json()["id"]
    return server.wait_for_run(server.start_run(dataset, seed=1, **settings))["network_id"]


@pytest.fixture(scope="module")
def trial(server):
    lines = ["age,drug,cure"]
    for (age, drug), (cases, share) in CASES.items():
        cured = round(cases * share)
        lines += [f"{age},{drug},cured"] * cured + [f"{age},{drug},ill"] * (cases - cured)
    return learn(server, "trial.csv", lines, knowledge={"tiers": [["age"], ["drug"], ["cure"]]})


@pytest.fixture(scope="module")
def doses(server):
    """The level is 10 + 2 per unit of dose, with noise of 1."""
    rng = np.random.default_rng(1)
    dose = rng.normal(50, 5, 2000)
    level = 10 + 2 * dose + rng.normal(0, 1, 2000)
    lines = ["dose,level", *(f"{x:.3f},{y:.3f}" for x, y in zip(dose, level, strict=True))]
    return learn(server, "doses.csv", lines, knowledge={"roots": ["dose"]})


def node(page, variable):
    return graph_of(page).locator(f"[data-variable={variable}]")


def card(page, variable):
    return page.get_by_role("tabpanel").get_by_role("group", name=variable, exact=True)


def choose(page, label, variable):
    page.get_by_role("tabpanel").get_by_label(label, exact=True).first.click()
    page.get_by_role("option", name=variable, exact=True).click()


def numbers_in(locator):
    return [as_number(text) for text in re.findall(r"−?\d[\d,]*\.?\d*", locator.inner_text())]


def saved_file(page, opener, item):
    page.get_by_role("button", name=opener).click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name=item).click()
    return download.value


def test_observing_and_setting_differ_under_confounding(page, trial, check_accessibility):
    page.goto(f"/runs/{trial}")
    page.get_by_role("link", name="Use the network").click()
    expect(node(page, "cure")).to_contain_text("60%")

    node(page, "drug").locator("[data-state=yes]").click()
    expect(node(page, "cure").locator("[data-state=cured]")).to_contain_text(re.compile("−10.*50%"))

    page.get_by_text("Set", exact=True).first.click()
    card(page, "drug").get_by_role("button", name="yes").click()
    page.reload()
    expect(node(page, "cure").locator("[data-state=cured]")).to_contain_text("65%")
    expect(card(page, "cure")).to_contain_text("50.0% if only observed")
    expect(page.get_by_text("adjust for age")).to_be_visible()
    assert [arc["arc"] for arc in read_graph(page)["arcs"] if arc["cut"]] == [["age", "drug"]]
    check_accessibility(page)

    page.get_by_role("link", name="The run that found it").click()
    expect(page).to_have_url(re.compile(f"/runs/{trial}$"))


def test_hidden_causes_redraw_the_marks_and_move_no_node(page, trial):
    page.goto(f"/networks/{trial}")
    expect(node(page, "cure")).to_contain_text("60%")
    place, switch = node(page, "cure").bounding_box(), page.get_by_label("Allow for hidden causes")
    switch.click()
    expect(graph_of(page).locator("[data-mark='o->'] [data-circle]")).to_have_count(3)
    expect(page.get_by_text("Causes, or shares a hidden cause")).to_be_visible()
    assert node(page, "cure").bounding_box() == place
    assert "age o-> drug" in saved_file(page, "Export", "PAG for Tetrad").path().read_text()
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        switch.click()
    expect(graph_of(page).locator("[data-mark]")).to_have_count(0)


def test_an_old_answer_never_stands_under_new_evidence(page, trial):
    page.goto(f"/networks/{trial}")
    cured = card(page, "cure").get_by_role("button", name="cured")
    expect(cured).to_contain_text("60.0%")
    held = []
    page.route("**/query", lambda request: held.append(request))
    with page.expect_request("**/query"):
        card(page, "age").get_by_role("button", name="young").click()
    expect(cured).to_have_accessible_name("cured –")
    held.pop().continue_()
    expect(cured).to_contain_text(re.compile("81.9%|82.0%"))


@pytest.mark.thorough
def test_drivers_are_ranked_by_observing_and_by_setting(page, trial, check_accessibility):
    page.goto(f"/networks/{trial}?tab=target")
    choose(page, "Target", "cure")
    page.get_by_label("Its state").select_option("cured")

    expect(page.get_by_text("where it stands now, 60.0%")).to_be_visible()
    expect(page.get_by_role("img", name="Tornado chart of 2 drivers of cure")).to_be_visible()
    age, drug = page.get_by_role("list", name="Drivers").get_by_role("listitem").all()
    assert numbers_in(age) == pytest.approx([38, 82, 38, 82], abs=0.15)
    assert numbers_in(drug) == pytest.approx([50, 70, 55, 65], abs=0.15)
    expect(drug).to_contain_text(re.compile("Observing: .* at yes, .* at no.*Adjust for age"))
    check_accessibility(page)


def test_edits_are_scored_refused_undone_and_saved(
    page, server, trial, console_errors, check_accessibility
):
    page.goto(f"/networks/{trial}?tab=edit")
    arc = next(each for each in read_graph(page)["arcs"] if each["arc"] == ["age", "cure"])
    graph_of(page).click(position=arc["middle"])
    page.get_by_role("button", name="Reverse the arc").click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("cycle: .*'drug' →"))
    page.get_by_role("button", name="Delete the arc").click()
    expect(page.get_by_text("Refitted: cure.")).to_be_visible()
    family = server.client.get(f"/api/runs/{trial}/family", params={"variable": "cure"}).json()
    cost = next(each["removal_cost"] for each in family["parents"] if each["name"] == "age")
    change = as_number(figure(page, "Change in score").inner_text())
    assert change == pytest.approx(-cost, abs=0.005)
    check_accessibility(page)

    node(page, "age").hover()
    node(page, "age").locator("[data-handle]").hover()
    page.mouse.down()
    node(page, "cure").hover()
    page.mouse.up()
    expect(figure(page, "Change in score")).to_have_text("0.00")
    page.reload()
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.get_by_text("1 unsaved edit")).to_be_visible()
    export = saved_file(page, "Export", "Hugin NET")
    assert sorted(map(list, read_network(export.path().read_bytes(), "a.net").arcs)) == ARCS[1:]

    page.get_by_role("button", name="Save as a new network").click()
    page.get_by_role("textbox", name="Name").fill("No direct effect")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("No direct effect")
    assert drawn_arcs(page) == ARCS[1:]
    assert sorted(server.client.get(f"/api/networks/{trial}").json()["arcs"]) == ARCS
    assert ["422" in error for error in console_errors] == [True]
    console_errors.clear()

    page.get_by_role("button", name="More actions").click()
    page.get_by_role("menuitem", name="Compare with others").click()
    expect(page.get_by_role("region", name="B: No direct effect")).to_contain_text("1 deleted")


@pytest.mark.thorough
def test_running_again_with_a_rule_says_what_changed(page, server):
    lines = ["a,b", *["x,x", "y,y"] * 40, *["x,y", "y,x"] * 5]
    network = learn(server, "rule.csv", lines, knowledge={"roots": ["a"]})
    page.goto(f"/networks/{network}?tab=edit")
    choose(page, "From", "a")
    choose(page, "To", "b")
    page.get_by_role("button", name="Run again with this rule").click()
    page.get_by_role("menuitem", name="Forbid and run again").click()

    assert run_shown(page, server)["result"]["arcs"] == []
    expect(page.get_by_role("alert", name="What the rule changed")).to_contain_text(
        "Deleted a → b."
    )


@pytest.mark.thorough
def test_new_rows_come_back_with_predictions(page, trial, check_accessibility):
    page.goto(f"/networks/{trial}?tab=predict&target=cure")
    rows = b"drug,age\nyes,young\nno,\nno,ancient\n"
    page.get_by_label("Rows to predict").set_input_files(
        {"name": "new.csv", "mimeType": "text/csv", "buffer": rows}
    )
    expect(page.get_by_text("Predicted 3 rows")).to_be_visible()
    expect(page.get_by_role("tabpanel").get_by_role("note")).to_contain_text("ancient")
    check_accessibility(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as CSV").click()

    assert saved.value.suggested_filename == "new-predicted.csv"
    table = csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines())
    chances = [float(row["cure=cured"]) for row in table]
    assert chances == pytest.approx([0.9, 0.7, 0.7], abs=0.005)


@pytest.mark.thorough
def test_cross_validation_and_missed_dependences(page, server, trial, check_accessibility):
    page.goto(f"/networks/{trial}?tab=check&target=cure")
    page.get_by_label("Folds").fill("2")
    page.get_by_role("button", name="Cross-validate").dblclick()

    row = page.get_by_role("table", name="Accuracy").get_by_role("row", name="Network")
    expect(row).to_contain_text("72.0%")  # The young are called cured, and the old ill.
    confusion = page.get_by_role("region", name="Confusion matrix").locator("tbody")
    assert numbers_in(confusion) == [1640, 760, 360, 1240]
    expect(page.get_by_role("img", name=re.compile("ROC curve|Calibration"))).to_have_count(2)
    check_accessibility(page)

    edited = {"network_id": trial, "arcs": [["age", "cure"]]}
    without_drug = server.client.post("/api/networks", json=edited).json()["id"]
    page.goto(f"/networks/{without_drug}?tab=check&check=dependences")
    page.get_by_role("button", name="age and drug").click()
    page.get_by_role("button", name="Add the arc").click()
    expect(page.get_by_role("list", name="Edits")).to_have_text("Added age → drug")


def test_measurements_take_numbers_and_show_coefficients(page, doses, check_accessibility):
    page.goto(f"/networks/{doses}")
    page.get_by_label("Value of dose").fill("6e1")
    page.keyboard.press("Enter")
    expect(card(page, "level")).to_contain_text("± 1.0 from")
    assert numbers_in(card(page, "level")) == pytest.approx(
        [130, 1, 110, 130, 90, 128.4, 131.6], abs=0.2
    )

    page.goto(f"/runs/{doses}?tab=variables&variable=level")
    slope = page.get_by_role("table", name="Coefficients").get_by_role("row", name="dose")
    expect(slope).to_be_visible()
    estimate, low, high = numbers_in(slope)
    assert estimate == pytest.approx(2, abs=0.02)
    assert high - low == pytest.approx(2 * 1.96 / (5 * 2000**0.5), abs=0.002)
    expect(page.get_by_role("img", name="level against dose")).to_be_visible()
    check_accessibility(page)

    page.goto(f"/networks/{doses}?tab=check&target=level")
    page.get_by_label("Folds").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="Predicted against actual")).to_be_visible()
    rmse, r2 = numbers_in(page.get_by_role("row", name="Network"))
    assert (rmse, r2) == (pytest.approx(1, abs=0.06), pytest.approx(0.99, abs=0.002))


@pytest.mark.thorough
def test_the_figure_keeps_own_names_and_positions(page, server, trial, check_accessibility):
    copy = server.client.post("/api/networks", json={"network_id": trial, "arcs": ARCS}).json()
    page.goto(f"/networks/{copy['id']}?tab=figure")
    page.get_by_role("switch", name="Probabilities in the nodes").uncheck()
    page.get_by_label("Name of drug").fill("<b>Drug</b>")
    page.keyboard.press("Enter")
    expect(node(page, "drug")).to_contain_text("<b>Drug</b>")
    node(page, "age").hover()
    page.mouse.down()
    page.mouse.move(150, 300, steps=3)
    page.mouse.up()
    dragged = read_graph(page)["positions"]
    wait_until(lambda: server.client.get(f"/api/networks/{copy['id']}").json()["positions"], "it")

    page.reload()
    for name, position in read_graph(page)["positions"].items():
        assert position == pytest.approx(dragged[name], abs=1)
    check_accessibility(page)
    picture = ElementTree.fromstring(saved_file(page, "Save the graph", "SVG").path().read_bytes())
    words = set(picture.itertext())
    assert {"<b>Drug</b>", "Tier 1", "Tier 3"} <= words
    assert "cured" not in words


@pytest.mark.thorough
def test_a_network_file_opens_without_data(page, server, check_accessibility):
    asia = server.client.post("/api/networks", json={"example": "asia"}).json()["id"]
    bif = server.client.get(f"/api/networks/{asia}/export").content
    page.goto("/networks")
    expect(page.get_by_role("table", name="Networks")).to_contain_text("Opened without data")
    check_accessibility(page)
    page.get_by_label("Open a network file").set_input_files(
        {"name": "short-lived.bif", "mimeType": "text/plain", "buffer": bif}
    )

    card(page, "smoke").get_by_role("button", name="yes").click()
    expect(card(page, "lung").get_by_role("button", name="yes")).to_contain_text("10.0%")
    assert drawn_arcs(page) == sorted(map(list, example_network("asia").arcs))
    page.get_by_role("tab", name="Variable").click()
    choose(page, "Variable", "lung")
    expect(page.get_by_role("row", name="99.0%")).to_have_text("no1.0%99.0%")
    page.get_by_role("tab", name="Edit").click()
    expect(page.get_by_text("This network has no data")).to_be_visible()

    page.get_by_role("button", name="More actions").click()
    page.get_by_role("menuitem", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("table", name="Networks")).not_to_contain_text("short-lived")


@pytest.mark.thorough
def test_an_averaged_network_is_queried_and_compared(page, server, trial):
    server.client.post(f"/api/runs/{trial}/confidence", json={"resamples": 4})
    page.goto(f"/runs/{trial}?tab=confidence&network=averaged")
    expect(page.get_by_text("4 resamples", exact=True)).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Use the averaged network").click()
    expect(page.get_by_text("Averaged at 50%").first).to_be_visible()
    expect(card(page, "age").get_by_role("button", name="old")).to_contain_text("50.0%")
    expect(graph_of(page)).to_contain_text("100%")

    page.goto(f"/compare?runs={trial}")
    page.get_by_label("Add a network").select_option(label="A: Automatic, averaged at 50%")
    expect(page.get_by_role("region", name="B: ")).to_contain_text("0 added")


@pytest.mark.thorough
def test_weak_predictors_are_named_though_they_curve(page, server):
    rng = np.random.default_rng(1)
    dose, height, income = rng.normal(size=(3, 500))
    cured = 2 * dose + rng.logistic(size=500) > 0
    rows = zip(dose, height, np.exp(income), cured, strict=True)
    lines = ["dose,height,income,cured", *(",".join(map(str, row)) for row in rows)]
    network = learn(server, "weak.csv", lines, target="cured", knowledge={"leaves": ["cured"]})
    page.goto(f"/runs/{network}?tab=variables&variable=cured")
    expect(page.get_by_role("region", name="Weak predictors")).to_contain_text("height, income")
