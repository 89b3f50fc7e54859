"""Tables ruled with bars and dashes, as in Markdown and as databases print them."""

import re

from id3tree.reading.grid import Grid, Start, grid_of_rows
from id3tree.reading.header import Row
from id3tree.reading.options import Options

_RULING = re.compile(r"(?=.*[|+])[ \t|+]*:?[-=][-=:|+ \t]*")
_BAR = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(\*\*|`)(.+)\1")


def find_markdown(head: list[str]) -> int | None:
    """The place among the lines of a header that is underlined."""
    for place, line in enumerate(head[:-1]):
        if "|" in line and not _RULING.fullmatch(line):
            below = next((each for each in head[place + 1 :] if each.strip()), "")
            if _RULING.fullmatch(below) and (
                "--" in below or ":" in below or below.strip()[0] == "|"
            ):
                return place
            if place and "|" in head[place - 1]:
                break
    return None


def read_markdown(lines: list[str], first: int, options: Options, notes: list[str]) -> Grid:
    rows: list[Row] = []
    has_outer_bars, n_rulings = lines[first].lstrip().startswith("|"), 0
    for place, line in enumerate(lines[first:], first):
        if _RULING.fullmatch(line) and ("--" in line or not n_rulings):
            if n_rulings and not lines[place - 2].strip():
                rows.pop()  # The header of another table.
                notes.append("Read only the first table in the file.")
                break
            n_rulings += 1
        elif "|" in line:
            cells = _BAR.split(line.strip())
            cells = cells[1:] if has_outer_bars and not cells[0] else cells
            is_closed = not cells[-1] and (has_outer_bars or not rows)
            rows.append(Row(place + 1, [_plain(cell) for cell in cells[: len(cells) - is_closed]]))
        elif line.strip():
            if any("|" in each for each in lines[place:]):
                notes.append(f"Read only the first table in the file, which ends at line {place}.")
            break
    start = Start(rows[0], True) if options.header is None and rows[0].filled else None
    return grid_of_rows(rows, options, notes, start)


def _plain(cell: str) -> str:
    cell = cell.strip().replace("\\|", "|")
    return found[2] if (found := _EMPHASIS.fullmatch(cell)) else cell
