"""Scores of families and networks: natural logarithms, and higher is better."""

from antecede.core.scoring.metrics import METRICS, Metric
from antecede.core.scoring.scorer import Scorer

__all__ = ["METRICS", "Metric", "Scorer"]
