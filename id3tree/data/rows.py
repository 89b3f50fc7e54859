"""Reads new rows by a model's schema."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from id3tree.data.columns import as_codes, as_dates, as_numbers, kind_of
from id3tree.data.frame import Column, Frame, listed
from id3tree.data.notation import SHORT_YEARS_FROM, Notation
from id3tree.data.schema import Feature, Schema
from id3tree.data.table import Table
from id3tree.engine.route import Rows
from id3tree.utils.arrays import Array, Floats
from id3tree.utils.threads import Threads

# The code of a category's value that training never saw.
NEW = -1.0


def read_rows(
    frame: Frame, schema: Schema, needed: Sequence[int], new: float = NEW, n_jobs: int | None = None
) -> Rows:
    """The `needed` columns as numbers, with `new` for each value that training never saw."""
    places = find_columns(frame, schema, needed)
    features = [schema.features[feature] for feature in needed]
    _check_reading(frame, schema, features)
    frame = frame.compacted()
    slots = np.zeros(len(schema.features), np.int64)
    if all(feature.kind == "number" for feature in features) and frame.floats is not None:
        slots[needed] = places
        return Rows.of(frame.floats, slots)

    values = np.empty((frame.n_rows, len(needed)), order="F")
    columns = [frame.column(place) for place in places]

    def fill(slot: int) -> None:
        values[:, slot] = _encode(columns[slot], features[slot], new)

    Threads(n_jobs).map(values.size, fill, range(len(needed)))
    slots[needed] = np.arange(len(needed))
    return Rows.of(values, slots)


def rows_of(table: Table, needed: Sequence[int], which: Array | slice = slice(None)) -> Rows:
    """The `needed` columns of a training table, for all its rows or for some."""
    values = np.empty((len(table.labels[which]), len(needed)), order="F")
    slots = np.zeros(len(table.columns), np.int64)
    for slot, feature in enumerate(needed):
        values[:, slot], slots[feature] = table.values(feature, which), slot
    return Rows.of(values, slots)


def one_row(row: Any) -> Frame:
    """A dict, a Series, a list of values or a table of one row."""
    if isinstance(row, Mapping | pd.Series):
        frame = Frame(pd.DataFrame({name: [value] for name, value in row.items()}, index=[0]))
    else:
        is_flat = not hasattr(row, "columns") and np.ndim(np.asarray(row, dtype=object)) == 1
        frame = Frame([row] if is_flat and not isinstance(row[0], Mapping) else row)
    if frame.n_rows != 1:
        raise ValueError(f"Give one row; got {frame.n_rows:,}.")
    return frame


def find_columns(
    frame: Frame, schema: Schema, needed: Sequence[int], who: str = "the model"
) -> list[int]:
    """Where each needed column is: by name if both sides have names, or else by position."""
    if frame.named:
        places = {name: place for place, name in enumerate(frame.names)}
        names = [schema.features[feature].name for feature in needed]
        absent = [name for name in names if name not in places]
        if not absent:
            return [places[name] for name in names]
        if schema.named:
            raise ValueError(
                f"The model needs the column {listed(absent)}, which the data does not have."
            )
    if frame.n_columns != len(schema.features):
        raise ValueError(
            f"X has {frame.n_columns} features, but {who} is expecting {len(schema.features)} "
            "features as input."
        )
    return list(needed)


def _check_reading(frame: Frame, schema: Schema, features: list[Feature]) -> None:
    """Refuse a table that `read_table` made without the model, from a file unlike training's."""
    if frame.reading is None:
        return
    layout, notations = frame.reading
    remedy = (
        "Read it with read_table(path, like=model). If it is right as it is, call .attrs.clear() "
        "on it."
    )
    if schema.layout.positions and len(layout.positions) not in (0, len(schema.layout.positions)):
        raise ValueError(
            f"The file had no header, and other columns than the training file. {remedy}"
        )
    for feature in features:
        own, trained = notations.get(feature.name, Notation()), feature.notation
        if trained is None:
            continue
        is_other_order = own.date_order[:1] + trained.date_order[:1] in ("dm", "md")
        is_other_century = (
            own.has_short_years
            and not trained.has_short_years
            and not 1940 <= (trained.century or 0) <= 1990
        )
        if own.unit != trained.unit or is_other_order or is_other_century:
            raise ValueError(
                f"Column {feature.name!r} was written in another way in the training file. {remedy}"
            )


def _encode(column: Column, feature: Feature, new: float) -> Array | float:
    if len(column) == 1 and column.dtype == object:
        # One row at a time is how a service predicts, and the usual cells need no array work.
        cell = column[0]
        if feature.kind == "number" and type(cell) in (int, float):
            return cell
        if type(cell) in (str, bool) and cell in feature.codes:
            return feature.codes[cell]
    if feature.is_category:
        return _encode_category(column, feature, new)

    if isinstance(column.dtype, pd.CategoricalDtype):
        column = np.asarray(column)
    kind = kind_of(column, feature.name)
    if kind == feature.kind:
        return _encode_dates(column, feature) if kind == "date" else as_numbers(column)
    known = column[~pd.isna(column)]
    if len(known) == 0:
        return np.nan
    if feature.kind == "date" and kind == "category":
        is_iso = pd.to_datetime(
            np.asarray(known, object), utc=True, format="ISO8601", errors="coerce"
        ).notna()
        if is_iso.all():
            return _encode_dates(np.asarray(column, dtype=object), feature)
        known = known[~is_iso]
    odd = next((cell for cell in known if isinstance(cell, str)), known[0])
    raise ValueError(
        f"Column {feature.name!r} held {feature.kind}s in training, but here it holds "
        f"{listed([odd])}."
    )


def _encode_dates(column: Column, feature: Feature) -> Floats:
    dates, zoned = as_dates(column, feature.name)
    if feature.notation and zoned != feature.utc and not np.isnan(dates).all():
        raise ValueError(
            f"Column {feature.name!r} had a time zone in training, but here it has none."
            if feature.utc
            else f"Column {feature.name!r} had no time zone in training, but here it has one."
        )
    if feature.notation and feature.notation.has_short_years:
        first, last = (
            np.datetime64(str(SHORT_YEARS_FROM + n), "us").astype(float) for n in (0, 100)
        )
        if ((dates < first) | (dates >= last)).any():
            raise ValueError(
                f"Column {feature.name!r} has dates outside 1950 to 2049, where the training "
                "file's years of two digits were put. Fit again on full years."
            )
    return dates


def _encode_category(column: Column, feature: Feature, new: float) -> Floats:
    codes, values = as_codes(column, feature.name)
    found = [feature.code_of(value) for value in values]
    table = np.array([*(new if code is None else code for code in found), np.nan])
    # A new value is normal. One of a new type means that the column was read in another way.
    strangers = [code for code, own in enumerate(found) if own is None]
    if strangers and feature.values:
        learned = {_type_name(value) for value in feature.values}
        for code in strangers:
            if _type_name(values[code]) not in learned and (codes == code).any():
                raise ValueError(
                    f"Column {feature.name!r} held {' and '.join(sorted(learned))} in training, "
                    f"such as {feature.values[0]!r}, but here it holds {values[code]!r}."
                )
    return table.take(codes)


def _type_name(value: Any) -> str:
    if isinstance(value, str):
        return "text"
    return "numbers or booleans" if isinstance(value, Real) else "other values"
