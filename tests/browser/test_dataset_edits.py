"""Edits on the Home, Dataset and Knowledge screens lose nothing, and say what they replace."""

import pytest
from playwright.sync_api import expect

from antecede.io.networks import example_network, write_network
from tests.browser.checks import graph_of
from tests.browser.test_dataset import choose, stored
from tests.io.tables.survey import CLEAN, HEADER, ROWS, as_csv
from tests.io.tables.test_files import GERMAN, TYPED, workbook


@pytest.fixture
def path(server):
    return f"/datasets/{server.upload('survey.csv', CLEAN.encode())}"


def file(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def refusals(console_errors):
    statuses = [error.partition("status of ")[2][:3] for error in console_errors]
    console_errors.clear()
    return statuses


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.thorough
def test_cut_points_are_read_with_the_decimal_comma_of_their_column(page, server):
    path = f"/datasets/{server.upload('german.csv', GERMAN.encode(), measurements='bin')}"
    page.goto(f"{path}?column=peak flow")
    page.get_by_label("Binning").select_option("own")
    page.get_by_label("Cut points", exact=True).fill("4,5; six")
    expect(page.get_by_role("button", name="Apply")).to_be_disabled()
    page.get_by_label("Cut points", exact=True).fill("4,5; 6,25")
    page.get_by_role("button", name="Apply").dblclick()
    expect(page.get_by_role("listitem", name="peak flow")).to_contain_text("(4.5, 6.25]")
    assert len(stored(server, path)["versions"]) == 2


def test_two_windows_do_not_undo_each_other(open_page, server, path, console_errors):
    first, second = open_page(server.url), open_page(server.url)
    for page in (first, second):
        page.goto(path)
        expect(page.get_by_label("Use town")).to_be_checked()
    first.get_by_label("Use town").click()
    expect(first.get_by_text("1 column left out")).to_be_visible()
    second.get_by_label("Use cough").click()
    expect(second.get_by_text("changed in another window")).to_be_visible()
    expect(second.get_by_label("Use town")).not_to_be_checked()
    second.get_by_label("Use cough").click()
    expect(second.get_by_text("2 columns left out")).to_be_visible()

    second.get_by_role("tab", name="Knowledge").click()
    server.client.put(f"/api{path}/knowledge", json={"roots": ["smoker"]})
    choose(second, "These cause nothing", "peak flow")
    expect(second.get_by_text("Not saved. The knowledge was changed")).to_be_visible()
    assert stored(server, path)["knowledge"]["roots"] == ["smoker"]
    assert refusals(console_errors) == ["409", "409"]


@pytest.mark.thorough
def test_another_sheet_keeps_the_choices_that_fit_and_asks_before_a_reset(
    page, server, console_errors
):
    book = workbook(may=TYPED, june=TYPED[:50], other=[["x", "y"], *["ab", "ba"] * 5])
    path = f"/datasets/{server.upload('book.xlsx', book)}"
    server.client.post(f"/api{path}/preparations", json={"columns": {"town": {"include": False}}})
    page.goto(f"{path}?tab=file")
    page.get_by_label("Sheet").select_option("june")
    expect(page.get_by_text("49 rows · 3 variables · 1 column left out")).to_be_visible()
    page.get_by_label("Sheet").select_option("other")
    press(page, "Reset and read")
    expect(page.get_by_text("10 rows · 2 variables")).to_be_visible()
    assert refusals(console_errors) == ["422"]


@pytest.mark.thorough
def test_no_rule_goes_without_a_word(page, server, path, console_errors):
    known = {"required": [["smoker", "cough"]], "roots": ["town"]}
    server.client.put(f"/api{path}/knowledge", json=known)
    server.client.post(f"/api{path}/preparations", json={"columns": {"town": {"include": False}}})
    page.goto(f"{path}?tab=knowledge")
    expect(page.get_by_text("What you said about town is set aside")).to_be_visible()
    choose(page, "From", "smoker")
    choose(page, "To", "cough")
    page.get_by_role("button", name="Forbid").dblclick()
    expect(page.get_by_text("smoker → cough is no longer required.")).to_have_count(1)

    arcs = file("arcs.csv", "from,to\nsmoker,peak_flow\n")
    page.get_by_label("Knowledge file").set_input_files(arcs)
    press(page, "Require them")
    press(page, "Add to mine")
    expect(page.get_by_label("Remove smoker → peak flow")).to_be_visible()
    expect(page.get_by_label("Remove smoker → cough")).to_be_visible()
    tetrad = file("known.txt", "/knowledge\naddtemporal\n1 smoker\n2 cough\n")
    page.get_by_label("Knowledge file").set_input_files(tetrad)
    press(page, "Replace mine")
    expect(page.get_by_text("No arc is required or forbidden.")).to_be_visible()
    expect(page.get_by_role("button", name="Learn network")).to_be_enabled()
    back = server.client.post(f"/api{path}/preparations", json={}).json()["knowledge"]
    assert (back["tiers"], back["roots"]) == ([["smoker"], ["cough"]], ["town"])
    assert refusals(console_errors) == ["422"]


@pytest.mark.thorough
def test_a_failed_rename_keeps_the_typed_name(page, path, console_errors):
    page.goto(path)
    press(page, "More about this dataset")
    page.get_by_role("menuitem", name="Rename").click()
    page.get_by_label("Name", exact=True).fill("Spring survey")
    page.context.set_offline(True)
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("The server does not answer")
    page.context.set_offline(False)
    press(page, "Save")
    expect(page.get_by_role("heading", name="Spring survey")).to_be_visible()
    assert all("DISCONNECTED" in error for error in console_errors)
    console_errors.clear()


@pytest.mark.thorough
def test_a_refused_upload_is_read_another_way_without_sending_it_again(
    page, check_accessibility, console_errors
):
    text = as_csv([HEADER, *ROWS[:9], ["Bath, Avon", *ROWS[9][1:]], *ROWS[10:]], delimiter=":")
    uploads = []
    page.on("request", lambda sent: "/datasets?import_id" in sent.url and uploads.append(sent))
    page.goto("/")
    page.get_by_label("Upload a table").set_input_files(file("colons.txt", text))
    expect(page.get_by_role("alert")).to_contain_text("line 11")
    page.get_by_label("Separator").select_option(":")
    expect(page.get_by_role("cell", name="peak flow", exact=True)).to_be_visible()
    check_accessibility(page)
    page.get_by_role("button", name="Read the file").dblclick()
    expect(page.get_by_text("90 rows · 4 variables")).to_be_visible()
    assert (len(uploads), refusals(console_errors)) == (1, ["422"])


@pytest.mark.thorough
def test_a_double_click_on_an_example_makes_one_dataset(page, server):
    before = server.client.get("/api/datasets").json()["total"]
    page.goto("/")
    page.get_by_label("Rows").fill("1,200")
    page.get_by_role("button", name="Asia").dblclick()
    expect(page.get_by_text("1,200 rows · 8 variables")).to_be_visible()
    assert server.client.get("/api/datasets").json()["total"] == before + 1


@pytest.mark.thorough
def test_a_dropped_network_opens_without_data(page):
    page.goto("/")
    asia = write_network(example_network("asia"), "bif")
    page.get_by_label("Upload a table").set_input_files(file("asia.bif", asia))
    press(page, "Open it without data")
    expect(graph_of(page)).to_contain_text("dysp")
