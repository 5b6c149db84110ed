"""The design of an experiment, and the cells and runs that it stands for."""

import secrets
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError

from antecede.core.errors import InputError, explain
from antecede.core.knowledge import Knowledge
from antecede.core.search import ALGORITHMS, Settings, check
from antecede.core.table import Table
from antecede.services.groups import MAX_GROUP_RUNS, Member

MAX_CELLS = 500
MAX_REPEATS = 1_000
SEEDS = 2**31
ALGORITHM = "algorithm"

OptionValue = bool | int | FiniteFloat | str | list[str] | None


class Arm(BaseModel):
    """An algorithm, to be run with every combination of some values of its options."""

    model_config = ConfigDict(extra="forbid")

    algorithm: str
    options: dict[str, Annotated[list[OptionValue], Field(min_length=1)]] = Field(
        {}, description="The values to try, by option. Other options keep their defaults."
    )
    label: str = Field("", max_length=80, description="The algorithm's title if empty.")


class Design(BaseModel):
    """Algorithms × option values × repeats, under settings that all runs share."""

    model_config = ConfigDict(extra="forbid")

    arms: list[Arm] = Field(min_length=1, max_length=MAX_CELLS)
    repeats: int = Field(10, ge=1, le=MAX_REPEATS)
    metric: str = "bic"
    ess: float = 1
    max_parents: int = 4
    knowledge: Knowledge | None = Field(None, description="The dataset's if null.")
    seed: int = Field(
        default_factory=lambda: secrets.randbelow(1_000_000),
        ge=0,
        lt=SEEDS,
        description="The first run's seed; each further run takes the next number.",
    )
    time_limit: float | None = None
    max_evaluations: int | None = None
    equal_budgets: bool = Field(
        False, description="Restart a search that ends early, until it reaches the limit."
    )
    target: FiniteFloat | None = Field(None, description="The score that counts as a success.")


class Cell(BaseModel):
    """One algorithm with one value of each option: the thing that is repeated."""

    label: str
    algorithm: str
    options: dict[str, Any]
    levels: dict[str, str] = Field(description="Its algorithm, and its options that vary.")


def list_cells(design: Design) -> list[Cell]:
    """The cells of a design that `check_design` has returned."""
    chosen = [
        (arm, dict(zip(arm.options, values, strict=True)))
        for arm in design.arms
        for values in product(*arm.options.values())
    ]
    names = dict.fromkeys(name for arm in design.arms for name in arm.options)
    factors = [
        name
        for name in names
        if len({_show(options[name]) for _, options in chosen if name in options}) > 1
        or _tells_apart(name, design.arms)
    ]
    cells = []
    for arm, options in chosen:
        levels = {name: _show(options[name]) for name in factors if name in options}
        parts = [name_level(name, level) for name, level in levels.items()]
        cells.append(
            Cell(
                label=" · ".join([arm.label, *parts]),
                algorithm=arm.algorithm,
                options=options,
                levels={ALGORITHM: arm.label, **levels},
            )
        )
    return cells


def name_level(option: str, level: str) -> str:
    return f"{option.replace('_', ' ')} {level}"


def check_design(table: Table, design: Design) -> Design:
    """The design with labels filled in and values in their options' types, or an InputError."""
    _check_size(design)
    if design.equal_budgets and design.time_limit is None and design.max_evaluations is None:
        raise InputError("Equal budgets need a time limit or a number of evaluations.")
    design = design.model_copy(update={"arms": [_check_arm(table, design, a) for a in design.arms]})
    labels: set[str] = set()
    for cell in list_cells(design):
        if cell.label in labels:
            raise InputError(f"The cell '{cell.label}' is there twice. Remove or relabel one.")
        labels.add(cell.label)
    return design


def plan_runs(table: Table, design: Design) -> Iterator[Member]:
    """Repeat by repeat, so that a stopped experiment has about as many runs in every cell.

    No two runs share a seed: the tests take them as independent, also when cells are pooled.
    """
    cells = [_settings(table, design, cell.algorithm, cell.options) for cell in list_cells(design)]
    for turn, (repeat, cell) in enumerate(product(range(design.repeats), range(len(cells)))):
        seed = (design.seed + turn) % SEEDS
        yield Member(cells[cell].model_copy(update={"seed": seed}), cell, repeat)


def _check_size(design: Design) -> None:
    cells = sum(prod(map(len, arm.options.values())) for arm in design.arms)
    if cells > MAX_CELLS:
        raise InputError(f"That makes over {MAX_CELLS} cells, the limit. Try fewer values.")
    if cells * design.repeats > MAX_GROUP_RUNS:
        raise InputError(
            f"That makes {cells * design.repeats:,} runs, and the limit is {MAX_GROUP_RUNS:,}. "
            "Try fewer values or repeats."
        )


def _check_arm(table: Table, design: Design, arm: Arm) -> Arm:
    options: dict[str, list[OptionValue]] = {name: [] for name in arm.options}
    for values in product(*arm.options.values()):
        chosen = dict(zip(arm.options, values, strict=True))
        checked = _settings(table, design, arm.algorithm, chosen).options
        for name, kept in options.items():
            if checked[name] not in kept:
                kept.append(checked[name])
    label = arm.label.strip() or ALGORITHMS[arm.algorithm].title
    return Arm(algorithm=arm.algorithm, options=options, label=label)


def _settings(table: Table, design: Design, algorithm: str, options: dict[str, Any]) -> Settings:
    if design.equal_budgets and algorithm in ALGORITHMS:
        options = ALGORITHMS[algorithm].options.filling_a_budget() | options
    shared = design.model_dump(
        include=set(Settings.model_fields), exclude={"target"}, exclude_none=True
    )
    try:
        return check(table, Settings(**shared, algorithm=algorithm, options=options))
    except ValidationError as error:
        raise explain(error, "setting") from None


def _tells_apart(option: str, arms: Sequence[Arm]) -> bool:
    """Whether one arm sets the option and another of the same name does not."""
    setting = {arm.label for arm in arms if option in arm.options}
    return any(arm.label in setting and option not in arm.options for arm in arms)


def _show(value: OptionValue) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return ", ".join(value)
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "unset" if value is None else str(value)
