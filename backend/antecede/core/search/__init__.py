"""Searches for the best network: their settings, their algorithms and their snapshots."""

from antecede.core.search.algorithm import Algorithm
from antecede.core.search.loading import kernels_compiled, load_kernels
from antecede.core.search.phases import Phase
from antecede.core.search.plugins.confinement import search
from antecede.core.search.registry import ALGORITHMS, is_stand_in, known_phases
from antecede.core.search.settings import Settings, check
from antecede.core.search.snapshot import Snapshot, StopReason
from antecede.core.search.workbench import K2Explanation, explain_k2

__all__ = [
    "ALGORITHMS",
    "Algorithm",
    "K2Explanation",
    "Phase",
    "Settings",
    "Snapshot",
    "StopReason",
    "check",
    "explain_k2",
    "is_stand_in",
    "kernels_compiled",
    "known_phases",
    "load_kernels",
    "search",
]
