"""The default search on more and more rows of ALARM, and on wide tables: time and peak memory."""

import multiprocessing
import resource
from pathlib import Path
from typing import Annotated

import typer

from antecede.core.inference import sample
from antecede.core.scoring import Scorer
from antecede.core.search import Snapshot
from antecede.formats.networks import example_network
from benchmarks.tables import cold_search, print_head, print_row, read_table, seconds_to


def _report(name: str, run: list[Snapshot], truth: float | None) -> None:
    print_row(
        name,
        f"{next(snapshot.seconds for snapshot in run if snapshot.arcs):.2f} s",
        "–" if truth is None else f"{seconds_to(run, truth):.2f} s",
        f"{run[-1].seconds:.1f} s",
        f"{run[-1].score:,.1f}",
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB",
    )


def _alarm(rows: int) -> None:
    network = example_network("alarm")
    table = sample(network, rows, 1)
    _report(f"ALARM, {rows:,} rows", cold_search(table, seed=1), Scorer(table).score(network.arcs))


def _file(path: Path) -> None:
    _report(path.name.split(".")[0], cold_search(read_table(path), seed=1), None)


def main(files: Annotated[list[Path] | None, typer.Argument(help="Wide tables.")] = None) -> None:
    print_head("Table", "First network", "True score reached", "Stops after", "BIC", "Peak memory")
    # A new process for each, so that each has a peak of its own.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        pool.map(_alarm, [10_000, 100_000, 1_000_000], chunksize=1)
        pool.map(_file, files or [], chunksize=1)


if __name__ == "__main__":
    typer.run(main)
