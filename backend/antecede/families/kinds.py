"""The kinds of family, and the choice among them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from antecede.data.variable import Variable
from antecede.families.counts import MAX_COUNTS
from antecede.families.curved import CurvedFamily
from antecede.families.design import straight_form
from antecede.families.family import CategoryFamily, Family
from antecede.families.linear import LinearFamily, fit_linear
from antecede.families.logistic import LogisticFamily, fit_logistic, fit_straight_logistic
from antecede.families.mass import MassFamily, fit_with_masses
from antecede.families.odds import MOST_FOR_NEWTON, OddsFamily
from antecede.families.ordered import OrderedFamily, fit_ordered
from antecede.families.rows import Rows
from antecede.families.table import TableFamily, fit_table

KINDS = (TableFamily, LogisticFamily, OrderedFamily, LinearFamily, CurvedFamily, MassFamily)

# A straight line gives exact answers, so anything else must beat it by this much log likelihood.
_CLEARLY = 4
# A normal distribution this many standard deviations from a bound does not reach it.
_CLEAR_OF_BOUND = 4.5


def fit_family(rows: Rows) -> Family:
    """The kind with the best score, with the weak parents added to it."""
    if not rows.weak:
        return scored_family(rows)[0]
    return _regression(_strong(rows)).refit(rows)


def weak_parents_beat_a_table(rows: Rows) -> bool:
    """Whether they gain more than a table loses by becoming a regression, which can take them."""
    rows = rows.few()
    strong = _strong(rows)
    regression = _regression(strong)
    assert isinstance(regression, OddsFamily)
    loss = fit_table(strong).left_out() - regression.left_out(strong)
    return regression.weak_evidence(rows) > loss


def _strong(rows: Rows) -> Rows:
    parents = tuple(name for name in rows.parents if name not in rows.weak)
    return replace(rows, parents=parents, weak=())


def _regression(rows: Rows) -> Family:
    family = scored_family(rows)[0]
    return fit_logistic(rows) if family.tabled else family


def scored_family(rows: Rows) -> tuple[Family, float]:
    if rows.variables[rows.child].is_measurement:
        return _measurement(rows)
    return _best(_categories(rows), rows)


def _measurement(rows: Rows) -> tuple[Family, float]:
    variable = rows.variables[rows.child]
    family = fit_with_masses(rows) if rows.count else fit_linear(rows)
    score = family.score(rows)
    if rows.count and could_be_normal(variable):
        lines = [fit_linear(rows)]
        if (form := straight_form(rows)).width < lines[0].centre.form.width:
            lines.append(fit_linear(rows, form))
        if (line := _best(lines, rows))[1] > score - _CLEARLY:
            return line
    return family, score


def _best(families: Sequence[Family], rows: Rows) -> tuple[Family, float]:
    return max(((one, one.score(rows)) for one in families), key=lambda pair: pair[1])


def could_be_normal(variable: Variable) -> bool:
    """Whether normal noise would keep to its support."""
    support, spread = variable.support, variable.spread
    if spread is None or support.discrete or support.masses:
        return False
    middle, sd = (spread.low + spread.high) / 2, (spread.high - spread.low) / 2.56
    return all(abs(bound - middle) > _CLEAR_OF_BOUND * sd for bound in support.bounds)


def _categories(rows: Rows) -> list[Family]:
    child, parents = rows.variables[rows.child], [rows.variables[name] for name in rows.parents]
    found: list[Family] = []
    if not any(parent.is_measurement for parent in parents):
        combinations = min(prod(parent.size for parent in parents), rows.count)
        if combinations * max(one.size for one in (*parents, child)) <= MAX_COUNTS:
            found.append(fit_table(rows))
        plain = len(parents) == 1 and not (child.ordered or parents[0].ordered)
        if found and (plain or not parents or child.size == 1 or not rows.count):
            return found
    width = straight_form(rows).width
    if child.ordered and rows.count and width + child.size <= MOST_FOR_NEWTON:
        found.append(ordered := fit_ordered(rows))
        if not _may_be_beaten(ordered, rows):
            return found
    if not found or width * (child.size - 1) <= min(MOST_FOR_NEWTON, rows.cases / 2):
        found.append(fit_logistic(rows))
    return found


def _may_be_beaten(ordered: OrderedFamily, rows: Rows) -> bool:
    """Whether odds of their own for each state come near it, before any curve is sought."""
    few, states = rows.few(), rows.variables[rows.child].size
    if straight_form(few).width * (states - 1) > MOST_FOR_NEWTON:
        return False
    return fit_straight_logistic(few).score(few) > ordered.score(few) - _CLEARLY * states


def load_family(
    stored: dict[str, Any], child: str, parents: Sequence[str], variables: Mapping[str, Variable]
) -> Family:
    """Raises ValueError unless it is a working family of that child and those parents."""
    try:
        family = {kind.kind: kind for kind in KINDS}[stored["kind"]].load(stored)
        members = [variables[name] for name in family.members]
        ends = {
            one.name: np.array(one.spread[1:3] if one.spread else [0, one.size - 1])
            for one in members
        }
        densities, drawn = family.log_density(ends), family.draw(ends, np.array([0.5, 1 - 1e-9]))
    except (KeyError, IndexError, TypeError, OverflowError) as error:
        raise ValueError from error
    size = family.chances(ends).shape[-1] if isinstance(family, CategoryFamily) else 0
    sizes = family.tabled.counts.shape if family.tabled else None
    if (
        family.child != child
        or not set(parents) <= set(family.parents)
        or size != variables[child].size
        or sizes not in (None, tuple(one.size for one in members))
        or np.isnan(densities + drawn).any()
    ):
        raise ValueError
    return family
