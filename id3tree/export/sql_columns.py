"""How SQL reads each kind of column: its tests, and the cells that it cannot answer for."""

import datetime as dt
import math
from collections.abc import Sequence

import numpy as np

from id3tree.data.schema import Feature, Schema
from id3tree.export.dialect import Phrases, among, double, exact_double
from id3tree.export.flow import portable
from id3tree.export.sql_spelling import SqlSpellings
from id3tree.reading.options import Options
from id3tree.text.words import as_date
from id3tree.tree.conditions import Condition

# SQLite keeps dates as text, and its own functions stop at milliseconds. This gives the moment in
# UTC as "2024-01-31 09:30:00.000000", from any ISO spelling.
_SQLITE_MOMENT = (
    "DATETIME(SUBSTR({0}, 1, 19) || LTRIM(SUBSTR({0}, 20), '.0123456789'))"
    " || SUBSTR(PRINTF('%.6f', '0' || SUBSTR({0}, 20)), 2)"
)


class SqlColumn:
    """A column that is compared as it stands, as all those of a version 1 model are."""

    def __init__(self, feature: Feature, schema: Schema, say: Phrases) -> None:
        self.feature, self.layout, self.say = feature, schema.layout, say
        self.name = say.column(feature.name)
        # The form in which it is compared, and the form that is NULL where it is missing.
        self.subject = self.known = self.name
        self._literals = say.literals(feature.values)
        if say.db.is_loosely_typed and (feature.utc or _are_dates(feature)):
            self.subject = _SQLITE_MOMENT.format(self.name)
        elif say.db.is_loosely_typed and feature.kind == "date":
            self.subject = f"REPLACE({self.name}, 'T', ' ')"

    def test(self, condition: Condition) -> str:
        """True for just the rows that pass."""
        if condition.only_missing:
            return f"{self.known} IS NULL"
        if condition.codes:
            known = self._among(condition.codes, condition.rest)
        elif math.isfinite(condition.high):
            known = self._compare("<=", condition.high)
        elif math.isfinite(condition.low):
            known = self._compare(">", condition.low)
        else:
            known = f"{self.known} IS NOT NULL"
        return f"{known} OR {self.known} IS NULL" if condition.missing else known

    def unreadable(self, gaps_are_new_values: bool) -> list[str]:
        """Conditions on a cell that the tests could get wrong. Its row gets no answer."""
        return []

    def _among(self, codes: frozenset[int], negated: bool) -> str:
        return among(self.subject, [self._literals[code] for code in sorted(codes)], negated)

    def _compare(self, sign: str, threshold: float) -> str:
        if self.feature.kind == "date":
            return f"{self.subject} {sign} {self.say.date(as_date(threshold, self.feature.utc))}"
        return f"{self.subject} {sign} {double(threshold)}"

    def _filled(self, *templates: str) -> list[str]:
        return [template.format(self.name) for template in templates if template]


class _Numbers(SqlColumn):
    """Numbers with thresholds, and categories that are numbers or booleans."""

    def __init__(self, feature: Feature, schema: Schema, say: Phrases) -> None:
        super().__init__(feature, schema, say)
        if not feature.is_category or any(isinstance(value, float) for value in feature.values):
            self.subject = self.known = self._as_fetched(feature.values)
        elif say.db.is_loosely_typed:
            self.subject = f"CAST({self.name} AS NUMERIC)"
        if say.db.without_nan == "{0}":
            self.known = self.name
        for code, value in enumerate(feature.values):
            if isinstance(value, float) and math.isfinite(value):
                self._literals[code] = self._double(value)

    def unreadable(self, gaps_are_new_values: bool) -> list[str]:
        db, notation = self.say.db, self.feature.notation
        tests = self._filled(db.is_no_number)
        is_converted = self.layout.decimal_comma or (notation and not notation.is_plain)
        if is_converted and db.is_text and not self.feature.is_category:
            # Even text that looks like a number may mean another: 1.234 beside 1.234,5.
            tests = self._filled(f"{{0}} IS NOT NULL AND {db.is_text}")
        # A marker such as -999 is missing in a file, and a number in a DataFrame.
        numbers = _numbers_among(self.layout.gap_markers or ())
        markers = [double(each) for each in numbers if each not in self.feature.codes]
        # A database that is strict about numbers has none among its booleans.
        is_flag = any(isinstance(value, bool) for value in self.feature.values)
        if markers and (db.is_no_number or not is_flag):
            tests.append(among(self._as_fetched(()), markers))
        return tests

    def _compare(self, sign: str, threshold: float) -> str:
        return f"{self._as_fetched([threshold])} {sign} {self._double(threshold)}"

    def _as_fetched(self, values: Sequence[float]) -> str:
        """The cell as the double that Python would get, to be compared with these values.

        Some drivers fetch a 4-byte float as the 5.1 that it prints as, and others as 5.0999999.
        """
        db = self.say.db
        if db.printed_double and not any(map(_is_widened, values)):
            return db.without_nan.format(db.printed_double.format(self.name))
        return db.without_nan.format(self.say.as_double(self.name))

    def _double(self, number: float) -> str:
        exact = exact_double(number) if self.say.name == "sqlite" else None
        if exact is None:
            return double(number)
        # Digits in a cell of text are misread just as those of the literal are.
        is_text = self.say.db.is_text.format(self.name)
        return f"CASE WHEN {is_text} THEN {double(number)} ELSE {exact} END"


