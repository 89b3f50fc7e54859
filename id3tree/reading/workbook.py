"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from typing import Any
from xml.etree import ElementTree

from id3tree.data.frame import listed
from id3tree.reading.grid import Grid, grid_of_values
from id3tree.reading.options import Options
from id3tree.utils import limits
from id3tree.utils.messages import Message

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_CELL_ADDRESS = re.compile(rb"""r=["']([A-Z]+)(\d+)["'](?![^<>]*/>)""")
# calamine gives both of these as empty cells. A formula whose value is empty text has t="str".
_ERROR_CELL = re.compile(rb"""<c [^<>]*t=["']e["']""")
_BARE_FORMULA = re.compile(
    rb"""<c (?![^<>]*t=["']str)[^<>]*?r=["'](\w+)["'][^<>]*>\s*<f\b(?:[^<>]*/>|[^<]*</f>)\s*"""
    rb"(?:<v\s*/>|<v></v>)?\s*</c>"
)


def read_workbook(data: bytes, options: Options, notes: list[str]) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            _check_extent(data)
        # calamine can't list the merged cells of an OpenDocument sheet.
        book, merges = CalamineWorkbook.from_filelike(io.BytesIO(data)), b"oasis" not in data[:99]
        sheet = _choose_sheet(book, merges, options, notes)
        if data.startswith(b"PK"):
            _check_values(data, sheet.name, notes)
        values = sheet.to_python(skip_empty_area=False)
        _fill_down(values, sheet.merged_cell_ranges if merges else [], notes)
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        KeyError,
        ElementTree.ParseError,
    ) as error:
        raise ValueError(f"The file can't be read as an Excel workbook: {error}.") from None
    return grid_of_values(values, "row", options, notes)


def _fill_down(values: list[list[Any]], merged: list[Any], notes: list[str]) -> None:
    """A cell that is merged over several rows holds for each, but is stored in the first."""
    tall = [(top, bottom, left) for (top, left), (bottom, _) in merged if top < bottom]
    n_cells = sum(len(range(len(values))[top:bottom]) for top, bottom, _ in tall)
    limits.check(n_cells, limits.MAX_CELLS, "merged cells")
    for top, bottom, left in tall:
        for row in values[top + 1 : bottom + 1]:
            row[left : left + 1] = values[top][left : left + 1]
    if tall:
        notes.append("Gave the value of a merged cell to each row that it spans.")


def _check_values(data: bytes, name: str, notes: list[str]) -> None:
    """Refuse formulas that were never worked out, and count the cells that hold errors."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return
        book, links = (
            ElementTree.fromstring(archive.read(f"xl/{part}"))
            for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        sheet = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == name)
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        part = next(each.get("Target", "") for each in links if each.get("Id") == link)
        xml = archive.read(part[1:] if part.startswith("/") else f"xl/{part}")
    if b"<f" in xml and (found := _BARE_FORMULA.search(xml)):
        raise ValueError(
            f"Cell {found[1].decode()} of sheet {name!r} has a formula with no stored value. Open "
            "the workbook in a spreadsheet program, and save it again."
        )
    if n_errors := len(_ERROR_CELL.findall(xml)):
        notes.append(f"Read {n_errors:,} cell(s) with an error, such as #DIV/0!, as missing.")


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


def _check_extent(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, however few of its cells are filled."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for part in archive.infolist():
            if "worksheets/" not in part.filename:
                continue
            height = width = 0
            with archive.open(part) as xml:
                while block := xml.read(1 << 22):
                    addresses = _CELL_ADDRESS.findall(block)
                    height = max([height, *(int(row) for _, row in addresses)])
                    width = max([width, *map(_column_number, {name for name, _ in addresses})])
                    advice = "Delete any stray cell far from the table, or save it as CSV."
                    limits.check(height * width, limits.MAX_CELLS, "cells in a sheet", advice)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))
