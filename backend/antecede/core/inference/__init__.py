"""Networks with numbers: fitting tables, sampling rows and answering queries."""

from antecede.core.inference.fitting import Family, FittedNetwork, fit, held_out_log_likelihood
from antecede.core.inference.queries import Answer, query
from antecede.core.inference.sampling import sample

__all__ = [
    "Answer",
    "Family",
    "FittedNetwork",
    "fit",
    "held_out_log_likelihood",
    "query",
    "sample",
]
