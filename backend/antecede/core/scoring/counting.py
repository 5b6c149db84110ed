"""Sorting rows into a family's cells, and counting every variable's states within a cell."""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as unsigned  # as an index it spares the check for negative values
from numpy.typing import NDArray

from antecede.core.compiler import inlined, kernel
from antecede.core.scoring.bitsets import Bitsets
from antecede.core.scoring.popcount import LANES, count_lanes, popcount


class Cells(NamedTuple):
    """Sets of rows, each a sparse bitset: only the words that hold one of its rows.

    Only combinations that occur get a cell, so there are never more cells, or words, than rows.
    Splitting reads one of the two sides (the first axis) and writes the other.
    """

    words: NDArray[np.uint32]
    masks: NDArray[np.uint32]
    starts: NDArray[np.uint32]  # where each cell begins in words and masks
    combinations: NDArray[np.uint32]  # which combination of the parents each cell belongs to


def make_cells(rows: int) -> Cells:
    return Cells(*(np.zeros((2, rows + 2), np.uint32) for _ in Cells._fields))


@inlined
def _split(cells: Cells, side: int, count: int, digit: NDArray[np.uint32]) -> int:
    """Halve every cell by one binary digit, and return how many halves are not empty."""
    words, masks, starts = cells.words[side], cells.masks[side], cells.starts[side]
    new_words, new_masks = cells.words[1 - side], cells.masks[1 - side]
    made = 0
    end = unsigned(0)
    for cell in range(count):
        for half in range(2):
            flip = np.uint32(-half)
            start = end
            for at in range(unsigned(starts[cell]), unsigned(starts[cell + 1])):
                word = words[at]
                mask = masks[at] & (digit[word] ^ flip)
                new_words[end] = word
                new_masks[end] = mask
                end += unsigned(mask != 0)
            cells.starts[1 - side, made] = start
            cells.combinations[1 - side, made] = cells.combinations[side, cell]
            made += int(end > start)
    cells.starts[1 - side, made] = end
    return made


@kernel
def split_rows(
    bitsets: Bitsets, cells: Cells, child: int, parents: NDArray[np.int64]
) -> tuple[int, int]:
    """Fill in the family's cells, those of one combination together. Returns side and count."""
    for word in range(len(bitsets.all_rows)):
        cells.words[0, word] = word
        cells.masks[0, word] = bitsets.all_rows[word]
    cells.starts[0, 0] = 0
    cells.starts[0, 1] = len(bitsets.all_rows)
    side, count = 0, 1
    for place in range(len(parents) + 1):
        if place < len(parents):
            variable = parents[place]
        else:
            variable = child
            for cell in range(count):
                cells.combinations[side, cell] = cell
        for digit in range(bitsets.digit_starts[variable], bitsets.digit_starts[variable + 1]):
            count = _split(cells, side, count, bitsets.digits[digit])
            side = 1 - side
    return side, count


@inlined
def combination_end(cells: Cells, side: int, count: int, first: int) -> int:
    """The first cell after `first` that belongs to another combination of the parents."""
    end = first + 1
    while end < count and cells.combinations[side, end] == cells.combinations[side, first]:
        end += 1
    return end


@inlined
def cell_size(cells: Cells, side: int, cell: int) -> int:
    masks = cells.masks[side]
    size = 0
    for at in range(unsigned(cells.starts[side, cell]), unsigned(cells.starts[side, cell + 1])):
        size += popcount(masks[at])
    return size


@inlined
def count_states(
    bitsets: Bitsets, cells: Cells, side: int, cell: int, counts: NDArray[np.uint32]
) -> None:
    """Set `counts[lane]` to the number of the cell's rows that have the lane's state."""
    start, end = cells.starts[side, cell], cells.starts[side, cell + 1]
    words, masks = cells.words[side][start:end], cells.masks[side][start:end]
    variables = bitsets.plane_starts[1]
    for tile in range(len(bitsets.tiles)):
        count_lanes(bitsets.tiles[tile], words, masks, counts[variables + tile * LANES :])
    size = cell_size(cells, side, cell)
    for lane in range(unsigned(variables)):
        counts[lane] = size
    for plane in range(1, len(bitsets.plane_starts) - 1):
        others = counts[bitsets.plane_starts[plane] : bitsets.plane_starts[plane + 1]]
        for lane in range(unsigned(len(others))):
            counts[lane] -= others[lane]
