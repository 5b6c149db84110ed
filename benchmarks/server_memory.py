"""The memory of a worker: its peak on 3,000 ALARM cases, and over 1,000 runs on 50 datasets."""

from pathlib import Path

from benchmarks.serving import await_empty_queue, deployment, parser, sample_alarm

ALGORITHMS = ["k2ga", "chainga", "k2aco", "chainaco", "anneal", "tabu", "random", "auto"]
DATASETS = 50


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--rounds", type=int, default=20, help="each has a run per dataset")
    asked = arguments.parse_args()
    with deployment(asked.team, workers=1) as server:
        [worker] = server.worker_processes()
        print(f"Idle: {worker.memory_info().rss / 1e6:.0f} MB")
        datasets = [sample_alarm(server, seed) for seed in range(DATASETS)]
        for algorithm in ALGORITHMS:
            server.wait_for_run(server.start_run(datasets[0], algorithm=algorithm, seed=1))
        status = Path(f"/proc/{worker.pid}/status").read_text()
        peak = int(status.partition("VmHWM:")[2].split()[0]) * 1024
        print(f"Peak over {', '.join(ALGORITHMS)} on one dataset: {peak / 1e6:.0f} MB")

        for done in range(1, asked.rounds + 1):
            for number, dataset in enumerate(datasets):
                algorithm = ALGORITHMS[number % len(ALGORITHMS)]
                server.start_run(dataset, algorithm=algorithm, time_limit=0.1)
            await_empty_queue(server)
            if done % 4 == 0 or done == 1:
                print(f"After {done * DATASETS:5} runs: {worker.memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
