"""The four metrics, each a sum of terms over a family's cells and parent combinations.

Terms are fixed-point integers. Their sum is then the same in any order, so a family's score does
not depend, even in its last bit, on the route by which a search came to it.
"""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from antecede.core.compiler import Record, fields, inlined, kernel, records
from antecede.core.table import MAX_STATES

Metric = Literal["k2", "bdeu", "bic", "aic"]

MIN_GAIN = 1e-9


class MetricText(NamedTuple):
    title: str
    summary: str


METRICS: dict[Metric, MetricText] = {
    "bic": MetricText("BIC", "Fit less a penalty that grows with the rows. Keeps arcs few."),
    "k2": MetricText("K2", "Cooper and Herskovits's Bayesian metric, which both papers use."),
    "bdeu": MetricText("BDeu", "A Bayesian metric that scores equivalent networks alike."),
    "aic": MetricText("AIC", "Fit less a light penalty. Allows more arcs than BIC."),
}

LIKELIHOOD, K2, BDEU = range(3)
_MEMO = fields(shares=np.float64, rows=np.int64, term=np.int64)
_MEMO_SIZE = 1 << 16
_LARGEST_TERM_PER_ROW = 1024


class Formula(NamedTuple):
    kind: int
    unit: float  # the fixed-point value of 1
    penalty: float  # per free parameter
    ess: float
    terms: NDArray[np.int64]  # by count: log n! for K2, else n log n
    memo: Record  # recent BDeu terms, which depend on the size of the family's table too


def make_formula(metric: Metric, ess: float, rows: int) -> Formula:
    kind = {"k2": K2, "bdeu": BDEU}.get(metric, LIKELIHOOD)
    unit = 2.0 ** (62 - ((rows + MAX_STATES) * _LARGEST_TERM_PER_ROW).bit_length())
    penalty = {"bic": math.log(rows) / 2, "aic": 1.0}.get(metric, 0.0)
    terms = np.zeros(rows + MAX_STATES, np.int64)
    _tabulate(kind, unit, terms)
    return Formula(kind, unit, penalty, float(ess), terms, records(_MEMO, _MEMO_SIZE))


@kernel
def _tabulate(kind: int, unit: float, terms: NDArray[np.int64]) -> None:
    for count in range(1, len(terms)):
        term = math.lgamma(count + 1.0) if kind == K2 else count * math.log(count)
        terms[count] = round(term * unit)


@inlined
def bdeu_term(formula: Formula, shares: float, rows: int) -> int:
    """log Γ(rows + a) − log Γ(a), where a is the equivalent sample size split into `shares`."""
    memo = formula.memo[(rows + int(min(shares, 1e12)) * 40503) & (_MEMO_SIZE - 1)]
    if memo.shares != shares or memo.rows != rows:
        prior = formula.ess / shares
        memo.shares = shares
        memo.rows = rows
        memo.term = round((math.lgamma(rows + prior) - math.lgamma(prior)) * formula.unit)
    return int(memo.term)


@inlined
def term(formula: Formula, rows: int, states: int, shares: float) -> int:
    """The term for `rows` rows that span `states` of the child's states.

    A family adds it for each cell (one state) and subtracts it for each parent combination (all
    states). `shares` is how many cells, or combinations, are possible. No rows give 0.
    """
    if formula.kind == BDEU:
        return bdeu_term(formula, shares, rows)
    shift = states - 1 if formula.kind == K2 else 0
    return int(formula.terms[rows + shift] - formula.terms[shift])


@inlined
def to_score(formula: Formula, total: int, combinations: float, states: int) -> float:
    return total / formula.unit - formula.penalty * (combinations * (states - 1))
