"""Finds the rows that are not data: empty ones, repeats of the header, totals and footnotes."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow.compute as pc

from id3tree.reading.cells import Strings, is_blank
from id3tree.reading.header import is_figure
from id3tree.reading.options import Options
from id3tree.utils.arrays import Array, Mask

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
_FOOTNOTE = re.compile(
    r"[*†©]+\s*\w|(sources?|notes?|n\.?b\.?)\s*:|(generated|exported|printed|data as of)[ :]",
    re.IGNORECASE,
)


def is_footnote(cells: Sequence[str]) -> bool:
    """Whether a row is one remark, such as "Source: CRM"."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return len(filled) == 1 and _FOOTNOTE.match(filled[0]) is not None


def data_rows(
    columns: list[Strings], lines: Array, titles: list[str], options: Options, notes: list[str]
) -> tuple[Array, list[Strings], list[Strings]]:
    """The lines that stay, their cells as data, and their cells as given."""
    empty = _in_every_column(columns, lambda place, cells: is_blank(cells))
    remarks = np.zeros(len(lines), bool)
    # Pasted files repeat their header. In a single column, a repeat may well be a value.
    if len(columns) > 1 and any(titles):
        remarks = _in_every_column(
            columns, lambda i, cells: pc.equal(pc.utf8_trim_whitespace(cells), titles[i])
        )
    said = [f"Left out {remarks.sum():,} repeat(s) of the header."] if remarks.any() else []
    filled = np.flatnonzero(~(empty | remarks))
    while len(columns) > 1 and len(filled) > 1 and is_footnote(last := _row(columns, filled[-1])):
        said.append(f"Left out the footnote {''.join(last).strip()[:40]!r}.")
        remarks[filled[-1]], filled = True, filled[:-1]
    label = _total_label(columns, filled[-1]) if len(filled) > 2 else None

    if not options.like:
        if label is not None:
            said.append("Left out the last row, which holds totals.")
            filled = filled[:-1]
        notes += said
        columns = _take(columns, filled)
        return lines[filled], columns, columns

    # Predictions go beside the input, so each of its rows keeps its place, unless it is spacing.
    rows = np.flatnonzero(~empty)
    if len(rows) and not (len(rows) > 2 and (np.diff(rows) > 1).all()):
        rows = np.arange(rows[-1] + 1)
    data = [pc.if_else(remarks, "", cells) for cells in columns] if remarks.any() else list(columns)
    if label is not None and is_figure(data[label][filled[-2]].as_py()):
        data[label] = pc.if_else(np.arange(len(lines)) == filled[-1], "", data[label])
    return lines[rows], _take(data, rows), _take(columns, rows)


def _in_every_column(columns: list[Strings], test: Callable[[int, Strings], Mask]) -> Mask:
    found = np.ones(len(columns[0]), bool)
    for place, cells in enumerate(columns):
        if not found.any():
            break
        found &= np.asarray(test(place, cells))
    return found


def _take(columns: list[Strings], rows: Array) -> list[Strings]:
    is_start = len(rows) == 0 or rows[-1] == len(rows) - 1
    return [cells[: len(rows)] if is_start else cells.take(rows) for cells in columns]


def _row(columns: list[Strings], row: int) -> list[str]:
    return [cells[row].as_py() for cells in columns]


def _total_label(columns: list[Strings], row: int) -> int | None:
    """If this row holds totals, the column that says so."""
    (place, label), *rest = [each for each in enumerate(_row(columns, row)) if each[1].strip()]
    is_total = _TOTAL.fullmatch(label.strip()) and pc.index(columns[place], label).as_py() == row
    return place if is_total and rest and all(is_figure(cell) for _, cell in rest) else None
