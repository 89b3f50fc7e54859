"""Decides what a column holds, and converts it to numbers or codes."""

import datetime as dt
import re
from collections.abc import Hashable
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from id3tree.data.frame import Column
from id3tree.data.schema import Kind
from id3tree.utils.arrays import Array, Floats
from id3tree.utils.messages import Message

_KIND_OF_OBJECTS: dict[str, Kind] = {
    "integer": "number",
    "floating": "number",
    "mixed-integer-float": "number",
    "decimal": "number",
    "date": "date",
    "datetime": "date",
    "datetime64": "date",
}


def kind_of(column: Column, name: Hashable) -> Kind:
    """Numbers and dates get thresholds. Everything else is a category."""
    letter = column.dtype.kind
    if letter == "c":
        raise ValueError(f"Complex data not supported: column {name!r}.")
    if letter == "m":
        raise ValueError(
            Message(
                "Column {name!r} holds durations. Make them numbers.",
                "Use .dt.total_seconds().",
                name=name,
            )
        )
    if letter in "iuf" or getattr(column.dtype, "type", None) is Decimal:
        return "number"
    if letter == "M":
        return "date"
    if column.dtype != object:
        return "category"
    found = pd.api.types.infer_dtype(column, skipna=True)
    if found.startswith("mixed") or found == "integer-na":
        known = column[~pd.isna(column)]
        if all(isinstance(cell, Real | Decimal) and not isinstance(cell, bool) for cell in known):
            return "number"
        found = pd.api.types.infer_dtype(known)
    return _KIND_OF_OBJECTS.get(found, "category")


def as_numbers(column: Column) -> Array:
    """The column with NaN where it is missing. A NumPy column of numbers is not copied."""
    if not isinstance(column, np.ndarray):
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    if column.dtype == object:
        return np.where(pd.isna(column), np.nan, column).astype(np.float64)
    return column


def as_dates(column: Column, name: Hashable) -> tuple[Floats, bool]:
    """Microseconds since 1970, and whether the dates had a time zone and so are now in UTC."""
    if column.dtype.kind == "M":
        zoned = (
            getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "tz", None) is not None
        )
    else:
        column = np.where(pd.isna(column), None, column)
        zones = {_has_zone(cell) for cell in column if cell is not None}
        if len(zones) > 1:
            raise ValueError(f"Column {name!r} has times with a zone and times without one.")
        zoned = True in zones
    style = "ISO8601" if column.dtype == object else None
    dates = pd.DatetimeIndex(pd.to_datetime(column, utc=True, format=style)).as_unit("us")
    return np.where(dates.isna(), np.nan, dates.asi8), zoned


def _has_zone(cell: Any) -> bool:
    if isinstance(cell, str):
        return re.search(r":\d\d.*(Z|[-+]\d\d(:?\d\d)?)\s*$", cell) is not None
    return getattr(cell, "tzinfo", None) is not None


def refuse_merged(column: Column, numbers: Array, name: Hashable) -> None:
    """A tree compares floats, which cannot tell long whole numbers, or nanoseconds, apart."""
    if isinstance(column, np.ndarray) and (column.dtype.kind == "f" or column.itemsize < 8):
        return
    is_nano = column.dtype.kind == "M" and pd.Series(column).dt.nanosecond.fillna(0).any()
    if not is_nano and not max(np.fmax.reduce(numbers), -float(np.fmin.reduce(numbers))) >= 2**53:
        return
    if pd.Series(column).nunique() > pd.Series(numbers.astype(np.float64)).nunique():
        template = (
            "Column {name!r} has values that differ only in more digits than a tree can compare. "
            "Subtract a common start from them, round them, or name the column in "
            "{option.categorical_features}."
        )
        raise ValueError(Message(template, name=name))


def as_codes(column: Column, name: Hashable) -> tuple[Array, list[Any]]:
    """A code for each cell, -1 where it is missing, and the values that the codes stand for.

    A categorical column keeps its own order, and may list values that no row has.
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.dtype.categories.array
        # Arrow lists its own text many times faster than pandas does for it.
        is_arrow_text = isinstance(values, pd.arrays.ArrowStringArray)
        return (
            column.codes,
            values.__arrow_array__().to_pylist() if is_arrow_text else column.categories.tolist(),
        )
    try:
        codes, values = pd.factorize(column.astype(object) if column.dtype.kind in "US" else column)
    except TypeError as error:
        # scikit-learn's checks look for the words of the last sentence.
        raise TypeError(
            f"Column {name!r} holds lists or the like ({error}). Leave it out, or convert it. "
            "Each argument must be a string, a number, a boolean or a date."
        ) from None
    if values.dtype.kind in "mM":
        values = pd.Index(values)  # NumPy would list some dates as integers.
    return codes, [plain(value) for value in values.tolist()]


def natural_order(values: list[Any]) -> list[int]:
    """The places of the values in sorted order. Those of different types sort by type first."""
    try:
        return sorted(range(len(values)), key=values.__getitem__)
    except TypeError:
        return sorted(range(len(values)), key=lambda i: _mixed_key(values[i]))


def _mixed_key(value: Any) -> tuple[str, Any]:
    if isinstance(value, Real):
        return "", value
    return type(value).__name__, value.isoformat() if isinstance(value, dt.date) else str(value)


def plain(value: Any) -> Any:
    """The Python value inside a NumPy scalar."""
    return value.item() if isinstance(value, np.generic) else value
