"""How soon the pages answer, in headless Chromium without a GPU, timed by the page's own clock."""

import argparse
import itertools
import math
import random
import statistics
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Locator, Page

from benchmarks.serving import deployment, sample_alarm
from tests.browser.chromium import launch
from tests.deployments import Server, wait_until

# Notes when the mouse was last released, and the frames that showed each stage of the answer.
STOPWATCH = """
const seen = (selector) => document.querySelector(selector);
const stages = {
    point: () => location.pathname.startsWith("/runs") && seen('[aria-label^="Convergence plot"]'),
    graph: () => seen('[aria-label^="Network of"][aria-busy=false]:not([aria-label$=" 0 arcs"])'),
    move: () => seen("p[role=status]")?.textContent.includes("Last move"),
    answer: () => !seen("[aria-label=Computing]") && performance.getEntriesByType("resource")
        .some(({ name, startTime }) => name.endsWith("/query") && startTime > watch.released),
};
window.watch = { released: 0, reached: {}, frames: [] };
const release = () => Object.assign(watch, { released: performance.now(), reached: {} });
addEventListener("mouseup", release, true);
requestAnimationFrame(function frame() {
    watch.frames.push(performance.now());
    for (const [name, reached] of Object.entries(stages)) {
        if (!(name in watch.reached) && reached()) {
            const { reached, released } = watch;
            reached[name] = null;
            requestAnimationFrame(() => (reached[name] = performance.now() - released));
        }
    }
    requestAnimationFrame(frame);
});
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, nargs="?", help="a wide table, such as link-5000")
    parser.add_argument("--repeats", type=int, default=10)
    arguments = parser.parse_args()
    with deployment(team=False, workers=1) as server, launch() as browser:
        page = browser.new_page(base_url=server.url, viewport={"width": 1280, "height": 800})
        page.set_default_timeout(120_000)
        page.add_init_script(STOPWATCH)
        alarm = sample_alarm(server)
        clicks = [_first_point(page, alarm) for _ in range(arguments.repeats)]
        _report("ALARM, from the click to the first point", clicks)
        run = server.wait_for_run(server.start_run(alarm, algorithm="k2ga", seed=1))["id"]
        drags = [_drag(page, run, random.Random(seed)) for seed in range(arguments.repeats)]
        _report("ALARM, from a drop in the workbench to its network", drags)
        _network_page(page, server, alarm, arguments.repeats)
        if arguments.large:
            _large_graph(page, server, arguments.large)


def _await_stage(page: Page, stage: str) -> float:
    return float(wait_until(lambda: page.evaluate("(name) => watch.reached[name]", stage), stage))


def _start(page: Page, dataset: str, algorithm: str, seconds: int) -> None:
    page.goto(f"/datasets/{dataset}/new-run?algorithm={algorithm}")
    page.get_by_label("Metric", exact=True).select_option("bic")
    page.get_by_label("Time limit").fill(str(seconds))
    page.wait_for_timeout(1500)  # As a person would, reading the form.
    page.get_by_role("button", name="Start the search").click()


def _first_point(page: Page, dataset: str) -> float:
    _start(page, dataset, "k2ga", seconds=60)
    milliseconds = _await_stage(page, "point")
    page.get_by_role("button", name="Run again").wait_for()
    return milliseconds


def _drag(page: Page, run: str, chance: random.Random) -> float:
    page.goto(f"/runs/{run}/workbench")
    _await_stage(page, "graph")
    chips = page.get_by_role("list", name="Ordering").get_by_role("button").all()
    start, end = chance.sample(chips, 2)
    start.hover()
    target = end.bounding_box()
    assert target is not None
    page.mouse.down()
    page.mouse.move(target["x"] + target["width"] / 2, target["y"] + target["height"] / 2, steps=10)
    page.wait_for_timeout(150)  # A hand slows before it lets go, and the page asks ahead then.
    page.mouse.up()
    return _await_stage(page, "move")


def _network_page(page: Page, server: Server, dataset: str, repeats: int) -> None:
    """Every question is a new one, so that none is answered from the page's cache."""
    run = server.wait_for_run(server.start_run(dataset, metric="auto", seed=1))
    variables, arcs = run["variables"], run["result"]["arcs"]
    clicks, edits = [], []
    for name in random.Random(1).sample(variables, repeats):
        page.goto(f"/networks/{run['network_id']}?{urlencode({'variable': name})}")
        card = page.get_by_role("group", name=name, exact=True)
        clicks.append(_answer_to(page, card.get_by_role("button").last))
    _report("ALARM, from a click on evidence to its answer", clicks)
    for parent, child in random.Random(1).sample(arcs, repeats):
        page.goto(f"/networks/{run['network_id']}?tab=edit")
        for end, name in (("From", parent), ("To", child)):
            page.get_by_label(end, exact=True).first.click()
            page.get_by_role("option", name=name, exact=True).click()
        edits.append(_answer_to(page, page.get_by_role("button", name="Delete the arc")))
    _report("ALARM, from an edit to its score and its probabilities", edits)


def _answer_to(page: Page, button: Locator) -> float:
    _await_stage(page, "graph")
    button.hover()
    page.wait_for_timeout(1000)  # The graph has come to rest.
    button.click()
    return _await_stage(page, "answer")


def _large_graph(page: Page, server: Server, table: Path) -> None:
    _start(page, server.upload(table.name, table.read_bytes()), "auto", seconds=120)
    _report(f"{table.name}, from the click to a drawn network", [_await_stage(page, "graph")])
    graph = page.get_by_role("img", name="Network of")
    pane = graph.bounding_box()
    assert pane is not None
    x, y = pane["x"] + 6, pane["y"] + 6  # In the margin, so that the drag takes no node.
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("watch.frames = []")
    for step in range(300):
        page.mouse.move(x + 80 * (1 - math.cos(step / 20)), y + step / 3)
    frames = page.evaluate("watch.frames")
    page.mouse.up()
    status = page.get_by_role("status", name="Status").inner_text().lower()
    lengths = [later - earlier for earlier, later in itertools.pairwise(frames)]
    _report(f"{table.name}, a frame while panning (the run is {status})", lengths)

    server.client.post(f"/api/runs/{page.url.rsplit('/', 1)[1]}/stop")
    page.get_by_role("button", name="Run again").wait_for()
    page.reload()
    _report(f"{table.name}, from a reload to its drawn network", [_await_stage(page, "graph")])


def _report(what: str, milliseconds: list[float]) -> None:
    figures = f"{statistics.median(milliseconds):.0f} ms"
    if len(milliseconds) > 1:
        high = statistics.quantiles(milliseconds, n=20, method="inclusive")[-1]
        figures = f"median {figures}, 95th percentile {high:.0f} ms, of {len(milliseconds)}"
    print(f"{what}: {figures}")


if __name__ == "__main__":
    main()
