"""A target's weak predictors: how far they are shrunk, and when they stay out."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import scipy
from sklearn.linear_model import LogisticRegression

import antecede
from antecede.families import fit_family, fit_linear, fit_table
from tests.families.rows import rows_of


def drawn(random, odds):
    """A state per row, from log odds with a column per state."""
    return np.array(list("abcd"))[(odds + random.gumbel(size=odds.shape)).argmax(axis=1)]


def with_weak(y, columns, count):
    """Fitted to the first rows, with the others."""
    rows = rows_of(y, **{f"x{n}": cells for n, cells in enumerate(columns.T)})
    first = np.arange(len(y)) < count
    family = fit_family(replace(rows.where(first, "first"), weak=rows.parents))
    return family, rows.where(~first, "others")


@pytest.mark.parametrize("states", [2, 4])
def test_they_are_shrunk_as_far_as_by_a_ridge_that_is_told_their_size(states):
    ratios = []
    for seed in range(6):
        random, sd = np.random.default_rng(seed), 0.12
        columns = random.normal(size=(1400, 20))
        y = drawn(random, columns @ random.normal(0, sd, (20, states)))
        family, unseen = with_weak(y, columns, 400)
        # For two states scikit-learn has one weight, which is a difference of two.
        told = LogisticRegression(C=sd**2 * (1 + (states == 2))).fit(columns[:400], y[:400])
        ours, theirs = family.chances(unseen.values), told.predict_proba(columns[400:])
        ratios.append(ours.std(axis=0).mean() / theirs.std(axis=0).mean())
    assert np.mean(ratios) == pytest.approx(1, abs=0.2)


def test_a_straight_line_shrinks_them_too():
    y, *columns = np.random.default_rng(0).normal(size=(21, 200))
    rows = rows_of(y, **{f"x{n}": cells for n, cells in enumerate(columns)})
    free, shrunk = (fit_linear(replace(rows, weak=weak)) for weak in ((), rows.parents))
    assert shrunk.mean(rows.values).std() < free.mean(rows.values).std() / 3


def test_they_may_bend():
    random = np.random.default_rng(0)
    columns = random.normal(size=(3000, 12))
    odds = 0.15 * (np.square(columns) - 1).sum(axis=1)
    y = drawn(random, np.column_stack([0 * odds, odds]))
    family, unseen = with_weak(y, columns, 1000)
    found = scipy.special.logit(family.chances(unseen.values)[:, 1])
    assert np.corrcoef(found, odds[1000:])[0, 1] > 0.7
    assert family.describe() == "A logistic regression."


def test_a_table_knows_its_likelihood_with_each_case_left_out():
    random = np.random.default_rng(0)
    group, y = random.choice(list("abcdef"), 40), random.choice(list("xyz"), 40)
    rows = rows_of(y, group=group)
    table, states, total = fit_table(rows), rows.values["y"], 0
    for row in range(40):
        others = (group == group[row]) & (np.arange(40) != row)
        counts = np.bincount(states[others], minlength=3) + table.prior
        total += np.log(counts[states[row]] / counts.sum())
    assert table.left_out() == pytest.approx(total)


def test_naming_a_target_does_not_blunt_its_sharp_table():
    rows = antecede.load("asia").sample(1000, seed=1)
    plain, aimed = (antecede.fit(rows, seed=1, target=target) for target in (None, "either"))
    answer = aimed.query({"tub": "yes"})["either"]
    assert answer == plain.query({"tub": "yes"})["either"]
    assert answer["yes"] > 0.9


@pytest.mark.filterwarnings("ignore:.*extrapolates")
def test_a_table_gives_way_to_weak_predictors_that_help_and_all_are_listed():
    random = np.random.default_rng(0)
    flags, amount = random.integers(2, size=(4000, 20)), random.lognormal(size=4000)
    odds = 2 * flags[:, 0] + 0.35 * (flags[:, 1:] - 0.5).sum(axis=1) - 1
    columns = {f"x{n}": np.array(["no", "yes"])[cells] for n, cells in enumerate(flags.T)}
    y = drawn(random, np.column_stack([0 * odds, odds]))
    rows, last = pl.DataFrame(columns | {"amount": amount, "y": y}), {"leaves": ["y"]}

    def learned(target):
        network = antecede.fit(rows[:600], seed=1, target=target, knowledge=last)
        chances = network.predict(rows[600:], "y")["y=b"].to_numpy()
        return network, -np.log(np.where(y[600:] == "b", chances, 1 - chances)).mean()

    (plain, plain_loss), (aimed, loss) = learned(None), learned("y")
    assert (plain.family("y").kind, aimed.family("y").kind) == ("table", "logistic")
    assert loss < plain_loss - 0.01
    parents = {parent for parent, child in aimed.arcs if child == "y"}
    assert set(aimed.family("y").weak) == {*columns, "amount"} - parents
