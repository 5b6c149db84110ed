"""`antecede.learn`, for notebooks and scripts."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from antecede.core.errors import InputError
from antecede.core.result import Result
from antecede.formats.tables import Frame, Preparation, prepare
from antecede.services.learning import plan, settings_from
from antecede.services.local_files import check_output, load_model, load_network, read_file
from antecede.services.networks.saving import save

FilePath = str | PathLike[str]


def learn(
    data: FilePath | Frame,
    *,
    algorithm: str = "auto",
    metric: str = "bic",
    ess: float = 1,
    max_parents: int = 4,
    seed: int | None = None,
    time_limit: float | None = None,
    max_evaluations: int | None = None,
    options: Mapping[str, Any] | None = None,
    ordering: Sequence[str] | None = None,
    knowledge: Mapping[str, Any] | FilePath | None = None,
    preparation: Mapping[str, Any] | FilePath | None = None,
    reference: FilePath | None = None,
    output: FilePath | Sequence[FilePath] = (),
) -> Result:
    """Learn a network from a CSV, TSV or Excel file, or from a pandas or Polars frame.

    Args:
        data: The table, with a row per case. `Result.notes` says what was decided about it.
        algorithm: auto, anneal, exact, tabu, random, k2, k2ga, chainga, k2aco or chainaco.
        metric: bic, aic, k2 or bdeu.
        ess: BDeu's equivalent sample size.
        max_parents: The most parents that a variable may have.
        seed: The same seed gives the same network. One is drawn if this is None.
        time_limit: Stop after this many seconds.
        max_evaluations: Stop after this many evaluations.
        options: The algorithm's own options, such as `{"population": 50}`.
        ordering: K2's ordering, or where another ordering search starts.
        knowledge: `required`, `forbidden`, `tiers`, `roots` and `leaves`, or a JSON file of them.
        preparation: Choices about the table, such as bins and gaps, or a JSON file of them.
        reference: A network to compare with: a file, or the name of a built-in one.
        output: One or more files to save the network in, in the format of their suffix.

    Raises:
        InputError: For anything that the caller can mend. The message names the cause.
    """
    settings = settings_from(
        algorithm=algorithm,
        metric=metric,
        ess=ess,
        max_parents=max_parents,
        seed=seed,
        time_limit=time_limit,
        max_evaluations=max_evaluations,
        options=options,
        ordering=ordering,
        knowledge=knowledge,
    )
    outputs = [Path(path) for path in ([output] if isinstance(output, str | PathLike) else output)]
    for path in outputs:
        check_output(path)
    choices = load_model(Preparation, preparation)
    network = None if reference is None else load_network(reference)
    if isinstance(data, str | PathLike):
        prepared = prepare(read_file(Path(data)), Path(data).name, choices)
    elif hasattr(data, "write_csv") or hasattr(data, "itertuples"):
        prepared = prepare(data, "the data frame", choices)
    else:
        kind = type(data).__name__
        raise InputError(f"The data must be a path, or a pandas or Polars DataFrame, not {kind}.")
    task = plan(prepared, settings, network)
    result = task.run()
    for path in outputs:
        save(task.network(result).unsmoothed(), path)
    return result
