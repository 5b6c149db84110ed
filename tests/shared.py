"""What decides whether a test runs: the material beside a checkout, and thoroughness."""

import importlib.util
import os
from functools import cache
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def missing(what):
    """Skip the test, or fail it in CI, where everything must be there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")


def thinned(count, values):
    """Parameters, of which `make test` takes the first few and `make test-all` all."""
    later = (pytest.param(value, marks=pytest.mark.thorough) for value in values[count:])
    return [*values[:count], *later]


def shared_file(name):
    path = SHARED / name
    if not path.exists():
        missing(f"../shared/{name}")
    return path


@cache
def load_referee():
    spec = importlib.util.spec_from_file_location("referee", shared_file("referee.py"))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
