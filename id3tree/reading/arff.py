"""Weka's ARFF, as its specification has it.

Outside quotes, a comma counts as white space, % starts a comment, and a bare ? is missing.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from id3tree.reading.grid import Grid, check_size, unused_name
from id3tree.reading.numbers import narrowed
from id3tree.utils import limits

ARFF_START = re.compile(rb"(?:\s|%[^\n]*+)*+@relation\b", re.IGNORECASE)

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}'"]|[^\0- ,%{}'"]+""")
_SPECIAL = re.compile(r"""[%{}'"]|[^\0-~]""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# Java's date patterns, in the terms of strptime.
_DATE_FIELDS = {
    "yyyy": "%Y",
    "yy": "%y",
    "y": "%Y",
    "MMMM": "%B",
    "MMM": "%b",
    "M": "%m",
    "d": "%d",
    "D": "%j",
    "EEEE": "%A",
    "E": "%a",
    "H": "%H",
    "h": "%I",
    "a": "%p",
    "m": "%M",
    "s": "%S",
    "S": "%f",
    "Z": "%z",
    "X": "%z",
    "z": "%Z",
}

Line = tuple[int, list[str]]


class Attribute(NamedTuple):
    name: str
    kind: str  # numeric, nominal, string or date
    # The nominal values, or a date's format.
    details: list[str]


def read_arff(text: str, notes: list[str]) -> Grid:
    lines = _lines(text)
    attributes = _header(lines)
    rows: list[list[str]] = []
    numbers, weights = [], []
    for number, tokens in lines:
        has_weight = tokens[-1] == "}" and len(tokens) > 3 and tokens[-3] == "{"
        weights.append(tokens[-2] if has_weight else "1")
        row = tokens[:-3] if has_weight else tokens
        if row[0] == "{":
            limits.check(
                (len(rows) + 1) * len(attributes), limits.MAX_CELLS, "cells in a sparse file"
            )
            row = _from_sparse(number, row, attributes)
        elif len(row) != len(attributes) or "{" in row or "}" in row:
            raise _error(number, f"has {len(row)} value(s), for {len(attributes)} attributes")
        numbers.append(number)
        rows.append(row)
    check_size(len(rows), len(attributes))
    cells = zip(attributes, zip(*rows, strict=True), strict=True)
    columns = {each.name: _column(each, tokens, numbers) for each, tokens in cells}
    count = None
    if set(weights) != {"1"}:
        count = unused_name("Freq", columns)
        columns[count] = _column(Attribute("weight", "numeric", []), weights, numbers)
        notes.append(f"Put the rows' weights in the column {count!r}.")
    table = pd.DataFrame(columns)
    return Grid(list(columns), list(columns.values()), numbers, get_cells=table.copy, count=count)


def _error(number: int, fault: str) -> ValueError:
    return ValueError(f"The ARFF file can't be read: line {number} {fault}.")


def _lines(text: str) -> Iterator[Line]:
    """Each line's tokens. Quoted ones keep their quotes, which tell '?' from ?."""
    for number, line in enumerate(text.split("\n"), 1):
        if _SPECIAL.search(line):
            tokens = [token for token in _TOKEN.findall(line) if token[0] != "%"]
            if "'" in tokens or '"' in tokens:
                raise _error(number, "has a quote that is not closed")
        else:
            tokens = line.replace(",", " ").split()
        if tokens:
            yield number, tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _header(lines: Iterator[Line]) -> list[Attribute]:
    attributes: dict[str, Attribute] = {}
    for number, (keyword, *rest) in lines:
        if keyword.lower() == "@data" and attributes:
            return list(attributes.values())
        if keyword.lower() == "@relation":
            continue
        if keyword.lower() != "@attribute" or len(rest) < 2:
            raise _error(number, "is not of the form @attribute NAME TYPE")
        name, kind, details = _unquoted(rest[0]), rest[1].lower(), rest[2:]
        if name in attributes:
            raise _error(number, f"declares {name!r} a second time")
        if kind == "{":
            while "}" not in details:  # The list may run over several lines.
                details += next(lines, (0, ["@"]))[1]
                if details[-1] == "@" or "{" in details:
                    raise _error(number, "has a { that is not closed")
            kind, details = "nominal", details[: details.index("}")]
        elif kind.partition("[")[0] in ("numeric", "real", "integer"):
            kind = "numeric"  # Any range that follows is only a remark.
        elif kind not in ("string", "date"):
            raise _error(number, f"has the type {kind!r}, and not numeric, nominal, string or date")
        attributes[name] = Attribute(name, kind, list(dict.fromkeys(map(_unquoted, details))))
    raise ValueError("The ARFF file can't be read: it has no @data line.")


def _from_sparse(number: int, tokens: list[str], attributes: list[Attribute]) -> list[Any]:
    """`{1 X, 3 Y}`. None stands for a cell that is left out."""
    row: list[Any] = [None] * len(attributes)
    if tokens[-1] != "}" or len(tokens) % 2 or {"{", "}"} & set(tokens[1:-1]):
        raise _error(number, "is not of the form {index value, index value}")
    for index, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not (index.isdecimal() and len(index) < 10 and int(index) < len(row)):
            raise _error(number, f"has the index {index!r}, which is no attribute's")
        row[int(index)] = token
    return row


def _column(attribute: Attribute, tokens: Any, numbers: list[int]) -> pd.Series:
    name, kind, details = attribute
    # What a sparse row leaves out is 0, or the first nominal value.
    zero = {"numeric": "0", "nominal": details[0] if details else None}.get(kind)
    codes, distinct = pd.factorize(np.array(tokens, object))
    texts = pd.Series(
        [*(None if each == "?" else _unquoted(each) for each in distinct), zero], dtype=object
    )
    if kind == "nominal":
        values = pd.Series(
            pd.Categorical.from_codes(pd.Index(details, dtype=object).get_indexer(texts), details)
        )
    elif kind == "numeric":
        values = texts.map(_number).astype(np.float64)
    elif kind == "date":
        style = _date_format(details[0]) if details else "ISO8601"
        try:
            values = pd.to_datetime(texts, format=style, errors="coerce", utc="%z" in style.lower())
        except (ValueError, re.error) as error:
            raise ValueError(
                f"The ARFF file can't be read: the dates in {name!r}: {error}"
            ) from None
    else:
        values = texts.infer_objects()
    is_wrong = (
        values.isna() & texts.notna() & ~((texts == "NaN") & (kind == "numeric"))
    ).to_numpy()[codes]
    if is_wrong.any():
        row = int(is_wrong.argmax())
        raise _error(
            numbers[row], f"has {tokens[row]!r}, which does not fit the {kind} attribute {name!r}"
        )
    column = values.iloc[codes].reset_index(drop=True)
    return pd.Series(narrowed(column.to_numpy())) if kind == "numeric" else column


def _number(text: str | None) -> float:
    try:
        return float(text) if text and "_" not in text else np.nan
    except ValueError:
        return np.nan


def _date_format(pattern: str) -> str:
    """
    >>> _date_format("yyyy-MM-dd'T'HH:mm")
    '%Y-%m-%dT%H:%M'
    """

    def field(found: re.Match[str]) -> str:
        if found[2] is None:
            return found[1] or "'"
        return _DATE_FIELDS.get(found[0]) or _DATE_FIELDS.get(found[2], found[0])

    return re.sub(r"'([^']*)'|([a-zA-Z])\2*", field, pattern.replace("%", "%%"))
