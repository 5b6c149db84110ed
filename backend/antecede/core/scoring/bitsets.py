"""The table as bitsets over its rows, in the two layouts that counting reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from antecede.core.scoring.popcount import LANES, WORD_BITS
from antecede.core.table import Table


class Bitsets(NamedTuple):
    """`digits` splits rows by a variable's state; `tiles` counts all states at once.

    Each state of each variable has a *lane*. Lanes come in *planes*: plane 0 has every variable's
    state 0, plane 1 has state 1 of those that have one, and so on, always with the variables of
    most states first. `tiles` leaves out plane 0, whose counts follow by subtraction.
    """

    state_counts: NDArray[np.int64]
    all_rows: NDArray[np.uint32]  # [word]
    digits: NDArray[np.uint32]  # [binary digit of a variable's codes, word]
    digit_starts: NDArray[np.int64]
    tiles: NDArray[np.uint32]  # [tile, word, lane within the tile]
    plane_starts: NDArray[np.int64]
    lane_variables: NDArray[np.int64]


def to_bitsets(table: Table) -> Bitsets:
    state_counts = np.array([len(states) for states in table.states])
    words = -(-table.rows // WORD_BITS)

    def pack(flags: NDArray[np.generic]) -> NDArray[np.uint32]:
        packed = np.zeros((len(flags), words * 4), np.uint8)
        packed[:, : -(-table.rows // 8)] = np.packbits(flags, axis=1)  # type: ignore[arg-type]
        return packed.view(np.uint32)

    digit_counts = np.ceil(np.log2(state_counts)).astype(np.int64)
    codes = _sorted_rows(table.codes, digit_counts)
    digit_starts = np.concatenate([[0], np.cumsum(digit_counts)])
    digits = np.empty((digit_starts[-1], words), np.uint32)
    for digit in range(digit_counts.max()):
        owners = np.flatnonzero(digit_counts > digit)
        digits[digit_starts[owners] + digit] = pack(codes[owners] & (1 << digit))

    widest_first = np.argsort(-state_counts, kind="stable")
    planes = [widest_first[: (state_counts > state).sum()] for state in range(state_counts.max())]
    plane_starts = np.cumsum([0, *map(len, planes)])
    tiles = _aligned_zeros((-(-(plane_starts[-1] - plane_starts[1]) // LANES), words, LANES))
    for state, owners in enumerate(planes[1:], 1):
        lanes = plane_starts[state] - plane_starts[1] + np.arange(len(owners))
        tiles[lanes // LANES, :, lanes % LANES] = pack(codes[owners] == state)

    all_rows = pack(np.ones((1, table.rows), np.bool_))[0]
    return Bitsets(
        state_counts, all_rows, digits, digit_starts, tiles, plane_starts, np.concatenate(planes)
    )


def _sorted_rows(codes: NDArray[np.uint8], digit_counts: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Like rows then share a word, so a cell has fewer words to count. The key has 64 bits."""
    keys = np.zeros(codes.shape[1], np.uint64)
    for variable in np.flatnonzero(digit_counts.cumsum() <= 64):
        keys <<= np.uint64(digit_counts[variable])
        keys |= codes[variable]
    return codes.take(keys.argsort(), axis=1)


def _aligned_zeros(shape: tuple[int, int, int]) -> NDArray[np.uint32]:
    """A vector load that straddles two cache lines costs double."""
    size = shape[0] * shape[1] * shape[2]
    spare = np.zeros(size + 16, np.uint32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + size].reshape(shape)
