"""Hashes of rows, which find equal rows and recognise a table without keeping it."""

import numpy as np

from id3tree.data.table import Table
from id3tree.engine.hashing import ODD, hash_codes, hash_numbers
from id3tree.engine.runner import Engine
from id3tree.utils.arrays import Hashes

# This many hashes stay in the processor's cache while each column is hashed into them.
BLOCK = 1 << 15


def hash_rows(table: Table, engine: Engine) -> Hashes:
    """A hash of each row's label, and of its cells in the columns that are not set aside."""
    hashes = (table.labels + 1).astype(np.uint64) * ODD

    def hash_block(start: int) -> None:
        block, slot = hashes[start : start + BLOCK], -1
        for feature, column in zip(table.schema.features, table.columns, strict=True):
            slot += feature.is_category
            if feature.ignored:
                continue
            if feature.is_category:
                engine.run(hash_codes, table.codes, slot, start, block)
            else:
                values = np.ascontiguousarray(column[start : start + BLOCK], np.float64)
                engine.run(hash_numbers, values, block)

    engine.map(len(table) * len(table.columns), hash_block, range(0, len(table), BLOCK))
    return hashes


def fingerprint(table: Table, engine: Engine) -> int:
    """A checksum that is the same for the rows in any order, and for a table of their counts."""
    # The scale is odd, so that no bit of a hash is shifted out.
    copies = np.minimum(table.weights * (1_000_003 / table.unit) + 0.5, 2.0**62).astype(np.int64)
    return int(hash_rows(table, engine) @ copies.view(np.uint64))
