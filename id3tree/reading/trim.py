"""Finds the rows of a table that are not data: repeats of the header, totals and footnotes."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from id3tree.reading.header import is_figure

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
_FOOTNOTE = re.compile(
    r"[*†©]+\s*\w|(sources?|notes?|n\.?b\.?)\s*:|(generated|exported|printed|data as of)[ :]",
    re.IGNORECASE,
)


def is_footnote(cells: Sequence[str]) -> bool:
    """Whether a row is one remark, such as "Source: CRM"."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return len(filled) == 1 and _FOOTNOTE.match(filled[0]) is not None


def trimmed(columns: list[Any], titles: Sequence[str], notes: list[str]) -> list[Any]:
    """Arrow columns of text, without those rows. `titles` is the header, if it could recur."""
    if (repeats := _repeats(columns, titles)).any():
        notes.append(f"Left out {repeats.sum():,} repeat(s) of the header.")
        columns = [column.filter(~repeats) for column in columns]
    while len(columns) > 1 and len(columns[0]) > 1 and is_footnote(last := _last_row(columns)):
        notes.append(f"Left out the footnote {''.join(last).strip()[:40]!r}.")
        columns = [column[:-1] for column in columns]
    if len(columns[0]) > 2 and _ends_with_totals(columns):
        notes.append("Left out the last row, which holds totals.")
        columns = [column[:-1] for column in columns]
    return columns


def _repeats(columns: list[Any], titles: Sequence[str]) -> Any:
    same = np.full(len(columns[0]), bool(titles))
    for column, title in zip(columns, titles, strict=False):
        # The header was read without the spaces after its separators, and Arrow keeps them.
        same &= np.asarray(pc.equal(pc.utf8_ltrim(column, " "), title.lstrip(" ")))
        if not same.any():
            break
    return same


def _last_row(columns: list[Any]) -> list[str]:
    return [column[-1].as_py() for column in columns]


def _ends_with_totals(columns: list[Any]) -> bool:
    last = zip(_last_row(columns), columns, strict=True)
    (label, column), *rest = [(cell, column) for cell, column in last if cell.strip()]
    return (
        _TOTAL.fullmatch(label.strip()) is not None
        and pc.index(column, label).as_py() == len(column) - 1
        and bool(rest)
        and all(is_figure(cell) for cell, _ in rest)
    )
