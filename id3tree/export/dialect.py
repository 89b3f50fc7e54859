"""Columns, values and conditions, in one dialect of SQL."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from sqlglot import Dialect, Dialects, exp

from id3tree.data.schema import Feature
from id3tree.export.flow import portable
from id3tree.text.words import as_date
from id3tree.tree.conditions import Condition
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_choice

# sqlglot also knows a few query languages that are not SQL.
DIALECTS = sorted({each.value for each in Dialects} - {"", "dax", "prql", "solr", "tableau"})
TRANSACT_SQL = ("tsql", "fabric")

# SQLite keeps dates as text, and its own functions stop at milliseconds. This gives the moment in
# UTC as "2024-01-31 09:30:00.000000", from any ISO spelling.
_SQLITE_MOMENT = (
    "DATETIME(SUBSTR({0}, 1, 19) || LTRIM(SUBSTR({0}, 20), '.0123456789'))"
    " || SUBSTR(PRINTF('%.6f', '0' || SUBSTR({0}, 20)), 2)"
)


def double(number: float) -> str:
    """Without an exponent, most engines would read a decimal and not a double.

    >>> double(18.3), double(1e-09)
    ('18.3e0', '1e-09')
    """
    text = repr(float(number))
    return text if "e" in text else text.removesuffix(".0") + "e0"


class Phrases:
    """Writes the small pieces of one tree's SQL."""

    def __init__(self, tree: Tree, dialect: str) -> None:
        check_choice("dialect", dialect, *DIALECTS)
        self.is_sqlite, self.is_duckdb = dialect == "sqlite", dialect == "duckdb"
        self.greatest = "MAX" if self.is_sqlite else "GREATEST"
        self._name, self._dialect = dialect, Dialect.get_or_raise(dialect)
        self._check_names(tree)
        tested = [tree.schema.features[place] for place in tree.tested]
        self._columns = {feature.name: self._column(feature) for feature in tested}
        self._values = {feature.name: self._literals(feature.values) for feature in tested}
        self.labels = self._literals(tree.schema.labels, compared=False)

    def test(self, condition: Condition) -> str:
        """True for just the rows that pass."""
        feature = condition.feature
        column, subject = self._columns[feature.name]
        if condition.only_missing:
            return f"{column} IS NULL"
        if condition.codes:
            values = [self._values[feature.name][code] for code in sorted(condition.codes)]
            if len(values) == 1:
                known = f"{subject} {'<>' if condition.rest else '='} {values[0]}"
            else:
                known = f"{subject} {'NOT IN' if condition.rest else 'IN'} ({', '.join(values)})"
        elif math.isfinite(condition.high):
            known = f"{subject} <= {self._threshold(feature, condition.high)}"
        elif math.isfinite(condition.low):
            known = f"{subject} > {self._threshold(feature, condition.low)}"
        else:
            known = f"{column} IS NOT NULL"
        return f"{known} OR {column} IS NULL" if condition.missing else known

    def _check_names(self, tree: Tree) -> None:
        """An engine that takes two names for one would quietly test the wrong column."""
        identifiers = (exp.to_identifier(str(name), quoted=True) for name in tree.schema.names)
        names = [self._dialect.normalize_identifier(each).name for each in identifiers]
        uses = Counter(names)
        for place in tree.tested:
            name, given = names[place], tree.schema.names[place]
            if uses[name] > 1 or "\0" in name or not name:
                fault = "tell it from another column" if uses[name] > 1 else "have such a name"
                raise ValueError(f"Rename the column {given!r}: {self._name} cannot {fault}.")

    def _column(self, feature: Feature) -> tuple[str, str]:
        """The column, and the form in which it is compared."""
        if not self.is_sqlite:
            column = self._write(exp.to_identifier(str(feature.name), quoted=True))
            return column, column
        # In double quotes, SQLite would take the name of an absent column for a piece of text.
        column = "`{}`".format(str(feature.name).replace("`", "``"))
        if feature.utc or (feature.values and all(isinstance(v, dt.date) for v in feature.values)):
            return column, _SQLITE_MOMENT.format(column)
        return column, f"REPLACE({column}, 'T', ' ')" if feature.kind == "date" else column

    def _threshold(self, feature: Feature, threshold: float) -> str:
        if feature.kind == "date":
            return self._date(as_date(threshold, feature.utc))
        return double(threshold)

    def _literals(self, values: Sequence[Any], compared: bool = True) -> list[str]:
        """The values of one column. Outside SQLite a column has one type, so a mixture is text."""
        values = [portable(value) for value in values]
        are_dates = all(isinstance(value, dt.date) for value in values)
        if are_dates and (compared or not self.is_sqlite):
            return [self._date(value) for value in values]
        as_text = not self.is_sqlite and any(isinstance(v, str | dt.date) for v in values)
        return [
            self._text(str(value))
            if as_text or isinstance(value, str | dt.date)
            else self._number(value)
            for value in values
        ]

    def _number(self, value: Any) -> str:
        if isinstance(value, bool):
            has_booleans = self._name not in ("sqlite", *TRANSACT_SQL)
            return str(value).upper() if has_booleans else str(int(value))
        if not math.isinf(value):
            return double(value) if isinstance(value, float) else str(value)
        if self.is_sqlite:
            return "9e999" if value > 0 else "-9e999"
        return self._cast(str(value), "DOUBLE")

    def _text(self, text: str) -> str:
        is_wide = self._name in TRANSACT_SQL and not text.isascii()
        written = self._write(exp.National(this=text) if is_wide else exp.Literal.string(text))
        # A bare NUL would end the statement.
        return written.replace("\0", f"' || {'CHAR' if self.is_sqlite else 'CHR'}(0) || '")

    def _date(self, date: dt.date) -> str:
        moment = dt.datetime.fromisoformat(date.isoformat())
        zoned = moment.tzinfo is not None
        if zoned:
            moment = moment.astimezone(dt.UTC)
        if self.is_sqlite:
            return self._text(moment.replace(tzinfo=None).isoformat(" ", "microseconds"))
        if not isinstance(date, dt.datetime):
            return self._cast(str(date), "DATE")
        return self._cast(str(moment), "TIMESTAMP" + "TZ" * zoned + "(6)" * bool(date.microsecond))

    def _cast(self, text: str, to: str) -> str:
        return self._write(exp.cast(exp.Literal.string(text), to))

    def _write(self, piece: Any) -> str:
        return self._dialect.generate(piece, copy=False)
