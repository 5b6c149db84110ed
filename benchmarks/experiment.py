"""6 networks × 3 sizes × 5 algorithms on two workers: how busy they are, and how the page opens."""

import time
from datetime import datetime
from typing import Any

from benchmarks.serving import await_empty_queue, create, deployment, parser, seconds_to_open
from tests.deployments import Server

WORKERS = 2
DESIGN = {
    "networks": ["asia", "sachs", "child", "insurance", "alarm", "hailfinder"],
    "rows": [300, 1000, 5000],
    "arms": [{"algorithm": name} for name in ("auto", "tabu", "k2ga", "chainga", "k2aco")],
    "seed": 1,
}


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--repeats", type=int, default=10)
    arguments.add_argument("--seconds", type=float, help="an equal budget; else the defaults")
    asked = arguments.parse_args()
    budget = {"time_limit": asked.seconds, "equal_budgets": bool(asked.seconds)}
    with deployment(asked.team, WORKERS) as server:
        started = time.perf_counter()
        experiment = create(server, "experiments", **DESIGN, **budget, repeats=asked.repeats)
        drawing = time.perf_counter() - started
        await_empty_queue(server, experiment_id=experiment)
        runs = _finished_runs(server, experiment)
        begins, ends = (
            [datetime.fromisoformat(run[key]).timestamp() for run in runs]
            for key in ("started_at", "ended_at")
        )
        span, held = max(ends) - min(begins), sum(ends) - sum(begins)
        searching = sum(run["seconds"] for run in runs)
        print(f"{len(runs):,} runs in {span:.0f} s, after {drawing:.1f} s of drawing samples")
        for words, seconds in (("held a run", held), ("were inside a search", searching)):
            share, with_drawing = (seconds / (WORKERS * each) for each in (span, span + drawing))
            print(
                f"The workers {words} {share:.0%} of the time; {with_drawing:.0%} with the drawing"
            )
        for tab, last in (("grid", "a[data-status=finished]"), ("across", "table")):
            opening = seconds_to_open(server, f"/experiments/{experiment}?tab={tab}", last)
            print(f"The page opens on its {tab} tab in {opening:.2f} s")


def _finished_runs(server: Server, experiment: str) -> list[dict[str, Any]]:
    runs: list[dict[str, Any]] = []
    wanted = {"experiment_id": experiment, "status": "finished", "limit": "500"}
    while page := server.client.get("/api/runs", params=wanted | {"offset": str(len(runs))}).json()[
        "items"
    ]:
        runs += page
    return runs


if __name__ == "__main__":
    main()
