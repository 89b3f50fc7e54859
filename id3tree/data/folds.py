"""Stratified folds for cross-validation. A row of weight 3 is three rows, which folds may part."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from id3tree.data.hashes import hash_rows
from id3tree.data.table import Table
from id3tree.engine.runner import Engine
from id3tree.utils.arrays import Floats, Hashes, Ints


class Weighted(NamedTuple):
    rows: Ints
    weights: Floats


class DistinctRows:
    """A table's different rows, each with the weight of all its copies.

    Their order depends on their contents alone. So rows in any order, and a table of their
    counts, fall into the same folds.
    """

    def __init__(self, table: Table, engine: Engine) -> None:
        hashes, rows, copy_of = np.unique(
            hash_rows(table, engine), return_index=True, return_inverse=True
        )
        self.all = Weighted(rows.astype(np.int32), np.bincount(copy_of, table.weights))
        self._hashes: Hashes = hashes
        self._labels = table.labels[rows].astype(np.int16)
        self._copies = np.bincount(copy_of, np.maximum(np.rint(table.weights / table.unit), 1))

    def folds(self, n_folds: int, repeat: int = 0) -> Iterator[tuple[Weighted, Weighted]]:
        """The rows to learn from and the rows to test on, for each fold that has both."""
        order = np.argsort(self._hashes * np.uint64(pow(0x2545F4914F6CDD1D, repeat, 2**64)))
        order = order[np.argsort(self._labels[order], kind="stable")].astype(np.int32)
        for fold in range(n_folds):
            training, held_out = self._fold(order, fold, n_folds)
            if len(training.rows) and len(held_out.rows):
                yield training, held_out

    def _fold(self, order: Ints, fold: int, n_folds: int) -> tuple[Weighted, Weighted]:
        """Number the copies of all the rows, class by class, and hold out every `n_folds`-th.

        Each fold starts afresh, so that none of these arrays is held while its tree grows.
        """
        rows, copies = self.all.rows[order], self._copies[order]
        left_over = copies % n_folds
        first = np.cumsum(left_over) - left_over
        held = copies // n_folds + ((fold - first) % n_folds < left_over)
        each = self.all.weights[order] / copies
        learn, test = held < copies, held > 0
        return (
            Weighted(rows[learn], (each * (copies - held))[learn]),
            Weighted(rows[test], (each * held)[test]),
        )
