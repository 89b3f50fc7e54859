"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from typing import Any

import pandas as pd

from id3tree.data.frame import listed
from id3tree.reading.grid import Grid, as_text, find_layout, make_grid
from id3tree.reading.header import Row
from id3tree.reading.options import Options
from id3tree.utils import limits
from id3tree.utils.messages import Message

# A sheet is loaded as a full rectangle, at about 80 bytes a cell, however few cells are filled.
MAX_SHEET_CELLS = limits.MAX_FILE_BYTES // 80

_CELL_ADDRESS = re.compile(rb"""r=["']([A-Z]+)(\d+)["'](?![^<>]*/>)""")


def read_workbook(data: bytes, options: Options, notes: list[str]) -> tuple[Grid, pd.DataFrame]:
    """The table as text, and with its cells' own values."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            _check_unpacked_size(data)
        # calamine can't list the merged cells of an OpenDocument sheet.
        book, merges = CalamineWorkbook.from_filelike(io.BytesIO(data)), b"oasis" not in data[:99]
        sheet = _choose_sheet(book, merges, options, notes)
        values = sheet.to_python(skip_empty_area=False)
        _fill_down(values, sheet.merged_cell_ranges if merges else [], notes)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ValueError(f"The file can't be read as an Excel workbook: {error}.") from None
    texts = ([as_text(value, options.decimal) for value in row] for row in values)
    rows = [Row(number, cells) for number, cells in enumerate(texts, 1) if "".join(cells).strip()]
    layout = find_layout(lambda: iter(rows), "row", options.header, notes)
    grid = make_grid(layout, layout.columns(), notes)
    body = [values[row.number - 1] for row in layout.records()][: len(grid.columns[0])]
    native = [[_native(row[place]) for place in grid.places] for row in body]
    return grid, pd.DataFrame(native, columns=grid.names, dtype=object)


def _fill_down(values: list[list[Any]], merged: list[Any], notes: list[str]) -> None:
    """A cell that is merged over several rows holds for each, but is stored in the first."""
    tall = [(top, bottom, left) for (top, left), (bottom, _) in merged if top < bottom]
    n_cells = sum(len(range(len(values))[top:bottom]) for top, bottom, _ in tall)
    limits.check(n_cells, MAX_SHEET_CELLS, "merged cells")
    for top, bottom, left in tall:
        for row in values[top + 1 : bottom + 1]:
            row[left : left + 1] = values[top][left : left + 1]
    if tall:
        notes.append("Gave the value of a merged cell to each row that it spans.")


def _native(value: Any) -> Any:
    # Excel holds 3 as 3.0, and shows it as 3.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return None if value == "" else value


def _choose_sheet(book: Any, merges: bool, options: Options, notes: list[str]) -> Any:
    from python_calamine import SheetVisibleEnum

    names = book.sheet_names
    if options.sheet is not None:
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        by_name = {name.casefold(): name for name in names}
        name = (by_number | by_name).get(str(options.sheet).casefold())
        if name is None:
            template = (
                "There is no sheet {given!r}. {option.sheet} takes a number from 1, or one of "
                "{names}."
            )
            raise ValueError(Message(template, given=options.sheet, names=listed(names, 12)))
        return book.get_sheet_by_name(name, load_merged_cells=merges)
    visible = [
        each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
    ]
    chosen = None
    for name in visible:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        # A single column is more likely a page of notes, and is taken only for want of a table.
        if sheet.width > 1:
            chosen = sheet
            break
        if sheet.width and chosen is None:
            chosen = sheet
    if chosen is None:
        raise ValueError("The workbook is empty.")
    if len(names) > 1:
        template = "Read sheet {name!r} of {names}; {option.sheet} chooses another."
        notes.append(Message(template, name=chosen.name, names=listed(names)))
    return chosen


def _check_unpacked_size(data: bytes) -> None:
    """Refuse a small file that would unpack to more than memory holds."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        size = sum(part.file_size for part in parts)
        limits.check(size, limits.MAX_FILE_BYTES, "bytes in the unpacked workbook")
        for part in parts:
            if "worksheets/" not in part.filename:
                continue
            height = width = 0
            with archive.open(part) as xml:
                while block := xml.read(1 << 22):
                    addresses = _CELL_ADDRESS.findall(block)
                    height = max([height, *(int(row) for _, row in addresses)])
                    width = max([width, *map(_column_number, {name for name, _ in addresses})])
                    advice = "Delete any stray cell far from the table, or save it as CSV."
                    limits.check(height * width, MAX_SHEET_CELLS, "cells in a sheet", advice)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))
