import csv
import re

import pytest
from defusedxml import ElementTree
from playwright.sync_api import expect

from antecede.io.networks import example_network, write_network
from tests.runs import chain_csv


def save(page, click):
    with page.expect_download() as saved:
        click()
    return saved.value.path().read_bytes()


def test_build_an_experiment_and_read_its_results(page, server, check_accessibility):
    dataset = server.upload("chain.csv", chain_csv(variables=10))
    page.goto(f"/experiments/new?dataset={dataset}")

    vary = page.get_by_label("Vary or set an option")
    vary.select_option("population")
    page.get_by_placeholder("Type values").press_sequentially("4 10 ")
    vary.select_option("crossover")
    for name in ("cx", "ap"):
        page.get_by_role("group", name="Crossover").get_by_text(name, exact=True).click()
    page.get_by_role("button", name="Add an algorithm").click()
    page.get_by_role("group", name="Search 2").get_by_label("Algorithm").select_option("k2")
    page.get_by_label("Search 2").get_by_label("Label").fill("=K2 <b>alone</b>")
    page.get_by_role("textbox", name="Repeats").fill("3")
    page.get_by_role("textbox", name="Factor evaluation limit").fill("2,000")
    page.get_by_role("textbox", name="Seed").fill("1")
    expect(page.get_by_role("status", name="Size")).to_have_text("5 cells × 3 repeats = 15 runs")
    check_accessibility(page)
    page.get_by_role("button", name="Start the experiment").click()

    expect(page.get_by_text("15 of 15 runs finished")).to_be_visible()
    expect(page.locator("a[data-status=finished]")).to_have_count(15)
    experiment = server.client.get(f"/api/experiments/{page.url.rsplit('/', 1)[1]}").json()

    page.get_by_role("tab", name="Plots").click()
    expect(page.get_by_role("img", name="the score gap in 5 groups")).to_be_visible()
    expect(page.get_by_role("img", name="5 curves")).to_be_visible()
    expect(
        page.get_by_role("img", name="Mean score gap by algorithm and population")
    ).to_be_visible()
    for plot in (
        "Score gap by cell",
        "Median curves",
        "Expected running time",
        "Targets reached",
        "Heat map",
    ):
        page.get_by_role("region", name=plot).get_by_label("Save the plot").click()
        picture = save(page, page.get_by_role("menuitem", name="SVG").click)
        assert "=K2 <b>alone</b>" in ElementTree.fromstring(picture).itertext()
        expect(page.get_by_role("menu")).to_have_count(0)
    page.get_by_role("region", name="Heat map").get_by_label("Save the plot").click()
    assert save(page, page.get_by_role("menuitem", name="PNG").click).startswith(b"\x89PNG")

    page.get_by_role("tab", name="Tables").click()
    page.get_by_role("textbox", name="Target score").fill("0")
    expect(page.get_by_text("the score that you typed")).to_be_visible()
    button = page.get_by_role("region", name="Scores and costs").get_by_text("CSV", exact=True)
    table = list(csv.DictReader(save(page, button.click).decode("utf-8-sig").splitlines()))
    means = [cell["figures"]["mean"] for cell in experiment["cells"]]
    assert [float(row["Mean"]) for row in table] == pytest.approx(means, rel=1e-15)
    assert (table[-1]["Cell"], table[-1]["Success, %"]) == ("'=K2 <b>alone</b>", "0")

    page.get_by_role("tab", name="Tests").click()
    page.get_by_label("Control").select_option(index=1)
    expect(page.get_by_role("table", name="Pairs").get_by_role("row")).to_have_count(1 + 4)
    page.get_by_label("Group runs by").select_option("crossover")
    page.get_by_label("Population", exact=True).select_option("4")
    page.reload()
    expect(page.get_by_role("table", name="score gap by crossover")).to_contain_text("F(1, 4)")
    check_accessibility(page)

    page.get_by_role("tab", name="Grid").click()
    page.get_by_role("group", name="population 4 · crossover cx").get_by_role("link").last.click()
    expect(page).to_have_url(re.compile(f"/runs/{experiment['cells'][0]['runs'][2]['id']}"))


