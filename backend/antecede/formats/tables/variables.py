"""A column as a variable: each row's state, with bins and fillings from the training rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from antecede.core.encoder import bin_names
from antecede.core.errors import InputError
from antecede.core.numerals import number_text
from antecede.core.table import MAX_STATES
from antecede.formats.tables.bins import cut_points
from antecede.formats.tables.categories import categories
from antecede.formats.tables.columns import MOST_CATEGORIES, Column
from antecede.formats.tables.preparation import GapPolicy
from antecede.formats.tables.profile import Note, counted, note, quoted, remedy
from antecede.formats.tables.rows import Places

GAP = "(missing)"
MOST_SPELLINGS = 20 * MAX_STATES


@dataclass(frozen=True)
class Variable:
    """`codes` has each distinct text's state, and `rows` the states that training rows have."""

    states: tuple[str, ...]
    rows: dict[str, int]
    codes: NDArray[np.uint8]
    cuts: list[float]
    notes: list[Note]


def too_many_states(column: Column, gaps: GapPolicy) -> int | None:
    """How many states the column would have, if that is past the limit."""
    if column.kind == "number" or column.choices.max_states or column.distinct < MAX_STATES:
        return None
    count = column.distinct if column.distinct > MOST_SPELLINGS else len(categories(column)[0])
    count += gaps == "state" and bool(column.is_gap.any())
    return count if count > MAX_STATES else None


def encode(column: Column, training: Places, gaps: GapPolicy) -> Variable:
    if count := too_many_states(column, gaps):
        raise InputError(
            f"'{column.name}' would have {count:,} states, and the limit is {MAX_STATES}. "
            "Leave it out, or group its rarest values."
        )
    counts = np.bincount(column.cells[training], minlength=len(column.texts))
    present = ~column.is_gap
    codes = np.zeros(len(column.texts), np.intp)
    cuts: list[float] = []
    if column.kind == "number":
        seen = present & (counts > 0)
        cuts = cut_points(column.values[seen], counts[seen], column.choices)
        states = bin_names(cuts)
        codes[present] = np.searchsorted(cuts, column.values[present])
        notes = [_bin_note(column, cuts, len(np.unique(codes[seen])))]
    else:
        states, chosen, notes = categories(column)
        code = {state: place for place, state in enumerate(states)}
        codes[present] = [code[state] for state in chosen]

    if column.is_gap.any():
        known = np.bincount(codes[present], counts[present], len(states))
        if gaps == "fill" and known.any():
            filling = states[int(np.argmax(known))]
        else:
            filling = GAP
            states = list(dict.fromkeys([*states, GAP]))
        codes[column.is_gap] = states.index(filling)
        notes.append(_gap_note(column, gaps, filling))

    totals = np.bincount(codes, counts, len(states))
    rows = {state: int(total) for state, total in zip(states, totals, strict=True) if total}
    if len(rows) == 1:
        words = f"'{column.name}' is always {quoted([*rows])}, so it stays a node without arcs."
        notes.append(note(words, column.name, remedy("Leave it out", include=False)))
    return Variable(tuple(states), rows, codes.astype(np.uint8), cuts, notes)


def _bin_note(column: Column, cuts: list[float], bins: int) -> Note:
    choices = column.choices
    points = ", ".join(map(number_text, cuts[:8])) + (", …" if len(cuts) > 8 else "")
    if choices.cuts:
        how, remedies = "", [remedy("Equal frequency", cuts=[], binning="frequency")]
    else:
        other = "width" if choices.binning == "frequency" else "frequency"
        how, remedies = f" of equal {choices.binning}", [remedy(f"Equal {other}", binning=other)]
    words = f"Cut '{column.name}' into {counted(bins, 'bin')}{how}, at {points}."
    if not cuts:
        words = f"'{column.name}' has too few values to cut into bins."
    elif bins < choices.bins and not choices.cuts and choices.binning == "frequency":
        words = f"Cut '{column.name}' into {bins} bins, at {points}: many rows share a value."
    if column.distinct <= 4 * MOST_CATEGORIES:
        remedies.append(remedy("Read as categories", kind="category", cuts=[]))
    return note(words, column.name, *remedies)


def _gap_note(column: Column, gaps: GapPolicy, filling: str) -> Note:
    markers = column.markers
    written = f" (written {quoted(markers)})" if markers else ""
    outcomes: dict[GapPolicy, tuple[str, str]] = {
        "state": (f"kept as the state '{GAP}'", "Keep as a state"),
        "drop": ("whose rows are dropped", f"Drop those rows ({column.filled:,} remain)"),
        "fill": (f"filled with the commonest state, '{filling}'", "Fill with the commonest"),
    }
    count = counted(len(column.cells) - column.filled, "gap")
    remedies = [
        remedy(label, gaps=policy) for policy, (_, label) in outcomes.items() if policy != gaps
    ]
    words = f"'{column.name}' has {count}{written}, {outcomes[gaps][0]}."
    return note(words, column.name, *remedies)
