"""Folds for cross-validation that divide people, and not the rows of a table of counts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from id3tree.arrays import Floats, Hashes, Ints
from id3tree.data.hashes import hash_rows
from id3tree.data.table import Table
from id3tree.kernels.engine import Engine


class Weighted(NamedTuple):
    rows: Ints
    weights: Floats


class DistinctRows:
    """A table's different rows, each with the weight of all its copies.

    Their order depends on their contents alone. So rows in any order, and a table of their
    counts, are dealt into the same folds.
    """

    def __init__(self, table: Table, engine: Engine) -> None:
        hashes, rows, copy_of = np.unique(
            hash_rows(table, engine), return_index=True, return_inverse=True
        )
        self.all = Weighted(rows.astype(np.int32), np.bincount(copy_of, table.weights))
        self._hashes: Hashes = hashes
        self._labels = table.labels[rows].astype(np.int16)
        self._people = np.bincount(copy_of, np.maximum(np.rint(table.weights / table.unit), 1))

    def folds(self, n_folds: int, repeat: int = 0) -> Iterator[tuple[Weighted, Weighted]]:
        """The rows to learn from and the rows to test on, for each fold that has both."""
        order = np.argsort(self._hashes * np.uint64(pow(0x2545F4914F6CDD1D, repeat, 2**64)))
        order = order[np.argsort(self._labels[order], kind="stable")].astype(np.int32)
        for fold in range(n_folds):
            training, held_out = self._deal(order, fold, n_folds)
            if len(training.rows) and len(held_out.rows):
                yield training, held_out

    def _deal(self, order: Ints, fold: int, n_folds: int) -> tuple[Weighted, Weighted]:
        """Deal the people out like cards, class after class, and hold out one hand.

        Each fold starts afresh, so that none of these arrays is held while its tree grows.
        """
        rows, people = self.all.rows[order], self._people[order]
        odd = people % n_folds
        first_seat = np.cumsum(odd) - odd
        held = people // n_folds + ((fold - first_seat) % n_folds < odd)
        each = self.all.weights[order] / people
        learn, test = held < people, held > 0
        return (
            Weighted(rows[learn], (each * (people - held))[learn]),
            Weighted(rows[test], (each * held)[test]),
        )
