"""Names, values and lists, in one dialect of SQL."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from sqlglot import Dialect, exp

from id3tree.export.databases import DIALECTS, database
from id3tree.export.flow import portable
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_choice

# Engines limit a function's arguments, and parse a + b + c + … into a tree of limited depth.
LONGEST_LIST = 50
# Oracle's limit, which does no harm elsewhere.
LONGEST_IN = 1000


def double(number: float) -> str:
    """Without an exponent, most engines would read a decimal and not a double.

    >>> double(18.3), double(1e-09)
    ('18.3e0', '1e-09')
    """
    text = repr(float(number))
    return text if "e" in text else text.removesuffix(".0") + "e0"


def exact_double(number: float) -> str | None:
    """Arithmetic that gives this very number, if older SQLite may misread its last bit.

    SQLite scales the digits by a power of ten, and rounds twice. That is safe while both are
    exact, and the decimal is not close to halfway between two doubles.

    >>> exact_double(18.3), exact_double(0.1 + 0.2)
    (None, '1351079888211149 * 1e0 / 4503599627370496')
    """
    decimal = Decimal(repr(number)).normalize()
    _, digits, exponent = decimal.as_tuple()
    error = abs(Fraction(decimal) - Fraction(number)) / Fraction(math.ulp(number))
    if len(digits) <= 15 and abs(int(exponent)) <= 22 and error < 0.498:
        return None
    whole, divisor = number.as_integer_ratio()
    spare = max(0, whole.bit_length() - 53)
    sign, bits = ("*", spare) if spare else ("/", divisor.bit_length() - 1)
    steps = (f" {sign} {2 ** min(62, bits - done)}" for done in range(0, bits, 62))
    return f"{whole >> spare} * 1e0{''.join(steps)}"


def nested(items: list[str], combine: Callable[[list[str]], str]) -> str:
    """Combine any number of items, a short list at a time."""
    while len(items) > 1:
        groups = (items[i : i + LONGEST_LIST] for i in range(0, len(items), LONGEST_LIST))
        items = [combine(group) if len(group) > 1 else group[0] for group in groups]
    return items[0]


def any_of(tests: list[str]) -> str:
    return nested(tests, lambda some: f"({' OR '.join(some)})")


def among(subject: str, values: list[str], negated: bool = False) -> str:
    """
    >>> among("x", ["1"]), among("x", ["1", "2"], negated=True)
    ('x = 1', 'x NOT IN (1, 2)')
    """
    if len(values) == 1:
        return f"{subject} {'<>' if negated else '='} {values[0]}"
    if len(values) <= LONGEST_IN:
        return f"{subject} {'NOT IN' if negated else 'IN'} ({', '.join(values)})"
    starts = range(0, len(values), LONGEST_IN)
    return "NOT " * negated + any_of([among(subject, values[i : i + LONGEST_IN]) for i in starts])


class Phrases:
    """Writes the small pieces of SQL, and refuses those that the dialect cannot say."""

    def __init__(self, dialect: str) -> None:
        check_choice("dialect", dialect, *DIALECTS)
        self.name, self.db = dialect, database(dialect)
        self._family = self.db.written_as or dialect
        self._dialect = Dialect.get_or_raise(self._family)

    def check_names(self, tree: Tree) -> None:
        """An engine that takes two names for one would quietly test the wrong column."""
        identifiers = (exp.to_identifier(str(name), quoted=True) for name in tree.schema.names)
        names = [self._dialect.normalize_identifier(each).name for each in identifiers]
        uses = Counter(names)
        barred = ["\0", *["${"] * self.db.has_variables, *['"'] * (self.name == "oracle")]
        for place in tree.tested:
            name, given = names[place], tree.schema.names[place]
            if uses[name] > 1 or not name or any(each in name for each in barred):
                fault = "tell it from another column" if uses[name] > 1 else "have such a name"
                raise ValueError(f"Rename the column {given!r}: {self.name} cannot {fault}.")

    def column(self, name: Any) -> str:
        if self.name == "sqlite":
            # In double quotes, SQLite would take the name of an absent column for a piece of text.
            return "`{}`".format(str(name).replace("`", "``"))
        return self._write(exp.to_identifier(str(name), quoted=True))

    def as_double(self, column: str) -> str:
        return self.db.double.format(column) or f"CAST({column} AS {self._type('DOUBLE')})"

    def literals(self, values: Sequence[Any], compared: bool = True) -> list[str]:
        """The values of one column. Outside SQLite a column has one type, so a mixture is text."""
        values, is_loose = [portable(value) for value in values], self.db.is_loosely_typed
        are_dates = all(isinstance(value, dt.date) for value in values)
        if are_dates and (compared or not is_loose):
            return [self.date(value) for value in values]
        as_text = not is_loose and any(isinstance(v, str | dt.date) for v in values)
        return [
            self.text(str(value), compared)
            if as_text or isinstance(value, str | dt.date)
            else self._number(value)
            for value in values
        ]

    def text(self, text: str, compared: bool = True) -> str:
        if not self.db.has_empty_text and not text.strip(" "):
            raise ValueError(f"{self.name} takes empty text for NULL. Replace it, and fit again.")
        if self._family == "mysql":
            return self._mysql_text(text, compared)
        if self._family in ("tsql", "fabric"):
            opening = "'" if text.isascii() else "N'"
            written = opening + text.replace("'", "''") + "'"
            # A backslash at the end of a line would vanish with the line break.
            for end in "\r\n":
                written = written.replace(f"\\{end}", f"\\' + {opening}{end}")
            return written.replace("\0", f"' + CHAR(0) + {opening}")
        written = self._write(exp.Literal.string(text))
        if self.db.has_variables:
            written = written.replace("${", "$' || '{")
        # A bare NUL would end the statement.
        return written.replace("\0", f"' || {'CHAR' if self.name == 'sqlite' else 'CHR'}(0) || '")

    def date(self, date: dt.date) -> str:
        moment = dt.datetime.fromisoformat(date.isoformat())
        zoned = moment.tzinfo is not None
        if zoned:
            if not self.db.has_zones:
                raise ValueError(
                    f"{self.name} has no times that keep their zone. Convert them to UTC, drop "
                    "the zone, and fit again."
                )
            moment = moment.astimezone(dt.UTC)
        if self.db.is_loosely_typed:
            return self.text(moment.replace(tzinfo=None).isoformat(" ", "microseconds"))
        if self.name == "oracle":
            # Its casts follow the session's own format for dates.
            return f"TIMESTAMP '{moment:%Y-%m-%d %H:%M:%S.%f}{' +00:00' * zoned}'"
        if not isinstance(date, dt.datetime):
            return self._cast(str(date), "DATE")
        if self.name in ("hive", "spark", "spark2", "databricks"):
            # Their one type holds microseconds, and takes no precision.
            return f"CAST('{moment}' AS TIMESTAMP)"
        return self._cast(str(moment), "TIMESTAMP" + "TZ" * zoned + "(6)" * bool(date.microsecond))

    def _mysql_text(self, text: str, compared: bool) -> str:
        if "\\" in text or "\0" in text:
            # What a backslash means depends on NO_BACKSLASH_ESCAPES.
            return f"_utf8mb4 X'{text.encode().hex()}'"
        written = "'{}'".format(text.replace("'", "''"))
        # Bytes are compared, so both sides need the same character set.
        return self.db.text.format(written) if compared and not text.isascii() else written

    def _number(self, value: Any) -> str:
        if isinstance(value, bool):
            return str(value).upper() if self.db.has_booleans else str(int(value))
        if not math.isinf(value):
            return double(value) if isinstance(value, float) else str(value)
        if not self.db.has_infinity:
            raise ValueError(f"{self.name} has no infinity. Replace it, and fit again.")
        if self.name == "sqlite":
            return "9e999" if value > 0 else "-9e999"
        return self._cast(str(value), "DOUBLE")

    def _cast(self, text: str, to: str) -> str:
        return self._write(exp.cast(exp.Literal.string(text), to))

    def _type(self, name: str) -> str:
        return self._write(exp.DataType.build(name))

    def _write(self, piece: Any) -> str:
        return self._dialect.generate(piece, copy=False)
