"""Training rows as text: their names, and a table of them."""

from collections.abc import Sequence

import numpy as np

from id3tree.data.table import Table
from id3tree.text.words import count, literal, quantity
from id3tree.utils.arrays import Array, Floats
from id3tree.utils.language import tr


def row_names(table: Table, rows: Array) -> list[str]:
    """As the user named them, or else counted from 1."""
    if table.row_names is None:
        return [str(row + 1) for row in rows]
    return [literal(table.row_names[row]) for row in rows]


def row_list(table: Table, rows: Array, most: int = 30) -> str:
    """Such as "D1, D2, D8"."""
    return ", ".join(row_names(table, np.sort(rows)[:most])) + "…" * (len(rows) > most)


def row_columns(
    table: Table, rows: Array, weights: Floats, places: Sequence[int]
) -> list[tuple[str, list[str]]]:
    """The heading and the cells of some columns, of the class, and of the counts if any."""
    schema = table.schema
    columns = [(literal(schema.names[place]), _cells(table, place, rows)) for place in places]
    classes = [literal(schema.labels[label]) for label in table.labels[rows]]
    columns.append((literal(schema.target or tr("Class")), classes))
    return columns + [(tr("Rows"), list(map(count, weights)))] * bool((weights != 1).any())


def _cells(table: Table, place: int, rows: Array) -> list[str]:
    feature = table.schema.features[place]
    return [
        ""
        if np.isnan(cell)
        else literal(feature.values[int(cell)])
        if feature.is_category
        else quantity(feature, cell)
        for cell in table.values(place, rows)
    ]
