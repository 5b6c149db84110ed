"""Schwarz's (1978) and Akaike's (1974) criteria: the log-likelihood, less so much per parameter."""

import math

from antecede.core.compiler import inlined
from antecede.core.scoring.counts.likelihood import penalised_likelihood
from antecede.core.scoring.metric import Metric


@inlined
def _bic_penalty(cases: float, combinations: float, states: int) -> float:
    return math.log(max(cases, 1.0)) / 2 * (combinations * (states - 1))


@inlined
def _aic_penalty(_cases: float, combinations: float, states: int) -> float:
    return combinations * (states - 1)


BIC = Metric(
    "bic",
    "BIC",
    "Fit less a penalty that grows with the rows. Keeps arcs few.",
    penalised_likelihood(_bic_penalty),
    score_equivalent=True,
)
AIC = Metric(
    "aic",
    "AIC",
    "Fit less a light penalty. Allows more arcs than BIC.",
    penalised_likelihood(_aic_penalty),
    score_equivalent=True,
)
