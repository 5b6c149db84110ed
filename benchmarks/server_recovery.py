"""How long the server takes to react, with its default timeouts and one worker."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.serving import create, deployment, parser, sample_alarm
from tests.deployments import wait_until


@contextmanager
def timed(what: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"{what:44} {time.perf_counter() - started:5.1f} s")


def main() -> None:
    with deployment(parser(__doc__).parse_args().team, workers=1) as server:
        dataset = sample_alarm(server)
        arms = [{"algorithm": "random"}]
        experiment = create(server, "experiments", dataset_id=dataset, arms=arms, time_limit=600)
        time.sleep(2)
        with timed("A single run begins during an experiment"):
            run_id = server.start_run(dataset, algorithm="random", time_limit=600)
            wait_until(lambda: server.get_run(run_id)["result"], "a network")
        server.client.delete(f"/api/experiments/{experiment}")

        with timed("It resumes after kill -9 of its worker"):
            server.worker_processes()[0].kill()
            if server.backing:
                server.add_worker()
            wait_until(lambda: server.get_run(run_id)["attempt"] == 2, "a retry")
        with timed("It resumes after kill -9 of everything"):
            server.kill()
            server.start()
            wait_until(lambda: server.get_run(run_id)["attempt"] == 3, "a retry")
        time.sleep(2)
        with timed("Stop is obeyed"):
            server.client.post(f"/api/runs/{run_id}/stop")
            server.wait_for_run(run_id)

        run_id = server.start_run(dataset, algorithm="random", time_limit=600)
        server.wait_for_run(run_id, ("running",))
        stream = server.client.stream("GET", f"/api/events?runs={run_id}")
        with stream, timed("Ctrl-C ends serve, with a stream open"):
            os.killpg(server.api.pid, signal.SIGINT)
            server.api.wait()


if __name__ == "__main__":
    main()
