"""Goes back over a fitted tree with its training rows, for the views that show the working."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from id3tree.arrays import FloatGrid, Floats, Ints
from id3tree.data.frame import Frame
from id3tree.data.hashes import fingerprint
from id3tree.data.rows import NEW, read_rows, rows_of
from id3tree.data.table import Table
from id3tree.data.targets import as_column, as_weights, known_labels
from id3tree.kernels.pessimistic import Training, hand_down
from id3tree.kernels.route import cell
from id3tree.learning.candidates import Candidates
from id3tree.learning.job import Job
from id3tree.schema import Schema
from id3tree.tree import Tree

NOT_THE_TRAINING_DATA = (
    "This is not the data that the model was trained on: {}. Pass the same X, y and "
    "sample_weight as to fit."
)


@dataclass(frozen=True)
class Visit:
    """A node, and the training rows that reach it."""

    node: int
    rows: Ints
    weights: Floats


class Review:
    """A tree, and the table that it was learned from."""

    def __init__(self, tree: Tree, table: Table) -> None:
        self.tree, self.table = tree, table
        self.job = Job(table, tree.settings)
        rows = rows_of(table, tree.tested)
        self._training = Training(
            tree.splits, tree.routes, rows, table.labels, self.job.n_classes, False
        )

    @classmethod
    def of(cls, tree: Tree, X: Any, y: Any, sample_weight: Any = None) -> "Review":
        """Check that these are the training rows, in any order or as a table of counts."""
        table = _table_like(tree.schema, X, y, sample_weight)
        if not np.allclose(table.totals, tree.counts[0], rtol=1e-9, atol=0):
            sizes = (
                f"its classes have other counts ({table.weights.sum():,g} rows, against "
                f"{tree.sizes[0]:,g})"
            )
            raise ValueError(NOT_THE_TRAINING_DATA.format(sizes))
        review = cls(tree, table)
        if fingerprint(table, review.job.engine) != tree.fingerprint:
            raise ValueError(NOT_THE_TRAINING_DATA.format("some of its cells differ"))
        return review

    def visit(self, node: Any) -> Visit:
        if (
            isinstance(node, bool)
            or not isinstance(node, Integral)
            or not 0 <= int(node) < len(self.tree)
        ):
            raise ValueError(
                f"There is no node {node!r}. The ids run from 0 to {len(self.tree) - 1}."
            )
        visit = self._root()
        for step in self.tree.path(int(node))[1:]:
            visit = self._children(visit)[self.tree.children(visit.node).index(step)]
        return visit

    def visits(self) -> Iterator[Visit]:
        """Every node, in reading order."""
        stack = [self._root()]
        while stack:
            visit = stack.pop()
            yield visit
            if not self.tree.is_leaf[visit.node]:
                stack.extend(reversed(self._children(visit)))

    def candidates(self, visit: Visit) -> Candidates:
        return Candidates(self.job, visit.rows, visit.weights)

    def known_counts(self, visit: Visit, tree: Tree, node: int = 0) -> FloatGrid:
        """The branch-by-class table of a test, in this tree or in a stump, without shared rows."""
        if tree is self.tree:
            training = self._training
            return self.job.engine.run(hand_down, training, node, visit.rows, visit.weights).known
        values = self.table.values(tree.splits["feature"][0], visit.rows)
        shared = np.isnan(values) & tree.settings.fractional
        unknown = np.bincount(
            self.table.labels[visit.rows[shared]], visit.weights[shared], self.job.n_classes
        )
        return np.maximum(tree.counts[1:] - np.outer(tree.fractions[1:], unknown), 0).round(12)

    def _root(self) -> Visit:
        return Visit(0, np.arange(len(self.table), dtype=np.int32), np.array(self.table.weights))

    def _children(self, visit: Visit) -> list[Visit]:
        groups = self.job.engine.run(
            hand_down, self._training, visit.node, visit.rows, visit.weights
        )
        starts = groups.starts.tolist()
        return [
            Visit(child, groups.rows[start:stop], groups.weights[start:stop])
            for child, start, stop in zip(
                self.tree.children(visit.node), starts, starts[1:], strict=False
            )
        ]


def _table_like(schema: Schema, X: Any, y: Any, sample_weight: Any) -> Table:
    """The rows, typed and coded as the model's own were."""
    frame = Frame(X)
    weights = as_weights(sample_weight, frame.n_rows, frame.index)
    kept = np.flatnonzero(weights)
    labels = known_labels(as_column(y, "y", frame.n_rows, frame.index)[kept], schema.labels)
    if (labels < 0).any():
        raise ValueError(NOT_THE_TRAINING_DATA.format("y has other classes"))
    used = [place for place, feature in enumerate(schema.features) if not feature.ignored]
    rows = read_rows(frame, schema, used)
    codes = np.zeros((sum(feature.is_category for feature in schema.features), len(kept)), np.int32)
    categories, columns = iter(codes), []
    for place, feature in enumerate(schema.features):
        column = np.zeros(len(kept)) if feature.ignored else cell(rows, kept, place)
        new_gaps = not feature.has_missing and np.isnan(column).any()
        if new_gaps or (feature.is_category and (column == NEW).any()):
            raise ValueError(
                NOT_THE_TRAINING_DATA.format(f"column {feature.name!r} has other values")
            )
        if feature.is_category:
            out = next(categories)
            out[:], column = np.nan_to_num(column, nan=len(feature.values)), out
        columns.append(column)
    return Table(schema, columns, codes, labels, weights[kept])
