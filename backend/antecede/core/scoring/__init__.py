"""Scores of families and networks: natural logarithms, and higher is better."""

from antecede.core.scoring.metric import Metric
from antecede.core.scoring.registry import METRICS
from antecede.core.scoring.scorer import Scorer, Scoring

__all__ = ["METRICS", "Metric", "Scorer", "Scoring"]
