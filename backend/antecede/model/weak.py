"""Predictors that are each too weak for an arc, but help a target together."""

from collections.abc import Sequence

import numpy as np
import scipy

from antecede.families.kinds import weak_parents_beat_a_table
from antecede.families.leftovers import Leftovers
from antecede.families.odds import MOST_FOR_NEWTON
from antecede.families.surface import price
from antecede.graph.graph import Graph
from antecede.model.fitting import Fitter

_MOST_COLUMNS = 120
_CHANCE = 0.01


def weak_predictors(
    fitter: Fitter, graph: Graph, target: str, candidates: Sequence[str]
) -> tuple[str, ...]:
    """All that can be parents without closing a cycle, or the most promising of too many.

    They are not picked for their size where that can be helped, since the prior that shrinks them
    would then take chance for signal. For a target with one case per group, they must also help
    beyond chance together, and for a target with a table, make up for its loss. The fitter's table
    has no gaps.
    """
    variables, parents = fitter.variables, graph.parents[target]
    taken = {target, *parents, *graph.descendants([target])}
    free = [name for name in candidates if name not in taken and variables[name].size != 1]
    if not free or variables[target].size == 1:
        return ()
    units = fitter.table.units(target)
    table = fitter.table.at(units.firsts) if units else fitter.table
    family = fitter.family(target, parents)
    gains = Leftovers(table, variables).gains(family)
    free.sort(key=lambda name: -gains[fitter.table.index[name]])
    widths = np.cumsum([max(variables[name].size - 1, 1) for name in free])
    outputs = max(variables[target].size - 1, 1)
    room = min(_MOST_COLUMNS, MOST_FOR_NEWTON / 2 / outputs, table.cases / 4)
    chosen = {name for name, width in zip(free, widths, strict=True) if width <= room}
    if units:  # They are few, so the prior's width would be chance too.
        freedom = outputs * sum(max(variables[name].size - 1, 1) for name in chosen)
        fit = sum(gains[table.index[name]] for name in chosen) + freedom * price(table.cases)
        if not scipy.special.chdtrc(freedom, 2 * fit) < _CHANCE:
            return ()
    weak = tuple(name for name in candidates if name in chosen)
    if weak and family.tabled:
        rows = fitter.family_rows(target, family.parents, weak)
        return weak if rows.count and weak_parents_beat_a_table(rows) else ()
    return weak
