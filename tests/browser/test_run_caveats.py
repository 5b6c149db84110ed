"""The Run page says what was chosen, and what its figures rest on."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.browser.checks import run_shown
from tests.runs import chain_csv


@pytest.mark.thorough
def test_the_form_offers_a_metrics_own_options_and_auto_says_its_choice(page, server):
    dataset = server.upload("metrics.csv", chain_csv())
    page.goto(f"/datasets/{dataset}/new-run")
    expect(page.get_by_label("Arc cost")).to_have_attribute("placeholder", "automatic")
    page.get_by_role("button", name="Start the search").click()
    chosen = run_shown(page, server)
    assert chosen["settings"]["arc_cost"] > 0
    page.get_by_role("tab", name="Settings").click()
    expect(page.get_by_text(chosen["settings"]["choice"])).to_be_visible()

    page.goto(f"/datasets/{dataset}/new-run?from={chosen['id']}")
    page.get_by_label("Metric", exact=True).select_option("bdeu")
    expect(page.get_by_label("Arc cost")).to_have_value("")
    page.get_by_label("Equivalent sample size").fill("5")
    page.get_by_label("Arc cost").fill("2.5")
    page.get_by_role("button", name="Start the search").click()
    settings = run_shown(page, server)["settings"]
    wanted = {"metric": "bdeu", "ess": 5, "arc_cost": 2.5, "choice": None}
    assert {name: settings[name] for name in wanted} == wanted


def test_a_query_marks_a_combination_without_data_and_a_replay_hides_the_final_family(page, server):
    rows = "0,0,no\n" * 40 + "0,1,yes\n" * 30 + "0,1,no\n" * 10 + "1,0,yes\n" * 20
    dataset = server.upload("unseen.csv", f"a,b,c\n{rows}".encode())
    knowledge = {"required": [["a", "c"], ["b", "c"]], "roots": ["a", "b"]}
    run = server.wait_for_run(server.start_run(dataset, knowledge=knowledge))["id"]
    page.goto(f"/runs/{run}?tab=query&evidence=a%3D1%26b%3D1&variable=c")
    expect(page.get_by_role("group", name="c", exact=True)).to_contain_text("without data")

    page.get_by_role("tab", name="Variables").click()
    expect(page.get_by_role("img", name="Convergence plot")).to_be_visible()
    page.get_by_role("slider", name="Replay").press("Home")
    expect(page.get_by_text("Parents of c at this step")).to_be_visible()
    expect(page.get_by_role("region", name="Probability table")).to_have_count(0)
    page.get_by_role("button", name="End the replay").click()
    expect(page.get_by_role("region", name="Probability table")).to_be_visible()


@pytest.mark.thorough
def test_rounds_of_filling_gaps_are_listed_and_shared_gaps_are_flagged(page, server):
    chance = random.Random(1)
    answers = [",".join(chance.choices("xy", k=3)) for _ in range(400)]
    content = "\n".join(["a,b,c", *answers, *["x,,", "y,,"] * 100]).encode()
    inferred = server.upload("skipped.csv", content)
    page.goto(f"/runs/{server.start_run(inferred, seed=1)}")
    assert run_shown(page, server)["result"]["arcs"] == []
    expect(page.get_by_role("table", name="Rounds").get_by_role("row").nth(2)).to_be_visible()

    as_states = server.upload("skipped.csv", content, gaps="state")
    page.goto(f"/runs/{server.start_run(as_states, seed=1)}")
    assert len(run_shown(page, server)["flagged"]) == 1
    expect(page.get_by_role("region", name="Graph").get_by_text("gaps")).to_be_visible()
    expect(page.get_by_role("note")).to_contain_text("Resting on shared gaps")
    page.get_by_role("button", name=re.compile(r"\d notes?")).click()
    expect(page.get_by_role("dialog")).to_contain_text("2 variables have gaps")
