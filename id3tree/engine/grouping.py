"""Gathers a category's values into the two groups that leave the least impurity.

Each way of searching is a list of moves. All the values start in one group, a move takes one value
across to the other, and the best moment along the way is kept.
"""

import math

import numpy as np

from id3tree.engine.constraints import Needs, is_admissible
from id3tree.engine.criteria import weighted_size
from id3tree.engine.presort import order_of
from id3tree.engine.running_impurity import size_times_impurity
from id3tree.engine.state import Splitter
from id3tree.utils.arrays import FloatGrid, Ints, Longs
from id3tree.utils.jit import allocating_helper

TRY_ALL_UP_TO = 10
LEADING_CLASSES = 8


@allocating_helper
def group_in_two(
    table: FloatGrid,
    ordered: bool,
    has_missing: bool,
    needs: Needs,
    splitter: Splitter,
    groups: Ints,
) -> float:
    """Put 0 or 1 in `groups` for each row of the table. Returns log₂ of the groupings there are."""
    n_values, n_classes = table.shape
    for value in range(n_values):
        groups[value] = 0
    if n_values == 2:
        groups[1] = 1
        return 0.0

    # Negated, so that the largest class sorts first.
    minus_totals, n_present = np.zeros(n_classes), 0
    for label in range(n_classes):
        for value in range(n_values):
            minus_totals[label] -= table[value, label] * splitter.class_weight[label]
        n_present += int(minus_totals[label] < 0)

    best = np.inf
    if ordered:
        moves = np.empty(n_values, np.int64)
        # The missing value, which comes last, may join either end.
        for shift in range(1 + int(has_missing)):
            for i in range(n_values):
                moves[i] = (i - shift) % n_values
            best = _try_moves(moves, table, needs, splitter, best, groups)
        return math.log2(n_values - 1)
    if n_present > 2 and n_values <= TRY_ALL_UP_TO:
        best = _try_moves(_every_grouping(n_values), table, needs, splitter, best, groups)
    else:
        # With two classes, the best grouping is a cut in the values ordered by one class's share
        # (Breiman and others, 1984). With more, each leading class's order is a good guess.
        shares = np.empty(n_values)
        for label in order_of(minus_totals)[
            : min(n_present, LEADING_CLASSES) if n_present > 2 else 1
        ]:
            for value in range(n_values):
                size = weighted_size(table[value], splitter.class_weight)
                shares[value] = table[value, label] / size if size > 0 else 0.0
            best = _try_moves(order_of(shares), table, needs, splitter, best, groups)
    return math.log2(2.0 ** (n_values - 1) - 1) if n_values < 50 else n_values - 1.0


@allocating_helper
def _every_grouping(n_values: int) -> Longs:
    """The Gray code, which reaches every subset by one move at a time."""
    moves = np.empty((1 << (n_values - 1)) - 1, np.int64)
    for step in range(len(moves)):
        value = 0
        while (step >> value) & 1:
            value += 1
        moves[step] = value
    return moves


@allocating_helper
def _try_moves(
    moves: Longs, table: FloatGrid, needs: Needs, splitter: Splitter, best: float, groups: Ints
) -> float:
    """Make the moves, and record in `groups` any grouping whose remainder is under `best`."""
    n_values, n_classes = table.shape
    sides, where = np.zeros((2, n_classes)), np.ones(n_values, np.int64)
    measure, class_weight = splitter.criterion.impurity, splitter.class_weight
    for value in range(n_values):
        for label in range(n_classes):
            sides[1, label] += table[value, label]

    tie, n_moves = splitter.tie * weighted_size(sides[1], class_weight), 0
    for step in range(len(moves)):
        value = moves[step]
        for label in range(n_classes):
            sides[where[value], label] -= table[value, label]
            sides[1 - where[value], label] += table[value, label]
        where[value] ^= 1
        after = size_times_impurity(measure, sides[0], class_weight)
        after += size_times_impurity(measure, sides[1], class_weight)
        if after < best - tie and is_admissible(sides, needs, splitter):
            best, n_moves = after, step + 1

    if n_moves > 0:
        for step in range(n_moves, len(moves)):
            where[moves[step]] ^= 1
        for value in range(n_values):
            groups[value] = where[value] ^ where[0]
    return best
