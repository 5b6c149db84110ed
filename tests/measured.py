"""Tables with measurements for the core's tests, and their scores by least squares."""

import math
from dataclasses import replace

import numpy as np

from tests.tables import table_of


def measured_table(columns, **parts):
    """Columns of floats are measurements, and the others categories."""
    columns = {name: np.asarray(cells) for name, cells in columns.items()}
    numbers = {name: cells for name, cells in columns.items() if cells.dtype == float}
    bins = {n: np.digitize(v, np.quantile(v, [1 / 3, 2 / 3])) for n, v in numbers.items()}
    return replace(table_of(columns | bins), numbers=numbers, **parts)


def linear_columns(seed, variables=6, rows=300, categories=0, unit=1.0):
    """Each is a noisy sum of up to three others. The first few by name are cut into states."""
    rng = np.random.default_rng(seed)
    columns = []
    for _ in range(variables):
        parents = rng.permutation(len(columns))[: rng.integers(1, 4)]
        cells = rng.normal(size=rows)
        cells += sum(rng.choice([-1, 1]) * rng.uniform(0.4, 1) * columns[p] for p in parents)
        columns.append(cells / cells.std())
    shuffled = [columns[place] for place in rng.permutation(variables)]
    return {
        f"v{n}": np.digitize(cells, [0, 0.8, 1.3][: 1 + n % 3])
        if n < categories
        else unit * (cells + n)
        for n, cells in enumerate(shuffled)
    }


def linear_table(seed, **shape):
    return measured_table(linear_columns(seed, **shape))


def _design(table, name):
    if name in table.numbers:
        return table.numbers[name][:, None]
    codes = table.codes[table.index[name]]
    return np.eye(codes.max() + 1)[codes][:, :-1]


def least_squares(table, child, parents, metric="bic"):
    """A family's score, from the residuals of a regression."""
    kept = ~table.intervened.get(child, np.zeros(table.rows, bool))
    inputs = np.hstack([np.ones((table.rows, 1)), *(_design(table, name) for name in parents)])
    inputs, outputs = inputs[kept], _design(table, child)[kept]
    residuals = outputs - inputs @ np.linalg.lstsq(inputs, outputs)[0]
    rows, width = outputs.shape
    spread = np.linalg.slogdet(2 * math.pi * math.e * residuals.T @ residuals / rows)[1]
    parameters = width * inputs.shape[1] + (child in table.numbers)
    return -rows / 2 * spread - parameters * (math.log(rows) / 2 if metric == "bic" else 1)
