"""Learn Bayesian networks from tables. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from antecede.core.errors import InputError
    from antecede.services.experiments.library import experiment
    from antecede.services.library import fit, learn, load, validate
    from antecede.services.library_network import Network, Result
    from antecede.services.ordering_scorer import Scorer

    __version__: str

__all__ = [
    "InputError",
    "Network",
    "Result",
    "Scorer",
    "experiment",
    "fit",
    "learn",
    "load",
    "validate",
]

# Loaded on first use, or `antecede --help` would wait for Numba and Polars.
_HOMES = {
    "InputError": "core.errors",
    "Network": "services.library_network",
    "Result": "services.library_network",
    "Scorer": "services.ordering_scorer",
    "experiment": "services.experiments.library",
    "fit": "services.library",
    "learn": "services.library",
    "load": "services.library",
    "validate": "services.library",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("antecede")
    if name == "sklearn":
        return import_module("antecede.sklearn")
    if name not in _HOMES:
        raise AttributeError(f"module 'antecede' has no attribute '{name}'")
    return getattr(import_module(f"antecede.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
