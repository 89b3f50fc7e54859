"""Names, values and options as JSON that keeps their types."""

import datetime as dt
import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple
from uuid import UUID

import pandas as pd

from id3tree.data.columns import plain


class Codec(NamedTuple):
    kind: type
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


# A value of a type that JSON lacks is an object with one key: {"date": "2024-01-31"}. A file can
# make nothing but the types in this table.
CODECS = {
    "float": Codec(float, repr, float),
    "decimal": Codec(Decimal, str, Decimal),
    "fraction": Codec(
        Fraction, lambda f: list(f.as_integer_ratio()), lambda p: Fraction(p[0], p[1])
    ),
    "bytes": Codec(bytes, bytes.hex, bytes.fromhex),
    "uuid": Codec(UUID, str, UUID),
    "tuple": Codec(tuple, list, tuple),
    "dict": Codec(dict, lambda pairs: list(map(list, pairs.items())), dict),
    "date": Codec(dt.date, dt.date.isoformat, dt.date.fromisoformat),
    "time": Codec(dt.time, dt.time.isoformat, dt.time.fromisoformat),
    "datetime": Codec(dt.datetime, dt.datetime.isoformat, dt.datetime.fromisoformat),
    "timedelta": Codec(
        dt.timedelta, lambda span: span // span.resolution, lambda n: n * dt.timedelta.resolution
    ),
    "pandas.Timestamp": Codec(pd.Timestamp, pd.Timestamp.isoformat, pd.Timestamp),
    "pandas.Timedelta": Codec(pd.Timedelta, str, pd.Timedelta),
    "pandas.Period": Codec(
        pd.Period, lambda p: [p.ordinal, p.freqstr], lambda p: pd.Period(ordinal=p[0], freq=p[1])
    ),
    "pandas.Interval": Codec(
        pd.Interval, lambda band: [band.left, band.right, band.closed], lambda p: pd.Interval(*p)
    ),
}
_TAGS = {codec.kind: tag for tag, codec in CODECS.items()}


def to_json(value: Any) -> Any:
    """
    >>> to_json(["a", 1, 2.5, True, (dt.date(2024, 1, 31), math.inf)])
    ['a', 1, 2.5, True, {'tuple': [{'date': '2024-01-31'}, {'float': 'inf'}]}]
    """
    value = dict(value) if isinstance(value, Mapping) else plain(value)
    kind = type(value)
    if value is None or kind in (str, bool, int) or (kind is float and math.isfinite(value)):
        return value
    if kind is list:
        return [to_json(item) for item in value]
    if kind not in _TAGS:
        raise ValueError(
            f"Cannot save {value!r}, a value of type {kind.__name__}. "
            "Turn such values into text before fitting."
        )
    return {_TAGS[kind]: to_json(CODECS[_TAGS[kind]].write(value))}


def from_json(data: Any) -> Any:
    if isinstance(data, list):
        return [from_json(item) for item in data]
    if not isinstance(data, dict):
        return data
    if len(data) != 1 or (tag := next(iter(data))) not in CODECS:
        raise ValueError(f"a value has the unknown type {list(data)[:3]}")
    return CODECS[tag].read(from_json(data[tag]))
