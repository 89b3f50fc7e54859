"""Decides whether a column of text holds numbers, dates or categories, and converts it."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3tree.data.schema import Feature
from id3tree.reading import categories, dates, numbers
from id3tree.reading.column import TextColumn
from id3tree.reading.grid import Strings, matches
from id3tree.reading.numbers import Marks
from id3tree.utils.arrays import Array

# Up to this many different numbers beside some words can be a scale: 0, 1, 2, "3 or more".
MOST_STEPS = 10

_REMEDY = "Correct it, list it in {option.na}, or name the column in {option.categorical}."
_REMEDY_FOR_MODEL = "as the model needs. Correct it, or list it in {option.na}."


def guess(column: TextColumn, marks: Marks) -> Any:
    """The column as whatever its cells hold."""
    if (plain := _plain(column, marks, pa.int64(), pa.float64(), pa.timestamp("us"))) is not None:
        return plain
    if len(column.values) and not matches(column.values, r".*\d.*").any():
        return categories.merged(column)
    if len(column.values) > MOST_STEPS:
        if dates.look_like_times(column.values).all():
            return dates.as_hours(column)
        column = numbers.without_unit(column)
    is_number = numbers.are_numbers(column)
    if is_number.any() and (is_code := numbers.are_codes(column.values)).any():
        example = column.values[int(np.argmax(is_code))].as_py()
        column.notes.append(f"kept as text, since a number would lose digits of {example!r}.")
    elif _is_meant(column, is_number, "numbers"):
        return _as_numbers(column, marks, f"is not a number like the rest. {_REMEDY}")
    elif _is_meant(column, dates.look_like_dates(column.values), "dates"):
        return _as_dates(column, f"is not a date like the rest. {_REMEDY}")
    return categories.merged(column)


def follow(column: TextColumn, marks: Marks, feature: Feature) -> Any:
    """The column as the kind that a model learned."""
    if feature.is_category:
        return categories.as_in_model(column, feature, marks)
    if feature.kind == "date":
        if (plain := _plain(column, marks, pa.timestamp("us"))) is not None:
            return plain
        return _as_dates(column, f"is not a date, {_REMEDY_FOR_MODEL}")
    if (plain := _plain(column, marks, pa.int64(), pa.float64())) is not None:
        return plain
    if len(column.values) and dates.look_like_times(column.values).all():
        return dates.as_hours(column)
    column = numbers.without_unit(column)
    return _as_numbers(column, marks, f"is not a number, {_REMEDY_FOR_MODEL}")


def _is_meant(column: TextColumn, fits: Array, kind: str) -> bool:
    """Whether the values that don't fit, if any, are slips and not categories of their own."""
    n_fit, n_stray = column.counts[fits].sum(), column.counts[~fits].sum()
    if n_stray == 0:
        return True
    if n_fit <= n_stray:
        return False
    few_strays = (~fits).sum() <= 3 or n_fit >= 19 * n_stray
    if n_stray == 1 or (fits.sum() > MOST_STEPS and few_strays):
        return True
    example = column.values[int(np.argmin(fits))].as_py()
    column.notes.append(f"read as categories, since it has {example[:40]!r} among its {kind}.")
    return False


def _as_numbers(column: TextColumn, marks: Marks, complaint: str) -> Array:
    parsed = numbers.parse_numbers(column, marks)
    if np.isnan(parsed).any():
        raise column.error(np.isnan(parsed), complaint)
    numbers.check_one_scale(column, parsed)
    return numbers.narrowed(column.spread(parsed, np.nan))


def _as_dates(column: TextColumn, complaint: str) -> Any:
    parsed = dates.parse_dates(column)
    if parsed.hasnans:
        raise column.error(parsed.isna(), complaint)
    return parsed.array.take(column.codes, allow_fill=True)


def _plain(column: TextColumn, marks: Marks, *types: Any) -> Array | None:
    """A column as programs write it needs only a cast, which spares finding its distinct values."""
    head = _without_gaps(column.cells[:100], column)
    cells = None
    for kind in types:
        if kind == pa.float64() and not marks.point_is_decimal:
            continue
        try:
            head.cast(kind)  # A cast that fails is slow, so let it fail early.
            cells = _without_gaps(column.cells, column) if cells is None else cells
            result = np.asarray(cells.cast(kind))
        except pa.ArrowInvalid:
            continue
        if kind != pa.timestamp("us") and _casts_lose_something(cells, result):
            return None
        result = np.require(result, requirements="W")
        return numbers.narrowed(result) if kind == pa.float64() else result
    return None


def _without_gaps(cells: Strings, column: TextColumn) -> Strings:
    is_gap = pc.is_in(cells, pa.array(column.gap_markers, pa.string()))
    return pc.if_else(is_gap, None, cells) if pc.any(is_gap).as_py() else cells


def _casts_lose_something(cells: Strings, result: Array) -> bool:
    """Arrow reads 007, 0x1F and nan as numbers, and rounds long identifiers."""
    if result.dtype != np.int64:
        if np.count_nonzero(np.isnan(result)) > cells.null_count:
            return True
        is_whole = result == np.floor(result)
        if (abs(result[is_whole]) > numbers.LARGEST_EXACT).any():
            return True
        cells = cells.filter(is_whole)
    # In the order of text, 0 and 0.0 come before "00", and 007 and 0x1F after it.
    return (pc.max(cells.filter(pc.starts_with(cells, "0"))).as_py() or "") >= "00"
