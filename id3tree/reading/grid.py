"""The cells of a text file or a sheet, cut down to the table and named, but not yet typed."""

import datetime as dt
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3tree.data.frame import listed
from id3tree.reading.header import HEAD_ROWS, Row, find_header, is_figure
from id3tree.reading.trim import is_footnote, trimmed
from id3tree.utils import limits
from id3tree.utils.messages import Message

# An Arrow array of strings.
Strings = Any


@dataclass(frozen=True)
class Layout:
    """Where the table lies. `rows` walks through the file's rows that are not empty."""

    rows: Callable[[], Iterator[Row]]
    unit: str
    first: Row
    has_header: bool

    def body(self) -> Iterator[Row]:
        return (row for row in self.rows() if row.number >= self.first.number + self.has_header)

    @property
    def titles(self) -> list[str]:
        """The header, which pasted files repeat. In one column, a repeat may well be a value."""
        return list(self.first.cells) if self.has_header and len(self.first.cells) > 1 else []

    def records(self) -> Iterator[Row]:
        return (row for row in self.body() if row.cells != self.titles)

    def locate(self, place: int) -> str:
        """Where a row of the table is in the file. It walks there, as only errors need it."""
        return f"{self.unit} {next(islice(self.records(), place, None)).number}"

    def columns(self) -> list[Strings]:
        width = len(self.first.cells)
        rows = list(self.body())
        for _, cells in takewhile(lambda row: is_footnote(row.cells), reversed(rows)):
            cells += [""] * (width - len(cells))
        for number, cells in rows:
            if len(cells) < width or "".join(cells[width:]).strip():
                template = (
                    "Line {line} has {n} cell(s), but line {first} has {width}. Correct it, or "
                    "set {option.separator} or {option.header}."
                )
                raise ValueError(
                    Message(
                        template, line=number, n=len(cells), first=self.first.number, width=width
                    )
                )
        return [
            pa.chunked_array([[row.cells[i] for row in rows]], pa.string()) for i in range(width)
        ]


@dataclass(frozen=True)
class Grid:
    """Named columns of text. `places` says which columns of the file they are."""

    names: list[str]
    columns: list[Strings]
    places: list[int]
    layout: Layout


def find_layout(
    rows: Callable[[], Iterator[Row]], unit: str, header: int | None, notes: list[str]
) -> Layout:
    head = list(islice((row for row in rows() if row.number >= (header or 0)), HEAD_ROWS))
    if header and (not head or head[0].number != header):
        template = "{option.header} points to {where}, which is empty."
        raise ValueError(Message(template, where=f"{unit} {header}"))
    if not head:
        raise ValueError("The file is empty.")
    first, has_header = find_header(head) if header is None else (head[0], header > 0)
    limits.check(len(first.cells), limits.MAX_COLUMNS, "columns")
    if header is None:
        said = []
        if first is not head[0]:
            said.append("Skipped the text above {where}; {option.header} overrides this.")
        if not has_header:
            said.append(
                "Found no header, as {where} looks like data: the columns are column1, "
                "column2 and so on. {option.header} overrides this."
            )
        elif any(is_figure(cell) for cell in first.cells):
            said.append("Took {where} as the header. If it is data, set {option.header} to 0.")
        notes += [Message(each, where=f"{unit} {first.number}") for each in said]
    return Layout(rows, unit, first, has_header)


def make_grid(layout: Layout, columns: list[Strings], notes: list[str]) -> Grid:
    """Name the columns, and leave out those with no name and no values, and rows without data."""
    columns = trimmed(columns, layout.titles, notes)
    check_size(len(columns[0]), len(columns))
    titles = [tidy(cell) if layout.has_header else "" for cell in layout.first.cells]
    places = [i for i, title in enumerate(titles) if title or not is_blank(columns[i]).all()]
    names = [
        titles[place] or (f"Unnamed: {i}" if layout.has_header else f"column{i + 1}")
        for i, place in enumerate(places)
    ]
    check_names(names)
    return Grid(names, [columns[place] for place in places], places, layout)


def check_size(n_rows: int, n_columns: int) -> None:
    if n_rows == 0:
        raise ValueError("The file has column names but no rows.")
    limits.check(n_rows, limits.MAX_ROWS, "rows")
    limits.check(n_columns, limits.MAX_COLUMNS, "columns")


def check_names(names: Iterable[str]) -> None:
    if twice := [name for name, n in Counter(names).items() if n > 1]:
        raise ValueError(
            Message(
                "Duplicate column names: {names}. Rename them, or set {option.header} if the "
                "names are on another line.",
                names=listed(twice),
            )
        )


def is_blank(cells: Strings) -> Any:
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(cells), ""))


def matches(cells: Strings, pattern: str) -> Any:
    """A NumPy mask of the cells that fit `pattern` from end to end."""
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$").fill_null(False))


def tidy(text: str) -> str:
    """The text without the differences that nobody can see."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def as_text(value: Any, decimal: str | None = None) -> str:
    """A typed value as a text file would spell it, so that all formats are typed by one rule."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal or ".")
    if isinstance(value, dt.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, dt.timedelta) and value.days > 0:
        hours, clock = str(value - dt.timedelta(value.days)).split(":", 1)
        return f"{24 * value.days + int(hours)}:{clock}"
    return str(value)
