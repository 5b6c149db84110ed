from types import SimpleNamespace

import pytest

from antecede.core.search import Settings
from antecede.services.networks.loaded import repeatable
from antecede.services.networks.resampling import plan_resamples


def members(stop_reason="converged", **settings):
    result = SimpleNamespace(stop_reason=stop_reason, evaluations=700)
    return plan_resamples(repeatable(Settings(**settings), result), 50, seed=1)


def test_each_resample_has_its_own_rows_and_search():
    drawn = members(max_parents=2, knowledge={"roots": ["a"]})
    assert len({one.rows_seed for one in drawn} | {one.settings.seed for one in drawn}) == 100
    assert all(one.settings.max_parents == 2 for one in drawn)
    assert all(one.settings.knowledge.roots == ["a"] for one in drawn)


@pytest.mark.parametrize(("effort", "expected"), [(0.02, 0.02), (1, 0.1), (20, 2)])
def test_resamples_take_less_effort(effort, expected):
    assert members(options={"effort": effort})[0].settings.options == {"effort": expected}


@pytest.mark.parametrize("reason", ["requested", "target"])
def test_a_run_without_an_end_of_its_own_lends_its_evaluations(reason):
    settings = members(reason, options={"target": -5, "restarts": 1_000_000})[0].settings
    assert (settings.max_evaluations, settings.options) == (
        700,
        {"restarts": 1_000_000, "effort": 0.1},
    )
