"""Text whose cells are parted by spaces, or aligned with them as R and pandas print a table."""

import re
from collections import Counter
from collections.abc import Callable

from id3tree.reading.header import Row

Divider = Callable[[str], list[str]]

MOST_TITLES = 5

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
# A line under the header, or around the table.
_RULING = re.compile(r"\s*([-=─_]{2,}\s*)+|\s*```\w*\s*")


def find_spacing(lines: list[str], strictly: bool) -> tuple[Divider, int] | None:
    """A way to divide the lines that gives each as many cells, and the titles to skip first.

    Unless `strictly`, most lines will do, and the reader then names the odd one.
    """
    lines = _without_rulings(lines)
    for skip in range(1 if strictly else MOST_TITLES + 1):
        table = [line for line in lines[skip:] if line.strip()]
        for divide in (words, _wide_gaps, _aligned(table)) if len(table) > 1 else ():
            first, *widths = (len(divide(line)) for line in table)
            is_even = len(set(widths)) == 1 and widths[0] > 1
            is_titled = skip and lines[skip - 1].strip() and len(words(lines[skip - 1])) >= first
            if is_even and not is_titled and first + _lacks_label(table, divide) == widths[0]:
                return divide, skip
    widths = [len(words(line)) for line in lines if line.strip()]
    usual, n = Counter(widths).most_common(1)[0] if widths else (0, 0)
    return (words, 0) if not strictly and usual > 2 and n >= 0.8 * len(widths) else None


def spaced_rows(lines: list[str], divide: Divider, skip: int) -> list[Row]:
    numbered = [(n, line) for n, line in enumerate(lines, 1) if not _RULING.fullmatch(line)][skip:]
    table = [line for _, line in numbered if line.strip()]
    if divide not in (words, _wide_gaps):
        divide = _aligned(table)  # From all the lines, and not only the first.
    rows = [Row(number, divide(line)) for number, line in numbered]
    if _lacks_label(table, divide):
        next(row for row in rows if row.filled).cells.insert(0, "")
    return rows


def _without_rulings(lines: list[str]) -> list[str]:
    return [line for line in lines if not _RULING.fullmatch(line)]


def _lacks_label(table: list[str], divide: Divider) -> bool:
    """R and pandas print a label before each row, and no name above those."""
    is_marked = table[0][0] in ' "' or table[-1].split()[0] in (
        str(len(table) - 1),
        str(len(table) - 2),
    )
    return is_marked and len(divide(table[0])) + 1 == len(divide(table[-1]))


def words(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]


def _wide_gaps(line: str) -> list[str]:
    return re.split(r"\s{2,}|\t", line.strip())


def _aligned(table: list[str]) -> Divider:
    """Cut wherever every line has a space, unless that leaves a column without a name."""
    is_used = [False] * max(map(len, table), default=0)
    for line in table:
        for word in re.finditer(r"\S+", line):
            is_used[word.start() : word.end()] = [True] * len(word[0])
    spans = [found.span() for found in re.finditer(b"\1+", bytes(is_used))]
    # One space may also part two words of a name or of a value, which then make no full column.
    filled = [[bool(line[start:stop].strip()) for line in table] for start, stop in spans]
    is_flush_right = (
        bool(table) and table[0].startswith(" ") and len(filled) > 1 and all(filled[0][1:])
    )
    starts = [0]
    for i in range(1, len(spans)):
        is_cut = (
            (i == 1 or all(filled[i - 1]))
            if is_flush_right
            else (filled[i][0] and any(filled[i][1:]))
        )
        if is_cut or spans[i][0] - spans[i - 1][1] > 1:
            starts.append(spans[i][0])
    # Lines of equal words line up by chance. A table that is aligned on purpose is padded.
    is_padded = any("  " in line for line in table)
    cuts = list(map(slice, starts, [*starts[1:], None])) if is_padded else [slice(None)]
    return lambda line: [line[cut].strip() for cut in cuts]
