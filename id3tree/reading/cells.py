"""Small tools for cells of text."""

import datetime as dt
import unicodedata
from typing import Any

import numpy as np
import pyarrow.compute as pc

# An Arrow array of strings.
Strings = Any


def is_blank(cells: Strings) -> Any:
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(cells), ""))


def matches(cells: Strings, pattern: str) -> Any:
    """A NumPy mask of the cells that fit `pattern` from end to end."""
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$").fill_null(False))


def tidy(text: str) -> str:
    """The text without the differences that nobody can see."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def as_text(value: Any, decimal: str | None = None) -> str:
    """A typed value as a text file would spell it, so that all formats are typed by one rule."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal or ".")
    if isinstance(value, dt.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, dt.timedelta) and value.days > 0:
        hours, clock = str(value - dt.timedelta(value.days)).split(":", 1)
        return f"{24 * value.days + int(hours)}:{clock}"
    return str(value)


def loosely(name: Any) -> str:
    """A column's name, without its case, spaces and underscores."""
    return "".join(tidy(str(name)).casefold().replace("_", " ").split())
