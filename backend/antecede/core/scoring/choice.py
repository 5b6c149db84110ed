"""`metric: auto`: the metric, the arc cost and the parent limit for a table."""

import math
from typing import NamedTuple

from antecede.core.table import Table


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
    arc_cost = (
        round(math.log(len(table.variables)), 2) if given.arc_cost is None else given.arc_cost
    )
    max_parents = 5 if given.max_parents is None else given.max_parents
    words = f"Chose BDeu with a cost of {arc_cost:g} per arc and at most {max_parents} parents."
    return Choice("bdeu", arc_cost, max_parents, words)


def _choose_for_measurements(table: Table, given: Given) -> Choice:
    arc_cost = round(math.log(max(table.cases, 1)) / 2, 2)
    arc_cost = arc_cost if given.arc_cost is None else given.arc_cost
    supported = min(max(int(table.cases) // 10, 1), len(table.variables) - 1, 40)
    max_parents = supported if given.max_parents is None else given.max_parents
    words = f"Chose BIC with a cost of {arc_cost:g} per arc and at most {max_parents} parents."
    return Choice("bic", arc_cost, max_parents, words)
