"""C4.5's estimate of the errors that a subtree would make on new rows."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from id3tree.arrays import FloatGrid, Floats, Ints, Longs
from id3tree.kernels.compiler import allocating_helper, helper, kernel
from id3tree.kernels.criteria import mass_of, size_of
from id3tree.kernels.route import Rows, branch_of, cell
from id3tree.records import SHARED, Routes, Splits


class Pessimism(NamedTuple):
    confidence: float
    z: float  # the normal deviate that has `confidence` above it
    class_weight: Floats  # scaled so that a row weighs 1


def pessimism_at(confidence: float, class_weight: Floats) -> Pessimism:
    return Pessimism(float(confidence), NormalDist().inv_cdf(1 - confidence), class_weight)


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
    """A node's rows, sorted into one group for each branch and one for each itemised value."""

    starts: Longs
    rows: Ints
    weights: Floats
    known: FloatGrid  # the class counts before any shared rows are added
    counts: FloatGrid


@helper
def estimated_errors(n: float, errors: float, confidence: float, z: float) -> float:
    """The upper end of the confidence interval for a leaf's errors.

    >>> round(estimated_errors(16, 1, 0.25, 0.67449), 4)
    2.4757
    """
    if n <= 0:
        return 0.0
    whole = max(errors, 1.0)
    a = whole + 0.5
    if a >= n:
        upper = max(n, whole)
    else:
        upper = n * (a + z * z / 2 + z * math.sqrt(a * (1 - a / n) + z * z / 4)) / (n + z * z)
    if errors >= 1:
        return upper
    # The normal approximation is poor below one error, where the exact bound for none is known.
    flawless = n * (1 - confidence ** (1 / n))
    return flawless + errors * (upper - flawless)


@helper
def leaf_estimate(counts: Floats, pessimism: Pessimism) -> float:
    n, right = mass_of(counts, pessimism.class_weight), 0.0
    for label in range(len(counts)):
        right = max(right, counts[label] * pessimism.class_weight[label])
    return estimated_errors(n, n - right, pessimism.confidence, pessimism.z)


@kernel
def leaf_estimates(counts: FloatGrid, pessimism: Pessimism) -> Floats:
    estimates = np.empty(len(counts))
    for leaf in range(len(counts)):
        estimates[leaf] = leaf_estimate(counts[leaf], pessimism)
    return estimates


@kernel
def subtree_estimate(
    training: Training, top: int, rows: Ints, weights: Floats, pessimism: Pessimism
) -> float:
    """The estimate for the subtree at `top`, were it to take these rows."""
    total = 0.0
    stack = [(top, rows, weights)]
    while stack:
        node, rows, weights = stack.pop()
        groups, split = _group(training, node, rows, weights), training.splits[node]
        for group in range(len(groups.counts)):
            child = int(split["first_child"]) + group
            start, stop = groups.starts[group], groups.starts[group + 1]
            if group < split["n_children"] and training.splits[child]["n_children"] > 0:
                stack.append((child, groups.rows[start:stop], groups.weights[start:stop]))
            else:
                total += leaf_estimate(groups.counts[group], pessimism)
    return total


@kernel
def hand_down(training: Training, node: int, rows: Ints, weights: Floats) -> Groups:
    """Apply a node's test to some rows, sharing out those whose value is missing."""
    return _group(training, node, rows, weights)


@allocating_helper
def _group(training: Training, node: int, rows: Ints, weights: Floats) -> Groups:
    split, labels = training.splits[node], training.labels
    table, feature = training.rows, split["feature"]
    groups = np.empty(len(rows), np.int64)
    n_groups, n_shared, highest = int(split["n_children"]), 0, -1
    for i in range(len(rows)):
        groups[i] = branch_of(split, training.routes, cell(table, rows[i], feature))
        n_shared += int(groups[i] == SHARED)
        if training.itemise and groups[i] == split["other"]:
            highest = max(highest, int(cell(table, rows[i], feature)))
    if highest >= 0:
        group_of = np.zeros(highest + 1, np.int64)
        for i in range(len(rows)):
            if groups[i] == split["other"]:
                value = int(cell(table, rows[i], feature))
                if group_of[value] == 0:
                    group_of[value] = n_groups
                    n_groups += 1
                groups[i] = group_of[value]

    known, cursors = np.zeros((n_groups, training.n_classes)), np.zeros(n_groups, np.int64)
    for i in range(len(rows)):
        if groups[i] != SHARED:
            known[groups[i], labels[rows[i]]] += weights[i]
            cursors[groups[i]] += 1
    starts, sizes = np.zeros(n_groups + 1, np.int64), np.empty(n_groups)
    for group in range(n_groups):
        sizes[group] = size_of(known[group])
        starts[group + 1] = starts[group] + cursors[group] + (n_shared if sizes[group] > 0 else 0)
        cursors[group] = starts[group]

    result = Groups(
        starts, np.empty(starts[-1], np.int32), np.empty(starts[-1]), known, known.copy()
    )
    all_known = size_of(sizes)
    for i in range(len(rows)):
        if groups[i] != SHARED:
            result.rows[cursors[groups[i]]], result.weights[cursors[groups[i]]] = (
                rows[i],
                weights[i],
            )
            cursors[groups[i]] += 1
            continue
        for group in range(n_groups):
            if sizes[group] > 0:
                part = weights[i] * (sizes[group] / all_known)
                result.rows[cursors[group]], result.weights[cursors[group]] = rows[i], part
                result.counts[group, labels[rows[i]]] += part
                cursors[group] += 1
    return result
