"""How fast the API answers with 50 streams open and 200 runs queued behind two busy workers."""

import statistics
import threading
import time
from contextlib import suppress

import httpx

from benchmarks.serving import deployment, milliseconds, parser, sample_alarm
from tests.deployments import Server

STREAMS = 50
QUEUED = 200


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--seconds", type=float, default=20)
    asked = arguments.parse_args()
    with deployment(asked.team, workers=2) as server:
        dataset = sample_alarm(server)
        runs = [
            server.start_run(dataset, algorithm="k2ga", time_limit=3, options={"restarts": 10**6})
            for _ in range(QUEUED + 50)
        ]
        received: list[int] = []
        for number in range(STREAMS):
            # Each follows the runs that execute meanwhile, and a queued one that keeps it open.
            watched = [*runs[number % 2 : 50 : 2], runs[-1 - number]]
            threading.Thread(target=_listen, args=(server, watched, received), daemon=True).start()

        paths = ["runs", "datasets", "health", f"runs/{runs[0]}", f"datasets/{dataset}"]
        times: dict[str, list[float]] = {path: [] for path in paths}
        deadline = time.monotonic() + asked.seconds
        while time.monotonic() < deadline or len(times["runs"]) < 20:
            for path in paths:
                times[path].append(milliseconds(server, path))
        waiting = server.client.get("/api/runs?status=queued").json()["total"]
        print(f"{STREAMS} streams got {sum(received) / 1e6:.0f} MB; {waiting} runs still queued")
        times["all"] = [each for path in paths for each in times[path]]
        for path, taken in times.items():
            median, p95 = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
            print(f"{path:28} median {median:4.0f} ms, 95th percentile {p95:4.0f} ms")


def _listen(server: Server, runs: list[str], received: list[int]) -> None:
    url = f"/api/events?runs={','.join(runs)}"
    with (
        suppress(httpx.TransportError, OSError),
        server.client.stream("GET", url) as response,
    ):
        for chunk in response.raise_for_status().iter_raw():
            received.append(len(chunk))


if __name__ == "__main__":
    main()
