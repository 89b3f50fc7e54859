"""A training table: typed columns, coded labels and weights."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from id3tree.data import suspects
from id3tree.data.columns import (
    as_codes,
    as_dates,
    as_numbers,
    kind_of,
    natural_order,
    refuse_merged,
)
from id3tree.data.frame import Column, Frame, place_of
from id3tree.data.notation import SHORT_YEARS_FROM, FileLayout, Notation
from id3tree.data.schema import Feature, Schema
from id3tree.data.targets import as_column, as_labels, as_weights
from id3tree.utils import limits
from id3tree.utils.arrays import Array, Floats, IntGrid, Ints
from id3tree.utils.checks import check_choice
from id3tree.utils.threads import Threads

YEAR = 365.2425 * 86_400e6
_PLAIN = Notation()


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of weight 0 are left out."""

    schema: Schema
    # Numbers as they came, dates in microseconds, and categories as their rows of `codes`.
    columns: list[Array]
    # A category's code for a missing value is the one after its last value's.
    codes: IntGrid
    labels: Ints
    weights: Floats
    # Whether it is only some of the rows that the user gave.
    is_sample: bool = False
    # What the user calls each row, such as D1 to D14, if anything.
    row_names: Column | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def unit(self) -> float:
        """The weight that counts as one row in size rules."""
        return min(1.0, float(self.weights.sum()) / len(self))

    @property
    def totals(self) -> Floats:
        return np.bincount(self.labels, self.weights, len(self.schema.classes))

    def values(self, feature: int, rows: Array | slice = slice(None)) -> Floats:
        """A column as a tree tests it: float64, with NaN where it is missing."""
        column, about = self.columns[feature][rows], self.schema.features[feature]
        if about.is_category and about.has_missing:
            return np.where(column == len(about.values), np.nan, column)
        return column.astype(np.float64, copy=False)

    def take(self, rows: Array, weights: Floats) -> "Table":
        """Some of the rows, under new weights and the same schema."""
        codes = np.ascontiguousarray(self.codes[:, rows])
        categories = iter(codes)
        columns = [
            next(categories) if feature.is_category else column[rows]
            for feature, column in zip(self.schema.features, self.columns, strict=True)
        ]
        return Table(self.schema, columns, codes, self.labels[rows], weights, is_sample=True)


def make_table(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    categorical_features: Any = None,
    identifiers: str = "auto",
    whole_scales: bool = False,
    n_jobs: int | None = None,
) -> Table:
    """Type the columns of X, and check everything that a fit is given.

    With `whole_scales`, an ordered category keeps the values that no row has.
    """
    check_choice("identifiers", identifiers, "auto", "keep")
    frame = Frame(X)
    if frame.n_rows == 0:
        raise ValueError("X has no rows (0 samples), and at least one is needed.")
    if frame.n_columns == 0:
        raise ValueError(
            f"X has no columns: 0 feature(s) (shape=({frame.n_rows}, 0)) while a minimum of 1 is "
            "required."
        )
    advice = "Count equal rows, and give the counts as {option.sample_weight}."
    limits.check(frame.n_rows, limits.MAX_ROWS, "rows", advice)
    target = as_column(y, "y", frame.n_rows, frame.index)
    weights = as_weights(sample_weight, frame.n_rows, frame.index)
    columns = [frame.column(place) for place in range(frame.n_columns)]
    kept: Array | slice = slice(None)
    if sample_weight is not None and not weights.all():
        kept = weights > 0
        columns, target, weights = [column[kept] for column in columns], target[kept], weights[kept]
    labels, classes = as_labels(target)

    forced = _forced_categories(categorical_features, frame)
    features = [
        Feature(name, "category" if place in forced else kind_of(column, name))
        for place, (name, column) in enumerate(zip(frame.names, columns, strict=True))
    ]
    categories = [place for place, feature in enumerate(features) if feature.is_category]
    codes = np.empty((len(categories), len(labels)), np.int32)
    rows_of_codes = dict(zip(categories, codes, strict=True))
    layout, notations = frame.reading or (FileLayout(), {})

    def encode(place: int) -> tuple[Feature, Array]:
        feature, column = features[place], columns[place]
        notation = notations.get(feature.name, _PLAIN)
        if not feature.is_category:
            return _encode_numbers(feature, column, weights, notation)
        out = rows_of_codes[place]
        return encode_category(feature.name, column, out, weights, whole_scales, notation), out

    encoded = Threads(n_jobs).map(len(labels) * len(features), encode, range(len(features)))
    features, typed = [feature for feature, _ in encoded], [column for _, column in encoded]
    suspect = suspects.find_identifiers(features, typed, weights, frame.named)
    for place, (feature, column) in enumerate(zip(features, columns, strict=True)):
        is_declared = place in forced or isinstance(column.dtype, pd.CategoricalDtype)
        if (
            feature.is_category
            and not is_declared
            and not (place in suspect and suspects.has_id_name(feature.name))
        ):
            suspects.refuse_numbers_as_text(feature.name, list(feature.values))
        if place in suspect and identifiers == "auto":
            features[place] = replace(feature, ignored=True)
        elif not feature.is_category:
            refuse_merged(column, typed[place], feature.name)
    name = getattr(y, "name", None)
    target_name = name if isinstance(name, str) and name else None
    schema = Schema(tuple(features), classes, frame.named, target_name, layout)
    return Table(schema, typed, codes, labels, weights, row_names=row_names(frame, schema, kept))


