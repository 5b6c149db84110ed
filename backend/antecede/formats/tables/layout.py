"""Where the table lies in a text: its separator, its header row and its column names."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, islice, pairwise, zip_longest
from typing import TYPE_CHECKING

import polars as pl

from antecede.core.errors import InputError
from antecede.formats.tables.files import Delimited
from antecede.formats.tables.limits import check_width
from antecede.formats.tables.profile import Note, counted, note, quoted, remedy
from antecede.formats.tables.vocabulary import cleaned

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = "\t;|,"
TOP_ROWS, TOP_CHARACTERS = 200, 2_000_000
NUMBER = re.compile(r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?")
OTHER_FORMATS = {
    "JSON": re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\['),
    "HTML or XML": re.compile(r"\s*<(?:\?xml|!doctype|html|table)\b", re.IGNORECASE),
}
Rows = list[list[str]]


@dataclass(frozen=True)
class Layout:
    separator: str
    header_row: int
    header: list[str]
    names: list[str]
    top: Rows
    notes: list[Note]


def records(lines: Iterable[str], separator: str, strict: bool = False) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def find_layout(text: Delimited, name: str) -> Layout:
    start = text.start(TOP_CHARACTERS)
    for kind, opening in OTHER_FORMATS.items():
        if text.is_text_file and opening.match(start):
            raise InputError(f"'{name}' holds {kind}. Save the table as CSV or an Excel workbook.")
    separator = text.separator or _separator(start)
    top = _top(start, separator)
    if not any(map(any, top)):
        raise InputError(f"'{name}' is empty.")
    check_width(max(map(_extent, top)))

    header_row = _header_row(top) if text.header_row is None else text.header_row
    if header_row > len(top) or (header_row and not any(top[header_row - 1])):
        raise InputError(f"Row {header_row} of '{name}' is empty, so it can't be the header.")
    header = _header(top, header_row)
    names, notes = _names(header)
    if header_row == 0:
        words = "The first row is data, so the columns are numbered."
        first = next(number for number, row in enumerate(top, 1) if any(row))
        notes = [note(words, None, remedy("Use it as the header", header_row=first))]
    elif above := [row for row in top[: header_row - 1] if any(row)]:
        words = (
            f"Row {header_row} is the header; skipped {counted(len(above), 'row')} above it, "
            f"from {quoted([next(filter(None, above[0]))])}."
        )
        first = top.index(above[0]) + 1
        notes.insert(0, note(words, None, remedy(f"Use row {first}", header_row=first)))
    return Layout(separator, header_row, header, names, top, notes)


def _top(start: str, separator: str) -> Rows:
    rows = _split(start, separator)
    cells = pl.Series([cell for row in rows for cell in row], dtype=pl.String)
    clean = iter(cleaned(cells).to_list())
    return [list(islice(clean, len(row))) for row in rows]


def _split(start: str, separator: str) -> Rows:
    rows: Rows = []
    try:
        rows.extend(islice(records(io.StringIO(start), separator), TOP_ROWS))
    except csv.Error:  # An endless cell: reading the whole file names its line.
        return rows or [[start[:100]]]
    return rows


def _separator(start: str) -> str:
    """The one that splits the longest run of rows: titles and decimal commas split fewer."""
    if declared := re.match(r'"?sep=([^"\n])"?\n', start):
        return declared[1]
    widths = {
        separator: [len(row) for row in _split(start, separator) if "".join(row).strip()]
        for separator in SEPARATORS + " "
    }

    def merit(separator: str) -> tuple[int, int]:
        runs = groupby(widths[separator], lambda width: width > 1)
        longest = max((len(list(run)) for split, run in runs if split), default=0)
        usual = Counter(width for width in widths[separator] if width > 1)
        return longest, max(usual.values(), default=0)

    best = max(SEPARATORS, key=merit)
    if merit(best)[0] > 1 and merit(best)[1] * 10 >= len(widths[best]):
        return best
    spaced = widths[" "]
    if len(set(spaced[1:])) == 1 and spaced[1] > 1 and spaced[0] in (spaced[1], spaced[1] - 1):
        return " "
    return best if merit(best)[0] else ","


def _extent(row: list[str]) -> int:
    return next((place for place in range(len(row), 0, -1) if row[place - 1]), 0)


def _usual_width(rows: Rows) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _header_row(top: Rows) -> int:
    width = _usual_width(top)
    columns = [Counter(cells) for cells in islice(zip_longest(*top, fillvalue=""), width)]
    used = sum(1 for column in columns if any(column))

    def filled(row: list[str]) -> int:
        return sum(map(bool, row)) + (not row[0] and used > 1)  # Row labels often have no name.

    def names_columns(row: list[str]) -> bool:
        cells = [(cell, column) for cell, column in zip(row, columns, strict=False) if cell]
        return all(
            column[cell] == 1 and not NUMBER.fullmatch(cell) for cell, column in cells
        ) and any(_repeats(column) or any(map(NUMBER.fullmatch, column)) for _, column in cells)

    rows = [
        (number, row)
        for number, row in enumerate(top, 1)
        if any(row) and not row[0].startswith(("```", "sep="))
        if not (row[0].startswith("#") and len(row) != width)
    ]
    wide = [(number, row) for number, row in rows if filled(row) * 2 > used] or rows
    if not wide:
        return 1
    number, header = wide[0]
    for later, row in wide[1:10]:
        if filled(row) > filled(header) and len(row) <= width and names_columns(row):
            number, header = later, row
    return 0 if number == rows[0][0] and _is_data(header, columns) else number


def _repeats(column: Counter[str]) -> bool:
    """Whether a few values come again and again, so that one that comes once stands out."""
    return len(column) * 5 <= column.total()


def _is_data(row: list[str], columns: list[Counter[str]]) -> bool:
    """Whether a first row is like the others. Columns may be named 0, 1, 2 or by years."""
    numbers = [cell for cell in row if NUMBER.fullmatch(cell)]
    new = [(c, column) for c, column in zip(row, columns, strict=False) if c and column[c] == 1]
    if not all(NUMBER.fullmatch(cell) for cell, _ in new):
        return False
    if sum(_repeats(column) for _, column in new) * 2 > len(row):
        return False
    if not numbers:
        return len(set(row)) < len(row)
    if len(numbers) < sum(map(bool, row)) or not all(cell.isdecimal() for cell in numbers):
        return True
    return any(float(left) >= float(right) for left, right in pairwise(numbers))


def _header(top: Rows, header_row: int) -> list[str]:
    body = [row for row in top[header_row:] if any(row)]
    if header_row == 0:
        return [""] * max(map(len, body))
    header = top[header_row - 1]
    # R's write.table gives each row a label, and the header no cell for it.
    labelled = len(body) > 1 and all(len(row) == len(header) + 1 for row in body)
    if labelled and any(row[-1] for row in body):
        labels = [row[0] for row in body]
        if len(set(labels)) == len(labels):
            return ["", *header]
    return header


def _names(header: list[str]) -> tuple[list[str], list[Note]]:
    names: dict[str, None] = {}
    notes = []
    typed = set(header)
    copies: Counter[str] = Counter()
    for place, cell in enumerate(header, 1):
        name = stem = cell or f"column {place}"
        while name in names or (name != cell and name in typed):
            copies[stem] += 1
            name = f"{stem} ({copies[stem] + 1})"
        if cell and name != cell:
            words = f"Column {place} repeats the name '{cell}', so it is called '{name}'."
            notes.append(note(words, name, remedy("Leave it out", include=False)))
        names[name] = None
    return list(names), notes
