"""Tables with measurements and a known network: from a folder, or freshly simulated."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from antecede.core.network import Network
from antecede.core.table import Table
from benchmarks.tables import Case

Numbers = NDArray[np.float64]


def table_of(columns: dict[str, Numbers | NDArray[np.int64]]) -> Table:
    """Floats are measurements, with the three bins that an import would give them."""
    numbers = {n: np.asarray(v, np.float64) for n, v in columns.items() if v.dtype == float}
    codes = np.empty((len(columns), len(next(iter(columns.values())))), np.uint8)
    for row, (name, cells) in zip(codes, columns.items(), strict=True):
        bins = np.digitize(cells, np.quantile(cells, [1 / 3, 2 / 3])) if name in numbers else cells
        row[:] = (np.cumsum(np.bincount(bins) > 0) - 1)[bins]
    states = tuple(tuple(map(str, range(row.max() + 1))) for row in codes)
    return Table(tuple(columns), states, codes, numbers)


def folder_cases(folder: Path) -> Iterator[Case]:
    """NAME.csv.gz has its arcs in NAME.true.json."""
    for path in sorted(folder.glob("*.csv.gz")):
        name, frame = path.name.split(".")[0], pl.read_csv(path, infer_schema_length=None)
        arcs = json.loads(path.with_name(f"{name}.true.json").read_text())["arcs"]
        table = table_of({column.name: column.cast(pl.Float64).to_numpy() for column in frame})
        yield Case(name, table, Network.from_arcs(table.variables, map(tuple, arcs)))


def _random_parents(size: int, degree: float, rng: np.random.Generator) -> list[list[int]]:
    chance = degree / (size - 1)
    return [np.flatnonzero(rng.random(child) < chance).tolist() for child in range(size)]


def _case(
    name: str,
    columns: list[Numbers | NDArray[np.int64]],
    parents: list[list[int]],
    rng: np.random.Generator,
) -> Case:
    """With its columns shuffled, so that their order gives nothing away."""
    names = [f"v{number}" for number in rng.permutation(len(columns))]
    table = table_of(dict(sorted(zip(names, columns, strict=True), key=lambda pair: pair[0])))
    arcs = [(names[parent], names[child]) for child, row in enumerate(parents) for parent in row]
    return Case(name, table, Network.from_arcs(table.variables, arcs))


def linear_case(size: int, degree: int, rows: int = 1000, seed: int = 1) -> Case:
    """An Erdős–Rényi graph with weights of ±0.25 to 1 and noise variances of 0.5 to 2."""
    rng = np.random.default_rng([size, degree, seed])
    parents, values = _random_parents(size, degree, rng), np.empty((size, rows))
    for child, row in enumerate(parents):
        weights = rng.choice([-1, 1], len(row)) * rng.uniform(0.25, 1, len(row))
        values[child] = weights @ values[row] + rng.normal(0, rng.uniform(0.5, 2) ** 0.5, rows)
    columns = [(column - column.mean()) / column.std() for column in values]
    return _case(f"random-{size}-{degree}", columns, parents, rng)
