"""How an algorithm is declared: a name, its options and a function."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from antecede.core.knowledge import Constraints
from antecede.core.search.run import Run, Steps
from antecede.core.table import Table


class Options(BaseModel):
    """Validation, `--set`, OpenAPI and the browser's form all derive from the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    target: float | None = Field(
        None,
        title="Target score",
        description="Stop as soon as a network scores this much (T0 in the 2010 paper).",
    )

    def check(self, table: Table, constraints: Constraints) -> None:
        """Raise InputError where the algorithm cannot run on this table."""


class OrderingOptions(Options):
    """What the runner provides for any search over orderings."""

    ordering: list[str] | None = Field(
        None,
        title="Ordering",
        description="Every variable once, causes first: where the search starts. Random if empty.",
    )
    restarts: int = Field(
        0,
        ge=0,
        le=1_000_000_000,
        title="Restarts",
        description="How many more times to search from a fresh start. The best network is kept.",
    )
    polish: bool = Field(
        False,
        title="Polish",
        description="At the end, move each variable to its best position until nothing improves.",
    )


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    summary: str
    options: type[Options]
    steps: Callable[[Run, Any], Steps]
