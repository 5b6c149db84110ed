"""Rows drawn from a network, prepared alike with and without a server."""

from antecede.core.inference import sample
from antecede.core.network import Network
from antecede.formats.tables import Preparation, Prepared, prepare, write_csv

# A network's states are exact: none is a gap, a misspelling or a measurement.
SAMPLE_PREPARATION = Preparation(encoding="utf-8", separator=",", header_row=1, verbatim=True)


def sample_csv(network: Network, rows: int, seed: int) -> bytes:
    return write_csv(sample(network, rows, seed))


def sample_preparation(held_out: float) -> Preparation:
    """For the samples of experiments and studies, whose measurements stay numbers."""
    return SAMPLE_PREPARATION.model_copy(update={"held_out": held_out, "measurements": "keep"})


def prepare_sample(network: Network, rows: int, seed: int, held_out: float = 0) -> Prepared:
    return prepare(sample_csv(network, rows, seed), "the sample", sample_preparation(held_out))
