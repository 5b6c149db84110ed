"""The ordering workbench, checked against the referee's K2."""

import re

from playwright.sync_api import expect

from tests.browser.checks import as_number, as_shown, drawn_arcs, figure, run_shown


def drag(page, chip, onto):
    start, end = (each.bounding_box() for each in (chip, onto))
    page.mouse.move(start["x"] + 20, start["y"] + 10)
    page.mouse.down()
    page.mouse.move(end["x"] + 20, end["y"] + 10, steps=8)
    expect(page.get_by_text(f"over droppable area {onto.get_attribute('title')}.")).to_be_attached()
    page.mouse.up()


def test_moving_a_variable_reruns_k2_and_its_steps_are_explained(page, server, referee, tmp_path):
    example = {"example": "asia", "rows": 2000, "seed": 1}
    dataset = server.client.post("/api/datasets/example", json=example).json()["id"]
    (tmp_path / "asia.csv").write_bytes(server.client.get(f"/api/datasets/{dataset}/file").content)
    table = referee.read_table(tmp_path / "asia.csv")
    ordering = ["asia", "tub", "smoke", "lung", "bronc", "either", "xray", "dysp"]
    run = server.start_run(dataset, algorithm="k2", metric="k2", options={"ordering": ordering})
    server.wait_for_run(run)
    chips = page.get_by_role("list", name="Ordering", exact=True).get_by_role("button")

    def shows(ordering):
        arcs = referee.k2(table, ordering)
        expect(chips).to_have_text([f"{place} {name}" for place, name in enumerate(ordering, 1)])
        expect(figure(page, "Score")).to_have_text(as_shown(referee.score(table, arcs, "k2")))
        assert drawn_arcs(page) == sorted(map(list, arcs))

    page.goto(f"/runs/{run}")
    page.get_by_role("link", name="Open in the workbench").click()
    shows(ordering)
    drag(page, chips.nth(7), chips.nth(0))
    shows(["dysp", *ordering[:7]])
    page.get_by_role("button", name="Undo").click()
    shows(ordering)
    chips.nth(3).focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    ordering = ["asia", "tub", "smoke", "bronc", "either", "lung", "xray", "dysp"]
    shows(ordering)
    expect(page.get_by_text("Last move: score")).to_be_visible()

    page.keyboard.press("Enter")
    steps = page.get_by_role("region", name="K2's steps for lung")
    first = steps.get_by_role("table").first
    steps.get_by_role("button", name="Show all 5").first.click()
    alone = referee.family_score(table, "lung", [], "k2")
    gains = {
        name: referee.family_score(table, "lung", [name], "k2") - alone for name in ordering[:5]
    }
    ranked = sorted(gains, key=gains.get, reverse=True)
    expect(first.get_by_role("rowheader")).to_have_text(ranked)
    shown = [as_number(text) for text in first.get_by_role("cell").all_inner_texts()]
    assert shown == [round(gains[name], 2) for name in ranked]
    expect(steps).to_contain_text(f"Adds {ranked[0]}")
    expect(steps).to_contain_text("No remaining candidate raises the score.")

    page.reload()
    shows(ordering)
    chips.first.click()
    expect(page.get_by_text("There are no candidates")).to_be_visible()
    page.get_by_role("link", name="Start a search from here").click()
    page.get_by_role("radio", name="K2GA").check()
    page.get_by_role("button", name="Start the search").click()
    expect(page).to_have_url(re.compile("/runs/"))
    settings = run_shown(page, server)["settings"]
    assert (settings["algorithm"], settings["metric"]) == ("k2ga", "k2")
    assert settings["options"]["ordering"] == ordering
