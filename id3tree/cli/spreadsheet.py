"""CSV that is safe to open in a spreadsheet."""

import re
from typing import Any

import pandas as pd

# A spreadsheet runs a cell that starts like this, even after spaces, or in the full-width forms.
_FORMULA = re.compile("[\t\r]|\\s*[-=+@\uff0d\uff1d\uff0b\uff20]")
# A lone sign, and a signed number however it is written: -1.5e3, -1.234,5 €, +12%, -inf.
_HARMLESS = re.compile(
    r" *[-+] *(?:[$€£¥]?[\d.,][\d.,'’ \xa0\u202f]*(?:e[-+]?\d+ *)?[%$€£¥]?|inf(?:inity)?)? *",
    re.IGNORECASE,
)


def neutralised(cell: Any) -> Any:
    """An apostrophe makes a spreadsheet show the rest of the cell as text.

    >>> [neutralised(cell) for cell in ("=1+1", "-2+3", "-2.5", "+", "a=b")]
    ["'=1+1", "'-2+3", '-2.5', '+', 'a=b']
    """
    would_run = isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell)
    return f"'{cell}" if would_run else cell


def to_csv(table: pd.DataFrame) -> str:
    safe = table.copy(deep=False)
    for place, (_, column) in enumerate(table.items()):
        if column.dtype.kind not in "iufbM":
            # Series.map would make floats of whole numbers beside a missing one.
            safe.isetitem(place, pd.Series(map(neutralised, column), column.index, object))
    header = [neutralised(str(name)) for name in table.columns]
    text = safe.to_csv(index=False, header=header, lineterminator="\n")
    # Older Pythons quote a cell for a carriage return only if lines end with one.
    return safe.to_csv(index=False, header=header, lineterminator="\r\n") if "\r" in text else text
