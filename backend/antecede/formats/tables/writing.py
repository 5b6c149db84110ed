"""A table as bytes: CSV for people, and a packed form for the database."""

import csv
import io
import json
import zlib

import numpy as np
import polars as pl

from antecede.core.table import Table
from antecede.formats.text import spreadsheet_safe

BATCH_CELLS = 4_000_000


def write_csv(table: Table) -> bytes:
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(map(spreadsheet_safe, table.variables))
    file = io.BytesIO()
    file.write(header.getvalue().encode())
    states = [pl.Series([spreadsheet_safe(state) for state in names]) for names in table.states]
    step = max(BATCH_CELLS // len(states), 1)
    for start in range(0, table.rows, step):
        columns = zip(states, table.codes[:, start : start + step], strict=True)
        cells = {str(place): names.gather(codes) for place, (names, codes) in enumerate(columns)}
        pl.DataFrame(cells).write_csv(file, include_header=False)
    return file.getvalue()


def pack(table: Table) -> bytes:
    """Deflated: a line of JSON with the names, then a byte per cell, column by column."""
    names = json.dumps({"variables": table.variables, "states": table.states})
    return zlib.compress(names.encode() + b"\n" + table.codes.tobytes(), 1)


def unpack(packed: bytes) -> Table:
    data = zlib.decompress(packed)
    end = data.index(b"\n")
    names = json.loads(data[:end])
    codes = np.frombuffer(data, np.uint8, offset=end + 1).reshape(len(names["variables"]), -1)
    return Table(tuple(names["variables"]), tuple(map(tuple, names["states"])), codes.copy())
