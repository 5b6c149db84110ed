"""How much faster two workers finish an experiment than one."""

from datetime import datetime

from benchmarks.serving import await_empty_queue, create, deployment, parser, sample_alarm


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--repeats", type=int, default=40, help="of 5 cells; at most 100")
    asked = arguments.parse_args()
    crossovers = ["pmx", "cx", "ox1", "ox2", "pos"]
    arms = [{"algorithm": "k2ga", "options": {"crossover": crossovers}}]
    seconds = {}
    for workers in (1, 2):
        with deployment(asked.team, workers) as server:
            dataset = sample_alarm(server)
            experiment = create(
                server, "experiments", dataset_id=dataset, arms=arms, repeats=asked.repeats, seed=1
            )
            await_empty_queue(server, experiment_id=experiment)
            wanted = {"experiment_id": experiment, "status": "finished", "limit": "500"}
            runs = server.client.get("/api/runs", params=wanted).json()["items"]
        ended = max(datetime.fromisoformat(run["ended_at"]) for run in runs)
        seconds[workers] = (ended - datetime.fromisoformat(runs[0]["created_at"])).total_seconds()
        print(f"{workers} worker(s): {len(runs)} runs in {seconds[workers]:.1f} s")
    print(f"Two are {seconds[1] / seconds[2]:.2f} times as fast")


if __name__ == "__main__":
    main()
