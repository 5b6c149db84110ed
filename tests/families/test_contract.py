"""What every kind of family must do. A new kind adds an example here."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from antecede.families import KINDS, fit_family, load_family, with_values
from antecede.families.kinds import weak_parents_beat_a_table
from tests.families.rows import rows_of
from tests.shared import thinned

ROWS = 1500


def example(name):
    random = np.random.default_rng(3)
    x, size = random.normal(size=ROWS), random.lognormal(size=ROWS)
    group, dose = random.choice(list("abc"), ROWS), random.choice(["0", "1", "2", "5"], ROWS)
    noise, odds, first = random.normal(size=ROWS), random.logistic(size=ROWS), group == "a"
    cell = np.unique(np.char.add(group, dose), return_inverse=True)[1]
    numbers = {"x": x, "group": group}
    return {
        "table": rows_of(
            np.array(list("vwxyz"))[(cell * 7 + (odds > 2)) % 5],
            group=group,
            dose=dose,
        ),
        "logistic": rows_of(
            np.where(x**2 + odds > 2, "far", np.where(noise > first, "up", "down")), **numbers
        ),
        "ordered": rows_of(np.digitize(x + first + odds, [-2, -1, 0, 2]).astype(str), **numbers),
        "linear": rows_of(2 * x - first + noise, dose=dose, **numbers),
        "curved": rows_of(np.sin(2 * x) + first * x + np.exp(x / 2) * odds / 4, **numbers),
        "curved positive": rows_of(size**2 * np.exp(noise / 2), size=size),
        "curved share": rows_of(random.beta(1 + 3 * first, 1), **numbers),
        "curved count": rows_of(random.poisson(np.exp(1 + x / 2)).astype(float), **numbers),
        "curved grid": rows_of(2.5 ** np.digitize(x + noise, np.linspace(-2, 2, 11)), **numbers),
        "curved drifting": rows_of(9 * first + np.where(first, size, -size), **numbers),
        "mass": rows_of((x + odds > 0) * np.exp(x + noise / 2), **numbers),
        "mass inside": rows_of(np.where(odds > 0, 40, np.round(40 + 9 * noise + 5 * x)), **numbers),
        "mass twice": rows_of(np.clip(x + odds / 2, -1, 1.5), **numbers),
    }[name]


NAMES = [kind.kind for kind in KINDS]
NAMES += ["curved positive", "curved share", "curved count", "curved grid", "curved drifting"]
NAMES += ["mass inside", "mass twice"]
pytestmark = pytest.mark.parametrize("name", NAMES)


@cache
def fitted(name):
    rows = example(name)
    return fit_family(rows), rows


def one_row(rows, row):
    return {name: cells[row : row + 1] for name, cells in rows.values.items()}


def test_the_kind_that_made_the_rows_is_chosen(name):
    assert fitted(name)[0].kind == name.split()[0]


@pytest.mark.parametrize("row", thinned(1, range(3)))
def test_draws_follow_the_density(name, row):
    family, rows = fitted(name)
    given = one_row(rows, row)
    draws = family.draw(given, (np.arange(20_000) + 0.5) / 20_000)
    assert (np.diff(draws.astype(float)) >= 0).all()
    values, counts = np.unique(draws, return_counts=True)
    densities = np.exp(family.log_density(with_values(given, {"y": values})))
    repeated = counts > 1
    assert counts[repeated] / 20_000 == pytest.approx(densities[repeated], abs=2e-4)
    rest = np.trapezoid(densities[~repeated], values[~repeated])
    assert rest + densities[repeated].sum() == pytest.approx(1, abs=0.01)
    if rows.variables["y"].is_measurement:
        below = family.below(with_values(given, {"y": values}))
        assert below == pytest.approx(counts.cumsum() / 20_000, abs=2e-4)
        assert family.mean(given)[0] == pytest.approx(draws.mean(), abs=0.03 * draws.std())


def test_draws_are_like_the_rows(name):
    family, rows = fitted(name)
    own = rows.values["y"]
    draws = family.draw(rows.values, np.random.default_rng(0).random((4, ROWS)))
    points = np.quantile(own, np.linspace(0.02, 0.98, 25), method="nearest")
    assert max(abs((draws <= point).mean() - (own <= point).mean()) for point in points) < 0.04
    assert draws.min() >= 0 or own.min() < 0
    assert not (draws % 1).any() or (own % 1).any()


def test_the_score_is_the_likelihood_less_a_small_penalty(name):
    family, rows = fitted(name)
    likelihood = family.log_density(rows.values).sum()
    assert likelihood - 150 < family.score(rows) < likelihood - 3
    assert family.score(rows) > fit_family(replace(rows, parents=())).score(rows)


def test_it_survives_saving_and_loading(name):
    family, rows = fitted(name)
    stored = json.loads(json.dumps(family.dump(), allow_nan=False))
    loaded = load_family(stored, "y", rows.parents, rows.variables)
    chance = np.random.default_rng(0).random(ROWS)
    assert np.array_equal(loaded.draw(rows.values, chance), family.draw(rows.values, chance))
    assert np.array_equal(loaded.log_density(rows.values), family.log_density(rows.values))
    assert (loaded.describe(), loaded.cases) == (family.describe(), ROWS)


def test_fitting_its_form_again_gives_the_same_family(name):
    family, rows = fitted(name)
    assert family.refit(rows).score(rows) == pytest.approx(family.score(rows), abs=0.1)


def test_values_broadcast_and_may_lie_far_from_the_data(name):
    family, rows = fitted(name)
    for member in family.members:
        variable = rows.variables[member]
        tried = np.array([-1e9, 0, 1e9]) if variable.is_measurement else np.array([0, 0.5, 1])
        logs = family.log_density(with_values(rows.values, {member: tried[:, None]}))
        assert logs.shape == (3, ROWS)
        assert np.isfinite(logs).all()


@pytest.mark.parametrize("count", [0, 1, 2, 5, 12])
def test_a_handful_of_rows_gives_a_family(name, count):
    _, rows = fitted(name)
    few = replace(rows.where(np.arange(ROWS) < count, count), shared={})
    family = fit_family(few)
    assert np.isfinite(family.log_density(rows.values)).all()
    assert np.isfinite(family.draw(rows.values, np.full(ROWS, 0.7))).all()


def test_a_weak_parent_that_tells_nothing_changes_next_to_nothing(name):
    family, rows = fitted(name)
    extra = rows_of(np.zeros(ROWS), z=np.random.default_rng(1).normal(size=ROWS))
    wider = replace(
        rows,
        parents=(*rows.parents, "z"),
        values={**extra.values, **rows.values},
        variables={**extra.variables, **rows.variables},
        weak=("z",),
    )
    if family.tabled:
        assert not weak_parents_beat_a_table(wider)
        return
    weak = fit_family(wider)
    logs = weak.log_density(with_values(wider.values, {"z": np.array([[-1.0], [1.0]])}))
    assert weak.parents == wider.parents
    assert np.abs(logs[1] - logs[0]).mean() < 0.15
    assert logs.mean() > family.log_density(rows.values).mean() - 0.02
