"""Makes a column of text numbers, dates or categories: by its cells, or as a model learned it."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from id3tree.data.notation import CLOCK
from id3tree.data.schema import Feature, Kind
from id3tree.reading import categories, dates, numbers, units
from id3tree.reading.cells import Strings, matches
from id3tree.reading.column import TextColumn
from id3tree.utils.arrays import Array
from id3tree.utils.messages import Message

# Up to this many different numbers beside some words can be a scale: 0, 1, 2, "3 or more".
MOST_STEPS = 10
# In a short table, this many numbers with a unit are measurements if most rows have their own.
FEWEST_MEASUREMENTS = 5

_LIKE_THE_REST = (
    " like the rest. Correct it, list it in {option.na}, or name the column in "
    "{option.categorical}."
)
_AS_NEEDED = ", as the column must be. Correct it, or list it in {option.na}."


def can_stand(column: pd.Series, feature: Feature | None, kind: Kind | None) -> bool:
    """Whether a column that came with a type has the one that an option or a model asks for."""
    if feature and feature.is_category:
        return not feature.values
    wanted = feature.kind if feature else kind
    return (
        wanted is None
        or column.dtype.kind in {"number": "iuf", "date": "M", "category": ""}[wanted]
    )


def convert(column: TextColumn, feature: Feature | None, kind: Kind | None) -> Any:
    """The column as the model's `feature`, or else as the `kind` given, or else as it looks.

    How it was written is left in `column.notation`.
    """
    if feature and feature.is_category:
        return (
            categories.as_in_model(column, feature) if feature.values else categories.merged(column)
        )
    if kind == "category" and not feature:
        return categories.as_typed(column)
    if feature:
        # Naming a column as numeric says that its numbers are to be taken as they are.
        column.trained = None if kind == "number" else feature.notation
        kind = feature.kind
    if (result := _plain(column, kind)) is None:
        complaint = _AS_NEEDED if kind else _LIKE_THE_REST
        kind = kind or _guess(column)
        if kind == "category":
            return categories.merged(column)
        result = _as_dates(column, complaint) if kind == "date" else _as_numbers(column, complaint)
    if column.trained and kind == "number":
        units.check_as_trained(column, column.trained, result)
    return result


def _guess(column: TextColumn) -> Kind:
    n_values = len(column.values)
    if n_values and not matches(column.values, r".*\d.*").any():
        return "category"
    is_varied = n_values > MOST_STEPS or n_values >= max(
        FEWEST_MEASUREMENTS, 0.7 * column.counts.sum()
    )
    if is_varied and (
        dates.look_like_times(column.values).all() or units.without_unit(column) is not column
    ):
        return "number"
    is_number = numbers.are_numbers(column)
    if is_number.any() and (is_code := numbers.are_codes(column.values)).any():
        template = (
            "kept as text, since a number would lose digits of {example!r}. If they are "
            "measurements, name the column in {option.numeric}."
        )
        column.notes.append(
            Message(template, example=column.values[int(np.argmax(is_code))].as_py())
        )
        return "category"
    if _is_meant(column, is_number, "numbers") or units.has_mixed_scales(column, is_number):
        return "number"
    return (
        "date" if _is_meant(column, dates.look_like_dates(column.values), "dates") else "category"
    )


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


def _as_numbers(column: TextColumn, complaint: str) -> Array:
    if len(column.values) and dates.look_like_times(column.values).all():
        column.note(unit=CLOCK, is_plain=False)
        return dates.as_hours(column)
    bare = units.without_unit(column)
    parsed = numbers.parse_numbers(bare)
    if np.isnan(parsed).any():
        raise bare.error(np.isnan(parsed), "is not a number" + complaint)
    column.notation = bare.notation
    units.note_sign(column)
    return numbers.narrowed(bare.spread(parsed, np.nan))


def _as_dates(column: TextColumn, complaint: str) -> Any:
    parsed = dates.parse_dates(column)
    if parsed.hasnans:
        raise column.error(parsed.isna(), "is not a date" + complaint)
    return parsed.array.take(column.codes, allow_fill=True)


def _plain(column: TextColumn, kind: Kind | None) -> Array | None:
    """A column as programs write it needs only a cast, which spares finding its distinct values."""
    head, cells = _without_gaps(column.cells[:100], column), None
    types = [] if kind == "number" else [pa.timestamp("us")]
    if kind != "date":
        has_clear_point = column.marks.point_is_decimal and not numbers.could_be_thousands(head)
        types = [pa.int64(), *[pa.float64()] * has_clear_point, *types]
    for each in types:
        try:
            head.cast(each)  # A cast that fails is slow, so let it fail early.
            cells = _without_gaps(column.cells, column) if cells is None else cells
            result = np.asarray(cells.cast(each))
        except pa.ArrowInvalid:
            continue
        if each != pa.timestamp("us") and _casts_lose_something(cells, result):
            return None
        result = np.require(result, requirements="W")
        if (
            cells.null_count
            and pc.any(pc.not_equal(column.cells.filter(cells.is_null()), "")).as_py()
        ):
            column.note(has_markers=True)
        return numbers.narrowed(result) if each == pa.float64() else result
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
