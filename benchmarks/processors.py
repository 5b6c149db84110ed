"""The default search compiled for AVX2, as most laptops have it, against this processor's own."""

import multiprocessing
import os
from pathlib import Path

import typer

from benchmarks.tables import cold_search, print_head, print_row, read_table

_AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi2,+fma,+popcnt"}


def _seconds(path: Path) -> float:
    """The same seed walks the same path on both. Compiling is not counted."""
    return cold_search(read_table(path), seed=1)[-1].seconds


def main(files: list[Path]) -> None:
    spawning = multiprocessing.get_context("spawn")
    with spawning.Pool(1) as own:
        os.environ.update(_AVX2)
        with spawning.Pool(1) as avx2:
            print_head("Table", "This processor", "AVX2", "Ratio")
            for path in files:
                times = [pool.apply(_seconds, [path]) for pool in (own, avx2)]
                shown = (f"{seconds:.1f} s" for seconds in times)
                print_row(path.name.split(".")[0], *shown, f"{times[1] / times[0]:.2f}")


if __name__ == "__main__":
    typer.run(main)
