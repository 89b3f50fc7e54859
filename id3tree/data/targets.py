"""Labels and weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from id3tree.data.columns import as_codes, natural_order
from id3tree.data.frame import Column, listed
from id3tree.utils import limits
from id3tree.utils.arrays import Array, Floats, Ints
from id3tree.utils.messages import Message


def as_column(values: Any, name: str, n_rows: int | None = None, index: Any = None) -> Column:
    """One value for each of `n_rows` rows, whose pandas `index` it must not contradict."""
    if values is None:
        raise ValueError(f"This call requires {name} to be passed, but the target {name} is None.")
    _check_pairing(values, name, index)
    if hasattr(values, "to_pandas"):
        values = values.to_pandas()
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series | pd.Index):
        column = values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
    elif isinstance(values, pd.api.extensions.ExtensionArray):
        column = values
    elif hasattr(values, "__array__"):
        column = np.asarray(values)
    else:
        column = _from_list(list(values))
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(
            f"{name} should be a 1d array, one value for each row; got shape {column.shape}."
        )
    if n_rows is not None and len(column) != n_rows:
        raise ValueError(
            f"The lengths differ: there are {n_rows:,} rows, but {name} has {len(column):,}."
        )
    return column


def _from_list(values: list[Any]) -> Array:
    """NumPy would make text of a number or a NaN that stands among text."""
    return np.array(values, dtype=None if len(set(map(type, values))) == 1 else object)


def index_of(values: Any) -> Any:
    return values.index if isinstance(values, pd.Series | pd.DataFrame) else None


def _check_pairing(values: Any, name: str, index: Any) -> None:
    own = index_of(values)
    if index is None or own is None or len(own) != len(index) or own.equals(index):
        return
    if own.isin(index).all() and index.isin(own).all():
        raise ValueError(
            f"{name} has the same index as the table, but in a different order, so the rows would "
            f"be paired wrongly. Align it first: {name}.loc[X.index]."
        )


def as_weights(sample_weight: Any, n_rows: int, index: Any = None) -> Floats:
    if sample_weight is None:
        return np.broadcast_to(1.0, n_rows)
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_rows, sample_weight)
    column = as_column(sample_weight, "sample_weight", n_rows, index)
    if pd.isna(column).any():
        raise ValueError(f"sample_weight is missing (NaN) in row {pd.isna(column).argmax()}.")
    try:
        weights = np.array(column, dtype=np.float64)
    except ValueError as error:
        raise ValueError(f"sample_weight must hold numbers: {error}.") from None
    for fault, rows in (("negative", weights < 0), ("infinite", np.isinf(weights))):
        if rows.any():
            raise ValueError(f"sample_weight is {fault} in row {rows.argmax()}.")
    if n_rows and not weights.any():
        raise ValueError("Every sample_weight is zero, which leaves no rows.")
    if weights.sum() > limits.MAX_TOTAL_WEIGHT:
        raise ValueError(
            f"sample_weight adds up to more than the limit, {limits.MAX_TOTAL_WEIGHT:g}."
        )
    return weights


def as_labels(column: Column, limit: float = limits.MAX_CLASSES) -> tuple[Ints, Array]:
    """A code for each label, and the sorted classes, in the type that they came in."""
    if column.dtype.kind == "c":
        raise ValueError("Complex data not supported: y.")
    codes, values = _complete_codes(column)
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, present = pd.factorize(codes)
        values = [values[code] for code in present]
    for value in values:
        if isinstance(value, float) and not value.is_integer():
            raise ValueError(
                Message(
                    "Unknown label type: continuous. y holds {value!r}, which makes it a "
                    "regression target, and id3tree predicts classes. Group it first.",
                    "pd.cut can do that.",
                    value=value,
                )
            )
    limits.check(len(values), limit, "classes", "Is this the right target?")

    order = natural_order(values)
    classes = np.fromiter((values[i] for i in order), object, len(order))
    if isinstance(column, np.ndarray) and column.dtype.kind not in "OmM":
        classes = classes.astype(column.dtype)
    elif pd.api.types.infer_dtype(classes) in (
        "integer",
        "floating",
        "mixed-integer-float",
        "boolean",
    ):
        classes = np.array(classes.tolist())
    return np.argsort(order).astype(np.int32).take(codes), classes


def known_labels(column: Column, classes: list[Any]) -> Ints:
    """Each label's place among a model's classes, or -1 for a class that it never saw."""
    codes, values = _complete_codes(column)
    places = {label: place for place, label in enumerate(classes)}
    is_text = {isinstance(label, str) for label in classes}
    if values and is_text.isdisjoint(isinstance(value, str) for value in values):
        raise ValueError(
            f"y holds {listed(values)}, but the model's classes are {listed(classes)}."
        )
    return np.array([places.get(value, -1) for value in values], np.int32).take(codes)


def _complete_codes(column: Column) -> tuple[Array, list[Any]]:
    codes, values = as_codes(column, "y")
    if (codes < 0).any():
        raise ValueError(
            f"y is missing (NaN) in {np.count_nonzero(codes < 0):,} row(s), first in row "
            f"{codes.argmin()}. Leave those rows out."
        )
    return codes, values


def as_class_weight(class_weight: Any, classes: list[Any], totals: Floats) -> Floats:
    """A weight for each class, scaled to leave the weight of the whole table as it was."""
    if isinstance(class_weight, str) and class_weight == "balanced":
        weights = 1 / np.where(totals > 0, totals, totals.sum())
    elif isinstance(class_weight, Mapping):
        # A class that is absent from one fold of a cross-validation may still have a weight.
        unknown = [label for label in class_weight if label not in classes]
        if unknown and not all(label in class_weight for label in classes):
            raise ValueError(
                f"class_weight names {listed(unknown)}, but the classes are {listed(classes)}."
            )
        weights = np.array([class_weight.get(label, 1.0) for label in classes], dtype=np.float64)
    else:
        raise ValueError(f"class_weight must be None, 'balanced' or a dict; got {class_weight!r}.")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("class_weight must be finite, not negative, and not all zero.")
    return weights * (totals.sum() / (weights @ totals))
