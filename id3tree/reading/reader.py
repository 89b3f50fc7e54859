"""From a file to a typed table."""

import sys
from collections.abc import Collection, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa

from id3tree.data.frame import listed, place_of
from id3tree.data.notation import FileLayout, Notation, record_reading
from id3tree.data.schema import Feature
from id3tree.reading import kinds
from id3tree.reading.cells import as_text
from id3tree.reading.column import Marks, TextColumn
from id3tree.reading.formats import find_table
from id3tree.reading.grid import Grid
from id3tree.reading.matching import match_names, names_by_position
from id3tree.reading.numbers import find_marks
from id3tree.reading.options import Options
from id3tree.reading.sources import Source
from id3tree.utils.messages import Message


@dataclass(frozen=True, eq=False)
class Reading:
    """A typed table, the decisions that were made in reading it, and what the file declares."""

    table: pd.DataFrame
    notes: list[str]
    grid: Grid

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The same rows, with names and cells as the file had them."""
        return self.grid.get_cells()


def read_table(
    path: Source,
    *,
    like: Any = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    na: Sequence[str] | None = None,
    keep_case: bool = False,
    categorical: Sequence[str] = (),
    numeric: Sequence[str] = (),
    day_first: bool | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Read a table as a person or a program saved it, and say on stderr what was decided.

    It reads CSV and other delimited or aligned text, Markdown, xlsx, Parquet, JSON records, and
    the files of Weka, Orange and C4.5. The file may be packed with gzip or zip.

    Parameters
    ----------
    path : a path, a binary file object, or "-" for standard input
    like : a fitted model, optional
        Read the file as the model's training file was read, and refuse what differs from it.
    encoding, separator, decimal, sheet, day_first : optional
        These override the reader's own decisions.
    header : int, optional
        The line of the column names, from 1, or 0 for none.
    na : list of str, optional
        The markers of missing values, in place of the usual ones.
    keep_case : bool
        Whether to keep yes and YES apart.
    categorical, numeric : lists of names
        Columns to keep as text, and columns to read as numbers whatever their padding or unit.

    Examples
    --------
    >>> from io import BytesIO
    >>> read_table(BytesIO(b"size;sold\\n1,5;yes\\n2,25;no\\n"), quiet=True)
       size sold
    0  1.50  yes
    1  2.25   no
    """
    options = Options(
        encoding, separator, decimal, header, sheet, na, keep_case, categorical, numeric, day_first
    )
    needed = None
    if like is not None:
        if not hasattr(type(like), "_tree"):
            raise ValueError(
                f"`like` takes a fitted id3tree classifier; got {type(like).__name__}."
            )
        schema = like._tree.schema
        options, needed = (
            replace(options, like=schema),
            {schema.names[f] for f in like._tree.tested},
        )
    reading = read(path, options, needed)
    if not quiet:
        for note in reading.notes:
            print(note, file=sys.stderr)
    return reading.table


def read(source: Source, options: Options, needed: Collection[Hashable] | None = None) -> Reading:
    """With a model, a fault in a column that is not `needed` leaves that column as text."""
    notes: list[str] = []
    schema = options.like
    if schema and schema.layout.gap_markers is not None and options.na is None:
        options = replace(options, na=schema.layout.gap_markers)
        notes.append(f"Took {listed(schema.layout.gap_markers)} as missing, as in training.")
    grid = find_table(source, options, notes)
    names = _names(grid, options, notes)
    for wanted, kind in ((options.categorical, "category"), (options.numeric, "number")):
        for name in wanted:
            grid.kinds[grid.names[place_of(name, names if name in names else grid.names)]] = kind  # type: ignore[assignment]

    texts = [column for column in grid.columns if not isinstance(column, pd.Series)]
    may_be_comma = grid.may_have_decimal_commas or bool(schema and schema.layout.decimal_comma)
    marks, own_marks = (
        find_marks(texts, options.decimal, may_be_comma),
        find_marks([], options.decimal or "."),
    )
    features = _features(options)

    def convert(place: int) -> tuple[Any, TextColumn | None]:
        name, cells, given = names[place], grid.columns[place], grid.names[place]
        feature, kind = features.get(name), grid.kinds.get(given)
        is_spelt = isinstance(cells, pd.Series) or given in grid.spelt
        if isinstance(cells, pd.Series) and kinds.can_stand(cells, feature, kind):
            return cells, None
        column = _text_column(name, cells, grid, own_marks if is_spelt else marks, options, feature)
        if feature is None and schema:
            kind = "category"
        if needed is None or name in needed:
            return kinds.convert(column, feature, kind), column
        try:
            return kinds.convert(column, feature, kind), None
        except ValueError:
            return kinds.convert(column, None, "category"), None

    # Arrow works without the interpreter's lock, so long columns convert side by side.
    with ThreadPoolExecutor(pa.cpu_count() if len(grid.lines) > 10_000 else 1) as pool:
        typed, converted = zip(*pool.map(convert, range(len(names))), strict=True)
    columns = [column for column in converted if column is not None]
    table = pd.DataFrame(dict(zip(names, typed, strict=True)), copy=False)
    if not schema:
        roles = {"target": grid.target, "count": grid.count, "ignore": grid.left_out}
        table.attrs |= {role: name for role, name in roles.items() if name}
        markers = None if options.na is None else tuple(map(str, options.na))
        layout = FileLayout(
            () if grid.has_header else tuple(map(str, names)), markers, marks.decimal == ","
        )
        record_reading(
            table, layout, {c.name: c.notation for c in columns if c.notation != Notation()}
        )
    return Reading(table, notes + _gather_notes(columns), grid)


def _names(grid: Grid, options: Options, notes: list[str]) -> list[Hashable]:
    if (schema := options.like) is None:
        return grid.names
    names = match_names(grid.names, schema, notes) if grid.has_header else []
    is_positional = schema.layout.positions or not schema.named
    if is_positional and set(names).isdisjoint(schema.names):
        return names_by_position(len(grid.names), schema)
    # A version 1 model kept no positions, only names such as column2.
    return names or grid.names


def _features(options: Options) -> dict[Hashable, Feature]:
    """What a model knows of each column, its target included."""
    if (schema := options.like) is None:
        return {}
    features = {feature.name: feature for feature in schema.features if not feature.ignored}
    return {schema.target: Feature(schema.target, "category", tuple(schema.labels)), **features}


def _text_column(
    name: Hashable, cells: Any, grid: Grid, marks: Marks, options: Options, feature: Feature | None
) -> TextColumn:
    gaps = options.gap_markers
    if isinstance(cells, pd.Series):
        texts = [as_text(cell, options.decimal) for cell in cells.tolist()]
        cells, gaps = (
            pa.chunked_array([pa.array(texts, pa.string(), mask=cells.isna().to_numpy())]),
            [],
        )
    elif feature and options.na is None:
        # A model that learned NA as a value was trained with other markers.
        gaps = [marker for marker in gaps if marker not in feature.codes]
    return TextColumn(name, cells, gaps, marks, options, grid.locate)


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
