"""What a column holds: its values, its gaps, and whether the values are numbers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from antecede.core.encoder import Kind
from antecede.core.errors import InputError
from antecede.core.numerals import DecimalMark
from antecede.formats.tables.cells import Numbers, narrowed
from antecede.formats.tables.preparation import ColumnChoices
from antecede.formats.tables.profile import Note, counted, note, quoted, remedy
from antecede.formats.tables.vocabulary import EMPTY, Vocabulary

MOST_CATEGORIES = 12
STRAY_SHARE, STRAY_TEXTS = 0.05, 3
MOST_MARKERS = 50
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Column:
    """The arrays have an entry per distinct text, except `cells`, which indexes them by row."""

    name: str
    choices: ColumnChoices
    vocabulary: Vocabulary
    texts: Numbers
    counts: NDArray[np.intp]
    cells: Numbers
    is_gap: Mask
    values: NDArray[np.float64]
    decimal: DecimalMark
    kind: Kind
    notes: list[Note]

    @property
    def is_numeric(self) -> bool:
        return not (self.is_gap.all() or np.isnan(self.values[~self.is_gap]).any())

    @property
    def distinct(self) -> int:
        return int(np.count_nonzero(~self.is_gap))

    @property
    def filled(self) -> int:
        return int(self.counts[~self.is_gap].sum())

    @property
    def markers(self) -> list[str]:
        markers = self.texts[self.is_gap & (self.texts != EMPTY)]
        return sorted(self.vocabulary.spell(markers))[:MOST_MARKERS] if len(markers) else []


def read_column(
    name: str, numbers: Numbers, vocabulary: Vocabulary, choices: ColumnChoices, usual: DecimalMark
) -> Column:
    """`usual` is the decimal mark to assume where the column itself doesn't tell."""
    texts, counts, cells = _distinct(numbers, len(vocabulary.texts))
    is_empty = texts == EMPTY
    if choices.gap_markers is None:
        is_marker = vocabulary.is_marker[texts]
    else:
        chosen = [marker.strip() for marker in choices.gap_markers]
        is_marker = vocabulary.texts.gather(texts).is_in(chosen).to_numpy() & ~is_empty
    decimal, notes = _decimal_mark(name, vocabulary, texts[~is_marker], choices.decimal, usual)
    values = np.where(is_marker, np.nan, vocabulary.values(decimal)[texts])
    is_number = ~np.isnan(values)
    is_stray = ~(is_number | is_empty | is_marker)
    kind = choices.kind or _kind(values[is_number], counts, is_stray, bool(choices.cuts))
    if kind == "number" and not is_number.any() and choices.include is not False:
        raise InputError(f"'{name}' holds no numbers, so it can't be cut into bins.")

    def spelt(mask: Mask) -> list[str]:
        return sorted(vocabulary.spell(texts[mask]))

    is_gap = is_empty | is_marker
    if kind == "number" and is_stray.any():
        is_gap |= is_stray
        words = (
            f"'{name}' holds numbers, so its other text ({quoted(spelt(is_stray))}, in "
            f"{counted(int(counts[is_stray].sum()), 'row')}) is taken as gaps."
        )
        notes.append(note(words, name, remedy("Read as categories", kind="category")))
    elif kind == "category" and (is_stray.any() or not is_number.any()):
        notes = []
        if choices.gap_markers is None and is_marker.any():
            is_gap = is_empty
            markers = spelt(is_marker)
            words = (
                f"In '{name}', {quoted(markers)} ({counted(int(counts[is_marker].sum()), 'row')}) "
                "is kept as a state, but may mean a gap."
            )
            notes.append(note(words, name, remedy("Treat as gaps", gap_markers=[*markers])))
    return Column(
        name, choices, vocabulary, texts, counts, cells, is_gap, values, decimal, kind, notes
    )


def usual_decimal_mark(vocabulary: Vocabulary, separator: str) -> DecimalMark:
    """By the texts that are numbers under one mark only, such as `3,5`."""
    point, comma = ~np.isnan(vocabulary.with_point), ~np.isnan(vocabulary.with_comma)
    lead = int(np.count_nonzero(comma & ~point)) - int(np.count_nonzero(point & ~comma))
    return "," if separator != "," and (lead > 0 or (lead == 0 and separator == ";")) else "."


def _distinct(numbers: Numbers, known: int) -> tuple[Numbers, NDArray[np.intp], Numbers]:
    if known > 4 * len(numbers):
        texts, cells, counts = np.unique(numbers, return_inverse=True, return_counts=True)
        return texts, counts, narrowed(cells)
    counts = np.bincount(numbers)
    texts = np.flatnonzero(counts).astype(numbers.dtype)
    places = narrowed(np.maximum(np.cumsum(counts > 0) - 1, 0))
    return texts, counts[texts], places[numbers]


def _decimal_mark(
    name: str,
    vocabulary: Vocabulary,
    texts: Numbers,
    chosen: DecimalMark | None,
    usual: DecimalMark,
) -> tuple[DecimalMark, list[Note]]:
    point, comma = vocabulary.with_point[texts], vocabulary.with_comma[texts]
    lead = int(np.isnan(point).sum()) - int(np.isnan(comma).sum())
    decimal: DecimalMark = chosen or ("," if lead > 0 else "." if lead < 0 else usual)
    values, others = (point, comma) if decimal == "." else (comma, point)
    differing = np.flatnonzero(~np.isnan(values) & (values != others))
    if not len(differing) or (decimal == "." and lead < 0):
        return decimal, []
    example = differing[np.argmin(values[differing])]
    [text] = vocabulary.spell(texts[[example]])
    if decimal == "." and "," not in text:
        return decimal, []
    other = remedy("Use a decimal point", decimal=".")
    if decimal == ".":
        other = remedy("Use a decimal comma", decimal=",")
    return decimal, [note(f"In '{name}', '{text}' is read as {values[example]:.15g}.", name, other)]


def _kind(
    numbers: NDArray[np.float64], counts: NDArray[np.intp], is_stray: Mask, has_cuts: bool
) -> Kind:
    if has_cuts:
        return "number"
    stray_share = counts[is_stray].sum() / counts.sum()
    few_strays = is_stray.sum() <= STRAY_TEXTS or stray_share <= STRAY_SHARE
    return "number" if few_strays and len(np.unique(numbers)) > MOST_CATEGORIES else "category"
