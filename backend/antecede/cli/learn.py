"""`antecede fit` and `antecede learn`."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from antecede.core.errors import InputError

ALGORITHM_HELP = "auto, anneal, exact, tabu, random, k2, k2ga, chainga, k2aco or chainaco."
METRIC_HELP = "auto, bayes, bic, aic, k2 or bdeu."


def _command(name: str, summary: str, *, fitting: bool) -> Callable[..., None]:
    """The two commands differ only in their defaults."""

    def command(
        file: Annotated[
            Path, typer.Argument(metavar="FILE", help="A CSV, TSV or Excel file, gzipped or not.")
        ],
        algorithm: Annotated[str, typer.Option(help=ALGORITHM_HELP)] = "auto",
        metric: Annotated[str, typer.Option(help=METRIC_HELP)] = "auto" if fitting else "bic",
        ess: Annotated[float, typer.Option(help="BDeu's equivalent sample size.")] = 1,
        arc_cost: Annotated[
            float | None, typer.Option(metavar="NATS", help="Taken from the score for each arc.")
        ] = None,
        target: Annotated[
            str | None, typer.Option(metavar="NAME", help="A variable to predict well.")
        ] = None,
        max_parents: Annotated[
            int | None, typer.Option(help="The most parents of a variable.")
        ] = None if fitting else 4,
        seed: Annotated[
            int | None, typer.Option(help="The same seed gives the same network.")
        ] = None,
        time_limit: Annotated[
            float | None, typer.Option(metavar="SECONDS", help="Stop after this long.")
        ] = None,
        max_evaluations: Annotated[int | None, typer.Option(help="Stop after this many.")] = None,
        options: Annotated[
            list[str] | None,
            typer.Option("--set", metavar="OPTION=VALUE", help="Of the algorithm or metric."),
        ] = None,
        ordering: Annotated[
            str | None,
            typer.Option(metavar="a,b,c", help="K2's ordering, or where a search starts."),
        ] = None,
        reference: Annotated[
            str | None,
            typer.Option(metavar="NETWORK", help="Compare with a file or a built-in name."),
        ] = None,
        knowledge: Annotated[
            Path | None,
            typer.Option(metavar="FILE", help="JSON: required arcs, tiers and the like."),
        ] = None,
        preparation: Annotated[
            Path | None,
            typer.Option(metavar="FILE", help="JSON: columns, bins, gaps and the like."),
        ] = None,
        output: Annotated[
            list[Path] | None,
            typer.Option(metavar="FILE", help="Save the network, in the format of the suffix."),
        ] = None,
        as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    ) -> None:
        from antecede.cli import learn_display
        from antecede.formats.tables import Preparation, prepare
        from antecede.services.learning import plan, settings_from
        from antecede.services.local_files import check_output, load_model, load_network, read_file
        from antecede.services.networks.saving import save

        named = _options(options or [])
        settings = settings_from(
            algorithm=algorithm,
            metric=metric,
            ess=ess,
            arc_cost=arc_cost,
            target=target,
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
        choices = choices.for_fit() if fitting else choices
        network = None if reference is None else load_network(reference)
        with learn_display.reading(file.name) as progress:
            prepared = prepare(read_file(file), file.name, choices, progress)
        task = plan(prepared, settings, network)
        learn_display.print_notes(task.notes)
        result = learn_display.search(task)
        learn_display.print_notes([note for note in result.notes if note not in task.notes])
        learn_display.print_result(result, as_json)
        for path in output or []:
            learned = task.network(result)
            if note := save(learned if fitting else learned.unsmoothed(), path):
                learn_display.print_notes([note])

    command.__name__ = name
    command.__doc__ = f"{summary} Ctrl-C stops the search and keeps its best network."
    return command


fit = _command("fit", "Learn the truest network, with settings chosen for the table.", fitting=True)
learn = _command("learn", "Learn a network exactly as told, with fixed defaults.", fitting=False)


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
