import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from antecede.sklearn import NetworkClassifier, NetworkRegressor


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [NetworkClassifier(), NetworkRegressor()], ids=repr)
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
