"""Tables that give, for each kind of row, a count for each class."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from id3tree.data.frame import Frame, listed, place_of


def from_class_counts(
    table: Any, classes: Sequence[Hashable], *, target: str = "class"
) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """`X, y, sample_weight` for `fit`, from a table with a column of counts for each class.

    Each class takes its column's name. `target` is what the views call the classes together.

    >>> table = pd.DataFrame({"Sex": ["Male", "Female"], "No": [1364, 126], "Yes": [367, 344]})
    >>> X, y, counts = from_class_counts(table, ["No", "Yes"])
    >>> y.tolist(), counts.tolist()
    (['No', 'Yes', 'No', 'Yes'], [1364.0, 367.0, 126.0, 344.0])
    """
    frame = Frame(table)
    if isinstance(classes, str) or len({*classes}) < max(len(classes), 2):
        raise ValueError(f"Name two or more different columns of counts; got {classes!r}.")
    places = [place_of(name, frame.names) for name in classes]
    cells = pd.DataFrame({name: frame.column(p) for name, p in zip(classes, places, strict=True)})
    counts = cells.astype(object).apply(pd.to_numeric, errors="coerce").to_numpy(float)
    for row, place in np.argwhere(~((counts >= 0) & (counts < np.inf)))[:1]:
        cell = cells.iloc[row, place]
        raise ValueError(
            f"The counts in {classes[place]!r} must be numbers, 0 or more, but row {row + 1} of "
            f"the data has {'an empty cell' if pd.isna(cell) else listed([cell])}."
        )
    rest = pd.DataFrame(frame.select([p for p in range(frame.n_columns) if p not in places]))
    X = rest.iloc[np.repeat(np.arange(frame.n_rows), len(places))].reset_index(drop=True)
    y = pd.Series([*classes] * frame.n_rows, name=target)
    return X, y, pd.Series(counts.ravel(), name="count")
