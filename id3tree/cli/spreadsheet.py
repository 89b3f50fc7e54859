"""CSV that is safe to open in a spreadsheet."""

import re
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# A spreadsheet runs a cell that starts like this, even after spaces, or in the full-width forms.
_FORMULA = re.compile("[\t\r]|\\s*[-=+@\uff0d\uff1d\uff0b\uff20]")
# A lone sign, and a signed number however it is written: -1.5e3, -1.234,5 €, +12%, -inf.
_HARMLESS = re.compile(
    r" *[-+] *(?:[$€£¥]?[\d.,][\d.,'’ \xa0\u202f]*(?:e[-+]?\d+ *)?[%$€£¥]?|inf(?:inity)?)? *",
    re.IGNORECASE,
)
_SPECIAL = re.compile('[,"\r\n]')
# Most cells can be written as they are.
_PLAIN = r'^(-[\d.]+|[\pL\d][^,"\r\n]*|)$'


def neutralised(cell: str) -> str:
    """An apostrophe makes a spreadsheet show the rest of the cell as text.

    >>> [neutralised(cell) for cell in ("=1+1", "-2+3", "-2.5", "+", "a=b")]
    ["'=1+1", "'-2+3", '-2.5', '+', 'a=b']
    """
    would_run = _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell)
    return f"'{cell}" if would_run else cell


def to_csv(table: pd.DataFrame) -> str:
    """Joined by Arrow, since the writer in pandas is slow and Arrow's own quotes all text."""
    names = _cells(pd.Series([str(name) for name in table.columns]))
    columns = [_cells(column) for _, column in table.items()]
    lines = pc.binary_join_element_wise(*columns, pa.scalar(",", pa.large_string()))
    return "\n".join([",".join(names.to_pylist()), *lines.to_pylist(), ""])


def _cells(column: pd.Series) -> Any:
    # As objects, since pandas writes whole numbers beside a gap as floats.
    exact = column.astype(object) if column.dtype.kind in "iu" and column.hasnans else column
    texts = exact.astype(str).mask(column.isna(), "")
    cells = pa.table({"cells": texts})[0].cast(pa.large_string()).combine_chunks()
    needs_care = pc.invert(pc.match_substring_regex(cells, _PLAIN))
    written = [_quoted(neutralised(cell)) for cell in cells.filter(needs_care).to_pylist()]
    return pc.replace_with_mask(cells, needs_care, pa.array(written, cells.type))


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _SPECIAL.search(cell) else cell