class _Dates(SqlColumn):
    """Dates with thresholds, and categories that are dates."""

    def __init__(self, feature: Feature, schema: Schema, say: Phrases) -> None:
        super().__init__(feature, schema, say)
        self._zoned = feature.utc or any(getattr(v, "tzinfo", None) for v in feature.values)
        if say.db.is_loosely_typed and not (self._zoned or feature.is_category):
            # `predict` drops whatever is finer than microseconds.
            self.subject = f"SUBSTR({self.subject}, 1, 26)"

    def unreadable(self, gaps_are_new_values: bool) -> list[str]:
        db = self.say.db
        tests = self._filled(db.is_no_date)
        if db.is_loosely_typed:
            moment = self.subject if self._zoned else f"DATETIME({self.name})"
            tests.append(f"{self.name} IS NOT NULL AND {moment} IS NULL")
        if db.is_zoned:
            tests += self._filled(f"{{0}} IS NOT NULL AND {'NOT ' * self._zoned}{db.is_zoned}")
        return tests


class _Text(SqlColumn):
    """Categories of text, and of anything else that SQL can hold only as text."""

    def __init__(self, feature: Feature, schema: Schema, say: Phrases) -> None:
        super().__init__(feature, schema, say)
        self._spellings = SqlSpellings(feature, self.name, say)

    def unreadable(self, gaps_are_new_values: bool) -> list[str]:
        """A blank or a marker is missing in a file, and a new value in a DataFrame."""
        feature, say = self.feature, self.say
        markers = Options(na=self.layout.gap_markers).gap_markers
        if self.layout.gap_markers is None and not (
            feature.notation and feature.notation.has_markers
        ):
            markers = [""]
        own = {each.strip(" ") for each in feature.exact_codes if isinstance(each, str)}
        doubtful = [
            marker
            for marker in dict.fromkeys(markers)
            if marker not in own
            and (not gaps_are_new_values or feature.code_of(marker) is not None)
        ]
        trimmed, tests = self._spellings.trimmed, []
        if not say.db.has_empty_text:
            doubtful = [marker for marker in doubtful if marker]
            tests.append(f"{self.name} IS NOT NULL AND {trimmed} IS NULL")
        if say.name == "sqlite" and not any(each.isspace() for each in own):
            # The reader also trims tabs, line breaks and spaces that do not break.
            trimmed = f"TRIM({self.name}, CHAR(9, 10, 13, 32, 160))"
        return [*tests, among(trimmed, list(map(say.text, doubtful)))] if doubtful else tests

    def _among(self, codes: frozenset[int], negated: bool) -> str:
        return self._spellings.test(codes, negated)


def sql_column(feature: Feature, schema: Schema, say: Phrases) -> SqlColumn:
    kind: type[SqlColumn] = _Numbers
    if feature.notation is None:
        kind = SqlColumn
    elif feature.kind == "date" or _are_dates(feature):
        kind = _Dates
    elif any(isinstance(portable(value), str | dt.date) for value in feature.values):
        kind = _Text
    return kind(feature, schema, say)


def _are_dates(feature: Feature) -> bool:
    return bool(feature.values) and all(isinstance(value, dt.date) for value in feature.values)


def _numbers_among(markers: Sequence[str]) -> list[float]:
    numbers = []
    for marker in markers:
        try:
            numbers.append(float(marker))
        except ValueError:
            continue
    return [number for number in numbers if math.isfinite(number)]


def _is_widened(number: float) -> bool:
    """Whether training must have seen a 4-byte float with all the digits of a double.

    >>> _is_widened(5.099999904632568), _is_widened(5.1), _is_widened(5.5)
    (True, False, False)
    """
    return abs(number) < 1e7 and float(np.float32(number)) == number != float(f"{number:.12g}")
