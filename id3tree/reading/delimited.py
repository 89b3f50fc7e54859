"""CSV, TSV and their relatives."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from id3tree.reading import orange
from id3tree.reading.cells import Strings
from id3tree.reading.grid import Grid, Start, as_columns, find_start, make_grid
from id3tree.reading.header import Row
from id3tree.reading.options import Options
from id3tree.utils import limits
from id3tree.utils.arrays import Array
from id3tree.utils.messages import Message

SAMPLE_LINES, SAMPLE_CHARACTERS = 60, 20_000

_SEPARATOR_LINE = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*(?=\r?\n)', re.IGNORECASE)
# A cell that goes on after its closing quote, as in "Big" Joe. TSV is often written unquoted.
_UNQUOTED_TSV = re.compile(rb'"(?<![^\t\n]")(?:[^"\t\n]|"")*+" *+[^\t\r\n"]')


class Delimited(NamedTuple):
    text: bytes
    separator: str
    has_quoting: bool

    def rows(self) -> Iterator[Row]:
        csv.field_size_limit(2**31 - 1)
        quoting: Any = csv.QUOTE_MINIMAL if self.has_quoting else csv.QUOTE_NONE
        lines, marks = lines_of(self.text), self.separator + "\n"
        reader = csv.reader(
            lines, delimiter=self.separator, quoting=quoting, skipinitialspace=True, strict=True
        )
        number = 1
        try:
            for cells in reader:
                if reader.line_num > number and any(
                    "\n" in c and c[0] in marks and c[-1] in marks and self.separator in c
                    for c in cells
                ):
                    raise csv.Error("a lone quote, such as a ditto mark, joins it to a later line")
                yield Row(number, cells)
                number = reader.line_num + 1
        except csv.Error as error:
            template = (
                "Line {line} has a quote that is not closed where its cell ends ({error}). "
                "Correct it, or set {option.separator}."
            )
            raise ValueError(Message(template, line=number, error=error)) from None


def lines_of(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8")


def find_separator(text: bytes, options: Options) -> str:
    import clevercsv

    if options.separator or (declared := _SEPARATOR_LINE.match(text)):
        return options.separator or declared[1].decode()  # type: ignore[index]
    lines = (
        line for line in islice(lines_of(text), (options.header or 1) - 1, None) if line.strip()
    )
    sample = "".join(islice(lines, SAMPLE_LINES))[:SAMPLE_CHARACTERS].replace("\0", "")
    # A mark that is in the cells but not in the header, as in red|blue, is no separator.
    lines_with = {
        mark: {i for i, line in enumerate(sample.split("\n")) if mark in line} for mark in ",;\t|"
    }
    marks = [
        mark
        for mark, found in lines_with.items()
        if not any(found < others for others in lines_with.values())
    ]
    dialect = clevercsv.Detector().detect(sample, delimiters=marks) if sample else None
    return (dialect and dialect.delimiter) or marks[0]


def read_delimited(text: bytes, separator: str, options: Options, notes: list[str]) -> Grid:
    if declared := _SEPARATOR_LINE.match(text):
        text = text[declared.end() :]  # Its line end stays, to keep the lines' numbers.
    file = Delimited(text, separator, separator != "\t" or not _UNQUOTED_TSV.search(text))
    head = list(islice(file.rows(), 3)) if separator == "\t" else []
    if is_orange := orange.is_orange(head):
        start = Start(Row(head[2].number, head[0].cells), True)
    else:
        start = find_start(file.rows(), "line", options, notes)
    if options.separator is None and len(start.row.cells) == 1:
        notes.append(Message("Found only one column; {option.separator} divides it."))
    elif options.separator is None and separator != ",":
        notes.append(f"Cells are separated by {separator!r}.")
    columns, lines = _regular_columns(file, start) or as_columns(file.rows(), start)
    grid, _ = make_grid(start, columns, lines, "line", options, notes)
    # Spreadsheets save with semicolons in the very places where the comma is the decimal mark.
    grid.may_have_decimal_commas = separator == ";"
    if is_orange:
        orange.declare(grid, head)
    return grid


def _count_lines(text: bytes) -> int:
    """NumPy counts five times as fast as `bytes.count`, given pieces that fit in the cache."""
    pieces = np.array_split(np.frombuffer(text, np.uint8), 1 + len(text) // 500_000)
    n_ends = sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)
    return n_ends + (not text.endswith(b"\n"))


def _regular_columns(file: Delimited, start: Start) -> tuple[list[Strings], Array] | None:
    """The columns, read many times faster by Arrow, if each line is one row of the right length.

    Arrow can't say on which line a file goes wrong, and lets an unclosed quote swallow rows.
    """
    text, separator, has_quoting = file
    n_skipped = start.row.number - 1 + start.is_header
    n_lines = _count_lines(text) - n_skipped
    limits.check(n_lines, limits.MAX_ROWS, "rows")
    limits.check(len(start.row.cells), limits.MAX_COLUMNS, "columns")
    # To Arrow, a quote after a space is an ordinary character.
    spaced_quote = re.compile(rb' "(?<=[ %b] ")' % re.escape(separator).encode())
    if spaced_quote.search(text, 0, text.rfind(b'"') + 1):
        return None
    names = [str(i) for i in range(len(start.row.cells))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=n_skipped, block_size=1 << 23),
            pyarrow.csv.ParseOptions(
                delimiter=separator, quote_char=has_quoting and '"', ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != n_lines or any("\n" in cell for cell in start.row.cells):
        return None
    return table.columns, np.arange(n_lines) + n_skipped + 1
