"""Which columns say whose row it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from antecede.data.cells import Mask, Places, Values
from antecede.data.grouping import Grouping
from antecede.data.panel import Whole
from antecede.data.rules.code_columns import LEAST_DENSITY
from antecede.data.rules.columns import Column
from antecede.data.rules.names import words_of
from antecede.data.rules.roles import PERSON_NAME, identifies_nobody, names_ids

_NUMBERED = r"(?: ?(?:id|no|nr|num|number|code|name))?"
_UNITS = re.compile(
    r"(?:school|class(?:room)?|teacher|hospital|clinic|site|cent(?:er|re)|firm|company|store|shop"
    r"|household|family|mother|mom|litter|herd|farm|plot|village|community"
    r"|cluster|psu|station|pair|twin|child|kid|pupil|animal"
    r"|individual|rat|mouse|chick|dog|cow|pig|plant|tree|player|worker|volunteer"
    rf"|[psu]id){_NUMBERED}"
)
# As often a predictor as a unit, so these are groups only where each has a series.
_FOLLOWED = re.compile(
    r"(?:country|state|province|county|district|city|municipality|region|unit|entity|device|sensor"
    rf"|series|ticker|symbol){_NUMBERED}"
)
_SETTINGS = re.compile(
    r"(?:school|class|hospital|clinic|site|cent(?:er|re)|study|country|cohort|household|family"
    rf"|village|farm|herd|lab|experiment){_NUMBERED}"
)
FEWEST_GROUPS, FEWEST_PLACES = 8, 20
# So many numbers from 1 up, with this share of the rows in their upper half, are no count.
_FEWEST_REGISTERED, _LEAST_UPPER = 50, 0.3
_LEAST_REPEATED = 0.3  # the share of the rows that are not their group's only one
_MOST_WITNESSES, _MOST_STATES = 60, 3
_FARTHEST = 4  # standard deviations
_CHANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Groups:
    """`labels` number the groups from 0. `ids` are those of the columns that are no variables."""

    columns: list[Column]
    labels: Whole
    ids: list[str]

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def repeat(self) -> bool:
        sizes = np.bincount(self.labels)
        return bool(sizes[sizes > 1].sum() >= _LEAST_REPEATED * len(self.labels))


def groups_of(columns: Sequence[Column], rows: Places) -> Groups:
    """A row with a gap there is a group of its own. The numbers ignore the order of the rows."""
    labels = np.zeros(len(rows), np.int64)
    unknown = np.zeros(len(rows), np.bool_)
    for column in columns:
        entries = np.arange(len(column.texts))
        odd = _odd_labels(column)
        by_number = column.is_numeric and not odd.any()
        names = column.values if by_number else np.array(column.spell(entries))
        own = np.unique(names, return_inverse=True)[1][column.cells[rows]]
        labels = np.unique(labels * (own.max() + 1) + own, return_inverse=True)[1]
        unknown |= (column.is_gap & ~odd)[column.cells[rows]]
    labels[unknown] = labels.max() + 1 + np.arange(unknown.sum())
    finest = max(columns, key=lambda column: column.distinct)
    ids = [one.name for one in columns if one is finest or one.distinct > FEWEST_PLACES]
    return Groups(list(columns), np.unique(labels, return_inverse=True)[1], ids)


def _odd_labels(column: Column) -> Mask:
    """Such as `136A`, which among numbers is read as a gap."""
    vocabulary, texts = column.vocabulary, column.texts
    is_text = column.is_gap & np.isnan(column.numbers(column.decimal))
    return is_text & vocabulary.has_digit[texts] & ~column.matching(column.chosen_markers)


def is_id(column: Column) -> bool:
    """`Subject` may also be a school subject, which is a word."""
    name = column.name
    if identifies_nobody(name) or not _could_label(column):
        return False
    if names_ids(name):
        return True
    is_numbered = column.is_whole or column.vocabulary.has_digit[column.texts].mean() > 0.5
    return bool(PERSON_NAME.fullmatch(name) and (is_numbered or column.distinct >= FEWEST_PLACES))


def is_unit(column: Column, *, followed: bool = False) -> bool:
    """Such as `school`, or if it is `followed` over time, `country`.

    Numbers must be known as codes, or else stand in runs or not tail off, as counts would.
    """
    name = words_of(column.name)
    if not (_UNITS.fullmatch(name) or (followed and _FOLLOWED.fullmatch(name))):
        return False
    if not column.is_numeric or column.is_code or followed:
        return _could_label(column)
    counts, (least, most) = column.counts[column.present], column.ends
    upper = counts[column.values[column.present] > (least + most) / 2].sum() / counts.sum()
    is_dense = least == 1 and column.distinct >= max(LEAST_DENSITY * most, _FEWEST_REGISTERED)
    is_register = is_dense and upper > _LEAST_UPPER
    in_runs = np.count_nonzero(column.cells[1:] != column.cells[:-1]) < 2 * column.distinct
    return _could_label(column) and bool(
        in_runs or is_register or counts.std() < 0.3 * counts.mean()
    )


def _could_label(column: Column) -> bool:
    is_plain = not (column.unit or column.notation or column.source or column.indicators)
    is_label = column.is_whole or not column.is_numeric
    return is_plain and is_label and column.gaps <= 0.1 * len(column.cells)


def likely_groups(columns: Sequence[Column], kept: Sequence[Column], rows: Places) -> Groups | None:
    """An ID that repeats, or many units such as schools that differ. Of several, the most alike."""
    best, most = None, -1.0
    owners = {one.name: _numbered_within(one, columns) for one in columns if is_id(one)}
    for column in columns:
        if owners.get(column.name):
            continue
        is_owner = any(column is owner for owner in owners.values())
        named = column.name in owners or (is_owner and column.name.lower().endswith("id"))
        if not (named or (column.distinct >= FEWEST_PLACES and is_unit(column))):
            continue
        if not (groups := groups_of([column], rows)).repeat:
            continue
        groups = _within_settings(groups, columns, kept, rows)
        others = [one for one in kept if all(one is not own for own in groups.columns)]
        if groups.count < FEWEST_GROUPS or not others:
            continue
        scores, grouping = scores_of(others[:_MOST_WITNESSES], rows)[0], Grouping(groups.labels)
        clear = grouping.differ(scores, _CHANCE / max(len(scores), 1))
        likeness = float(grouping.likeness(scores)[clear].sum())
        if (named or clear.any()) and likeness > most:
            best, most = groups, likeness
    return best


def _numbered_within(column: Column, columns: Sequence[Column]) -> Column | None:
    """The column, such as a household, in each of whose values this one counts the rows from 1.

    In a panel that only grows or only shrinks, the IDs count like that within each year too.
    """
    if not column.is_whole or column.gaps or column.ends[0] != 1:
        return None
    numbers = column.values[column.cells]
    firsts = np.count_nonzero(numbers == 1)
    for other in columns:
        if other.distinct == firsts >= FEWEST_GROUPS and _could_label(other):
            labels = groups_of([other], np.arange(len(numbers))).labels
            sizes = np.bincount(labels)
            places = np.arange(len(labels)) - np.repeat(sizes.cumsum() - sizes, sizes)
            changes = np.diff(sizes)
            counted = (numbers[np.lexsort((numbers, labels))] == places + 1).all()
            if counted and changes.min() < 0 < changes.max():
                return other
    return None


def _within_settings(
    groups: Groups, columns: Sequence[Column], kept: Sequence[Column], rows: Places
) -> Groups:
    """Where each centre numbers its patients from 1, it takes both to fix, say, their sex."""
    (own,) = groups.columns
    for column in columns:
        is_setting = _SETTINGS.fullmatch(words_of(column.name)) or is_id(column)
        if is_setting and column is not own and 1 < column.distinct <= len(rows) / 4:
            pair = groups_of([column, own], rows)
            others = [one for one in kept if one is not column and one is not own]
            if pair.count > groups.count and pair.repeat:
                fixed = [len(constants(others, each.labels, rows)) for each in (groups, pair)]
                if fixed[1] > fixed[0]:
                    return replace(pair, ids=list(dict.fromkeys([own.name, *pair.ids])))
    return groups


def constants(columns: Sequence[Column], labels: Whole, rows: Places) -> list[str]:
    """Those that have one value in each group, gaps aside, and in some group show it twice."""
    found = []
    for column in columns:
        known = ~column.gap_rows()[rows]
        cells, own = column.cells[rows][known], labels[known]
        values = column.values[cells] if column.is_numeric else cells.astype(np.float64)
        one_of_each = np.zeros(labels.max() + 1)
        one_of_each[own] = values
        if len(own) and np.bincount(own).max() > 1 and (one_of_each[own] == values).all():
            found.append(column.name)
    return found


def scores_of(columns: Sequence[Column], rows: Places) -> tuple[Values, list[str]]:
    """Standardised numbers, or indicators of the commonest states, with 0 for a gap.

    Also the column that each belongs to.
    """
    scores, owners = [], []
    for column in columns:
        cells = column.cells[rows]
        known = column.present[cells]
        if column.kind != "category" or (column.is_numeric and not column.is_code):
            own = [column.values[cells]]
        else:
            present = np.flatnonzero(column.present)
            ranked = present[np.lexsort((np.array(column.spell(present)), -column.counts[present]))]
            own = [(cells == entry) * 1.0 for entry in ranked[:-1][:_MOST_STATES]]
        for values in own:
            known = known & ~np.isnan(values)
            if known.any() and (size := np.ptp(values[known])):
                centred = np.where(known, values - values[known].mean(), 0) / size
                scores.append(np.clip(centred / centred[known].std(), -_FARTHEST, _FARTHEST))
                owners.append(column.name)
    return np.array(scores).reshape(len(scores), len(rows)), owners
