"""The groups of options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from enum import StrEnum
from functools import wraps
from typing import Annotated, Any

from typer import Option

Algorithm = StrEnum("Algorithm", "auto id3 c45 compact")
Objective = StrEnum("Objective", "auto accuracy log_loss")
Criterion = StrEnum("Criterion", "gain gain_ratio gini error")
Method = StrEnum("Method", "reduced_error cost_complexity chi2")


def option(metavar: str, about: str, *flags: str, **more: Any) -> Any:
    return Option(*flags, metavar=metavar, help=about, **more)


def switch(flag: str, about: str) -> Any:
    return Option(flag, help=about, show_default=False)


@dataclass(frozen=True)
class ColumnOptions:
    """What each column is for."""

    target: Annotated[
        str | None, option("NAME", "The column to predict. By default, the last.")
    ] = None
    count: Annotated[
        str | None, option("NAME", "A column that says how many times each row occurs.")
    ] = None
    no_count: Annotated[
        bool, switch("--no-count", "Do not take a last column named Freq or Count as counts.")
    ] = False
    class_counts: Annotated[
        list[str] | None, option("NAME", "A column that counts the rows of one class. Repeatable.")
    ] = None
    ignore: Annotated[list[str] | None, option("NAME", "A column to leave out. Repeatable.")] = None
    categorical: Annotated[
        list[str] | None, option("NAME", "A column whose numbers are codes. Repeatable.")
    ] = None
    keep_identifiers: Annotated[
        bool, switch("--keep-identifiers", "Use columns such as Id, instead of setting them aside.")
    ] = False


@dataclass(frozen=True)
class LearnerOptions:
    """Which tree to learn."""

    algorithm: Annotated[
        Algorithm,
        Option(
            help="The textbook tree, C4.5, or a small tree that predicts well. auto is id3 if "
            "its tree is small enough to print, and otherwise compact."
        ),
    ] = Algorithm.auto
    max_leaves: Annotated[int | None, option("N", "At most this many leaves.", min=1)] = None
    max_depth: Annotated[int | None, option("N", "At most this many tests in a row.", min=0)] = None
    criterion: Annotated[
        Criterion | None, Option(help="What ID3 ranks columns by. By default, gain.")
    ] = None
    binary: Annotated[bool, switch("--binary", "Gather a category's values into two groups.")] = (
        False
    )
    start: Annotated[
        str | None, option("COLUMN|FILE", "Begin with this column, or with the outline in a file.")
    ] = None
    min_leaf: Annotated[int | None, option("N", "At least this many rows in a leaf.", min=1)] = None
    positive: Annotated[str | None, option("CLASS", "The class of interest, whose rate leads.")] = (
        None
    )
    cost: Annotated[
        list[str] | None,
        option(
            "CLASS=N", "The cost of missing a class, or TRUE:ANSWER=N for one error. Repeatable."
        ),
    ] = None
    balanced: Annotated[bool, switch("--balanced", "Weigh the classes equally.")] = False
    objective: Annotated[Objective | None, Option(help="What the compact tree is sized for.")] = (
        None
    )
    increasing: Annotated[
        list[str] | None, option("NAME", "The rate never falls as this rises. Repeatable.")
    ] = None
    decreasing: Annotated[
        list[str] | None, option("NAME", "The rate never rises with this. Repeatable.")
    ] = None


@dataclass(frozen=True)
class PruningOptions:
    """How to prune the tree once it is learned."""

    prune: Annotated[Method | None, Option(help="Prune the tree, which is by default ID3's.")] = (
        None
    )
    alpha: Annotated[
        float | None,
        option("X", "What a leaf must take off the error rate, or the significance level.", min=0),
    ] = None
    prune_on: Annotated[str | None, option("FILE", "The held-out rows for reduced_error.")] = None


@dataclass(frozen=True)
class FileOptions:
    """How the file is written. The reader works out whatever is not given."""

    encoding: Annotated[str | None, option("NAME", "Such as utf-8 or cp1252.")] = None
    separator: Annotated[str | None, option("CHAR", "What divides the cells, or 'tab'.")] = None
    decimal: Annotated[str | None, option("CHAR", "The decimal mark: . or ,")] = None
    header: Annotated[
        int | None, option("LINE", "The line of the column names, or 0 for none.", min=0)
    ] = None
    sheet: Annotated[str | None, option("NAME", "A workbook's sheet, by name or number.")] = None
    na: Annotated[
        list[str] | None,
        option("TEXT", "A marker of missing values, in place of ? and NA. Repeatable."),
    ] = None
    keep_case: Annotated[bool, switch("--keep-case", "Keep yes, Yes and YES apart.")] = False
    numeric: Annotated[
        list[str] | None, option("NAME", "Numbers, whatever their padding or unit. Repeatable.")
    ] = None
    day_first: Annotated[
        bool | None, switch("--day-first/--month-first", "How to read a date like 01/02/2024.")
    ] = None


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a group as one parameter, while typer sees each option in it."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}

    @wraps(command)
    def gathered(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    flat = [parameter for name, parameter in own.items() if name not in groups]
    for group in groups.values():
        flat += inspect.signature(group).parameters.values()
    gathered.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gathered
