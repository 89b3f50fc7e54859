"""Numbers as people write them: 1234.5, 1.234,5, $1,234.50, (12), 15%."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3tree.reading.column import TextColumn
from id3tree.reading.grid import Strings, matches
from id3tree.reading.header import HEAD_ROWS
from id3tree.utils.arrays import Array, Floats

# Past this, a float can't tell neighbouring whole numbers apart.
LARGEST_EXACT = 2**53

_SPACE = r"[ \x{a0}\x{202f}\x{2009}]"
_CURRENCY = r"(?:[A-Z]{0,2}\$|\p{Sc})"
# 12 A and 12mm have units, but 12A is a seat.
_UNIT = rf"\d(?P<unit>(?:{_SPACE}+[\pL°]|[\p{{Ll}}°])[\pL°/²³.]{{0,9}})$"


def _pattern(decimal: str) -> str:
    group = "," if decimal == "." else "."
    whole = rf"\d+|[1-9]\d?\d?(?:(?:[{group}'’]|{_SPACE})\d\d\d)+"
    if decimal == ".":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d\d\d"  # India's 12,34,567
    digits = rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    before, after = rf"(?:{_CURRENCY}{_SPACE}*)?", rf"(?:{_SPACE}*(?:%|{_CURRENCY}))?"
    return "|".join(
        [
            rf"[-+−]?(?:{digits}[eE][-+]?\d+|(?i:inf|infinity))",
            rf"(?:[-+−]?{before}|{before}[-+−]){digits}{after}",
            rf"{before}{digits}{after}-",
            rf"{before}\({before}{digits}{after}\)",
        ]
    )


_NUMBER = {decimal: _pattern(decimal) for decimal in ".,"}


@dataclass(frozen=True)
class Marks:
    """What the rest of the file says about a column like 1.234 or 1,234, which reads two ways."""

    decimal: str | None
    point_is_decimal: bool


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


def without_unit(column: TextColumn) -> TextColumn:
    """The column as bare numbers, if they all have the same unit or none. Otherwise, as it is."""
    endings = pc.unique(pc.extract_regex(column.values, _UNIT).flatten()[0].drop_null())
    units = pc.unique(pc.utf8_trim_whitespace(endings)).to_pylist() if len(endings) < 5 else []
    if len(units) != 1:
        return column
    cells = pc.replace_substring_regex(column.cells, rf"(\d){_SPACE}*\Q{units[0]}\E\s*$", r"\1")
    bare = replace(column, cells=cells)
    if not are_numbers(bare).all() or are_codes(bare.values).any():
        return column
    column.notes.append(f"read without the unit {units[0]!r}.")
    return bare


def parse_numbers(column: TextColumn, marks: Marks) -> Floats:
    """A number for each value, NaN where it is not one."""
    decimal = _decimal_mark(column, marks)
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
    return numbers


def check_one_scale(column: TextColumn, numbers: Floats) -> None:
    """Refuse two currencies, or percentages beside bare numbers."""
    is_percent = matches(column.values, r".*%.*")
    if is_percent.any() and (is_bare := ~is_percent & (numbers != 0)).any():
        raise column.error(is_bare, "has no % sign, unlike others. Write them all alike.")
    signs = pc.extract_regex(column.values, f"(?P<sign>{_CURRENCY})").flatten()[0]
    found = pc.unique(signs.drop_null())
    if len(found) > 1:
        raise column.error(
            np.asarray(pc.equal(signs, found[1]).fill_null(False)),
            "is not in {sign} like the amounts above it. "
            "Convert it, or name the column in {option.categorical}.",
            sign=found[0],
        )
    if len(found):
        column.notes.append(f"read without the currency sign {found[0].as_py()!r}.")


def narrowed(numbers: Array) -> Array:
    """Whole numbers as integers, whether the file wrote 3 or 3.0."""
    for part in (numbers[:100], numbers):  # The first few usually settle it.
        if not ((part == np.floor(part)).all() and (abs(part) <= LARGEST_EXACT).all()):
            return numbers
    return numbers.astype(np.int64)


def _fits(column: TextColumn) -> dict[str, Array]:
    return {mark: matches(column.values, _NUMBER[mark]) for mark in column.options.decimal or ".,"}


def _decimal_mark(column: TextColumn, marks: Marks) -> str:
    if column.options.decimal:
        return column.options.decimal
    fits = _fits(column)
    n_point, n_comma = (column.counts[fits[mark]].sum() for mark in ".,")
    if n_point != n_comma:
        return "." if n_point > n_comma else ","
    has_comma = fits[","] & matches(column.values, r".*,.*")
    has_point = fits["."] & matches(column.values, r".*\..*")
    if not has_comma.any() and (marks.point_is_decimal or not has_point.any()):
        return "."
    if marks.decimal is None:
        raise column.error(
            has_comma | has_point,
            "could hold a decimal mark or a thousands separator. "
            "Set {option.decimal} to '.' or ','.",
        )
    return marks.decimal
