"""Reads people's own files: CSV, TSV, xlsx, ARFF and Parquet.

`delimited` and `workbook` turn a file into a `grid` of text, whose names `header` finds. `kinds`
then makes each column `numbers`, `dates` or `categories`. The formats in `declared` come typed.
"""

from id3tree.reading.options import Options
from id3tree.reading.reader import Reading, ends_with_counts, read, read_table

__all__ = ["Options", "Reading", "ends_with_counts", "read", "read_table"]
