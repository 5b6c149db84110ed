import gc

import pytest
from hypothesis import HealthCheck, settings

from tests.shared import load_referee

pytest_plugins = ["tests.servers"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=150)
settings.load_profile("seeded")


def pytest_collection():
    gc.disable()


def pytest_collection_finish():
    """The collector would otherwise go through all the peers' modules, again and again."""
    gc.freeze()
    gc.enable()


@pytest.fixture(scope="session")
def referee():
    return load_referee()
