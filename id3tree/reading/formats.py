"""Tells a file's format from its content, and has that format's module find the table."""

import re
from dataclasses import replace
from itertools import islice

from id3tree.reading import c45
from id3tree.reading.arff import ARFF_START, read_arff
from id3tree.reading.cells import loosely
from id3tree.reading.delimited import find_separator, lines_of, read_delimited
from id3tree.reading.encoding import decode
from id3tree.reading.grid import Grid, grid_of_rows
from id3tree.reading.header import HEAD_ROWS
from id3tree.reading.markdown import find_markdown, read_markdown
from id3tree.reading.options import Options
from id3tree.reading.parquet import is_parquet, read_parquet
from id3tree.reading.records import JSON_START, read_json
from id3tree.reading.sources import Source, read_bytes
from id3tree.reading.spaced import Divider, find_spacing, spaced_rows, words
from id3tree.reading.workbook import WORKBOOK_STARTS, read_workbook
from id3tree.utils.messages import Message

_FENCED = re.compile(rb"```\w*(?=\r?\n)")


def find_table(source: Source, options: Options, notes: list[str]) -> Grid:
    data = read_bytes(source)
    if is_parquet(data):
        return read_parquet(data)
    if data.startswith(WORKBOOK_STARTS):
        return read_workbook(data, options, notes)
    text = decode(data, options.encoding, notes)
    if fenced := _FENCED.match(text):
        # The fence's line end stays, to keep the lines' numbers.
        text = text[fenced.end() :].rstrip().removesuffix(b"```")
    if ARFF_START.match(text):
        return read_arff(text.decode(), notes)
    if JSON_START.match(text) and not options.separator:
        return read_json(text, options, notes)
    grid = _plain_text(text, options, notes)
    if not grid.has_header:
        c45.name_columns(grid, source, notes)
    return grid


def _plain_text(text: bytes, options: Options, notes: list[str]) -> Grid:
    def lines(most: int | None = None) -> list[str]:
        return [line.rstrip("\n") for line in islice(lines_of(text), most)]

    head = lines(HEAD_ROWS)
    if options.separator in (None, "|") and (first := find_markdown(head)) is not None:
        return read_markdown(lines(), first, options, notes)
    if options.separator in (None, ",") and (plain := c45.without_marks(text, head)):
        notes.append("Left out C4.5's comments and final stops.")
        return read_delimited(plain, ",", replace(options, header=options.header or 0), notes)
    separator = find_separator(text, options)
    if spacing := _spacing(head, separator, options):
        if not options.separator:
            notes.append(
                Message("Cells are separated by spaces; {option.separator} overrides this.")
            )
        return grid_of_rows(spaced_rows(lines(), *spacing), options, notes)
    return read_delimited(text, separator, options, notes)


def _spacing(head: list[str], separator: str, options: Options) -> tuple[Divider, int] | None:
    """Spaces divide the cells only where no other mark does."""
    if separator == " ":
        return find_spacing(head, strictly=False) or (words, 0)
    filled = [line for line in head if line.strip()]
    if options.separator or not filled or separator in filled[0]:
        return None
    if options.like and loosely(filled[0]) in map(loosely, options.like.names):
        return None  # One column, whose values have spaces in them.
    # A mark in most lines but not the first is a separator under a title, or else is in 1,200.
    return find_spacing(head, strictly=2 * sum(separator in line for line in filled) >= len(filled))
