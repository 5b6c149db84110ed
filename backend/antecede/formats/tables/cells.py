"""The rows below the header, with each cell as the number of its text."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TextIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from antecede.core.errors import InputError
from antecede.formats.tables.files import Delimited
from antecede.formats.tables.layout import Layout, records
from antecede.formats.tables.profile import Note, counted, note, remedy
from antecede.formats.tables.vocabulary import Numbering, Vocabulary

BATCH_CHARACTERS = 2_000_000
Numbers = NDArray[np.unsignedinteger]


@dataclass(frozen=True)
class Cells:
    """`numbers[column, row]` indexes the vocabulary."""

    vocabulary: Vocabulary
    numbers: Numbers
    notes: list[Note]


def read_cells(text: Delimited, layout: Layout, progress: Callable[[float], None]) -> Cells:
    width = len(layout.header)
    numbering = Numbering()
    blocks: list[Numbers] = []
    source = io.BytesIO(text.data)
    with io.TextIOWrapper(source, text.encoding) as file:
        reader = _Reader(file, layout, text.is_text_file)
        for cells in reader.batches():
            blocks.append(narrowed(numbering.add(cells)).reshape(-1, width).T)
            progress(source.tell() / len(text.data))
    vocabulary, tidy = numbering.finish()
    numbers = np.empty(
        (width, sum(block.shape[1] for block in blocks)), np.min_scalar_type(tidy.max())
    )
    end = numbers.shape[1]
    while blocks:
        block = blocks.pop()
        numbers[:, end - block.shape[1] : end] = tidy[block]
        end -= block.shape[1]
    return Cells(vocabulary, numbers, _short_row_notes(reader.short_lines))


def narrowed(numbers: NDArray[np.integer]) -> Numbers:
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))


class _Reader:
    def __init__(self, file: TextIO, layout: Layout, is_text_file: bool) -> None:
        self._file, self._layout, self._is_text_file = file, layout, is_text_file
        self._lines_read = 0
        self.short_lines: list[int] = []

    def batches(self) -> Iterator[pl.Series]:
        """The cells below the header, row after row, each row as wide as the header."""
        list(islice(self._rows(self._file), self._layout.header_row))
        while lines := self._file.readlines(BATCH_CHARACTERS):
            cells = self._split(lines)
            yield pl.Series(self._parse(lines), dtype=pl.String) if cells is None else cells

    def _split(self, lines: list[str]) -> pl.Series | None:
        """Regular lines without quotes need no parser, and split without holding the GIL."""
        separator, width = self._layout.separator, len(self._layout.header)
        if separator == " " or '"' in "".join(lines):
            return None
        rows = pl.Series(lines).str.strip_suffix("\n").str.split(separator)
        if (rows.list.len() != width).any():
            return None
        self._lines_read += len(lines)
        return rows.explode()

    def _parse(self, lines: list[str]) -> list[str]:
        header = self._layout.header
        width = len(header)
        named = max((place for place, cell in enumerate(header, 1) if cell), default=width)
        last = self._lines_read + len(lines)
        cells: list[str] = []
        # A quoted cell may go on past the batch's last line.
        for line, row in self._rows(chain(lines, self._file)):
            if "".join(row[width:]).strip():
                raise InputError(_too_long(line, row, self._layout, self._is_text_file))
            if len(row) == width:
                cells += row
            elif "".join(row).strip() and not row[0].startswith("```"):
                cells += (row + [""] * width)[:width]
                if len(row) < named and not _is_remark(row):
                    self.short_lines.append(line)
            if self._lines_read >= last:
                break
        return cells

    def _rows(self, source: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row with the line where it starts."""
        lines: list[str] = []

        def remembered() -> Iterator[str]:
            for line in source:
                lines.append(line)
                yield line

        try:
            for row in records(remembered(), self._layout.separator):
                # A stray quote is harmless within a line, but not where it swallows other lines.
                if len(lines) > 1:
                    list(records(lines, self._layout.separator, strict=True))
                start, self._lines_read = self._lines_read + 1, self._lines_read + len(lines)
                lines.clear()
                yield start, row
        except csv.Error:
            fault = f"has a cell of over {csv.field_size_limit():,} characters"
            if len(lines) > 1:
                fault = 'opens a quote (") that is never closed'
            raise InputError(
                f"The table can't be read: line {self._lines_read + 1:,} {fault}."
            ) from None


def _is_remark(row: list[str]) -> bool:
    return len(row) == 1 and " " in row[0]


def _too_long(line: int, row: list[str], layout: Layout, is_text_file: bool) -> str:
    advice = f" If a cell contains '{layout.separator}', put it in double quotes."
    return (
        f"The table can't be read: line {line:,} has {len(row):,} cells, and the header "
        f"{len(layout.header):,}.{advice if is_text_file else ''}"
    )


def _short_row_notes(lines: list[int]) -> list[Note]:
    if not lines:
        return []
    words = (
        f"Found {counted(len(lines), 'row')} with fewer cells than the header, from line "
        f"{lines[0]:,}. The missing cells are taken as gaps at the end of the row."
    )
    return [note(words, None, remedy("Drop rows with gaps", gaps="drop"))]
