"""From a file to a typed table: recognise the format, then type each column."""

import os
import re
import sys
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import IO, Any

import pandas as pd
import pyarrow as pa

from id3tree.data.frame import listed, place_of
from id3tree.data.schema import Feature, Schema
from id3tree.reading import categories, kinds
from id3tree.reading.column import TextColumn
from id3tree.reading.declared import ARFF_START, read_arff, read_parquet
from id3tree.reading.delimited import decode, read_delimited
from id3tree.reading.grid import Grid, as_text, tidy
from id3tree.reading.numbers import Marks, find_marks, narrowed
from id3tree.reading.options import Options
from id3tree.reading.workbook import read_workbook
from id3tree.utils import limits
from id3tree.utils.messages import Message

Source = str | os.PathLike[str] | IO[bytes]

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COUNT_NAME = re.compile(r"freq(uency)?|counts?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Reading:
    """A typed table, and the decisions that were made in reading it."""

    table: pd.DataFrame
    notes: list[str]
    _get_cells: Callable[[], pd.DataFrame]
    decimal_comma: bool = False

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The same rows and columns, with names and cells as the file had them."""
        return self._get_cells()


def read_table(
    path: Source,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    na: Sequence[str] | None = None,
    keep_case: bool = False,
    categorical: Sequence[str] = (),
    day_first: bool | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, ARFF or Parquet file, and say on stderr what was decided.

    `encoding`, `separator`, `decimal`, `sheet` and `day_first` override those decisions. `header`
    is the line of the column names, from 1, or 0 for none. `na` replaces the markers of missing
    values. `keep_case` keeps yes and YES apart. `categorical` names columns to keep as text.

    >>> from io import BytesIO
    >>> read_table(BytesIO(b"size;sold\\n1,5;yes\\n2,25;no\\n"), quiet=True)
       size sold
    0  1.50  yes
    1  2.25   no
    """
    options = Options(
        encoding, separator, decimal, header, sheet, na, keep_case, categorical, day_first
    )
    reading = read(path, options)
    if not quiet:
        for note in reading.notes:
            print(note, file=sys.stderr)
    return reading.table


def read(source: Source, options: Options, schema: Schema | None = None) -> Reading:
    """Read a file, or standard input for "-". A `schema` types the columns as a model has them."""
    notes: list[str] = []
    if schema and schema.gap_markers is not None and options.na is None:
        options = replace(options, na=schema.gap_markers)
        notes.append(f"Took {listed(schema.gap_markers)} as missing, as in training.")
    data = _read_bytes(source)
    if data.startswith(b"PAR1"):
        cells = read_parquet(data)
        return Reading(_type_declared(cells, [], options, schema, notes), notes, cells.copy)
    if data.startswith(_WORKBOOK_STARTS):
        grid, cells = read_workbook(data, options, notes)
        # A fraction that the sheet holds as a number was spelt by us, so its mark is known.
        typed = find_marks(grid.columns, options.decimal)
        own = find_marks([], options.decimal or ".")
        marks = [own if float in set(map(type, cells[name])) else typed for name in grid.names]
        return Reading(_type_grid(grid, marks, options, schema, notes), notes, cells.copy)
    data = decode(data, options.encoding, notes)
    if ARFF_START.match(data):
        cells, dates = read_arff(data.decode())
        cells = cells.apply(lambda each: narrowed(each) if each.dtype == "float64" else each)
        return Reading(_type_declared(cells, dates, options, schema, notes), notes, cells.copy)
    grid, separator = read_delimited(data, options, notes)
    # Spreadsheets save with semicolons in the very places where the comma is the decimal mark.
    may_be_comma = separator == ";" or bool(schema and schema.decimal_comma)
    mark = find_marks(grid.columns, options.decimal, may_be_comma)
    table = _type_grid(grid, [mark] * len(grid.names), options, schema, notes)
    return Reading(table, notes, pa.table(grid.columns, grid.names).to_pandas, mark.decimal == ",")


def ends_with_counts(table: pd.DataFrame) -> bool:
    """Whether the last column is named like Freq or Count, and holds how often each row occurs."""
    if table.shape[1] < 2 or not _COUNT_NAME.fullmatch(str(table.columns[-1])):
        return False
    last = table.iloc[:, -1].dropna()
    return (
        last.dtype.kind in "iuf" and len(last) > 0 and bool(((last >= 0) & (last % 1 == 0)).all())
    )


def _read_bytes(source: Source) -> bytes:
    if source == "-":
        return _read_bytes(sys.stdin.buffer)
    if isinstance(source, str | os.PathLike):
        with open(os.path.expanduser(source), "rb") as file:
            limits.check(os.fstat(file.fileno()).st_size, limits.MAX_FILE_BYTES, "bytes")
            return _read_bytes(file)
    # A pipe has no size to ask for, and may never end.
    blocks, size = [], 0
    while block := source.read(1 << 28):
        if isinstance(block, str):
            raise ValueError("The file is open as text. Open it with mode 'rb', or give its path.")
        blocks.append(block)
        size += len(block)
        limits.check(size, limits.MAX_FILE_BYTES, "bytes")
    return b"".join(blocks)


def _type_grid(
    grid: Grid, marks: list[Marks], options: Options, schema: Schema | None, notes: list[str]
) -> pd.DataFrame:
    names, features = _match_names(grid.names, schema, notes)
    kept = _named_categorical(grid.names, options)

    columns, jobs = [], []
    for place, (name, cells, feature) in enumerate(zip(names, grid.columns, features, strict=True)):
        gaps = options.gap_markers
        if feature and options.na is None:
            # A model that learned NA as a value was trained with other markers.
            gaps = [marker for marker in gaps if marker not in feature.codes]
        columns.append(TextColumn(name, cells, gaps, options, grid.layout.locate))
        jobs.append(
            _conversion(feature, marks[place], keep_text=schema is not None or place in kept)
        )
    # Arrow works without the interpreter's lock, so long columns convert side by side.
    with ThreadPoolExecutor(pa.cpu_count() if len(grid.columns[0]) > 10_000 else 1) as pool:
        typed = list(pool.map(lambda job, column: job(column), jobs, columns))
    notes += _gather_notes(columns)
    return pd.DataFrame(dict(zip(names, typed, strict=True)), copy=False)


def _type_declared(
    cells: pd.DataFrame, dates: list[str], options: Options, schema: Schema | None, notes: list[str]
) -> pd.DataFrame:
    """A file's own types stand, unless an option or the model asks for another."""
    names, features = _match_names(list(cells.columns), schema, notes)
    kept = _named_categorical(list(cells.columns), options)
    table, marks = cells.set_axis(names, axis=1), find_marks([], options.decimal or ".")
    for place, (name, feature) in enumerate(zip(names, features, strict=True)):
        series = table[name]
        if feature:
            stands = (
                series.dtype.kind in {"number": "iuf", "date": "M", "category": ""}[feature.kind]
            )
        else:
            stands = schema is not None or not (place in kept or name in dates)
        if not stands:
            texts = [as_text(cell, options.decimal) for cell in series.tolist()]
            strings = pa.chunked_array(
                [pa.array(texts, pa.string(), mask=series.isna().to_numpy())]
            )
            column = TextColumn(name, strings, [], options, lambda row: f"row {row + 1}")
            table[name] = _conversion(feature, marks, keep_text=place in kept)(column)
            notes += _gather_notes([column])
    return table


def _conversion(
    feature: Feature | None, marks: Marks, keep_text: bool
) -> Callable[[TextColumn], Any]:
    if feature:
        return partial(kinds.follow, marks=marks, feature=feature)
    return categories.as_typed if keep_text else partial(kinds.guess, marks=marks)


def _named_categorical(names: Sequence[Hashable], options: Options) -> set[int]:
    return {place_of(name, names) for name in options.categorical}


def _match_names(
    names: Sequence[Hashable], schema: Schema | None, notes: list[str]
) -> tuple[list[Hashable], list[Feature | None]]:
    """The columns' names as the model spells them, and the features that it uses."""

    def loosely(name: Hashable) -> str:
        return "".join(tidy(str(name)).casefold().replace("_", " ").split())

    features = schema.features if schema else ()
    if schema and not schema.named:
        found = dict(zip(names, features, strict=False))
        renamed = list(names)
    else:
        exact = {str(feature.name): feature for feature in features}
        found = {name: exact.pop(str(name)) for name in names if str(name) in exact}
        absent = {loosely(name): feature for name, feature in exact.items()}
        for name in names:
            if name not in found and loosely(name) in absent:
                found[name] = absent.pop(loosely(name))
                notes.append(f"Read column {name!r} as the model's {found[name].name!r}.")
        renamed = [found[name].name if name in found else name for name in names]
    used = {name: feature for name, feature in found.items() if not feature.ignored}
    return renamed, [used.get(name) for name in names]


def _gather_notes(columns: list[TextColumn]) -> list[str]:
    """One line for each decision, however many columns it was made for."""
    names_by_note: dict[str, list[Hashable]] = {}
    for column in columns:
        for note in column.notes:
            names_by_note.setdefault(note, []).append(column.name)
    return [
        Message(
            "Columns {names}: {note}" if names[1:] else "Column {names}: {note}",
            names=listed(names),
            note=note,
        )
        for note, names in names_by_note.items()
    ]
