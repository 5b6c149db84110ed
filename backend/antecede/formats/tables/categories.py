"""The states of a column of categories: spellings merged, and in a natural order."""

import re
import unicodedata
from collections import Counter, defaultdict

import numpy as np

from antecede.core.numerals import number_text
from antecede.formats.tables.columns import Column
from antecede.formats.tables.profile import Note, counted, note, quoted, remedy

OTHER = "(other)"
PUNCTUATION = str.maketrans("‘’“”–—−", "''\"\"---")
GENOTYPE = re.compile(r"(?:([a-z])/?\1)+")
# Codes such as 007, amounts such as 5%, and numbers too long for a float keep their spelling.
PLAIN_NUMBER = re.compile(r"[-+]?(?!0\d)(?!\d{16})[\d.,]+(?:[eE][-+]?\d+)?")


def categories(column: Column) -> tuple[list[str], list[str], list[Note]]:
    """The states in order, the state of each text that is no gap, and notes."""
    present = ~column.is_gap
    texts = column.vocabulary.spell(column.texts[present])
    counts = dict(zip(texts, column.counts[present].tolist(), strict=True))
    numeric = column.is_numeric
    values = dict(zip(texts, column.values[present].tolist(), strict=True)) if numeric else {}
    if column.choices.merge_spellings is False:
        state = {text: text for text in texts}
    elif numeric:
        state = {
            text: number_text(value) if PLAIN_NUMBER.fullmatch(text) else text
            for text, value in values.items()
        }
    else:
        is_marker = column.vocabulary.is_marker[column.texts[present]]
        state = _merged(counts, {texts[place] for place in np.flatnonzero(is_marker)})
    notes = _merge_notes(column.name, state)

    ordered = sorted(texts, key=lambda text: (values.get(text, 0), _natural(state[text])))
    states = list(dict.fromkeys(state[text] for text in ordered))
    most = column.choices.max_states
    if most is not None and len(states) > most:
        rows: Counter[str] = Counter()
        for text in ordered:
            rows[state[text]] += counts[text]
        kept = {name for name, _ in rows.most_common(most - 1)} - {OTHER}
        rare = counted(len(states) - len(kept), "rarest value")
        words = f"In '{column.name}', the {rare} are grouped as '{OTHER}'."
        notes.append(note(words, column.name, remedy("Keep them apart", max_states=None)))
        state = {text: name if name in kept else OTHER for text, name in state.items()}
        states = [*(name for name in states if name in kept), OTHER]
    return states, [state[text] for text in texts], notes


def _merged(counts: dict[str, int], markers: set[str]) -> dict[str, str]:
    """Each text's commonest spelling, unless case is what tells the values apart."""
    groups = defaultdict(list)
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        folded = unicodedata.normalize("NFKC", text).casefold().translate(PUNCTUATION)
        groups[re.sub(r"(?<=[^\W\d]{2})\.$", "", " ".join(folded.split()))].append(text)
    if sum(not markers.issuperset(group) for group in groups.values()) < 2:
        return {text: text for text in counts}
    state = {}
    for folded, group in groups.items():
        is_genotype = GENOTYPE.fullmatch(folded) is not None
        state.update({text: text if is_genotype else group[0] for text in group})
    return state


def _merge_notes(name: str, state: dict[str, str]) -> list[Note]:
    spellings = Counter(state.values())
    merged = sorted(text for text, kept in state.items() if text != kept and spellings[kept] > 1)
    if not merged:
        return []
    kept = list(dict.fromkeys(state[text] for text in merged))
    words = f"In '{name}', merged {quoted(merged)} into {quoted(kept)}."
    return [note(words, name, remedy("Keep them apart", merge_spellings=False))]


def _natural(text: str) -> tuple[list[tuple[int, str]], str]:
    """Sorts `stage 2` before `stage 10`."""
    parts = re.split(r"(\d+)", text.casefold())
    return [(len(part) if place % 2 else 0, part) for place, part in enumerate(parts)], text
