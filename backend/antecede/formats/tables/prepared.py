"""The whole import: text, cells, columns, variables, and at last the table."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from antecede.core.errors import InputError
from antecede.core.table import Table
from antecede.formats.tables.cells import Cells, read_cells
from antecede.formats.tables.columns import Column, read_column, usual_decimal_mark
from antecede.formats.tables.files import Delimited, Source, open_source
from antecede.formats.tables.layout import Layout, find_layout
from antecede.formats.tables.preparation import ColumnChoices, Preparation
from antecede.formats.tables.profile import FileProfile, Note, Profile, counted, note, remedy
from antecede.formats.tables.roles import left_out_note
from antecede.formats.tables.rows import Places, data_rows
from antecede.formats.tables.summaries import summarise
from antecede.formats.tables.twins import twin_notes
from antecede.formats.tables.variables import Variable, encode

PREVIEW_ROWS, PREVIEW_COLUMNS = 12, 60
READING_SHARE = 0.85
VERBATIM = {"include": True, "kind": "category", "gap_markers": [], "merge_spellings": False}


@dataclass(frozen=True)
class Prepared:
    table: Table
    held_out: Table | None
    profile: Profile

    @property
    def notes(self) -> list[str]:
        return [note.text for note in self.profile.notes]


def prepare(
    source: Source,
    name: str,
    preparation: Preparation | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Prepared:
    """Raises InputError, naming the cause. `progress` gets shares from 0 to 1."""
    preparation = preparation or Preparation()
    file, layout, cells, notes = _read(source, name, preparation, progress)
    columns = _columns(layout, cells, preparation, progress)
    policy = {column.name: column.choices.gaps or preparation.gaps for column in columns}
    unnamed = layout.names[0] if any(layout.header) and not layout.header[0] else None
    left_out = {
        column.name: reason
        for column in columns
        if (reason := left_out_note(column, column.name == unnamed, policy[column.name]))
    }
    kept = [column for column in columns if column.name not in left_out]
    if not kept:
        reasons = " ".join(note.text for note in list(left_out.values())[:3])
        raise InputError(f"No column of '{name}' is left to learn from. {reasons}".strip())

    rows = np.flatnonzero(_without_gaps([c for c in kept if policy[c.name] == "drop"], cells))
    if not len(rows):
        raise InputError("Every row has a gap, so dropping rows with gaps leaves none.")
    training, testing = _split(rows, preparation)
    variables = {column.name: encode(column, training, policy[column.name]) for column in kept}
    whole = _table(kept, variables)
    table, held_out = whole.take(training), whole.take(testing) if len(testing) else None
    remarks = left_out | twin_notes(kept)
    for column in columns:
        if column.name in variables:
            notes += column.notes + variables[column.name].notes
        if column.name in remarks:
            notes.append(remarks[column.name])
    if held_out:
        words = f"Held out {counted(held_out.rows, 'row')} from the search, to judge the fit."
        notes.append(note(words, None, remedy("Use all rows", held_out=0)))
    shown = [column.texts[column.cells[:PREVIEW_ROWS]] for column in columns[:PREVIEW_COLUMNS]]
    profile = Profile(
        file=file,
        rows=table.rows,
        file_rows=cells.numbers.shape[1],
        complete_rows=int(_without_gaps(kept, cells).sum()),
        held_out_rows=len(testing),
        columns=[summarise(c, variables.get(c.name), policy[c.name]) for c in columns],
        notes=notes,
        preview=_clipped([cells.vocabulary.spell(row) for row in np.transpose(shown)]),
    )
    progress(1)
    return Prepared(table, held_out, profile)


def _read(
    source: Source, name: str, preparation: Preparation, progress: Callable[[float], None]
) -> tuple[FileProfile, Layout, Cells, list[Note]]:
    text = open_source(source, name, preparation)
    try:
        layout = find_layout(text, name)
        cells = read_cells(text, layout, lambda share: progress(share * READING_SHARE))
    except UnicodeError:
        raise InputError(f"'{name}' is not valid {text.encoding} text.") from None
    notes = _file_notes(text) + text.notes + layout.notes + cells.notes
    if not (preparation.keep_all_rows or preparation.verbatim):
        rows, row_notes = data_rows(cells, layout.header)
        notes += row_notes
        if len(rows) < cells.numbers.shape[1]:
            cells = Cells(cells.vocabulary, cells.numbers.take(rows, axis=1), cells.notes)
    if not cells.numbers.shape[1]:
        raise InputError(f"'{name}' has a header but no rows.")
    file = FileProfile(
        sheets=text.sheets,
        sheet=text.sheet,
        encoding=text.encoding if text.is_text_file else None,
        separator=layout.separator if text.is_text_file else None,
        header_row=layout.header_row,
        top=_clipped(layout.top[: max(layout.header_row + 3, 8)]),
    )
    return file, layout, cells, notes


def _file_notes(text: Delimited) -> list[Note]:
    if others := [sheet for sheet in text.sheets if sheet != text.sheet]:
        remedies = [remedy(f"Read '{sheet}'", sheet=sheet) for sheet in others[:3]]
        return [note(f"Read the sheet '{text.sheet}', one of {len(text.sheets)}.", None, *remedies)]
    codec = codecs.lookup(text.encoding).name
    if codec.startswith(("utf", "ascii")):
        return []
    words = f"Read the text as {text.encoding}. If letters look wrong, choose another encoding."
    western = remedy("Read as Western European", encoding="cp1252")
    return [note(words) if codec == "cp1252" else note(words, None, western)]


def _columns(
    layout: Layout, cells: Cells, preparation: Preparation, progress: Callable[[float], None]
) -> list[Column]:
    if unknown := sorted(preparation.columns.keys() - set(layout.names)):
        raise InputError(f"The preparation names '{unknown[0]}', which is not a column.")
    usual = usual_decimal_mark(cells.vocabulary, layout.separator)
    columns = []
    for place, (name, numbers) in enumerate(zip(layout.names, cells.numbers, strict=True)):
        if layout.header[place] or numbers.any():
            choices = preparation.columns.get(name, ColumnChoices())
            if preparation.verbatim:
                unset = {k: v for k, v in VERBATIM.items() if getattr(choices, k) is None}
                choices = choices.model_copy(update=unset)
            columns.append(read_column(name, numbers, cells.vocabulary, choices, usual))
        progress(READING_SHARE + (1 - READING_SHARE) * place / len(layout.names) / 2)
    return columns


def _without_gaps(columns: list[Column], cells: Cells) -> NDArray[np.bool_]:
    complete = np.ones(cells.numbers.shape[1], np.bool_)
    for column in columns:
        if column.is_gap.any():
            complete &= ~column.is_gap[column.cells]
    return complete


def _split(rows: Places, preparation: Preparation) -> tuple[Places, Places]:
    """Training rows and held-out rows, each in the file's order."""
    if not preparation.held_out:
        return rows, rows[:0]
    count = round(len(rows) * preparation.held_out)
    if not count:
        raise InputError(f"With {counted(len(rows), 'row')}, that held-out share is no row at all.")
    # NumPy keeps a bit generator's stream the same in all versions, unlike its shuffles.
    order = np.argsort(np.random.PCG64(preparation.held_out_seed).random_raw(len(rows)))
    return rows[np.sort(order[count:])], rows[np.sort(order[:count])]


def _table(columns: list[Column], variables: dict[str, Variable]) -> Table:
    codes = np.stack([variables[column.name].codes[column.cells] for column in columns])
    return Table(tuple(variables), tuple(variable.states for variable in variables.values()), codes)


def _clipped(rows: list[list[str]]) -> list[list[str]]:
    return [[cell[:80] for cell in row[:PREVIEW_COLUMNS]] for row in rows]
