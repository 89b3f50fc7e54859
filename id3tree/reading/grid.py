"""Cuts a file's rows down to the table, and names its columns. Every format ends in a `Grid`."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from id3tree.data.schema import Kind
from id3tree.reading.cells import Strings, as_text, is_blank, tidy
from id3tree.reading.header import HEAD_ROWS, Row, find_header, is_figure
from id3tree.reading.matching import header_like
from id3tree.reading.options import Options
from id3tree.reading.trim import data_rows, is_footnote
from id3tree.utils import limits
from id3tree.utils.arrays import Array
from id3tree.utils.messages import Message


@dataclass
class Grid:
    """Named columns: Arrow's text or, where the format has types, pandas' Series."""

    names: list[Hashable]
    columns: list[Any]
    # Where each row is in the file, and what the file calls that.
    lines: Sequence[int] | Array
    # The rows as the file had them, for writing out beside predictions.
    get_cells: Callable[[], pd.DataFrame]
    unit: str = "line"
    has_header: bool = True
    # The columns whose numbers the file held as numbers, so that we chose their decimal mark.
    spelt: set[Hashable] = field(default_factory=set)
    may_have_decimal_commas: bool = False
    # What the file declares.
    kinds: dict[Hashable, Kind] = field(default_factory=dict)
    target: Hashable | None = None
    count: Hashable | None = None
    left_out: list[Hashable] = field(default_factory=list)

    def locate(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"


class Start(NamedTuple):
    """The table's first row, and whether that holds names."""

    row: Row
    is_header: bool


def find_start(rows: Iterable[Row], unit: str, options: Options, notes: list[str]) -> Start:
    header = options.header
    head = list(
        islice((row for row in rows if row.number >= (header or 0) and row.filled), HEAD_ROWS)
    )
    if header and (not head or head[0].number != header):
        template = "{option.header} points to {where}, which is empty."
        raise ValueError(Message(template, where=f"{unit} {header}"))
    if not head:
        raise ValueError("The file is empty.")
    if header is not None:
        return Start(head[0], header > 0)
    first, is_header = find_header(head)
    if options.like:
        first, is_header = header_like(options.like, head, first, is_header)
    said = []
    if first is not head[0]:
        said.append("Skipped the text above {where}; {option.header} overrides this.")
    if not is_header and not options.like:
        said.append(
            "Found no header, as {where} looks like data: the columns are column1, column2 and so "
            "on. {option.header} overrides this."
        )
    elif is_header and any(is_figure(cell) for cell in first.cells):
        said.append("Took {where} as the header. If it is data, set {option.header} to 0.")
    notes += [Message(each, where=f"{unit} {first.number}") for each in said]
    return Start(first, is_header)


def as_columns(rows: Iterable[Row], start: Start) -> tuple[list[Strings], Array]:
    """The cells from the start on, and their rows' numbers."""
    first, width = start.row.number, len(start.row.cells)
    limits.check(width, limits.MAX_COLUMNS, "columns")
    body = [row for row in rows if row.number >= first + start.is_header]
    ending = takewhile(lambda row: is_footnote(row.cells) or not row.filled, reversed(body))
    footnotes = {row.number for row in ending}
    for number, cells in body:
        if len(cells) < width and (number in footnotes or not "".join(cells).strip()):
            cells += [""] * (width - len(cells))
        elif len(cells) < width or "".join(cells[width:]).strip():
            template = (
                "Line {line} has {n} cell(s), but line {first} has {width}. Correct it, or set "
                "{option.separator} or {option.header}."
            )
            raise ValueError(Message(template, line=number, n=len(cells), first=first, width=width))
    columns = [
        pa.chunked_array([[row.cells[i] for row in body]], pa.string()) for i in range(width)
    ]
    return columns, np.array([row.number for row in body], np.int64)


def make_grid(
    start: Start,
    columns: list[Strings],
    lines: Array,
    unit: str,
    options: Options,
    notes: list[str],
) -> tuple[Grid, list[int]]:
    """The table without what is not data, and the places in the file of the columns that stay."""
    titles = [tidy(cell) if start.is_header else "" for cell in start.row.cells]
    kept, columns, as_given = data_rows(columns, lines, titles, options, notes)
    check_size(len(kept), len(columns))
    places: dict[Hashable, int] = {}
    for place, (title, column) in enumerate(zip(titles, columns, strict=True)):
        # An empty column holds its place in a file that a model reads by position.
        if not title and is_blank(column).all() and (start.is_header or not options.like):
            continue
        name = title or (
            f"Unnamed: {len(places)}" if start.is_header else f"column{len(places) + 1}"
        )
        if name in places and not options.like and column.equals(columns[places[name]]):
            notes.append(f"Left out a second {name!r}, which repeats the first.")
            continue
        if name in places:
            name = unused_name(name, {*titles, *places})
            notes.append(f"Two different columns are named {title!r}. The later is now {name!r}.")
        places[name] = place

    def get_cells() -> pd.DataFrame:
        return pa.table({name: as_given[place] for name, place in places.items()}).to_pandas()

    columns = [columns[place] for place in places.values()]
    return Grid(list(places), columns, kept, get_cells, unit, start.is_header), [*places.values()]


def grid_of_rows(
    rows: list[Row], options: Options, notes: list[str], start: Start | None = None
) -> Grid:
    start = start or find_start(rows, "line", options, notes)
    return make_grid(start, *as_columns(rows, start), "line", options, notes)[0]


def grid_of_values(
    values: Sequence[Sequence[Any]], unit: str, options: Options, notes: list[str], first: int = 1
) -> Grid:
    """Cells that come with types are spelt out, so that every format is typed by one rule.

    The rows are numbered from `first`. A row 0 is the header, which the file has no row for.
    """
    rows = [
        Row(n, [as_text(v, options.decimal) for v in row]) for n, row in enumerate(values, first)
    ]
    start = find_start(rows, unit, options, notes) if first else Start(rows[0], True)
    grid, places = make_grid(start, *as_columns(rows, start), unit, options, notes)
    native = [[_native(values[line - first][place]) for place in places] for line in grid.lines]
    cells = pd.DataFrame(native, columns=grid.names, dtype=object)
    grid.get_cells = cells.copy
    grid.spelt = {name for name in grid.names if float in set(map(type, cells[name]))}
    return grid


def _native(value: Any) -> Any:
    # Excel holds 3 as 3.0, and shows it as 3.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return None if value == "" else value


def unused_name(name: Hashable, taken: Any) -> Any:
    """
    >>> unused_name("size", {"size", "size_2"})
    'size_3'
    """
    return next(
        n for i in range(1, len(taken) + 2) if (n := f"{name}_{i}" if i > 1 else name) not in taken
    )


def check_size(n_rows: int, n_columns: int) -> None:
    if n_rows == 0:
        raise ValueError("The file has column names but no rows.")
    limits.check(n_rows, limits.MAX_ROWS, "rows")
    limits.check(n_columns, limits.MAX_COLUMNS, "columns")
