"""How well a learner does on rows that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from id3tree.data.folds import DistinctRows
from id3tree.data.rows import rows_of
from id3tree.data.table import Table
from id3tree.engine.runner import Engine
from id3tree.learners import Learner
from id3tree.tree.prediction import Prediction
from id3tree.utils.arrays import FloatGrid


@dataclass(frozen=True)
class Validation:
    n_folds: int
    # The weight of the held-out rows, by true class and by predicted class.
    confusion: FloatGrid

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def baseline(self) -> float:
        """The accuracy of always guessing the most common class."""
        return float(self.confusion.sum(axis=1).max() / self.confusion.sum())


def cross_validate(
    table: Table,
    learner: Learner,
    n_folds: int = 10,
    on_fold: Callable[[], object] | None = None,
) -> Validation | None:
    """Stratified cross-validation, or None for a single row. `on_fold` hears of each fold's end."""
    confusion, done = np.zeros((len(table.schema.classes),) * 2), 0
    distinct = DistinctRows(table, Engine(len(table) * len(table.columns)))
    for training, held_out in distinct.folds(n_folds):
        tree, test = learner.fit(table.take(*training)), table.take(*held_out)
        answers = Prediction(tree, rows_of(test, tree.tested)).answers()
        np.add.at(confusion, (test.labels, answers), test.weights)
        done += 1
        if on_fold:
            on_fold()
    return Validation(done, confusion) if done else None
