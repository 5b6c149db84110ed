"""Rows that are not cases: spacing, units, repeated headers, totals and footnotes."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from antecede.formats.tables.cells import Cells
from antecede.formats.tables.profile import Note, counted, note, quoted, remedy
from antecede.formats.tables.vocabulary import EMPTY

SUMMARY = re.compile(r"(?i)(?:grand |sub)?(?:totals?|sum|summe|gesamt|mean|average)\b")
RULE = re.compile(r"[-=:+ ]{3,}")
FEWEST_ROWS = 12  # With fewer, an odd row may well be a case.
UNIT_ROWS, LAST_ROWS = 2, 10
Places = NDArray[np.intp]


def data_rows(cells: Cells, header: list[str]) -> tuple[Places, list[Note]]:
    kept = cells.numbers.max(axis=0) != EMPTY
    filled = np.flatnonzero(kept)
    skipped = []
    if len(filled) and (blank := int(filled[-1] - filled[0]) + 1 - len(filled)):
        skipped.append(counted(blank, "empty row"))
    if len(filled) > FEWEST_ROWS:
        for row in _unit_rows(cells, filled):
            kept[row] = False
            skipped.append(f"a row below the header ({_sample(cells, row)}) as units or labels")
        if len(repeats := _repeated_headers(cells, header)):
            kept[repeats] = False
            skipped.append(f"{counted(len(repeats), 'repeat')} of the header")
        for row, kind in _footers(cells, filled):
            kept[row] = False
            skipped.append(f"a row at the end ({_sample(cells, row)}) as {kind}")
    keep = remedy("Keep all rows", keep_all_rows=True)
    return np.flatnonzero(kept), [note(f"Skipped {what}.", None, keep) for what in skipped]


def _texts(cells: Cells, row: int) -> list[str]:
    return [text for text in cells.vocabulary.spell(cells.numbers[:, row]) if text]


def _sample(cells: Cells, row: int) -> str:
    return quoted(_texts(cells, row), 2)


def _is_rare(cells: Cells, column: int, row: int) -> bool:
    return int(np.count_nonzero(cells.numbers[column] == cells.numbers[column, row])) == 1


def _unit_rows(cells: Cells, rows: Places) -> Iterator[int]:
    """First rows that have text above columns of numbers, and no value that another row has."""
    vocabulary = cells.vocabulary
    top = cells.numbers[:, rows[:50]]
    is_number = ~(np.isnan(vocabulary.with_point[top]) & np.isnan(vocabulary.with_comma[top]))
    is_word = ~is_number & (top != EMPTY) & ~vocabulary.is_marker[top]
    numeric = is_number[:, UNIT_ROWS:].any(axis=1) & ~is_word[:, UNIT_ROWS:].any(axis=1)
    for place, row in enumerate(map(int, rows[:UNIT_ROWS])):
        is_rule = all(RULE.fullmatch(text) for text in _texts(cells, row))
        is_units = is_word[numeric, place].any() and not is_number[:, place].any()
        filled = map(int, np.flatnonzero(top[:, place]))
        if not ((is_rule or is_units) and all(_is_rare(cells, column, row) for column in filled)):
            return
        yield row


def _repeated_headers(cells: Cells, header: list[str]) -> Places:
    """Copies of the header, as joined files have, unless its names are also states."""
    named = [column for column, name in enumerate(header) if name][:20]
    texts = cells.vocabulary.texts
    repeats = np.empty(0, np.intp)
    for column in named:
        number = texts.index_of(header[column])
        found = np.flatnonzero(cells.numbers[column] == number) if number else repeats[:0]
        if not len(found) or (len(repeats) and not np.array_equal(found, repeats)):
            return repeats[:0]
        repeats = found
    rare = len(repeats) * FEWEST_ROWS < cells.numbers.shape[1]
    return repeats if rare and len(named) > 1 else repeats[:0]


def _footers(cells: Cells, rows: Places) -> Iterator[tuple[int, str]]:
    if len(cells.numbers) == 1:
        return
    for row in map(int, rows[: -LAST_ROWS - 1 : -1]):
        label, *others = _texts(cells, row)
        column = int(np.flatnonzero(cells.numbers[:, row])[0])
        if not _is_rare(cells, column, row):
            return
        if SUMMARY.match(label) and not any(map(str.isalpha, others)):
            yield row, "a total"
        elif not others and column == 0 and " " in label:
            yield row, "a footnote"
        else:
            return
