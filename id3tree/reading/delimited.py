"""CSV, TSV and their relatives."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from id3tree.reading.grid import Grid, Layout, Strings, find_layout, is_blank, make_grid
from id3tree.reading.header import Row
from id3tree.reading.options import Options
from id3tree.utils import limits
from id3tree.utils.messages import Message

SAMPLE_BYTES = 2_000_000
SAMPLE_LINES = 60
SAMPLE_CHARACTERS = 20_000

_SEPARATOR_LINE = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*(?=\r?\n)', re.IGNORECASE)


def decode(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """The text in UTF-8, with a line feed at each line's end and no byte-order mark."""
    name = encoding or _find_encoding(data)
    try:
        if name.lower() in ("utf-8", "utf-8-sig") and b"\n" in data:
            if not data.isascii():
                data.decode()  # Only as a check, which spares a large file two copies.
            return data.removeprefix(codecs.BOM_UTF8)
        text = io.TextIOWrapper(io.BytesIO(data), name).read().removeprefix("\ufeff")
    except LookupError:
        raise ValueError(
            Message("{option.encoding} names no known encoding: {name!r}.", name=name)
        ) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        template = "Line {line} is not {name} text. Set {option.encoding}, to cp1252 for example."
        raise ValueError(Message(template, line=line, name=name)) from None
    if not encoding and not name.lower().startswith("utf-8"):
        # A few accents can fit several code pages, and an example shows a wrong guess at once.
        word = re.search(r"\w{0,15}[^\0-\x7f]\w{0,15}", text[:SAMPLE_CHARACTERS])
        example = f", as in {word[0]!r}" if word else ""
        template = "Read the text as {name}{example}; {option.encoding} overrides this."
        notes.append(Message(template, name=name, example=example))
    return text.encode()


def _find_encoding(data: bytes) -> str:
    import chardet

    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    found = chardet.detect(data, False, encoding_era=eras, max_bytes=SAMPLE_BYTES)["encoding"]
    if found is None:
        raise ValueError(
            Message("The file is not text, xlsx or Parquet. If it is text, set {option.encoding}.")
        )
    return "utf-8" if found == "ascii" else found


def read_delimited(text: bytes, options: Options, notes: list[str]) -> tuple[Grid, str]:
    """The table in UTF-8 `text`, and its separator."""
    separator = options.separator
    if declared := _SEPARATOR_LINE.match(text):
        separator = separator or declared[1].decode()
        text = text[declared.end() :]  # Its line end stays, to keep the lines' numbers.
    separator = separator or _find_separator(text, options.header or 1)
    layout = find_layout(partial(_rows, text, separator), "line", options.header, notes)
    if options.separator is None:
        if len(layout.first.cells) == 1:
            notes.append(Message("Found only one column; {option.separator} divides it."))
        elif separator != ",":
            notes.append(f"Cells are separated by {separator!r}.")
    columns = _regular_columns(text, separator, layout) or layout.columns()
    return make_grid(layout, columns, notes), separator


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8")


def _count_lines(text: bytes) -> int:
    """NumPy counts five times as fast as `bytes.count`, given pieces that fit in the cache."""
    pieces = np.array_split(np.frombuffer(text, np.uint8), 1 + len(text) // 500_000)
    n_ends = sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)
    return n_ends + (not text.endswith(b"\n"))


def _find_separator(text: bytes, first_line: int) -> str:
    import clevercsv

    lines = (line for line in islice(_lines(text), first_line - 1, None) if line.strip())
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


def _rows(text: bytes, separator: str) -> Iterator[Row]:
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            Message(
                "Line {line} has a quote that is not closed where its cell ends ({error}). "
                "Correct it, or set {option.separator}.",
                line=number,
                error=error,
            )
        ) from None


def _regular_columns(text: bytes, separator: str, layout: Layout) -> list[Strings] | None:
    """The columns, read many times faster by Arrow, if each line is one row of the right length.

    Arrow can't say on which line a file goes wrong, and lets an unclosed quote swallow rows.
    """
    n_skipped = layout.first.number - 1 + layout.has_header
    n_lines = _count_lines(text) - n_skipped
    limits.check(n_lines, limits.MAX_ROWS, "rows")
    # To Arrow, a quote after a space is an ordinary character.
    spaced_quote = re.compile(rb' "(?<=[ %b] ")' % re.escape(separator).encode())
    if separator == " " or spaced_quote.search(text, 0, text.rfind(b'"') + 1):
        return None
    names = [str(i) for i in range(len(layout.first.cells))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=n_skipped, block_size=1 << 23),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != n_lines or any("\n" in cell for cell in layout.first.cells):
        return None
    empty = np.ones(n_lines, dtype=bool)
    for column in table.columns:
        empty &= is_blank(column)
        if not empty.any():
            return table.columns
    return table.filter(~empty).columns