@pytest.mark.thorough
def test_stop_continue_and_delete(page, server):
    dataset = server.upload("chain.csv", chain_csv())
    design = {"dataset_id": dataset, "arms": [{"algorithm": "random"}], "time_limit": 600}
    experiment = server.client.post("/api/experiments", json=design).json()["id"]
    try:
        page.goto(f"/experiments/{experiment}")
        expect(page.locator("a[data-status=running]")).to_have_count(1)

        page.get_by_role("button", name="Stop").click()
        expect(page.locator("a[data-status=stopped]")).to_have_count(10)
        page.get_by_role("button", name="Continue").click()
        expect(page.locator("a[data-status=queued]")).to_have_count(9)
        page.get_by_role("button", name="Stop").click()
        expect(page.locator("a[data-status=stopped]")).to_have_count(10)

        page.get_by_role("button", name="Delete the experiment").click()
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect(page.get_by_role("heading", name="Your experiments")).to_be_visible()
        assert server.client.get(f"/api/experiments/{experiment}").status_code == 404
    finally:
        server.client.post(f"/api/experiments/{experiment}/stop")


@pytest.mark.thorough
def test_the_2010_study_from_its_card(page):
    page.goto("/experiments")
    card = page.get_by_role("region", name="Wu et al. 2010")
    card.get_by_label("Repeats").fill("1")
    asia = write_network(example_network("asia"), "bif")
    with page.expect_file_chooser() as chooser:
        card.get_by_label("Car network").click()
    chooser.value.set_files({"name": "chest.bif", "mimeType": "text/plain", "buffer": asia})
    card.get_by_role("button", name="Run the study").click()

    page.get_by_role("tab", name="Beside the paper").click()

    expect(page.get_by_role("table", name="Table 3: Asia")).to_contain_text("−11,167.3")
    expect(page.get_by_role("table", name="Claim by claim")).to_contain_text("Asia: the best mean")
    expect(page.get_by_role("img", name="the score in 7 groups")).to_be_visible()


@pytest.mark.thorough
def test_the_builder_reads_numbers_as_printed_and_carries_nothing_unseen(page, server):
    dataset = server.upload("chain.csv", chain_csv())
    variable = server.get_run(server.start_run(dataset, algorithm="k2"))["variables"][0]
    design = {"dataset_id": dataset, "arms": [{"algorithm": "k2ga"}], "repeats": 1}
    unseen = {"knowledge": {"roots": [variable]}, "target": -5, "max_evaluations": 5}
    earlier = server.client.post("/api/experiments", json=design | unseen).json()["id"]
    page.goto(f"/experiments/{earlier}")
    page.get_by_role("link", name="Vary it").click()
    start = page.get_by_role("button", name="Start the experiment")
    expect(page.get_by_label("Knowledge")).to_contain_text("The earlier experiment's 1 rule")

    page.get_by_role("textbox", name="Repeats").fill("")
    expect(start).to_be_disabled()
    page.get_by_role("textbox", name="Repeats").fill("1")
    page.get_by_label("Vary or set an option").select_option("population")
    page.get_by_placeholder("Type values").fill("1")
    expect(page.get_by_role("alert").last).to_have_text("Population must be at least 2.")
    page.get_by_placeholder("Type values").fill("1,500 2,500")
    expect(page.get_by_role("status", name="Size")).to_have_text("2 cells × 1 repeat = 2 runs")
    start.dblclick()

    expect(page.get_by_text("2 of 2 runs finished")).to_be_visible()
    listed = server.client.get("/api/experiments", params={"dataset_id": dataset}).json()
    varied = server.client.get(f"/api/experiments/{listed['items'][0]['id']}").json()["design"]
    assert listed["total"] == 2
    assert varied["arms"][0]["options"] == {"population": [1500, 2500]}
    assert (varied["knowledge"]["roots"], varied["target"]) == ([], None)


