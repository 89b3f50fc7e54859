"""Applies the tests of a tree that is already grown to training rows."""

from typing import NamedTuple

import numpy as np

from id3tree.engine.partition import count_branches, move_samples, new_shelves
from id3tree.engine.presort import copy_row
from id3tree.engine.records import Routes, Splits
from id3tree.engine.route import Rows, branch_of, cell
from id3tree.engine.state import Samples
from id3tree.utils.arrays import FloatGrid, Floats, Ints, Longs
from id3tree.utils.jit import allocating_helper, kernel


class Training(NamedTuple):
    """A tree's tests, and the rows to send through them."""

    splits: Splits
    routes: Routes
    rows: Rows
    labels: Ints
    n_classes: int
    # Whether each value that takes an "other" branch makes a group of its own.
    itemise: bool


class Groups(NamedTuple):
    """A node's rows, in one group for each branch and one for each itemised value."""

    bounds: Longs
    rows: Ints
    weights: Floats
    known: FloatGrid  # the class counts before any shared rows are added
    counts: FloatGrid


@kernel
def split_rows(training: Training, node: int, rows: Ints, weights: Floats) -> Groups:
    """Apply a node's test to some rows."""
    return _split_rows(training, node, rows, weights)


@kernel
def count_leaves(training: Training, top: int, rows: Ints, weights: Floats) -> FloatGrid:
    """The class counts that the leaves below `top` would have, were it to take these rows."""
    stack, leaves = [(top, rows, weights)], []
    while stack:
        node, rows, weights = stack.pop()
        groups, split = _split_rows(training, node, rows, weights), training.splits[node]
        for group in range(len(groups.counts)):
            child = int(split["first_child"]) + group
            start, stop = groups.bounds[group], groups.bounds[group + 1]
            if group < split["n_children"] and training.splits[child]["n_children"] > 0:
                stack.append((child, groups.rows[start:stop], groups.weights[start:stop]))
            else:
                leaves.append(groups.counts[group])
    counts = np.empty((len(leaves), training.n_classes))
    for leaf in range(len(leaves)):
        copy_row(leaves[leaf], counts, leaf)
    return counts


@allocating_helper
def _split_rows(training: Training, node: int, rows: Ints, weights: Floats) -> Groups:
    split, table = training.splits[node], training.rows
    groups, labels = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32)
    n_groups, highest = int(split["n_children"]), -1
    for i in range(len(rows)):
        value, labels[i] = cell(table, rows[i], split["feature"]), training.labels[rows[i]]
        groups[i] = branch_of(split, training.routes, value)
        if training.itemise and groups[i] == split["other"]:
            highest = max(highest, int(value))
    if highest >= 0:
        group_of = np.zeros(highest + 1, np.int64)
        for i in range(len(rows)):
            if groups[i] == split["other"]:
                code = int(cell(table, rows[i], split["feature"]))
                if group_of[code] == 0:
                    group_of[code] = n_groups
                    n_groups += 1
                groups[i] = group_of[code]

    known, unsorted = np.zeros((n_groups, training.n_classes)), np.empty((0, 0), np.int64)
    shelves = new_shelves(n_groups)
    n_shared = count_branches(groups, labels, weights, known, 0, shelves.bounds)
    n, counts = shelves.bounds[-1], known.copy()
    source = Samples(rows, labels, weights, unsorted, False, False)
    target = Samples(
        np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n), unsorted, False, False
    )
    move_samples(groups, source, target, shelves, n_shared, counts, np.empty(len(rows), np.int32))
    return Groups(shelves.bounds, target.rows, target.weights, known, counts)
