"""A tree's answers for new rows."""

import warnings
from typing import Any

import numpy as np

from id3tree.data.frame import Frame, listed
from id3tree.data.rows import NEW, read_rows
from id3tree.engine.route import Paths, Rows, blend, cell, count_visits, descend
from id3tree.engine.runner import Engine
from id3tree.tree.structure import NewValues, Tree
from id3tree.utils.arrays import Array, FloatGrid, Floats, Ints, Longs

# Routing a row costs about as much as this many cells of growing.
ROW_EFFORT = 8
# A column is not lost for being empty in fewer rows than this.
FEWEST_TO_WARN = 3


class Prediction:
    """Where some rows end in a tree, and what it answers."""

    def __init__(self, tree: Tree, rows: Rows, n_jobs: int | None = None) -> None:
        self.tree, self.rows = tree, rows
        work = rows.n_rows * ROW_EFFORT
        self.engine = Engine(work, n_jobs)
        self.ends: Longs = np.zeros(rows.n_rows, np.int64)
        self.engine.spread(work, descend, tree.splits, tree.routes, rows, self.ends)

    @classmethod
    def of(cls, tree: Tree, X: Any, n_jobs: int | None = None) -> "Prediction":
        frame = X if isinstance(X, Frame) else Frame(X)
        new = np.nan if tree.new_values == NewValues.MISSING else NEW
        return cls(tree, read_rows(frame, tree.schema, tree.tested, new, n_jobs), n_jobs)

    def warn_of_lost_columns(self) -> None:
        """A column that has no known value in a whole batch was probably lost on the way here."""
        n_rows, features, lost = self.rows.n_rows, self.tree.schema.features, []
        for place in self.tree.tested if n_rows >= FEWEST_TO_WARN else ():
            first, feature = cell(self.rows, 0, place), features[place]
            if first != first or (feature.is_category and first == NEW):
                cells = cell(self.rows, np.arange(n_rows), place)
                is_new = (cells == NEW) & feature.is_category
                # By chance, that many rows would all be missing less than once in a hundred.
                is_odd = is_new.any() or feature.missing_share**n_rows < 0.01
                lost += [feature.name] * bool(is_odd and (is_new | np.isnan(cells)).all())
        if lost:
            warnings.warn(
                f"In all {n_rows:,} rows, {listed(lost)} is missing or has a value that the model "
                "never saw. The answers do not use it. Is the column as it was in training?",
                stacklevel=4,
            )

    def probabilities(self, rows: Longs | None = None) -> FloatGrid:
        """For all the rows, or for some."""
        found = self.tree.probabilities.take(self.ends if rows is None else self.ends[rows], axis=0)
        shared = self.shared()
        places = shared if rows is None else np.flatnonzero(np.isin(rows, shared))
        if len(places):
            found[places] = self._blend(places if rows is None else rows[places])
        return found

    def answers(self) -> Array:
        """Each row's class, as a place in `schema.classes`."""
        answers = self.tree.answers.take(self.ends)
        if len(shared := self.shared()):
            answers[shared] = self.tree.decision.answers(self._blend(shared))
        return answers

    def shared(self) -> Longs:
        """The rows that a missing value divides among branches."""
        if not self.tree.shares_rows:
            return self.ends[:0]
        stopped = np.flatnonzero(~self.tree.is_leaf[self.ends])
        features = self.tree.splits["feature"][self.ends[stopped]]
        return stopped[np.isnan(cell(self.rows, stopped, features))]

    def endings(self, labels: Ints, weights: Floats, n_classes: int) -> FloatGrid:
        """The class counts of the rows, and parts of rows, that end at each node."""
        counts = self.visits(labels, weights, n_classes)
        ended = counts - self.tree.passed_on(counts)
        return np.where(ended > 1e-12 * counts, ended, 0)

    def visits(self, labels: Ints, weights: Floats, n_classes: int = 0) -> FloatGrid:
        """The class counts of these rows at every node. Rows with a label of -1 are left out."""
        counts = np.zeros((len(self.tree), n_classes or len(self.tree.schema.classes)))
        self.engine.run(count_visits, self._paths(), self.rows, labels, np.array(weights), counts)
        return counts

    def parts(self) -> Floats:
        """For a single row, how much of it reaches each node."""
        return self.visits(np.zeros(1, np.int32), np.ones(1))[:, 0]

    def _blend(self, shared: Longs) -> FloatGrid:
        blended = np.zeros((len(shared), len(self.tree.schema.classes)))
        work = len(shared) * ROW_EFFORT
        self.engine.spread(
            work, blend, self._paths(), self.tree.probabilities, self.rows, shared, blended
        )
        return blended

    def _paths(self) -> Paths:
        tree = self.tree
        return Paths(tree.splits, tree.routes, tree.fractions, np.zeros(len(tree), np.int32), 0)
