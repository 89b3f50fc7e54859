"""ARFF and Parquet, the formats that declare their columns' types."""

import io
import re

import pandas as pd
import pyarrow as pa

from id3tree.reading.grid import check_names, check_size
from id3tree.utils import limits

ARFF_START = re.compile(rb"(?:\s|%[^\n]*+)*+@relation\s", re.IGNORECASE)

_KEYWORD = re.compile(r"^[ \t]*(@relation|@attribute)[ \t]+", re.IGNORECASE | re.MULTILINE)
_INTEGER_OR_DATE = re.compile(
    r"""^@attribute ('[^'\n]*'|"[^"\n]*"|\S+)[ \t]+(integer|date)\b.*""",
    re.IGNORECASE | re.MULTILINE,
)


def read_arff(text: str) -> tuple[pd.DataFrame, list[str]]:
    """The table, and the names of its columns of dates, which are still text."""
    import arff

    dates = []

    def redeclare(found: re.Match[str]) -> str:
        # liac-arff has no dates, and would cut an `integer` 2.5 down to 2, which Weka doesn't.
        if found[2].lower() == "integer":
            return f"@attribute {found[1]} numeric"
        dates.append(found[1].strip("'\""))
        return f"@attribute {found[1]} string"

    text = _INTEGER_OR_DATE.sub(redeclare, _KEYWORD.sub(r"\1 ", text))
    try:
        content = arff.load(io.StringIO(text))
    except (arff.ArffException, ValueError, IndexError) as error:
        # The library formats its message with %, and so fails on a value that holds one.
        try:
            cause = str(error)
        except (TypeError, ValueError):
            cause = f"bad value at line {getattr(error, 'line', '?')}."
        raise ValueError(f"The ARFF file can't be read: {cause}") from None
    check_size(len(content["data"]), len(content["attributes"]))
    columns = {}
    by_column = zip(*content["data"], strict=True)
    for (name, kind), cells in zip(content["attributes"], by_column, strict=True):
        if isinstance(kind, list):
            values = [value for value in dict.fromkeys(kind) if value is not None]
            columns[name] = pd.Series(pd.Categorical(cells, categories=values))
        else:
            columns[name] = pd.Series(cells, dtype=None if kind == "STRING" else "float64")
    return pd.DataFrame(columns), dates


def read_parquet(data: bytes) -> pd.DataFrame:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_size(about.num_rows, about.num_columns)
        check_names(file.schema_arrow.names)
        size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        size = max(size, 8 * about.num_rows * about.num_columns)
        limits.check(size, limits.MAX_FILE_BYTES, "bytes in the unpacked table")
        table = file.read().to_pandas(date_as_object=False)
    except (pa.ArrowException, OSError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ValueError(f"The Parquet file can't be read: {cause}") from None
    decimals = [field.name for field in file.schema_arrow if pa.types.is_decimal(field.type)]
    # An index with a name is one of the user's columns. One without is only row numbers.
    table = table.reset_index(drop=not any(table.index.names))
    return table.astype(dict.fromkeys(decimals, "float64"))
