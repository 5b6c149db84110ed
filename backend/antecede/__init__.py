"""Learn Bayesian networks from tables. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from antecede.core.errors import InputError
    from antecede.core.result import Result
    from antecede.services.experiments.library import experiment
    from antecede.services.library import learn

__all__ = ["InputError", "Result", "experiment", "learn"]

# Loaded on first use, or `antecede --help` would wait for Numba and Polars.
_HOMES = {
    "InputError": "core.errors",
    "Result": "core.result",
    "experiment": "services.experiments.library",
    "learn": "services.library",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'antecede' has no attribute '{name}'")
    return getattr(import_module(f"antecede.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
