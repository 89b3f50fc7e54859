"""Dates as people write them: 2024-01-31, 31/01/2024, 1/31/24 9:30 PM, 31 Jan 2024."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from id3tree.data.notation import SHORT_YEARS_FROM
from id3tree.reading.cells import Strings, matches
from id3tree.reading.column import TextColumn
from id3tree.utils.arrays import Array

_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_ZONE = r" ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)"
_TIME = rf"(?:(?:T|,? +)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?i:[ap]m))?(?:{_ZONE})?)?"
_YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?"
# With a short year, 1.2.10 and 10-11-12 are more often versions and codes.
_YEAR_LAST = r"\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d"
_DAY_AND_MONTH = rf"(?:{_DAY}\.?[- /]{_MONTH}|{_MONTH} {_DAY}),?[- /]"
_NAMED = rf"{_DAY_AND_MONTH}(?:\d\d)?\d\d"
_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)?)?"
_CLOCK = r"(?P<h>\d+):(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d(?:\.\d+)?))? ?(?P<half>(?i:[ap]m))?"


def look_like_dates(values: Strings) -> Array:
    return matches(values, f"(?:{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED}){_TIME}")


def look_like_times(values: Strings) -> Array:
    return matches(values, _CLOCK)


def as_hours(column: TextColumn) -> Array:
    """Times of day, or durations, as numbers that a threshold can divide."""
    *parts, half = pc.extract_regex(column.values, f"^{_CLOCK}$").flatten()
    hours, minutes, seconds = (np.asarray(pc.utf8_lpad(p, 1, "0").cast("float64")) for p in parts)
    hours = np.where(matches(half, ".."), hours % 12 + 12 * matches(half, "[pP]."), hours)
    column.notes.append("read times as hours, so that 13:30 is 13.5.")
    return column.spread(hours + minutes / 60 + seconds / 3600, np.nan)


def parse_dates(column: TextColumn) -> pd.DatetimeIndex:
    """A date for each value, NaT where it is not one. Dates with time zones come in UTC."""
    values = pc.if_else(look_like_dates(column.values), column.values, None)
    if matches(values, r"\d\d?[-/.]\d\d?[-/.].*").any():
        order = r"\3-\2-\1" if _is_day_first(column, values) else r"\3-\1-\2"
        values = pc.replace_substring_regex(values, r"^(\d\d?)[-/.](\d\d?)[-/.](\d+)", order)
    values = pc.replace_substring_regex(values, r"^(\d{4})[/.](\d+)[/.]", r"\1-\2-")
    values = _with_full_years(column, values)

    texts = pd.Series(values.to_pylist(), dtype=object)
    has_words = matches(values, r".*(?:[a-zA-Z][a-zA-Z]|,).*")
    dates = pd.concat(
        pd.to_datetime(texts[part], format=style, errors="coerce", utc=True).dt.as_unit("us")
        for part, style in [(~has_words, "ISO8601"), (has_words, "mixed")]
    ).sort_index()
    has_zone = matches(values, rf".*:\d\d.*{_ZONE}")
    if has_zone.any() and (is_local := ~has_zone & dates.notna().to_numpy()).any():
        raise column.error(is_local, "has no time zone, unlike others. Write them all alike.")
    column.note(is_plain=bool(matches(column.values, _ISO).all()))
    return pd.DatetimeIndex(dates if has_zone.any() else dates.dt.tz_localize(None))


def _with_full_years(column: TextColumn, values: Strings) -> Strings:
    is_short = matches(values, rf"\d\d-\d.*|{_DAY_AND_MONTH}\d\d\b.*")
    if not is_short.any():
        return values
    first = column.trained.century if column.trained else SHORT_YEARS_FROM
    if first is None:
        raise column.error(is_short, "could be in either of two centuries. Write its year in full.")
    column.notes.append(f"read years of two digits as {first} to {first + 99}.")
    column.note(has_short_years=True)
    # The hundred years start with a decade, so a year's first digit tells its century.
    for century, digit in ((first // 100, f"[{first // 10 % 10}-9]"), (first // 100 + 1, r"\d")):
        values = pc.replace_substring_regex(values, rf"^({digit}\d-\d)", rf"{century:02}\1")
        short_year = rf"^({_DAY_AND_MONTH})({digit}\d)\b"
        values = pc.replace_substring_regex(values, short_year, rf"\1{century:02}\2")
    return values


def _is_day_first(column: TextColumn, values: Strings) -> bool:
    fields = pc.extract_regex(values, r"^(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)[-/.]").flatten()
    first, second = (np.asarray(each.cast("int64").fill_null(0)) for each in fields[::2])
    n_day_first, n_month_first = (column.counts[each > 12].sum() for each in (first, second))
    mark, trained = fields[1].drop_null()[0].as_py(), column.trained
    if column.options.day_first is not None:
        day_first = column.options.day_first
    elif n_day_first or n_month_first:
        day_first = bool(n_day_first >= n_month_first)
    elif trained and trained.date_order[1:2] == mark:
        day_first = trained.date_order[0] == "d"
    elif (first == second).all() or (mark == "." and not trained):
        day_first = True  # With dots, the day nearly always comes first.
    else:
        raise column.error(
            first != second,
            "could have the day or the month first. Say which with {option.day_first}.",
        )
    if column.options.day_first is None:
        column.notes.append(f"read dates with the {'day' if day_first else 'month'} first.")
    if (first != second).any():
        column.note(date_order=mark.join("dm" if day_first else "md"))
    return day_first
