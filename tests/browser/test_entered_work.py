"""What is typed or clicked is taken as it was meant: once, and never as something else."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.checks import run_shown
from tests.runs import chain_csv


@pytest.fixture
def dataset(server):
    return server.upload("entered.csv", chain_csv())


def runs_of(server, dataset):
    page = server.client.get("/api/runs", params={"dataset_id": dataset}).json()
    return [run["id"] for run in page["items"]]


def test_numbers_are_read_as_printed_and_a_double_click_starts_one_run(page, server, dataset):
    page.goto(f"/datasets/{dataset}/new-run?algorithm=k2ga")
    start = page.get_by_role("button", name="Start the search")
    page.get_by_label("Time limit").fill("22,5")
    expect(page.get_by_text("“22,5” is not a clear number")).to_be_visible()
    start.click()
    page.get_by_label("Time limit").fill("1e2")
    page.get_by_label("Evaluation limit", exact=True).press_sequentially("1,000")
    page.get_by_label("Target score").fill("−1,512.44")
    start.dblclick()

    settings = run_shown(page, server)["settings"]
    assert (settings["time_limit"], settings["max_evaluations"]) == (100, 1000)
    assert settings["options"]["target"] == -1512.44
    assert len(runs_of(server, dataset)) == 1

    first = page.url
    page.get_by_role("button", name="Run again").dblclick(delay=60)
    expect(page).not_to_have_url(first)
    assert run_shown(page, server)["status"] == "finished"
    assert len(runs_of(server, dataset)) == 2


@pytest.mark.thorough
def test_delete_spares_a_run_that_left_the_list_and_passes_one_that_is_gone(
    page, server, dataset, console_errors
):
    left, gone, last = (
        server.start_run(dataset, name=f"ticked {name}") for name in ("left", "gone", "last")
    )
    server.wait_for_run(last)
    page.goto("/runs?q=ticked")
    for name in ("left", "gone", "last"):
        page.get_by_role("checkbox", name=f"Select ticked {name}").check()
    page.get_by_role("button", name="Rename ticked left").click()
    page.get_by_role("textbox", name="Name").fill("kept")
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 selected")).to_be_visible()
    server.client.delete(f"/api/runs/{gone}")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()

    expect(page.get_by_text("No run matches")).to_be_visible()
    assert runs_of(server, dataset) == [left]
    assert all("404" in error for error in console_errors)
    console_errors.clear()


@pytest.mark.thorough
def test_a_failed_rename_keeps_the_name_and_a_deleted_run_is_gone_after_back(
    page, server, dataset, console_errors
):
    run = server.wait_for_run(server.start_run(dataset))["id"]
    page.goto(f"/runs/{run}")
    page.get_by_role("button", name="More actions").click()
    page.get_by_role("menuitem", name="Rename").click()
    name = page.get_by_role("textbox", name="Name")
    name.fill("A long name")
    page.context.set_offline(True)
    name.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The server does not answer")
    page.context.set_offline(False)
    name.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("A long name")

    page.get_by_role("button", name="More actions").click()
    page.get_by_role("menuitem", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page).to_have_url(re.compile(f"/datasets/{dataset}$"))
    page.go_back()
    expect(page.get_by_text("It may have been deleted")).to_be_visible()
    assert all(re.search("404|DISCONNECTED", error) for error in console_errors)
    console_errors.clear()
