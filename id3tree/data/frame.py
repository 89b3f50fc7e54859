"""One way to reach the columns of every kind of table."""

import difflib
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from id3tree.data.notation import FileLayout, Notation, recorded_reading
from id3tree.utils import limits
from id3tree.utils.arrays import Array

# A NumPy array or a pandas extension array.
Column = Any

# Up to this many rows, one conversion of the whole frame beats asking pandas for each column.
FEW_ROWS = 8


class Frame:
    """A pandas, polars or Arrow table, a 2-D array or a list of rows, without copying it."""

    def __init__(self, X: Any) -> None:
        self._table = _as_table(X)
        self.n_rows, self.n_columns = self._table.shape
        self.named = isinstance(self._table, pd.DataFrame)
        self.index = X.index if isinstance(X, pd.DataFrame) else None
        limits.check(self.n_columns, limits.MAX_COLUMNS, "columns")
        if self.named and not self._table.columns.is_unique:
            twice = [name for name, n in Counter(self.names).items() if n > 1]
            raise ValueError(f"Duplicate column names: {listed(twice)}. Rename them.")

    @cached_property
    def names(self) -> list[Hashable]:
        if self.named:
            return self._table.columns.tolist()
        return [f"x{i}" for i in range(self.n_columns)]

    @cached_property
    def reading(self) -> tuple[FileLayout, dict[Hashable, Notation]] | None:
        """How the table was written in its file, if it came from `read_table`."""
        return recorded_reading(self._table)

    def column(self, place: int) -> Column:
        if not self.named:
            return self._table[:, place]
        # The public ways to a column build a Series, which takes longer than a small fit does.
        cells = self._table._get_column_array(place)
        return np.asarray(cells) if isinstance(cells.dtype, np.dtype) else cells

    @cached_property
    def floats(self) -> Array | None:
        """The whole table as float64, if it is held that way already."""
        if not self.named:
            return self._table if self._table.dtype == np.float64 else None
        ends = [self.column(place) for place in (0, -1)] if self.n_columns else []
        if not all(isinstance(each, np.ndarray) and each.dtype == np.float64 for each in ends):
            return None
        # A view of the first row costs nothing, and tells whether the whole would be a copy.
        probe = self._table.iloc[:1].to_numpy()
        is_view = probe.dtype == np.float64 and not probe.flags.writeable
        return self._table.to_numpy() if is_view else None

    def select(self, places: list[int]) -> Any:
        """Some of the columns, as a DataFrame if they have names."""
        if self.named:
            return self._table.iloc[:, places]
        cells = self._table[:, places]
        return pd.DataFrame(cells).infer_objects().to_numpy() if cells.dtype == object else cells

    def compacted(self) -> "Frame":
        """The same table as one array, if it has so few rows that this is quicker to read."""
        if self.named and self.n_rows <= FEW_ROWS:
            cells = self._table.to_numpy()
            exact = cells.dtype == object or (
                cells.dtype == np.float64 and not (abs(cells) > 2**53).any()
            )
            return Frame(cells if exact else self._table.to_numpy(dtype=object))
        return self


def _as_table(X: Any) -> Any:
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "toarray"):
        raise TypeError("X is a sparse matrix, and id3tree needs a dense one: use X.toarray().")
    if hasattr(X, "collect") and not hasattr(X, "to_pandas"):
        raise TypeError("X is a lazy table. Use X.collect().")
    if hasattr(X, "to_pandas"):
        X = X.to_pandas()
    elif isinstance(X, Mapping) or getattr(getattr(X, "dtype", None), "names", None):
        X = pd.DataFrame(X)
    elif isinstance(X, list | tuple):
        X = _from_rows(X)
    if isinstance(X, pd.DataFrame):
        return X
    array = np.asarray(X)
    if isinstance(X, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(X), np.array(None), array)
    if array.ndim != 2:
        raise ValueError(
            f"X must be a table of rows and columns; got {array.ndim} dimension(s). Reshape your "
            "data: use [row] for one row, or X.reshape(-1, 1) for one column."
        )
    return array


def _from_rows(rows: Sequence[Any]) -> Any:
    if not rows:
        return np.empty((0, 0))
    if isinstance(rows[0], Mapping):
        return pd.DataFrame(rows)
    # As objects, so that text in one column does not turn the numbers in another into text.
    array = np.array(rows, dtype=object)
    if array.ndim == 1 and isinstance(rows[0], list | tuple | np.ndarray):
        odd = next(i for i, row in enumerate(rows) if np.size(row) != len(rows[0]))
        raise ValueError(
            f"Row {odd} of X has {np.size(rows[odd])} values, but row 0 has {len(rows[0])}."
        )
    return array


def listed(items: Iterable[Any], most: int = 5) -> str:
    """A few items, quoted, for a message."""
    shown = [repr(item.item() if isinstance(item, np.generic) else item) for item in items]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def place_of(name: Hashable, names: Sequence[Hashable], or_position: bool = False) -> int:
    """Find a column by name, or say which one may have been meant."""
    if name in names:
        return names.index(name)
    if or_position and isinstance(name, Integral):
        if not 0 <= int(name) < len(names):
            raise ValueError(f"There is no column {name}; X has {len(names):,}.")
        return int(name)
    spellings = {str(other).casefold(): other for other in names}
    close = difflib.get_close_matches(str(name).casefold(), spellings, n=1)
    hint = (
        f"Did you mean {spellings[close[0]]!r}?"
        if close
        else f"The columns are {listed(names, 12)}."
    )
    raise ValueError(f"There is no column named {name!r}. {hint}")
