"""How much faster two workers finish an experiment than one."""

import time

from benchmarks.serving import await_empty_queue, create, deployment, parser, sample_alarm


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--repeats", type=int, default=40)
    asked = arguments.parse_args()
    crossovers = ["pmx", "cx", "ox1", "ox2", "pos"]
    arms = [{"algorithm": "k2ga", "options": {"crossover": crossovers}}]
    seconds = {}
    for workers in (1, 2):
        with deployment(asked.team, workers) as server:
            dataset = sample_alarm(server)
            started = time.perf_counter()
            experiment = create(
                server, "experiments", dataset_id=dataset, arms=arms, repeats=asked.repeats, seed=1
            )
            await_empty_queue(server, experiment_id=experiment)
            seconds[workers] = time.perf_counter() - started
            progress = server.client.get("/api/experiments").json()["items"][0]["progress"]
        print(f"{workers} worker(s): {progress['finished']} runs in {seconds[workers]:.1f} s")
    print(f"Two are {seconds[1] / seconds[2]:.2f} times as fast")


if __name__ == "__main__":
    main()
