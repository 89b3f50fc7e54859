"""One learner's work on one table: from the table to the engine's arrays, and back to a tree."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from id3tree.data.folds import Weighted
from id3tree.data.hashes import fingerprint
from id3tree.data.table import Table
from id3tree.engine.criteria import new_scratch, score_split
from id3tree.engine.presort import make_keys, rank_keys
from id3tree.engine.runner import Engine
from id3tree.engine.state import (
    CANDIDATE,
    CATEGORY,
    COLUMN,
    NUMBER,
    ORDERED,
    UNUSED,
    Columns,
    Nodes,
    Samples,
)
from id3tree.learners.thresholds import halfway, round_date
from id3tree.tree.structure import Tree
from id3tree.utils import limits
from id3tree.utils.arrays import Array, FloatGrid, Floats, Ints, Record

if TYPE_CHECKING:
    from id3tree.learners.base import Learner

# What a cell of numbers costs, next to a category's, when deciding whether to compile.
NUMBER_EFFORT = 4


class TreeBuilder:
    def __init__(self, learner: "Learner", table: Table, n_jobs: int | None = None) -> None:
        self.learner, self.table = learner, table
        self.n_classes = len(table.schema.classes)
        self.decision = learner.decision_rule(table)
        self.splitter = learner.splitter(table, self.decision.class_weight)
        self.has_equal_classes = {*self.decision.class_weight.tolist()} == {1.0}
        self.origin = learner.origin()
        self.columns = _columns(table, dict(self.decision.directions))
        kinds = self.columns.info["kind"]
        self.numbers = np.flatnonzero(kinds == NUMBER).tolist()
        self.usable = np.flatnonzero(kinds != UNUSED).tolist()
        most_values = int(self.columns.info["n_values"].max())
        what, advice = "values × classes in a column", "Leave that column out, or group its values."
        limits.check(most_values * self.n_classes, limits.MAX_COUNTS, what, advice)
        self.engine = Engine(self.work(len(table)), n_jobs)

    def work(self, n_rows: int) -> int:
        """What it takes to grow one tree, which decides whether compiling pays."""
        return n_rows * (len(self.usable) + (NUMBER_EFFORT - 1) * len(self.numbers))

    @cached_property
    def start(self) -> Tree | None:
        """The partly grown tree that growth starts from, if the user gave one."""
        return self.learner.plant(self)

    def presort(self, rows: Ints | None = None, weights: Floats | None = None) -> Samples:
        """Sort each column of numbers, for the whole table or for some of its rows."""
        table, engine = self.table, self.engine
        which = slice(None) if rows is None else rows
        labels = table.labels[which].copy()
        weights = np.array(table.weights[which] if weights is None else weights)
        entries = np.empty((len(self.numbers), len(labels)), np.int64)
        label_bits = (self.n_classes - 1).bit_length()
        low_bits = label_bits + len(labels).bit_length()

        def sort(slot: int) -> None:
            values = np.ascontiguousarray(table.columns[self.numbers[slot]][which], np.float64)
            keys = entries[slot]
            lost = engine.run(make_keys, values, labels, label_bits, low_bits, keys)
            keys.sort()
            engine.run(rank_keys, values, label_bits, low_bits, lost, keys)

        engine.map(entries.size, sort, range(len(entries)))
        rows = np.arange(len(table), dtype=np.int32) if rows is None else rows.astype(np.int32)
        unweighted = bool((weights == 1).all())
        is_whole = self.has_equal_classes and (unweighted or bool((weights % 1 == 0).all()))
        return Samples(rows, labels, weights, entries, unweighted, is_whole)

    def presort_apart(self, parts: list[Weighted]) -> Samples:
        """The samples of several nodes, side by side."""
        each = [self.presort(*part) for part in parts]
        for own, start in zip(each[1:], np.cumsum([len(own.rows) for own in each]), strict=False):
            own.entries[:] += start
        return Samples(
            np.concatenate([own.rows for own in each]),
            np.concatenate([own.labels for own in each]),
            np.concatenate([own.weights for own in each]),
            np.hstack([own.entries for own in each]),
            all(own.unweighted for own in each),
            all(own.is_whole for own in each),
        )

    def set_thresholds(self, nodes: Nodes, roughly: bool = False) -> None:
        """Growth knows a cut by the rows on either side of it. Put a number between them.

        `roughly` is for a tree that nobody reads, where halfway does as well as a round number.
        """
        splits, spans = nodes.splits, nodes.spans
        is_number = self.columns.info["kind"][splits["feature"]] == NUMBER
        cuts = ((splits["n_children"] > 0) & is_number & ~spans["is_given"]).nonzero()[0]
        place = self._halfway if roughly else self.thresholds_between
        splits["threshold"][cuts] = place(
            splits["feature"][cuts], spans["row_below"][cuts], spans["row_above"][cuts]
        )

    def _halfway(self, features: Array, below: Array, above: Array) -> Floats:
        low, high = np.empty((2, len(features)))
        for feature in np.unique(features):
            own, column = features == feature, self.table.columns[feature]
            low[own], high[own] = column[below[own]], column[above[own]]
        return halfway(low, high)

    def thresholds_between(self, features: Array, below: Array, above: Array) -> Floats:
        """A threshold for each pair of rows. Above the last known value, it is infinity."""
        found, table, place = [], self.table, self.learner.threshold
        for feature, lower, upper in zip(
            features.tolist(), below.tolist(), above.tolist(), strict=True
        ):
            column = table.columns[feature]
            low, high = float(column.item(lower)), float(column.item(upper))
            if math.isnan(high):
                found.append(math.inf)
            elif table.schema.features[feature].kind == "date":
                found.append(round_date(low, high))
            else:
                found.append(place(low, high, 7 if column.dtype.char == "f" else 15))
        return self.learner.move_thresholds(table, features, np.array(found))

    def score(self, counts: Floats, known: FloatGrid) -> Record:
        """A CANDIDATE for a test that is in place, from its node's counts and its branches' own."""
        test, unknown = np.zeros(1, CANDIDATE)[0], np.maximum(counts - known.sum(axis=0), 0)
        score_split(known, unknown, self.splitter, new_scratch(*known.shape), test)
        return test

    def as_tree(self, nodes: tuple[Array, ...]) -> Tree:
        splits, routes, notes, *_, counts = nodes
        new_values = self.learner.new_values
        return Tree(
            self.table.schema, splits, routes, notes, counts, self.decision, new_values, self.origin
        )

    def finish(self, nodes: Nodes) -> Tree:
        """The tree of the nodes that the root reaches, which knows its training rows."""
        if not self.origin.fingerprint:
            self.origin = self.origin._replace(fingerprint=fingerprint(self.table, self.engine))
        self.set_thresholds(nodes)
        return self.as_tree(nodes).renumbered()


def _columns(table: Table, directions: dict[int, int]) -> Columns:
    info, n_numbers, n_categories = [], 0, 0
    for place, feature in enumerate(table.schema.features):
        if feature.is_category:
            kind, slot = ORDERED if feature.ordered else CATEGORY, n_categories
            n_categories += 1
        else:
            kind, slot = NUMBER, n_numbers
            n_numbers += not feature.ignored
        kind, n_values = (UNUSED, 0) if feature.ignored else (kind, len(feature.values))
        info.append((kind, slot, n_values, feature.has_missing, directions.get(place, 0)))
    return Columns(np.array(info, COLUMN), table.codes)
