"""Goes back over a fitted tree with its training rows, for the views that show the working."""

from dataclasses import replace
from typing import Any

import numpy as np

from id3tree.data.frame import Frame
from id3tree.data.hashes import fingerprint
from id3tree.data.rows import NEW, find_columns, read_rows, rows_of
from id3tree.data.schema import Schema
from id3tree.data.table import Table, encode_category, row_names
from id3tree.data.targets import as_column, as_weights, known_labels
from id3tree.engine.route import cell
from id3tree.engine.split_rows import Training, split_rows
from id3tree.learners import learner_of
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.candidates import Candidates
from id3tree.tree.structure import Tree
from id3tree.tree.visits import TrainingRows, Visit
from id3tree.utils.arrays import FloatGrid

NOT_THE_TRAINING_DATA = (
    "This is not the data that the model was trained on: {}. Pass the same X, y and "
    "sample_weight as to fit."
)


class Review(TrainingRows):
    """A tree, the table that it was learned from, and the learner that made it."""

    def __init__(self, tree: Tree, table: Table) -> None:
        self.builder = TreeBuilder(learner_of(tree), table)
        super().__init__(tree, table, self.builder.engine)

    @classmethod
    def of(cls, tree: Tree, X: Any, y: Any, sample_weight: Any = None) -> "Review":
        """Check that these are the training rows, in any order or as a table of counts."""
        table = _table_like(tree.schema, X, y, sample_weight, learner_of(tree).is_binary)
        if not np.allclose(table.totals, tree.counts[0], rtol=1e-9, atol=0):
            sizes = (
                f"its classes have other counts ({table.weights.sum():,g} rows, against "
                f"{tree.sizes[0]:,g})"
            )
            raise ValueError(NOT_THE_TRAINING_DATA.format(sizes))
        review = cls(tree, table)
        if fingerprint(table, review.engine) != tree.origin.fingerprint:
            raise ValueError(NOT_THE_TRAINING_DATA.format("some of its cells differ"))
        return review

    def visit(self, node: Any) -> Visit:
        return super().visit(self.tree.checked_id(node))

    def candidates(self, visit: Visit) -> Candidates:
        return Candidates(self.builder, visit.rows, visit.weights)

    def known_counts(self, visit: Visit, stump: Tree) -> FloatGrid:
        """A stump's table of counts on a node's rows, without those that it shares."""
        if not stump.shares_rows:
            return stump.counts[1:]
        rows, labels = rows_of(self.table, stump.tested, visit.rows), self.table.labels[visit.rows]
        training = Training(stump.splits, stump.routes, rows, labels, self.builder.n_classes, False)
        everyone = np.arange(len(labels), dtype=np.int32)
        return self.engine.run(split_rows, training, 0, everyone, visit.weights).known


def _table_like(schema: Schema, X: Any, y: Any, sample_weight: Any, whole_scales: bool) -> Table:
    """The rows, typed and coded as the model's own were."""
    frame = Frame(X)
    weights = as_weights(sample_weight, frame.n_rows, frame.index)
    kept = np.flatnonzero(weights)
    labels = known_labels(as_column(y, "y", frame.n_rows, frame.index)[kept], schema.labels)
    if (labels < 0).any():
        raise ValueError(NOT_THE_TRAINING_DATA.format("y has other classes"))
    used = [place for place, feature in enumerate(schema.features) if not feature.ignored]
    # The model has no values of the categories that it does not test, so those are coded afresh.
    afresh = [i for i in used if schema.features[i].is_category and not schema.features[i].values]
    places = dict(zip(used, find_columns(frame, schema, used), strict=True))
    rows = read_rows(frame, schema, sorted(set(used) - set(afresh)))
    codes = np.zeros((sum(feature.is_category for feature in schema.features), len(kept)), np.int32)
    _, notations = frame.reading or (None, {})
    categories, features, columns = iter(codes), list(schema.features), []
    for place, feature in enumerate(schema.features):
        column = next(categories) if feature.is_category else np.zeros(len(kept))
        if place in places and feature.is_category and not feature.values:
            given = frame.column(places[place])[kept]
            notation = notations.get(feature.name, feature.notation)
            features[place] = encode_category(
                feature.name, given, column, weights[kept], whole_scales, notation
            )
        elif place in places:
            cells = cell(rows, kept, place)
            has_new_gaps = not feature.has_missing and np.isnan(cells).any()
            if has_new_gaps or (feature.is_category and (cells == NEW).any()):
                raise ValueError(
                    NOT_THE_TRAINING_DATA.format(f"column {feature.name!r} has other values")
                )
            column[:] = (
                np.nan_to_num(cells, nan=len(feature.values)) if feature.is_category else cells
            )
        columns.append(column)
    names, schema = row_names(frame, schema, kept), replace(schema, features=tuple(features))
    return Table(schema, columns, codes, labels, weights[kept], row_names=names)
