"""Whatever the user has, as delimited text: every source takes one path from there."""

import gzip
import io
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Protocol

import polars as pl

from antecede.core.errors import InputError
from antecede.formats.tables.limits import MAX_BYTES, check_size, check_width
from antecede.formats.tables.preparation import Preparation
from antecede.formats.tables.workbooks import read_sheet
from antecede.formats.text import encoding_of

GZIP, ZIP, OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
NETWORK_SUFFIXES = {".bif", ".xmlbif", ".net", ".xdsl", ".dne"}


class PandasFrame(Protocol):
    @property
    def columns(self) -> Any: ...  # noqa: ANN401  (pandas is not a dependency)

    def to_csv(self, *, index: bool, header: bool) -> str: ...

    def set_axis(self, labels: list[str], *, axis: int) -> "PandasFrame": ...


Frame = pl.DataFrame | PandasFrame
Source = bytes | Frame


@dataclass(frozen=True)
class Delimited:
    """`separator` and `header_row` are set where they are known and need no guessing."""

    data: bytes
    encoding: str = "utf-8"
    separator: str | None = ","
    header_row: int | None = None
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    is_text_file: bool = False

    def start(self, characters: int) -> str:
        with io.TextIOWrapper(io.BytesIO(self.data), self.encoding) as file:
            return file.read(characters).removeprefix("\ufeff")


def open_source(source: Source, name: str, preparation: Preparation) -> Delimited:
    if not isinstance(source, bytes):
        return Delimited(_frame_as_csv(source), header_row=1)
    check_size(len(source), name)
    try:
        data, is_workbook = _unpacked(source, name)
        if is_workbook:
            sheets, sheet, text = read_sheet(data, name, preparation.sheet)
            return Delimited(text, header_row=preparation.header_row, sheets=sheets, sheet=sheet)
    except (OSError, EOFError, RuntimeError, UnicodeError, zlib.error, zipfile.BadZipFile):
        raise InputError(
            f"'{name}' can't be unpacked: it is damaged, cut short or locked with a password."
        ) from None
    if PurePath(name).suffix.lower() in NETWORK_SUFFIXES:
        raise InputError(
            f"'{name}' is a network, not a table. Use it as a reference, or sample rows from it."
        )
    try:
        encoding = preparation.encoding or encoding_of(data, name)
    except InputError as error:
        raise InputError(f"{error} Save the table as CSV, TSV or an Excel workbook.") from None
    return Delimited(
        data, encoding, preparation.separator, preparation.header_row, is_text_file=True
    )


def _frame_as_csv(frame: Frame) -> bytes:
    check_width(len(frame.columns))
    if not isinstance(frame, pl.DataFrame):
        names = [
            " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
            for name in frame.columns
        ]
        return frame.set_axis(names, axis=1).to_csv(index=False, header=True).encode()
    for name, kind in frame.schema.items():
        if kind.is_nested() or kind in (pl.Binary, pl.Object, pl.Duration):
            raise InputError(f"The column '{name}' holds {kind}, not text or numbers.")
    return frame.write_csv().encode()


def _unpacked(data: bytes, name: str) -> tuple[bytes, bool]:
    """The file itself, or the one inside it, and whether that is a workbook."""
    if data.startswith(GZIP):
        data = _gunzipped(data, name)
    if not data.startswith(ZIP):
        return data, data.startswith(OLD_EXCEL)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(part.file_size for part in archive.infolist()), name, " once unpacked")
        if WORKBOOK_PARTS.intersection(archive.namelist()):
            return data, True
        files = [path for path in archive.namelist() if not path.startswith("__MACOSX")]
        files = [path for path in files if not path.endswith("/")]
        if len(files) != 1:
            raise InputError(f"'{name}' holds {len(files)} files. Give the table by itself.")
        return archive.read(files[0]), False


def _gunzipped(data: bytes, name: str) -> bytes:
    unpacked = io.BytesIO()
    with gzip.open(io.BytesIO(data)) as file:
        while unpacked.tell() <= MAX_BYTES and (block := file.read(1 << 22)):
            unpacked.write(block)
    check_size(unpacked.tell(), name, " once unpacked")
    return unpacked.getvalue()
