"""One sheet of a spreadsheet workbook, as CSV."""

import io
import re
import zipfile
from functools import reduce

import fastexcel
import polars as pl

from antecede.core.errors import InputError
from antecede.formats.tables.limits import check_width
from antecede.formats.tables.profile import quoted

MAX_SHEET_CELLS = 100_000_000
EXTENT = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
PANIC = "PanicException"
SMALL = 1e-3


def read_sheet(data: bytes, name: str, chosen: str | None) -> tuple[list[str], str, bytes]:
    """All the sheets' names, the one that was read, and its cells."""
    _check_extent(data, name)
    try:
        book = fastexcel.read_excel(data)
        if chosen is not None and chosen not in book.sheet_names:
            raise InputError(
                f"'{name}' has no sheet '{chosen}', only {quoted(book.sheet_names, 10)}."
            )
        sheets = (
            book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            for title in (book.sheet_names if chosen is None else [chosen])
        )
        # A cover or a list of notes often comes first; the data is the largest sheet.
        sheet = max(sheets, key=lambda s: (s.visible == "visible", s.height * s.width))
        check_width(sheet.width)
        if not sheet.width:
            raise InputError(f"The sheet '{sheet.name}' of '{name}' is empty.")
        texts = sheet.to_polars()
        numbers = book.load_sheet(sheet.name, header_row=None, skip_rows=0, dtypes="float")
        cells = pl.DataFrame(list(map(_with_small_numbers, texts, numbers.to_polars())))
    except BaseException as error:
        # On a file that is cut short the library can panic, and that class can't be imported.
        if not isinstance(error, fastexcel.FastExcelError) and type(error).__name__ != PANIC:
            raise
        raise InputError(
            f"'{name}' can't be read as a workbook: it is damaged, or locked with a password."
        ) from None
    return book.sheet_names, sheet.name, cells.write_csv(include_header=False).encode()


def _with_small_numbers(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    # As text, the library rounds to nine decimals, which would make 1e-12 a zero.
    small = ((numbers != 0) & (numbers.abs() < SMALL)).arg_true()
    return texts.scatter(small, numbers.gather(small).cast(pl.String)) if len(small) else texts


def _check_extent(data: bytes, name: str) -> None:
    # A sheet is loaded as one rectangle, so a stray cell far away would exhaust the memory.
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for path in archive.namelist():
            with archive.open(path) as part:
                extent = EXTENT.search(part.read(4096))
            if extent is None:
                continue
            width = reduce(lambda total, letter: total * 26 + letter - ord("@"), extent[1], 0)
            if width * int(extent[2]) > MAX_SHEET_CELLS:
                raise InputError(
                    f"A sheet of '{name}' reaches to cell {(extent[1] + extent[2]).decode()}, and "
                    f"the limit is {MAX_SHEET_CELLS:,} cells. Delete the rows and columns beyond "
                    "the table, or save it as CSV."
                )
