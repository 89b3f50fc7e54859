"""Checks what the user asks of the answers: a class of interest, costs, and monotonic columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from id3tree.data.frame import listed, place_of
from id3tree.data.schema import Schema
from id3tree.utils.arrays import FloatGrid
from id3tree.utils.messages import Message


def as_positive(positive: Any, classes: list[Any]) -> int | None:
    if positive is None:
        return None
    _check_classes("positive", [positive], classes)
    return classes.index(positive)


def as_costs(costs: Any, classes: list[Any]) -> FloatGrid | None:
    """True class by answer, from the cost of missing each class or from a whole table."""
    if costs is None:
        return None
    if isinstance(costs, pd.DataFrame):
        costs = costs.to_dict("index")
    if not isinstance(costs, Mapping):
        template = (
            "{option.costs} must be a dict by class, or a DataFrame of true class by answer; got "
            "{costs!r}."
        )
        raise ValueError(Message(template, costs=costs))
    # A class that is absent from one fold of a cross-validation may still have a cost.
    if not all(label in costs for label in classes):
        _check_classes("costs", list(costs), classes)
    rows = [costs.get(label, 1.0) for label in classes]
    is_table = any(isinstance(row, Mapping) for row in costs.values())
    if is_table and not all(isinstance(row, Mapping) and {*classes} <= row.keys() for row in rows):
        template = "{option.costs} needs a row and a column for each class: {classes}."
        raise ValueError(Message(template, classes=listed(classes)))
    cells = [
        [row[answer] if is_table else row if answer != label else 0 for answer in classes]
        for label, row in zip(classes, rows, strict=True)
    ]
    matrix = pd.DataFrame(cells).apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
    if not ((matrix >= 0) & (matrix < 1e100)).all() or (len(classes) > 1 and not matrix.any()):
        raise ValueError(
            Message("{option.costs} must be finite numbers, not negative, and not all zero.")
        )
    return np.ascontiguousarray(matrix) if matrix.any() else None


def _check_classes(option: str, named: list[Any], classes: list[Any]) -> None:
    if unknown := [label for label in named if label not in classes]:
        template = "{flag} names {unknown}, but the classes are {classes}."
        flag = Message(f"{{option.{option}}}")
        raise ValueError(
            Message(template, flag=flag, unknown=listed(unknown), classes=listed(classes))
        )


def as_directions(
    monotonic_cst: Any, schema: Schema, positive: int | None
) -> tuple[tuple[int, int], ...]:
    """Pairs of a column and the sign of its effect on the second class."""
    if monotonic_cst is None:
        return ()
    if isinstance(monotonic_cst, Mapping):
        signs = {place_of(name, schema.names): sign for name, sign in monotonic_cst.items()}
    elif np.ndim(monotonic_cst) == 1 and len(monotonic_cst) == len(schema.features):
        signs = dict(enumerate(monotonic_cst))
    else:
        raise ValueError(
            Message(
                "{option.monotonic_cst} must be a dict by column, or have one sign for each column."
            )
        )
    for place, sign in signs.items():
        feature = schema.features[place]
        if sign not in (-1, 0, 1):
            template = "{option.monotonic_cst} takes 1, -1 or 0; got {sign!r} for {name!r}."
        elif sign and feature.is_category and not feature.ordered:
            template = (
                "{option.monotonic_cst} needs an order, and {name!r} holds categories that have "
                "none."
            )
        elif sign and len(schema.classes) > 2:
            template = "{option.monotonic_cst} needs two classes, and there are {n}."
        else:
            continue
        raise ValueError(Message(template, sign=sign, name=feature.name, n=len(schema.classes)))
    flip = -1 if positive == 0 else 1
    return tuple(
        (place, flip * int(s))
        for place, s in sorted(signs.items())
        if s and len(schema.classes) == 2
    )
