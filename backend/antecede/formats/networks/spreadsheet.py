"""A structure as CSV: a list of arcs, or an adjacency matrix with a row per parent."""

import csv
import re
from contextlib import suppress
from dataclasses import replace
from io import StringIO

from antecede.core.errors import InputError
from antecede.core.graphs import match_names
from antecede.core.network import Network
from antecede.formats.networks.arc_lists import Row, arc_columns, arc_in, rows_of
from antecede.formats.networks.draft import Draft, excerpt, fault
from antecede.formats.text import spreadsheet_safe

_NUMERIC = re.compile(r"[-\d.,]*(?<=\d)(e[-+]\d+)?||true|false", re.IGNORECASE)


def read(text: str) -> Network:
    rows = rows_of(text)
    header = rows[0][1] if rows else []
    numeric = len(rows) > 1 and all(_NUMERIC.fullmatch(cell) for cell in rows[1][1][1:])
    columns = arc_columns(header)
    if columns and not (numeric and len(header) > 2):
        return _arc_list(rows[1:], *columns)
    if header[:1] == [""] or (numeric and max(len(header), len(rows[1][1])) > 2):
        return _matrix(rows)
    if rows and all(len(cells) == 2 for _, cells in rows) and not re.search("[{}]|</", text):
        return _arc_list(rows, 0, 1)
    raise InputError(
        "This is not a network in a known format: BIF, XMLBIF, Hugin NET, GeNIe XDSL, Netica DNE, "
        "a CSV of arcs (columns 'from' and 'to'), an adjacency matrix of 0 and 1, a bnlearn model "
        "string, a Tetrad graph or Antecede's JSON."
    )


def _arc_list(rows: list[Row], parent: int, child: int) -> Network:
    draft = Draft()
    for line, cells in rows:
        arc = arc_in((line, cells), parent, child)
        for name in arc:
            if name not in draft.lines:
                draft.declare(line, name)
        draft.add_arc(line, *arc)
    return replace(draft.finish() if rows else Network({}), arcs_only=True)


def _marks_arc(cell: str, line: int) -> bool:
    entry = {"": "0", "false": "0", "true": "1"}.get(cell.lower(), cell.replace(",", "."))
    with suppress(ValueError):
        if float(entry) in (0, 1):
            return float(entry) == 1
    raise fault(line, f"an adjacency matrix holds 0 and 1, not {excerpt(cell)}.")


def _matrix(rows: list[Row]) -> Network:
    (top, header), *body = rows
    # R leaves out the corner cell; a matrix without row names has no corner.
    cornered = not header[0] or len(header) == len(body) + 1
    names = header[1:] if cornered else header
    if len(body) != len(names):
        raise fault(
            top,
            f"an adjacency matrix needs a row per column, and this has {len(body):,} rows and "
            f"{len(names):,} columns. Is it a table of data instead of a network?",
        )
    labelled = cornered or any(len(cells) > len(names) for _, cells in body)
    draft = Draft()
    for name in names:
        draft.declare(top, name)
    spelled = match_names([cells[0] for _, cells in body], names)
    seen = set()
    for name, (line, cells) in zip(names, body, strict=True):
        parent, entries = (
            (spelled.get(cells[0], cells[0]), cells[1:]) if labelled else (name, cells)
        )
        draft.check_declared(line, [parent])
        if parent in seen or len(entries) > len(names):
            raise fault(line, f"the row of '{parent}' comes twice, or has too many cells.")
        seen.add(parent)
        for child, cell in zip(names, entries, strict=False):
            if cell != "0" and _marks_arc(cell, line):
                draft.add_arc(line, parent, child)
    return draft.finish()


def write(network: Network) -> str:
    text = StringIO()
    arcs = [map(spreadsheet_safe, arc) for arc in network.arcs]
    csv.writer(text, lineterminator="\n").writerows([("from", "to"), *arcs])
    return text.getvalue()
