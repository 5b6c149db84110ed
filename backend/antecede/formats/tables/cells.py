"""The rows below the header, with each cell as the number of its text."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from antecede.core.errors import InputError
from antecede.formats.tables.files import Delimited
from antecede.formats.tables.layout import Layout, records
from antecede.formats.tables.profile import Note, counted, note, remedy
from antecede.formats.tables.vocabulary import Vocabulary

BATCH_CELLS = 100_000
Numbers = NDArray[np.unsignedinteger]


@dataclass(frozen=True)
class Cells:
    """`numbers[column, row]` indexes the vocabulary."""

    vocabulary: Vocabulary
    numbers: Numbers
    notes: list[Note]


def read_cells(text: Delimited, layout: Layout, progress: Callable[[float], None]) -> Cells:
    width = len(layout.header)
    named = max((place for place, cell in enumerate(layout.header, 1) if cell), default=width)
    vocabulary = Vocabulary()
    blocks: list[Numbers] = []
    batch: list[str] = []
    short_lines: list[int] = []

    def flush() -> None:
        numbers = vocabulary.add(pl.Series(batch, dtype=pl.String))
        blocks.append(_narrowed(numbers).reshape(-1, width).T)
        batch.clear()

    with text.open() as file:
        for line, row in islice(_rows(file, layout.separator), layout.header_row, None):
            if len(row) != width:
                if "".join(row[width:]).strip():
                    raise InputError(_too_long(line, row, layout, text.is_text_file))
                if not "".join(row).strip() or row[0].startswith("```"):
                    continue
                if 1 < len(row) < named:
                    short_lines.append(line)
                row = (row + [""] * width)[:width]
            batch += row
            if len(batch) >= BATCH_CELLS:
                flush()
                progress(file.buffer.tell() / len(text.data))
    flush()
    tidy = _narrowed(vocabulary.tidy())
    numbers = np.empty((width, sum(block.shape[1] for block in blocks)), tidy.dtype)
    end = numbers.shape[1]
    while blocks:
        block = blocks.pop()
        numbers[:, end - block.shape[1] : end] = tidy[block]
        end -= block.shape[1]
    return Cells(vocabulary, numbers, _short_row_notes(short_lines))


def _narrowed(numbers: NDArray[np.uint32]) -> Numbers:
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))


def _rows(file: Iterator[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line where it starts."""
    lines: list[str] = []

    def remembered() -> Iterator[str]:
        for line in file:
            lines.append(line)
            yield line

    start = 1
    try:
        for row in records(remembered(), separator):
            # A stray quote is harmless within a line, but not where it swallows other lines.
            if len(lines) > 1:
                list(records(lines, separator, strict=True))
            yield start, row
            start += len(lines)
            lines.clear()
    except csv.Error:
        if any('"' in line for line in lines):
            raise InputError(f'Line {start:,} opens a quote (") that is never closed.') from None
        limit = csv.field_size_limit()
        raise InputError(f"Line {start:,} has a cell of over {limit:,} characters.") from None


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
