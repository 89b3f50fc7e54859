"""Finds the row of column names, under whatever titles people put above it."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

# The header is looked for in this many rows.
HEAD_ROWS = 200
# So many lines above it may be as wide as the table.
MOST_FACTS = 6
# So many columns beside it may hold remarks.
MOST_REMARKS = 3

# A number or a date in any spelling: digits, and no letters but an exponent's.
_FIGURE = re.compile(r"[\W]*\d[\d\W]*([eE][-+]?\d+)?")


class Row(NamedTuple):
    """A row's cells, and its number in the file, counted from 1."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def find_header(head: list[Row]) -> tuple[Row, bool]:
    """The row where the table starts, and whether it holds names. No row of `head` is empty."""
    cells_by_length: Counter[int] = Counter()
    for row in head:
        cells_by_length[len(row.cells)] += len(row.cells)
    # By the usual length, so that one ragged row does not make the header look like a title.
    length = cells_by_length.most_common(1)[0][0]
    width = _width([row.cells for row in head if len(row.cells) == length])
    place = next(i for i, row in enumerate(head) if _spans(row, width))
    above, first, below = head[:place], head[place], head[place + 1 :]

    is_data, repeats = _compare(first, below)
    if above and (is_data or repeats):
        # Then the row above that looked like a title is a header with some names left out.
        fullest = max(above, key=lambda row: row.filled)
        if 2 * fullest.filled >= width:
            return fullest, True
    if is_data:
        # A few lines like "Report date, 2024-01-01", an empty one, and then the table.
        for i, (row, after) in enumerate(pairwise(head[place : place + MOST_FACTS + 1]), place + 1):
            if after.number > row.number + 1 and _spans(after, width) and head[i + 1 :]:
                return (first, False) if _compare(after, head[i + 1 :])[0] else (after, True)
    return first, not is_data


def _width(rows: list[list[str]]) -> int:
    """The most cells that a row fills, not counting the odd remark to the right of the table."""
    filled = [[bool(cell.strip()) for cell in cells] for cells in rows]
    n_columns, few = len(rows[0]), max(1, len(rows) // 10)
    used = [place for place, column in enumerate(zip(*filled, strict=True)) if any(column)]
    for place in used[: -MOST_REMARKS - 1 : -1] if len(rows) > 2 else ():
        if place == used[0] or sum(row[place] for row in filled) > few:
            break
        n_columns = place
    return max(sum(row[:n_columns]) for row in filled)


def _spans(row: Row, width: int) -> bool:
    # pandas and R leave the column of row labels unnamed.
    unnamed_index = len(row.cells) >= width > 1 and not row.cells[0].strip()
    return row.filled >= width or (unnamed_index and all(map(str.strip, row.cells[1:width])))


def _compare(row: Row, below: list[Row]) -> tuple[bool, bool]:
    """Whether `row` is data like the rows below, and whether any of its words recurs there."""
    others = [other.cells for other in below if len(other.cells) == len(row.cells)]
    columns = zip(*(cells for cells in others if cells != row.cells), strict=True)
    figures, recurring = [], []
    for cell, column in zip(map(str.strip, row.cells), columns, strict=False):
        values = {value.strip() for value in column} - {""}
        if is_figure(cell):
            figures.append(cell)
        elif cell:
            if cell not in values and 2 * sum(map(is_figure, values)) > len(values):
                return False, False  # A word that heads figures is a name.
            recurring.append(cell in values)
    # Years, or pandas' 0, 1, 2, can be names.
    numbers = [int(cell) for cell in figures if cell.isdecimal() and len(cell) <= 4]
    are_years = all(1900 <= number <= 2100 for number in numbers)
    count_up = len(numbers) > 1 and numbers == list(range(len(numbers)))
    figures_are_data = len(numbers) < len(figures) or not (are_years or count_up)
    return figures_are_data or 2 * sum(recurring) > len(recurring), any(recurring)
