"""Networks with numbers: fitting families, sampling rows, answering queries and predicting."""

from antecede.core.inference.fitted import FittedNetwork, as_fitted
from antecede.core.inference.fitting import Fitter, fit, values_of
from antecede.core.inference.held_out import held_out_log_likelihood
from antecede.core.inference.prediction import predict
from antecede.core.inference.queries import Answer, query
from antecede.core.inference.sampling import sample

__all__ = [
    "Answer",
    "FittedNetwork",
    "Fitter",
    "as_fitted",
    "fit",
    "held_out_log_likelihood",
    "predict",
    "query",
    "sample",
    "values_of",
]
