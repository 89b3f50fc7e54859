"""Reads people's own files, in two passes.

The first finds the table. `sources` unpacks the file, a module for each format lists its rows, and
`grid` cuts those down to named columns. The second, in `kinds`, makes each column `numbers`,
`dates` or `categories`: as its cells suggest, or as a model's training file was read.
"""

from id3tree.reading.options import Options
from id3tree.reading.reader import Reading, read, read_table

__all__ = ["Options", "Reading", "read", "read_table"]
