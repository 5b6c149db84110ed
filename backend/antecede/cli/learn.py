"""`antecede learn`."""

import csv
from pathlib import Path
from typing import Annotated

import typer

from antecede.core.errors import InputError

ALGORITHM_HELP = "auto, anneal, exact, tabu, random, k2, k2ga, chainga, k2aco or chainaco."


def learn(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A CSV, TSV or Excel file, gzipped or not.")
    ],
    algorithm: Annotated[str, typer.Option(help=ALGORITHM_HELP)] = "auto",
    metric: Annotated[str, typer.Option(help="bic, aic, k2 or bdeu.")] = "bic",
    ess: Annotated[float, typer.Option(help="BDeu's equivalent sample size.")] = 1,
    max_parents: Annotated[int, typer.Option(help="The most parents of a variable.")] = 4,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same network.")] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop after this long.")
    ] = None,
    max_evaluations: Annotated[int | None, typer.Option(help="Stop after this many.")] = None,
    options: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="OPTION=VALUE", help="An option of the algorithm."),
    ] = None,
    ordering: Annotated[
        str | None, typer.Option(metavar="a,b,c", help="K2's ordering, or where a search starts.")
    ] = None,
    reference: Annotated[
        str | None, typer.Option(metavar="NETWORK", help="Compare with a file or a built-in name.")
    ] = None,
    knowledge: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON: required arcs, tiers and the like.")
    ] = None,
    preparation: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON: columns, bins, gaps and the like.")
    ] = None,
    output: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Save the network, in the format of the suffix."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Learn a network from a table. Ctrl-C stops the search and keeps its best network."""
    from antecede.cli import learn_display
    from antecede.formats.tables import Preparation, prepare
    from antecede.services.learning import plan, settings_from
    from antecede.services.local_files import check_output, load_model, load_network, read_file

    named = _options(options or [])
    settings = settings_from(
        algorithm=algorithm,
        metric=metric,
        ess=ess,
        max_parents=max_parents,
        seed=seed,
        time_limit=time_limit,
        max_evaluations=max_evaluations,
        options=named,
        ordering=_names(named.get("ordering") if ordering is None else ordering),
        knowledge=knowledge,
    )
    for path in output or []:
        check_output(path)
    choices = load_model(Preparation, preparation)
    network = None if reference is None else load_network(reference)
    with learn_display.reading(file.name) as progress:
        prepared = prepare(read_file(file), file.name, choices, progress)
    task = plan(prepared, settings, network)
    learn_display.print_notes(task.notes)
    result = learn_display.search(task)
    learn_display.print_result(result, as_json)
    task.save(result, output or [])


def _options(pairs: list[str]) -> dict[str, str]:
    options = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--set takes OPTION=VALUE, and '{pair}' has no '='.")
        options[name.strip().replace("-", "_")] = value.strip()
    return options


def _names(listed: str | None) -> list[str] | None:
    """Read as a line of CSV, so that a name in double quotes may hold a comma."""
    if listed is None:
        return None
    rows = csv.reader(listed.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row]
