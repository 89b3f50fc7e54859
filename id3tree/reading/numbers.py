"""Numbers as people write them: 1234.5, 1.234,5, $1,234.50, (12), 15%."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3tree.reading.cells import Strings, matches
from id3tree.reading.column import Marks, TextColumn
from id3tree.reading.header import HEAD_ROWS
from id3tree.utils.arrays import Array, Floats

# Past this, a float can't tell neighbouring whole numbers apart.
LARGEST_EXACT = 2**53

SPACE = r"[ \x{a0}\x{202f}\x{2009}]"
CURRENCY = r"(?:[A-Z]{0,2}\$|\p{Sc})"


def _pattern(decimal: str) -> str:
    group = "," if decimal == "." else "."
    whole = rf"\d+|[1-9]\d?\d?(?:(?:[{group}'’]|{SPACE})\d\d\d)+"
    if decimal == ".":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d\d\d"  # India's 12,34,567
    digits = rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    before, after = rf"(?:{CURRENCY}{SPACE}*)?", rf"(?:{SPACE}*(?:%|{CURRENCY}))?"
    return "|".join(
        [
            rf"[-+−]?(?:{digits}[eE][-+]?\d+|(?i:inf|infinity))",
            rf"(?:[-+−]?{before}|{before}[-+−]){digits}{after}",
            rf"{before}{digits}{after}-",
            rf"{before}\({before}{digits}{after}\)",
        ]
    )


_NUMBER = {decimal: _pattern(decimal) for decimal in ".,"}
_PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def find_marks(columns: list[Strings], decimal: str | None, may_be_comma: bool = False) -> Marks:
    if decimal:
        return Marks(decimal, decimal == ".")
    chunks = [chunk for column in columns for chunk in column[:HEAD_ROWS].chunks]
    cells = pc.utf8_trim_whitespace(pc.unique(pa.chunked_array(chunks, pa.string())))
    point, comma = (matches(cells, _NUMBER[mark]) for mark in ".,")
    has_point, has_comma = (point & ~comma).any(), (comma & ~point).any()
    if has_point != has_comma:
        return Marks("." if has_point else ",", bool(has_point))
    return Marks(None, not may_be_comma)


def are_numbers(column: TextColumn) -> Array:
    """Which values are numbers with the decimal mark that suits most of the column."""
    return max(_fits(column).values(), key=lambda fits: column.counts[fits].sum())


def are_codes(values: Strings) -> Array:
    """Digits that a number would spoil: by their leading zero, or by being too many."""
    return matches(values, r"0\d+|\d{16,}")


def could_be_thousands(cells: Strings) -> bool:
    """Whether there are points, and each could part thousands, as in 1.250."""
    cells = cells.drop_null()
    fit = matches(cells, r"\D*(?:\d{1,3}|[1-9]\d?\d?\.\d\d\d)\D*")
    return bool(fit.all() and matches(cells, r".*\..*").any())


def parse_numbers(column: TextColumn) -> Floats:
    """A number for each value, NaN where it is not one."""
    decimal = _decimal_mark(column)
    fits = matches(column.values, _NUMBER[decimal])
    values = column.values.filter(fits)
    digits = pc.replace_substring_regex(values, r"[A-Z]{0,2}\$|^[-+−]|-$", "")
    digits = pc.replace_substring_regex(digits, rf"^[^\d{decimal}iI]+|[^-+\da-zA-Z{decimal}]", "")
    digits = pc.replace_substring(digits, decimal, ".").cast(pa.string())
    # By exponent, since 12.3 / 100 is not the float 0.123.
    is_percent = matches(values, r".*%.*")
    digits = pc.if_else(is_percent, pc.binary_join_element_wise(digits, "e-2", ""), digits)
    sign = np.where(matches(values, r"\D*[-−(].*|.*-"), -1, 1)
    numbers = np.full(len(fits), np.nan)
    numbers[fits] = sign * np.asarray(digits.cast(pa.float64()))

    readings = {
        "read with decimal commas": r".*,.*" if decimal == "," else None,
        "read without thousands separators": rf".*\d[^\d{decimal}eE]\d\d\d.*",
        "read percentages as fractions, so that 100% is 1": r".*%.*",
        "read brackets or a closing minus as negative": r".*[-)]",
    }
    for note, pattern in readings.items():
        if pattern and matches(values, pattern).any():
            column.notes.append(f"{note}.")
    if not matches(values, _PLAIN).all() or (decimal == "," and matches(values, r".*\..*").any()):
        column.note(is_plain=False)
    return numbers


def narrowed(numbers: Array) -> Array:
    """Whole numbers as integers, whether the file wrote 3 or 3.0."""
    for part in (numbers[:100], numbers):  # The first few usually settle it.
        if not ((part == np.floor(part)).all() and (abs(part) <= LARGEST_EXACT).all()):
            return numbers
    return numbers.astype(np.int64)


def _fits(column: TextColumn) -> dict[str, Array]:
    return {mark: matches(column.values, _NUMBER[mark]) for mark in column.options.decimal or ".,"}


def _decimal_mark(column: TextColumn) -> str:
    if column.options.decimal:
        return column.options.decimal
    fits = _fits(column)
    n_point, n_comma = (column.counts[fits[mark]].sum() for mark in ".,")
    if n_point != n_comma:
        return "." if n_point > n_comma else ","
    has_comma = fits[","] & matches(column.values, r".*,.*")
    has_point = fits["."] & matches(column.values, r".*\..*")
    marks = column.marks
    if marks.decimal or not (has_comma | has_point).any():
        return marks.decimal or "."
    if not has_comma.any() and marks.point_is_decimal and not _suggests_thousands(column):
        column.note(guessed_point=could_be_thousands(column.values))
        return "."
    raise column.error(
        has_comma | has_point,
        "could hold a decimal mark or a thousands separator. Set {option.decimal} to '.' or ','.",
    )


def _suggests_thousands(column: TextColumn) -> bool:
    """Whether there is reason to doubt that the point in 1.250 is a decimal point."""
    if column.trained:
        return column.trained.is_whole and not column.trained.guessed_point
    # Money has two places. And a program that writes the 0 in 1.250 would write 950.000.
    is_uneven = all(matches(column.values, each).any() for each in (r"\d{3}", r".*\.\d\d0"))
    return is_uneven or bool(matches(column.values, f".*{CURRENCY}.*").any())