@pytest.mark.thorough
def test_searches_are_compared_across_networks_and_sizes(page, check_accessibility):
    page.goto("/experiments/new")
    page.get_by_label("Datasets", exact=True).first.press("Backspace")
    for network in ("Asia", "Sachs"):
        page.get_by_label("Networks to sample").first.fill(network)
        page.get_by_role("option", name=network, exact=True).click()
    page.get_by_label("Sample sizes").fill("50 1,000")
    page.get_by_role("button", name="Add an algorithm").click()
    page.get_by_role("group", name="Search 2").get_by_label("Algorithm").select_option("k2")
    page.get_by_role("textbox", name="Repeats").fill("1")
    page.get_by_role("group", name="Search 2").get_by_label("Its own budget").check()
    expect(page.get_by_role("note")).to_contain_text("2 searches need 6 datasets")
    page.get_by_role("button", name="Start the experiment").click()
    expect(page.get_by_text("8 of 8 runs finished")).to_be_visible()

    page.get_by_role("tab", name="Across data").click()
    expect(page.get_by_role("img", name="Score gap against rows on Sachs")).to_be_visible()
    page.get_by_label("Measure").select_option("evaluations")
    expect(page.get_by_role("img", name="diagram: K2 (1.00), K2GA (2.00)")).to_be_visible()
    means = page.get_by_role("region", name="Mean evaluations by data")
    latex = save(page, means.get_by_role("button", name="LaTeX").click).decode()
    assert re.search(r"Sachs, 1,000 rows & [\d,]+ & 1 \\\\", latex)
    check_accessibility(page)

    page.get_by_role("tab", name="Tables").click()
    expect(page.get_by_role("table", name="Accuracy")).to_contain_text("PrecisionRecallF1")
    every = save(page, page.get_by_role("button", name="Every run as CSV").click)
    runs = list(csv.DictReader(every.decode("utf-8-sig").splitlines()))
    assert len({run["seed"] for run in runs}) == 8
    assert all(run[name] for run in runs for name in ("gap", "f1", "held_out", "seconds"))


@pytest.mark.thorough
def test_the_1996_study_switches_between_its_readings_and_is_deleted_whole(page, server):
    asia = {"network": ("chest.bif", write_network(example_network("asia"), "bif"))}
    started = server.client.post("/api/studies/larranaga-1996", data={"repeats": 10}, files=asia)
    first = started.json()["items"][0]["id"]
    page.goto(f"/experiments/{first}")
    switch = page.get_by_role("region", name="Reading of the paper")

    switch.get_by_text("Copies admitted", exact=True).click()
    switch.get_by_role("button", name="Run this reading").click()

    expect(page.get_by_role("heading", level=1)).to_contain_text("(Copies admitted)")
    switch.get_by_text("CX's copies mutated", exact=True).click()
    expect(page).to_have_url(re.compile(f"/experiments/{first}"))
    # A page that still polled would log the 404 that follows the deletion.
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    page.get_by_role("button", name="Delete the experiment").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 experiments with 1,700 runs")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("heading", name="Your experiments")).to_be_visible()
    expect(page.get_by_role("link", name="Larrañaga et al. 1996: chest")).to_have_count(0)


@pytest.mark.thorough
def test_step_through_how_a_child_is_made(page, server, check_accessibility):
    dataset = server.upload("chain.csv", chain_csv(variables=10))
    options = {"population": 6, "crossover": "pos", "crossover_rate": 1, "mutation_rate": 1}
    run = server.start_run(dataset, algorithm="k2ga", seed=1, options=options)
    server.wait_for_run(run)
    page.goto(f"/runs/{run}")
    view = page.get_by_role("region", name="How a child is made")
    cells = view.get_by_role("cell")

    expect(view.get_by_role("status")).to_contain_text("Parent B scores −")
    view.get_by_text("Crossover", exact=True).click()
    expect(view.get_by_role("status")).to_contain_text("The crossover pos took")
    rows = list(zip(*[iter(cells.all_text_contents())] * 4, strict=True))
    assert all(crossed == f"B{second}" for _, second, crossed, _ in rows if crossed[0] == "B")
    assert {crossed[0] for _, _, crossed, _ in rows} == {"A", "B"}
    view.get_by_text("Selection", exact=True).click()
    expect(view.get_by_role("status")).to_contain_text("the worst member")
    view.get_by_label("A later child").click()
    expect(view.get_by_role("heading")).not_to_have_text("How child 1 was made")
    expect(page.get_by_role("group", name="beat their parents")).to_contain_text("%")
    check_accessibility(page)
