"""Parquet, which comes with its own types."""

from collections import Counter
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from id3tree.data.frame import listed
from id3tree.reading.grid import Grid, check_size
from id3tree.utils import limits


def is_parquet(data: bytes) -> bool:
    # A header may start with the same letters, but text has no zero bytes.
    return data.startswith(b"PAR1") and b"\0" in data[:4096] + data[-8:]


def read_parquet(data: bytes) -> Grid:
    try:
        file = _open(data)
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        if twice := [name for name, n in Counter(file.schema_arrow.names).items() if n > 1]:
            raise ValueError(f"Duplicate column names: {listed(twice)}. Rename them.")
        _check_unpacked_size(data, file)
        stored = file.read()
        table = _with_index(stored.to_pandas(date_as_object=False), keep_unnamed=False)
    except (pa.ArrowException, OSError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ValueError(f"The Parquet file can't be read: {cause}") from None
    decimals = {field.name for field in stored.schema if pa.types.is_decimal(field.type)}
    whole = {field.name for field in stored.schema if pa.types.is_integer(field.type)}
    columns = []
    for name, column in table.items():
        if str(name) in decimals:
            column = column.astype("float64")
        elif str(name) in whole and column.dtype.kind == "f" and column.abs().max() >= 2**53:
            # A null has made floats of them, which would merge long keys.
            column = stored[str(name)].to_pandas(types_mapper=pd.ArrowDtype)
        columns.append(column)

    def get_cells() -> pd.DataFrame:
        return _with_index(stored.to_pandas(integer_object_nulls=True), keep_unnamed=True)

    return Grid(table.columns.tolist(), columns, range(1, len(table) + 1), get_cells, "row")


def _open(data: bytes, **options: Any) -> Any:
    import pyarrow.parquet

    # In nanoseconds, the default, Spark's INT96 dates after 2262 would wrap round.
    return pyarrow.parquet.ParquetFile(
        pa.BufferReader(data), coerce_int96_timestamp_unit="us", **options
    )


def _with_index(table: pd.DataFrame, keep_unnamed: bool) -> pd.DataFrame:
    """An index is one of the user's columns, unless it only numbers the rows or repeats one."""
    levels = [
        level
        for level, name in enumerate(table.index.names)
        if name not in table.columns
        and (name is not None or (keep_unnamed and not isinstance(table.index, pd.RangeIndex)))
    ]
    return (table.reset_index(levels) if levels else table).reset_index(drop=True)


def _check_unpacked_size(data: bytes, file: Any) -> None:
    """A value that repeats is stored once, so the file's own sizes can be far too small."""
    about, size, most = file.metadata, 0, Counter[str]()
    for group in map(about.row_group, range(about.num_row_groups)):
        for place in range(about.num_columns):
            chunk, width = group.column(place), max(8, file.schema.column(place).length)
            size += max(chunk.total_uncompressed_size, width * chunk.num_values)
            if chunk.physical_type == "BYTE_ARRAY":
                most[chunk.path_in_schema] += chunk.total_uncompressed_size * chunk.num_values
    limits.check(size, limits.MAX_FILE_BYTES, "bytes in the unpacked table")
    if size + most.total() <= limits.MAX_FILE_BYTES:
        return
    # Text is measured while it is still a dictionary, or else a few rows at a time.
    deltas = {
        c.path_in_schema
        for c in map(about.row_group(0).column, range(about.num_columns))
        if any("DELTA" in e for e in c.encodings)
    }
    flat = [name for name in most if name in file.schema_arrow.names and name not in deltas]
    for column in _open(data, read_dictionary=flat).read(flat).columns:
        for chunk in (each for each in column.chunks if pa.types.is_dictionary(each.type)):
            size += pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
    rest = [name for name in most if name not in flat]
    for batch in file.iter_batches(256, columns=rest) if rest else ():
        limits.check(
            size := size + batch.nbytes, limits.MAX_FILE_BYTES, "bytes in the unpacked table"
        )
    limits.check(size, limits.MAX_FILE_BYTES, "bytes in the unpacked table")
