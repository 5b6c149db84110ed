"""Which columns are no variables: row numbers, IDs, dates and free text."""

import re

import numpy as np

from antecede.core.table import MAX_STATES
from antecede.formats.tables.columns import MOST_CATEGORIES, Column
from antecede.formats.tables.preparation import GapPolicy
from antecede.formats.tables.profile import Note, note, remedy
from antecede.formats.tables.variables import too_many_states

ID_NAME = re.compile(
    r"(?i:^(?:unnamed: \d+|index|row|row[ _.]?(?:no|number|names?)|no\.?|nr\.?|#)$"
    r"|(?:^|[ _.-])(?:id|uuid|guid|zip|zip ?code|postcode|phone)$|^id[ _.-])|[a-z]I[dD]$"
)
DATE_NAME = re.compile(r"(?i:(?:^|[ _.-])(?:date|datum|datetime|timestamp)(?:$|[ _.-]))|[a-z]Date$")
EARLIEST_DATE = 10_000  # Spreadsheets count days from 1900, and programs seconds from 1970.
MOSTLY_UNIQUE = 0.7
FREE_TEXT_LENGTH = 50
COMMONEST_KEPT = 10
LONG_NUMBER = 10_000_000


def left_out_note(column: Column, is_unnamed: bool, gaps: GapPolicy) -> Note | None:
    """None if the column stays. `is_unnamed`: it stands first, under an empty header cell."""
    if column.choices.include:
        return None
    reason = "you chose so" if column.choices.include is False else _reason(column, is_unnamed)
    back = remedy("Bring it back", include=True)
    if states := too_many_states(column, gaps):
        reason = reason or f"it would have {states:,} states, and the limit is {MAX_STATES}"
        label = f"Keep its {COMMONEST_KEPT} commonest values"
        back = remedy(label, include=True, max_states=COMMONEST_KEPT + 1)
    return note(f"Left out '{column.name}': {reason}.", column.name, back) if reason else None


def _reason(column: Column, is_unnamed: bool) -> str | None:
    if not column.filled:
        return "it is empty"
    present = ~column.is_gap
    texts, counts = column.texts[present], column.counts[present]
    many = column.distinct > MOST_CATEGORIES
    unique = column.distinct == len(column.cells) > 1
    named_as_id = ID_NAME.search(column.name) is not None
    if column.distinct > 1 and counts[column.vocabulary.is_date[texts]].sum() > 0.9 * column.filled:
        return "it holds dates"
    if many and DATE_NAME.search(column.name) and (column.values[present] > EARLIEST_DATE).all():
        return "it holds dates"
    if column.is_numeric and (column.values[present] % 1).any():
        return None
    if unique and (named_as_id or is_unnamed):
        return "every row has its own value"
    if many and named_as_id:
        return "its name says that it is an identifier"
    if column.kind == "number":
        return "every row has its own number" if many and _numbers_rows(column) else None
    if many and unique:
        return "every row has its own value"
    if many and column.distinct > MOSTLY_UNIQUE * column.filled:
        return f"most of its {column.distinct:,} values occur only once"
    if many and np.average(column.vocabulary.lengths[texts], weights=counts) > FREE_TEXT_LENGTH:
        return "it holds free text"
    return None


def _numbers_rows(column: Column) -> bool:
    """Whether whole numbers label the rows, where measurements would repeat or scatter."""
    if column.distinct < 0.98 * len(column.cells):
        return False
    values = column.values[column.cells]
    values = values[~np.isnan(values)]
    low, high = values.min(), values.max()
    dense = high - low < 1.5 * len(values)
    steps = np.diff(values)
    evenly_spaced = bool((steps == steps[0]).all())
    equally_long = low >= LONG_NUMBER and int(np.log10(low)) == int(np.log10(high))
    return bool(dense or evenly_spaced or equally_long)
