"""Gathers a category's values into the two groups that gain most.

Each way of searching is a list of moves. All the values start in one group, a move takes one value
across to the other, and the best moment along the way is kept.
"""

import numpy as np

from id3tree.arrays import FloatGrid, Ints, Longs
from id3tree.kernels.compiler import allocating_helper, helper
from id3tree.kernels.criteria import enough, improvement, mass_of, size_of
from id3tree.kernels.entries import order_of
from id3tree.kernels.state import Rules

TRY_ALL_UP_TO = 10
LEADING_CLASSES = 8


@allocating_helper
def group_in_two(
    table: FloatGrid, ordered: bool, has_missing: bool, rules: Rules, sides: FloatGrid, groups: Ints
) -> float:
    """Put 0 or 1 in `groups` for each row of the table. Returns how many groupings there are."""
    n_values, n_classes = table.shape
    for value in range(n_values):
        groups[value] = 0
    if n_values == 2:
        groups[1] = 1
        return 1.0

    rarity, n_present = np.zeros(n_classes), 0
    for label in range(n_classes):
        for value in range(n_values):
            rarity[label] -= table[value, label] * rules.class_weight[label]
        n_present += int(rarity[label] < 0)

    best, where = -1.0, np.empty(n_values, np.int32)
    moves = np.empty(n_values, np.int64)
    if ordered:
        # The missing value, which comes last, may join either end.
        for shift in range(1 + int(has_missing)):
            for i in range(n_values):
                moves[i] = (i - shift) % n_values
            best = _follow(moves, table, rules, best, sides, where, groups)
        return n_values - 1.0
    if n_present > 2 and n_values <= TRY_ALL_UP_TO:
        best = _follow(_every_grouping(n_values), table, rules, best, sides, where, groups)
    else:
        # With two classes, the best grouping is a cut in the values ordered by one class's share
        # (Breiman and others, 1984). With more, each leading class's order is a good guess.
        shares = np.empty(n_values)
        for label in order_of(rarity)[: min(n_present, LEADING_CLASSES) if n_present > 2 else 1]:
            for value in range(n_values):
                mass = mass_of(table[value], rules.class_weight)
                shares[value] = table[value, label] / mass if mass > 0 else 0.0
            best = _follow(order_of(shares), table, rules, best, sides, where, groups)
    return 2.0 ** min(n_values - 1, 1000) - 1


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


@helper
def _follow(
    moves: Longs,
    table: FloatGrid,
    rules: Rules,
    best: float,
    sides: FloatGrid,
    where: Ints,
    groups: Ints,
) -> float:
    """Make the moves, and record in `groups` any grouping that improves on `best`."""
    n_values, n_classes = table.shape
    for label in range(n_classes):
        sides[0, label] = sides[1, label] = 0.0
    for value in range(n_values):
        where[value] = 0
        for label in range(n_classes):
            sides[0, label] += table[value, label]
    tie = rules.tie * mass_of(sides[0], rules.class_weight)

    n_moves = 0
    for step in range(len(moves)):
        value = moves[step]
        for label in range(n_classes):
            sides[where[value], label] -= table[value, label]
            sides[1 - where[value], label] += table[value, label]
        where[value] ^= 1
        if enough(min(size_of(sides[0]), size_of(sides[1])), rules.min_size):
            gained = improvement(sides[:2], rules.class_weight, False)
            if gained > best + tie:
                best, n_moves = gained, step + 1

    if n_moves > 0:
        for step in range(n_moves, len(moves)):
            where[moves[step]] ^= 1
        for value in range(n_values):
            groups[value] = where[value] ^ where[0]
    return best
