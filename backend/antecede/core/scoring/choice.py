"""`metric: auto`: the metric, the arc cost and the parent limit for a table."""

import math
from typing import NamedTuple

from antecede.core.table import Table

_FEWEST_PARENTS, _MOST_PARENTS = 4, 8


class Given(NamedTuple):
    """What the user has fixed."""

    arc_cost: float | None
    max_parents: int | None
    target: str | None


class Choice(NamedTuple):
    metric: str
    arc_cost: float
    max_parents: int
    choice: str


def choose(table: Table, given: Given) -> Choice:
    if table.numbers:
        return _choose_for_measurements(table, given)
    return _choose_for_categories(table, given)


def _choose_for_categories(table: Table, given: Given) -> Choice:
    """The arc cost is a prior of under one parent among all candidates: see `benchmarks.truth`."""
    size = len(table.variables)
    words = ["Chose the Bayes metric, which suits categories"]
    if (arc_cost := given.arc_cost) is None:
        arc_cost = round(math.log(1.5 * size), 2)
        words.append(
            f"a cost of {arc_cost:g} per arc, against chance links among {size:,} variables"
        )
    if (max_parents := given.max_parents) is None:
        log_states = sum(math.log(max(len(states), 2)) for states in table.states) / size
        supported = int(math.log(max(table.cases, 1)) / log_states)  # a case per combination
        max_parents = min(max(supported, _FEWEST_PARENTS), _MOST_PARENTS)
        words.append(f"at most {max_parents} parents, for {table.cases:,.0f} cases")
    return Choice("bayes", arc_cost, max_parents, "; ".join(words) + ".")


def _choose_for_measurements(table: Table, given: Given) -> Choice:
    arc_cost = round(math.log(max(table.cases, 1)) / 2, 2)
    arc_cost = arc_cost if given.arc_cost is None else given.arc_cost
    supported = min(max(int(table.cases) // 10, 1), len(table.variables) - 1, 40)
    max_parents = supported if given.max_parents is None else given.max_parents
    words = f"Chose BIC with a cost of {arc_cost:g} per arc and at most {max_parents} parents."
    return Choice("bic", arc_cost, max_parents, words)