def row_names(frame: Frame, schema: Schema, kept: Array | slice) -> Column | None:
    """The first identifier's cells, or else an index of text."""
    for name in schema.ignored:
        if name in frame.names:
            return frame.column(frame.names.index(name))[kept]
    is_named = frame.index is not None and frame.index.dtype.kind not in "iuf"
    return frame.index[kept] if is_named and frame.index is not None else None


def _forced_categories(choice: Any, frame: Frame) -> set[int]:
    if choice is None:
        return set()
    if isinstance(choice, str):
        return set(range(frame.n_columns)) if choice == "all" else {place_of(choice, frame.names)}
    items = list(choice) if np.iterable(choice) else [choice]
    if items and all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) != frame.n_columns:
            raise ValueError(
                f"The categorical_features mask has {len(items)} entries for {frame.n_columns} "
                "columns."
            )
        return set(np.flatnonzero(items).tolist())
    return {_place(item, frame) for item in items}


def _place(item: Hashable, frame: Frame) -> int:
    if not isinstance(item, Integral):
        return place_of(item, frame.names)
    if not -frame.n_columns <= int(item) < frame.n_columns:
        raise ValueError(
            f"categorical_features has position {item}, but X has {frame.n_columns} columns."
        )
    return int(item) % frame.n_columns


def _encode_numbers(
    feature: Feature, column: Column, weights: Floats, notation: Notation
) -> tuple[Feature, Array]:
    numbers, utc = (
        as_dates(column, feature.name) if feature.kind == "date" else (as_numbers(column), False)
    )
    least = float(numbers.min())
    has_missing, binary = math.isnan(least), False
    known = numbers[numbers == numbers] if has_missing else numbers
    if feature.kind == "date":
        notation = replace(
            notation, century=SHORT_YEARS_FROM if notation.has_short_years else _century(known)
        )
    # The first few cells usually settle these.
    elif len(known) and _are_whole(known[:100]):
        notation = _as_whole(notation)
        is_within = (
            not least < 0 and known[:100].max() <= 1 and known.min() >= 0 and known.max() <= 1
        )
        binary = bool(is_within and _are_whole(known))
    share = _missing_share(numbers != numbers, weights) if has_missing else 0.0
    feature = Feature(
        feature.name, feature.kind, (), False, has_missing, False, utc, binary, share, notation
    )
    return feature, numbers


def _are_whole(numbers: Array) -> bool:
    if numbers.dtype.kind != "f":
        return True
    return numbers.item(0) % 1 == 0 and bool((numbers == np.rint(numbers)).all())


@lru_cache(16)
def _as_whole(notation: Notation) -> Notation:
    return replace(notation, is_whole=True)


def _century(dates: Floats) -> int | None:
    """The hundred years around some dates, or None if those spread too wide to tell."""
    first, last = 1970 + np.array([dates.min(), dates.max()] if len(dates) else [0, 1e99]) / YEAR
    return int(np.clip(round((first + last) / 2 - 50, -1), 0, 9900)) if last - first < 85 else None


def _missing_share(is_missing: Array, weights: Floats) -> float:
    # Weights that were not given are one number, which stands for them all.
    is_even = weights.strides == (0,)
    share = (
        np.count_nonzero(is_missing) / len(weights)
        if is_even
        else weights[is_missing].sum() / weights.sum()
    )
    return min(1.0, round(float(share), 6))


def encode_category(
    name: Hashable,
    column: Column,
    out: Ints,
    weights: Floats,
    whole_scale: bool,
    notation: Notation | None,
) -> Feature:
    """Write the codes to `out`, numbering the values that occur or else the whole scale."""
    codes, values = as_codes(column, name)
    limits.check(len(values), limits.MAX_VALUES, f"different values in column {name!r}")
    ordered = bool(getattr(column.dtype, "ordered", False))
    if ordered and whole_scale:
        order = list(range(len(values)))
    elif isinstance(column.dtype, pd.CategoricalDtype):
        order = _present(codes, len(values))
    else:
        order = natural_order(values)
    has_missing = bool(codes.min() < 0)
    if has_missing or order != list(range(len(values))):
        renumbered = np.full(len(values) + 1, len(order), np.int32)
        renumbered[order] = np.arange(len(order))
        renumbered.take(codes, out=out, mode="wrap")
    else:
        out[:] = codes
    share = _missing_share(codes < 0, weights) if has_missing else 0.0
    in_order = tuple(values[code] for code in order)
    return Feature(
        name, "category", in_order, ordered, has_missing, missing_share=share, notation=notation
    )


def _present(codes: Array, n_values: int) -> list[int]:
    """The codes that occur. The first rows nearly always have them all, which saves a pass."""
    for part in (codes[: 200 + 20 * n_values], codes):
        is_present = np.zeros(n_values + 1, bool)
        is_present[part.astype(np.intp)] = True
        if len(present := is_present[:-1].nonzero()[0]) == n_values:
            break
    return present.tolist()
