import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from antecede.sklearn import NetworkClassifier, NetworkRegressor


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [NetworkClassifier(), pytest.param(NetworkRegressor(), marks=pytest.mark.thorough)],
    ids=repr,
)
def test_the_estimators_pass_scikit_learns_checks(estimator):
    checks = check_estimator(estimator, on_fail=None)
    assert {c["check_name"]: c["exception"] for c in checks if c["status"] == "failed"} == {}
    assert sum(check["status"] == "passed" for check in checks) > 40


def test_features_may_be_text_with_gaps():
    random = np.random.default_rng(0)
    colour = random.choice(["red", "blue", None], 300)
    features = pd.DataFrame({"colour": colour, "count": random.integers(1, 9, 300)})
    outcomes = pd.Series(np.where(colour == "red", 7, -1), name="kind")
    model = NetworkClassifier().fit(features, outcomes)
    assert model.network_.variables == ["colour", "count", "kind"]
    assert model.predict(pd.DataFrame({"colour": ["red", "blue"], "count": 1})).tolist() == [7, -1]


def test_a_number_between_two_levels_has_an_answer_between_theirs():
    x = np.tile(np.arange(8), 20)[:, None]
    model = NetworkRegressor().fit(x, 10.0 * x[:, 0])
    assert model.predict([[3.5], [6.25]]) == pytest.approx([35, 62.5], abs=2.6)


def test_every_kind_of_column_is_a_feature():
    random = np.random.default_rng(0)
    days = random.integers(1000, size=200)
    features = pd.DataFrame(
        {
            "kind ": pd.Categorical(random.choice(["a", "b"], 200)),
            "flag": random.random(200) < 0.5,
            "day": pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(days, "D"),
        }
    )
    y = days / 100 + 5 * features["flag"] + 3 * (features["kind "] == "a")
    y += random.normal(0, 0.1, 200)
    assert NetworkRegressor().fit(features, y).score(features, y) > 0.99


def test_booleans_and_their_numbers_are_the_same_feature():
    flags = np.random.default_rng(0).random((100, 2)) < 0.5
    model = NetworkClassifier().fit(flags, flags[:, 0])
    assert model.score(flags, flags[:, 0]) == model.score(flags * 1, flags[:, 0]) == 1


@pytest.mark.parametrize("estimator", [NetworkClassifier(), NetworkRegressor()], ids=repr)
def test_a_constant_target_is_predicted(estimator):
    x = np.random.default_rng(0).normal(size=(50, 2))
    assert estimator.fit(x, np.full(50, 7)).predict(x[:3]) == pytest.approx([7, 7, 7])
