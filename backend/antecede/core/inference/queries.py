"""Every variable's probabilities given evidence: exact where that is affordable."""

from collections.abc import Mapping

from pydantic import BaseModel, Field

from antecede.core.errors import InputError
from antecede.core.inference.fitting import FittedNetwork
from antecede.core.inference.propagation import exact_marginals
from antecede.core.inference.sampling import weighted_marginals
from antecede.core.network import MAX_PROBABILITIES


class Answer(BaseModel):
    marginals: dict[str, dict[str, float]] = Field(description="By variable, then by state.")
    approximate: bool = Field(description="The network is too dense, so this comes from sampling.")
    effective_samples: int | None = Field(
        description="How many independent samples an approximate answer is worth."
    )


def query(network: FittedNetwork, evidence: Mapping[str, str]) -> Answer:
    states = network.structure.states
    for name, state in evidence.items():
        if name not in states:
            raise InputError(f"The evidence names '{name}', which is not a variable of the data.")
        if state not in states[name]:
            choices = ", ".join(f"'{choice}'" for choice in states[name])
            raise InputError(f"'{name}' has no state '{state}'. Its states are {choices}.")
    observed = {name: states[name].index(state) for name, state in evidence.items()}
    marginals, samples = None, None
    if network.size <= MAX_PROBABILITIES:
        marginals = exact_marginals(network.with_full_tables(), observed)
    if marginals is None:
        marginals, samples = weighted_marginals(network, observed)
    return Answer(
        marginals={
            name: dict(zip(states[name], marginals[name].tolist(), strict=True)) for name in states
        },
        approximate=samples is not None,
        effective_samples=None if samples is None else round(samples),
    )
