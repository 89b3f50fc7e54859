"""JSON: an array of records, or one record to a line."""

import json
import re
from typing import Any

from id3tree.reading.grid import Grid, check_size, grid_of_values
from id3tree.reading.options import Options
from id3tree.utils import limits

JSON_START = re.compile(rb'\s*(\[\s*[\[{]|\{\s*")')


def read_json(text: bytes, options: Options, notes: list[str]) -> Grid:
    records = _parse(text.decode())
    if len(records) == 1 and isinstance(records[0], dict):
        # A service often wraps its records: {"total": 2, "data": [{…}, {…}]}.
        lists = [each for each in records[0].values() if isinstance(each, list)]
        records = lists[0] if len(lists) == 1 else records
    if not all(isinstance(record, dict) for record in records):
        raise ValueError('The file is JSON, but not records such as [{"size": 1}, {"size": 2}].')
    names = list(dict.fromkeys(name for record in records for name in record))
    check_size(len(records) if names else 0, len(names))
    limits.check(len(records) * len(names), limits.MAX_CELLS, "cells in the records")
    for number, record in enumerate(records, 1):
        for name, value in record.items():
            if isinstance(value, dict | list):
                raise ValueError(
                    f"Record {number} of the JSON has a list or an object under {name!r}. Each "
                    "record must be one row, with one value for each column."
                )
    rows = [[record.get(name) for name in names] for record in records]
    return grid_of_values([names, *rows], "record", options, notes, first=0)


def _parse(text: str) -> list[Any]:
    values, place, decoder, space = [], 0, json.JSONDecoder(), re.compile(r"\s*")
    try:
        while (place := space.match(text, place).end()) < len(text):  # type: ignore[union-attr]
            value, place = decoder.raw_decode(text, place)
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"The JSON can't be read: {error}.") from None
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values
