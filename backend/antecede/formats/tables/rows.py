"""Rows that are not cases: spacing, units, repeated headers, totals and footnotes."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from antecede.formats.tables.cells import Cells
from antecede.formats.tables.profile import Note, counted, note, quoted, remedy
from antecede.formats.tables.vocabulary import EMPTY

SUMMARY = re.compile(r"(?i)(?:grand |sub)?(?:totals?|sum|summe|gesamt|mean|average)\b(.*)")
STATISTIC = re.compile(
    r"(?i)(?:n|count|valid|missing|median|mode|min(?:imum)?|max(?:imum)?|range|iqr|q[13]|\d\d%|%"
    r"|s\.?d|se|sem|std?[. ]*(?:dev(?:iation)?|err(?:or)?)?|standard (?:deviation|error)|avg"
    r"|var(?:iance)?|percent(?:age)?|overall|all|mittelwert|anzahl)\W*(?:\(.*\))?"
)
RULE = re.compile(r"[-=:+ ]{3,}")
FEWEST_ROWS = 12  # With fewer, an odd row may well be a case.
UNIT_ROWS, LAST_ROWS = 2, 20
Places = NDArray[np.intp]


def data_rows(cells: Cells, header: list[str], keep_empty: bool) -> tuple[Places, list[Note]]:
    kept = cells.numbers.max(axis=0) != EMPTY
    filled = np.flatnonzero(kept)
    kept |= keep_empty
    skipped = []
    if len(filled) and not keep_empty and (blank := int(filled[-1] - filled[0]) + 1 - len(filled)):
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
        if len(subtotals := _subtotals(cells, kept)):
            kept[subtotals] = False
            skipped.append(counted(len(subtotals), "subtotal"))
    keep = remedy("Keep all rows", keep_all_rows=True)
    return np.flatnonzero(kept), [note(f"Skipped {what}.", None, keep) for what in skipped]


def _texts(cells: Cells, row: int) -> list[str]:
    return [text for text in cells.spell_row(row) if text]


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


def _subtotals(cells: Cells, kept: NDArray[np.bool_]) -> Places:
    """Rows that say so in one of their first cells, and have gaps where cases have none."""
    is_label = cells.vocabulary.among(("subtotal", "sub-total", "sub total", "zwischensumme"))
    if not is_label.any():
        return np.empty(0, np.intp)
    labelled = kept & is_label[cells.numbers[:3]].any(axis=0)
    return np.flatnonzero(labelled) if labelled.sum() * 3 < kept.sum() else np.empty(0, np.intp)


def _footers(cells: Cells, rows: Places) -> Iterator[tuple[int, str]]:
    """From the last row up, until a case."""
    if len(cells.numbers) == 1:
        return
    for place in range(len(rows) - 1, max(len(rows) - LAST_ROWS, FEWEST_ROWS // 2) - 1, -1):
        row = int(rows[place])
        label, *others = _texts(cells, row)
        column = int(np.flatnonzero(cells.numbers[:, row])[0])
        if not _is_rare(cells, column, row):
            return
        if _is_summary(cells, rows[: place + 1], label, others):
            yield row, "a total" if SUMMARY.match(label) else "a summary"
        elif not others and column == 0 and " " in label:
            yield row, "a footnote"
        else:
            return


def _is_summary(cells: Cells, rows: Places, label: str, others: list[str]) -> bool:
    """Whether the last of the rows is one. `Total hip replacement` and `Max` may be cases."""
    if any(map(str.isalpha, others)):
        return False
    summary = SUMMARY.fullmatch(label)
    if summary and not re.search(r"\w", re.sub(r"\(.*\)", "", summary[1])):
        return True
    if not (summary or STATISTIC.fullmatch(label)):
        return False
    above = _texts(cells, int(rows[-2]))[0]
    in_block = SUMMARY.fullmatch(above) or STATISTIC.fullmatch(above)
    if rows[-1] - rows[-2] > 1 or (in_block and not summary):
        return True
    body = cells.numbers[:, rows[: len(rows) // 2]]
    last = cells.numbers[:, rows[-1]]
    if ((last == EMPTY) & (body != EMPTY).all(axis=1)).any():
        return True
    # A sum, or a count below a column of words.
    values, own = cells.vocabulary.with_point[body], cells.vocabulary.with_point[last]
    is_words = np.isnan(values).all(axis=1) & (body != EMPTY).any(axis=1)
    sums = np.abs(np.nansum(values, axis=1))
    is_sum = (np.abs(own) >= sums) & (sums > 2 * np.abs(np.nan_to_num(values)).max(axis=1))
    return bool(((is_words & ~np.isnan(own)) | is_sum).any())
