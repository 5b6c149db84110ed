"""Whether groups of scores differ by more than chance, each answer with a plain sentence."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field
from scipy import stats

ALPHA = 0.05
# Equivalent networks have one score, but sum their families in different orders.
TIE = 1e-6
MAX_PAIRED_GROUPS = 100

Samples = Mapping[str, NDArray[np.float64]]


class OverallTest(BaseModel):
    """A test of all groups at once. `p` is null where there is nothing to test."""

    statistic: float | None = None
    degrees_of_freedom: list[int] = []
    p: float | None = None
    sentence: str


class PairTest(BaseModel):
    """Welch's t-test of two groups, the one with the higher mean first."""

    first: str
    second: str
    difference: float
    p: float = Field(description="Multiplied by the number of pairs (Bonferroni), at most 1.")
    significant: bool
    sentence: str


class Significance(BaseModel):
    kruskal_wallis: OverallTest
    anova: OverallTest
    pairs: list[PairTest]
    pairs_sentence: str


def compare_groups(groups: Mapping[str, Sequence[float]]) -> Significance:
    """Groups of fewer than two scores are left out: they say nothing about chance."""
    samples: Samples = {name: np.array(group) for name, group in groups.items() if len(group) > 1}
    if len(samples) < 2:
        return _untested("A test needs at least two groups with two finished runs each.")
    samples = _level_ties(samples)
    if not any(sample.any() for sample in samples.values()):
        return _untested("Every run ended on the same score, so there is no difference to test.")
    pairs = _pairs(samples) if len(samples) <= MAX_PAIRED_GROUPS else []
    return Significance(
        kruskal_wallis=_kruskal_wallis(samples),
        anova=_anova(samples),
        pairs=pairs,
        pairs_sentence=_describe_pairs(pairs),
    )


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float:
    """Spearman's coefficient; 0 where one side has no order at all."""
    if np.ptp(first) <= TIE or np.ptp(second) <= TIE:
        return 0.0
    return float(stats.spearmanr(first, second).statistic)


def describe_p(p: float) -> str:
    return "p < 0.0001" if p < 0.0001 else f"p = {p:.4f}"


def _untested(sentence: str) -> Significance:
    test = OverallTest(sentence=sentence)
    return Significance(kruskal_wallis=test, anova=test, pairs=[], pairs_sentence=sentence)


def _level_ties(samples: Samples) -> Samples:
    """Scores as heights above the lowest, with those that differ by rounding made equal."""
    distinct = np.unique(np.concatenate(list(samples.values())))
    levels = distinct[np.diff(distinct, prepend=-np.inf) > TIE]
    return {
        name: levels[np.searchsorted(levels, sample, side="right") - 1] - levels[0]
        for name, sample in samples.items()
    }


def _kruskal_wallis(samples: Samples) -> OverallTest:
    statistic, p = stats.kruskal(*samples.values())
    finding = (
        "Some groups tend to score higher than others, by more than chance explains"
        if p < ALPHA
        else "Chance could explain the differences in rank between the groups"
    )
    return OverallTest(
        statistic=statistic,
        degrees_of_freedom=[len(samples) - 1],
        p=p,
        sentence=f"{finding} (H = {statistic:,.2f}, {describe_p(p)}).",
    )


def _anova(samples: Samples) -> OverallTest:
    between, within = len(samples) - 1, sum(map(len, samples.values())) - len(samples)
    # SciPy finds the spread within groups by subtraction, which leaves only noise below this.
    noise = 1e-6 * max(sample.max() for sample in samples.values())
    if all(sample.std() <= noise for sample in samples.values()):
        return OverallTest(
            degrees_of_freedom=[between, within],
            p=0,
            sentence="The mean scores differ, while the runs within each group agree.",
        )
    statistic, p = stats.f_oneway(*samples.values())
    if statistic <= 0:  # Equal means can round to a negative F, which has no p.
        statistic, p = 0, 1
    finding = (
        "The mean scores differ by more than chance explains"
        if p < ALPHA
        else "Chance could explain the differences between the mean scores"
    )
    return OverallTest(
        statistic=statistic,
        degrees_of_freedom=[between, within],
        p=p,
        sentence=f"{finding} (F({between}, {within}) = {statistic:,.2f}, {describe_p(p)}).",
    )


def _pairs(samples: Samples) -> list[PairTest]:
    names = sorted(samples, key=lambda name: -samples[name].mean())
    summaries = np.array(
        [(samples[name].mean(), samples[name].std(ddof=1), len(samples[name])) for name in names]
    )
    firsts, seconds = np.triu_indices(len(names), 1)
    ahead, behind = summaries[firsts].T, summaries[seconds].T
    differences = ahead[0] - behind[0]
    raw = stats.ttest_ind_from_stats(
        ahead[0], ahead[1], ahead[2], behind[0], behind[1], behind[2], equal_var=False
    ).pvalue
    corrected = np.where(differences > TIE, np.minimum(1, raw * len(firsts)), 1)
    return [
        _pair(names[first], names[second], difference, p)
        for first, second, difference, p in zip(
            firsts, seconds, differences.tolist(), corrected.tolist(), strict=True
        )
    ]


def _pair(first: str, second: str, difference: float, p: float) -> PairTest:
    if difference <= TIE:
        sentence = f"{first} and {second} have the same mean score."
    else:
        lead = f"{difference:,.2f}" if difference >= 0.01 else "less than 0.01"
        chance = "more than chance explains" if p < ALPHA else "which chance could explain"
        sentence = f"{first} leads {second} by {lead} on average, {chance} ({describe_p(p)})."
    return PairTest(
        first=first,
        second=second,
        difference=difference,
        p=p,
        significant=p < ALPHA,
        sentence=sentence,
    )


def _describe_pairs(pairs: Sequence[PairTest]) -> str:
    if not pairs:
        return f"Pairs are tested for up to {MAX_PAIRED_GROUPS} groups: choose fewer."
    differing = sum(pair.significant for pair in pairs)
    if len(pairs) == 1:
        return f"The two groups {'differ' if differing else 'do not differ'} at the 5% level."
    return (
        f"{differing:,} of {len(pairs):,} pairs {'differs' if differing == 1 else 'differ'} "
        "at the 5% level, after allowing for the number of pairs tested."
    )
