"""Scores of families, straight from the counts."""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as unsigned
from numpy.typing import NDArray

from antecede.core.compiler import inlined, kernel
from antecede.core.scoring.bitsets import Bitsets, to_bitsets
from antecede.core.scoring.counting import (
    Cells,
    cell_size,
    combination_end,
    count_states,
    make_cells,
    split_rows,
)
from antecede.core.scoring.metrics import (
    BDEU,
    K2,
    LIKELIHOOD,
    Formula,
    Metric,
    bdeu_term,
    make_formula,
    term,
    to_score,
)
from antecede.core.scoring.popcount import LANES
from antecede.core.table import Table


class HaltedError(Exception):
    """Another thread raised the halt flag while a kernel was counting."""


class Counter(NamedTuple):
    """A table, a metric and room to work in."""

    bitsets: Bitsets
    formula: Formula
    cells: Cells
    cell_counts: NDArray[np.uint32]  # [lane]
    combination_counts: NDArray[np.uint32]  # [lane]
    totals: NDArray[np.int64]  # [lane]
    halt: NDArray[np.bool_]


def make_counter(table: Table, metric: Metric, ess: float) -> Counter:
    bitsets = to_bitsets(table)
    lanes = len(bitsets.lane_variables)
    return Counter(
        bitsets,
        make_formula(metric, ess, table.rows),
        make_cells(table.rows),
        np.zeros(lanes + LANES, np.uint32),
        np.zeros(lanes, np.uint32),
        np.zeros(lanes, np.int64),
        np.zeros(1, np.bool_),
    )


@inlined
def _combinations(bitsets: Bitsets, parents: NDArray[np.int64]) -> float:
    combinations = 1.0
    for place in range(len(parents)):
        combinations *= bitsets.state_counts[parents[place]]
    return combinations


@kernel
def score_family(counter: Counter, child: int, parents: NDArray[np.int64]) -> float:
    if counter.halt[0]:
        raise HaltedError
    formula, cells = counter.formula, counter.cells
    states = counter.bitsets.state_counts[child]
    combinations = _combinations(counter.bitsets, parents)
    side, count = split_rows(counter.bitsets, cells, child, parents)
    total = first = 0
    while first < count:
        end = combination_end(cells, side, count, first)
        rows = 0
        for cell in range(first, end):
            size = cell_size(cells, side, cell)
            total += term(formula, size, 1, combinations * states)
            rows += size
        total -= term(formula, rows, states, combinations)
        first = end
    return to_score(formula, total, combinations, states)


@inlined
def _add_terms(
    counter: Counter, counts: NDArray[np.uint32], sign: int, states: int, shares: float
) -> None:
    """`term` for every lane at once, with the choice of metric taken out of the loop."""
    formula, bitsets, totals = counter.formula, counter.bitsets, counter.totals
    if formula.kind == BDEU:
        for lane in range(len(totals)):
            if counts[lane]:
                split = shares * bitsets.state_counts[bitsets.lane_variables[lane]]
                totals[lane] += sign * bdeu_term(formula, split, counts[lane])
    else:
        terms = formula.terms[states - 1 if formula.kind == K2 else 0 :]
        empty = terms[0]
        for lane in range(unsigned(len(totals))):
            totals[lane] += sign * (terms[counts[lane]] - empty)


@kernel
def score_additions(
    counter: Counter, child: int, parents: NDArray[np.int64], scores: NDArray[np.float64]
) -> None:
    """Set `scores[variable]` to the family's score with that variable as one more parent.

    The rows are split once for all candidates. The child and its parents get minus infinity.
    """
    bitsets, cells, totals = counter.bitsets, counter.cells, counter.totals
    in_cell, in_combination = counter.cell_counts, counter.combination_counts
    states = bitsets.state_counts[child]
    combinations = _combinations(bitsets, parents)
    side, count = split_rows(bitsets, cells, child, parents)
    for lane in range(len(totals)):
        totals[lane] = 0
    end = 0
    while end < count:
        if counter.halt[0]:
            raise HaltedError
        first, end = end, combination_end(cells, side, count, end)
        if end - first == 1 and counter.formula.kind == LIKELIHOOD:
            continue  # the child is certain here, whatever parent is added
        for lane in range(unsigned(len(totals))):
            in_combination[lane] = 0
        for cell in range(first, end):
            count_states(bitsets, cells, side, cell, in_cell)
            _add_terms(counter, in_cell, 1, 1, combinations * states)
            for lane in range(unsigned(len(totals))):
                in_combination[lane] += in_cell[lane]
        _add_terms(counter, in_combination, -1, states, combinations)

    for plane in range(1, len(bitsets.plane_starts) - 1):
        start = bitsets.plane_starts[plane]
        for lane in range(bitsets.plane_starts[plane + 1] - start):
            totals[lane] += totals[start + lane]
    for lane in range(len(scores)):
        variable = bitsets.lane_variables[lane]
        split = combinations * bitsets.state_counts[variable]
        scores[variable] = to_score(counter.formula, totals[lane], split, states)
    scores[child] = -np.inf
    for place in range(len(parents)):
        scores[parents[place]] = -np.inf
