"""How a file wrote its columns. A model remembers this, so that new data is read the same way."""

import json
from collections.abc import Hashable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import pandas as pd

# The unit of times such as 13:30, which are read as hours.
CLOCK = "h:mm"
# Years of two digits fall in the hundred years from this one, as in Windows.
SHORT_YEARS_FROM = 1950
# The entry in a DataFrame's `attrs`. It is JSON text, which pandas can copy and save.
_ATTRS_KEY = "id3tree"


@dataclass(frozen=True)
class Notation:
    """One column's. The defaults are those of plain numbers, ISO dates and exact text."""

    # Whether a database would read the cells as the same numbers or dates,
    is_plain: bool = True
    # and whether any missing value was written as a marker, such as NA.
    has_markers: bool = False
    # Such as "kg", "$", "%" or CLOCK. Percentages are held as fractions.
    unit: str = ""
    # Whether all were whole numbers, so that 15.000 in new data could be 15000.
    is_whole: bool = False
    # Whether all were like 1.250, and nothing showed that the point was a decimal point.
    guessed_point: bool = False
    # Such as "d/m" or "m.d", if the day and the month came before the year.
    date_order: str = ""
    has_short_years: bool = False
    # The first of the hundred years that a year of two digits falls in, if that is clear.
    century: int | None = None
    keep_case: bool = False
    # Further spellings that were merged, each with the value that it stands for.
    spellings: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, fields: dict[str, Any]) -> "Notation":
        spellings: Any = tuple((text, value) for text, value in fields.get("spellings", ()))
        return cls(**fields | {"spellings": spellings})


class FileLayout(NamedTuple):
    """The whole file's."""

    # If it had no header, the names that its columns were given, the class's among them.
    positions: tuple[str, ...] = ()
    # The markers of missing values, if they were not the usual ones.
    gap_markers: tuple[str, ...] | None = None
    decimal_comma: bool = False

    @classmethod
    def of(cls, positions: Any, gap_markers: Any, decimal_comma: bool) -> "FileLayout":
        return cls(
            tuple(positions), None if gap_markers is None else tuple(gap_markers), decimal_comma
        )


def record_reading(
    table: pd.DataFrame, layout: FileLayout, notations: dict[Hashable, Notation]
) -> None:
    """Leave the notations with the table, where a fit will find them."""
    columns = {str(name): [asdict(each), _extent(table[name])] for name, each in notations.items()}
    table.attrs[_ATTRS_KEY] = json.dumps([layout, columns])


def recorded_reading(table: Any) -> tuple[FileLayout, dict[Hashable, Notation]] | None:
    """What `record_reading` left, less the columns that have been rescaled since."""
    if not isinstance(table, pd.DataFrame) or _ATTRS_KEY not in table.attrs:
        return None
    layout, columns = json.loads(table.attrs[_ATTRS_KEY])
    notations: dict[Hashable, Notation] = {}
    for name, (fields, extent) in columns.items():
        now = _extent(table[name]) if name in table.columns and extent else None
        if name in table.columns and (now is None or extent[0] <= now[0] <= now[1] <= extent[1]):
            notations[name] = Notation.of(fields)
    return FileLayout.of(*layout), notations


def _extent(column: pd.Series) -> list[float] | None:
    is_numbers = column.dtype.kind in "iuf" and column.notna().any()
    return [float(column.min()), float(column.max())] if is_numbers else None
