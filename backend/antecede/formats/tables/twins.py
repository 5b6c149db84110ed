"""Columns that say the same thing in other words, such as a label and its code."""

from collections import defaultdict

import numpy as np

from antecede.core.table import MAX_STATES
from antecede.formats.tables.columns import Column
from antecede.formats.tables.profile import Note, note, remedy

FEWEST_ROWS = 30  # Outside the commonest value. With fewer, columns agree by chance.


def twin_notes(columns: list[Column]) -> dict[str, Note]:
    """A note for each column whose values correspond one to one with an earlier column's."""
    by_counts = defaultdict(list)
    for column in columns:
        rows = len(column.cells)
        repeats = len(column.texts) <= min(MAX_STATES, rows // 4)
        if repeats and rows - column.counts.max() >= FEWEST_ROWS:
            by_counts[np.sort(column.counts).tobytes()].append(column)
    notes = {}
    for candidates in (group for group in by_counts.values() if len(group) > 1):
        first_with: dict[bytes, str] = {}
        for column in candidates:
            first = first_with.setdefault(_pattern(column), column.name)
            if first != column.name:
                words = f"'{column.name}' says the same as '{first}', so one of them is enough."
                notes[column.name] = note(words, column.name, remedy("Leave it out", include=False))
    return notes


def _pattern(column: Column) -> bytes:
    """The cells, with values numbered in the order in which they first appear."""
    _, first_rows = np.unique(column.cells, return_index=True)
    return np.argsort(np.argsort(first_rows)).astype(np.uint8)[column.cells].tobytes()
