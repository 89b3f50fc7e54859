"""Gathers a category's values into the two groups that leave the least impurity.

Each way of searching is a list of moves. All the values start in one group, a move takes one value
across to the other, and the best moment along the way is kept.
"""

import math
from typing import NamedTuple

import numpy as np

from id3tree.engine.constraints import Needs, is_admissible
from id3tree.engine.criteria import weighted_size
from id3tree.engine.presort import sort_places
from id3tree.engine.running_impurity import size_times_impurity
from id3tree.engine.state import Splitter
from id3tree.utils.arrays import FloatGrid, Floats, Ints, Longs
from id3tree.utils.jit import allocating_helper, helper

TRY_ALL_UP_TO = 10
LEADING_CLASSES = 8
# The Gray code, which reaches every subset by one move at a time.
EVERY_GROUPING = np.array([(n & -n).bit_length() - 1 for n in range(1, 1 << (TRY_ALL_UP_TO - 1))])


class Grouping(NamedTuple):
    """Room for the search."""

    moves: Longs
    where: Longs  # each value's group, as the moves are made
    sides: FloatGrid
    shares: Floats
    minus_totals: Floats  # by class, and negated so that the largest sorts first
    classes: Longs


@allocating_helper
def new_grouping(n_values: int, n_classes: int) -> Grouping:
    return Grouping(
        np.empty(max(n_values, len(EVERY_GROUPING)), np.int64),
        np.empty(n_values, np.int64),
        np.empty((2, n_classes)),
        np.empty(n_values),
        np.empty(n_classes),
        np.empty(n_classes, np.int64),
    )


@helper
def grouping_bits(n_values: int, ordered: bool) -> float:
    """log₂ of how many groupings there are."""
    if ordered or n_values == 2:
        return math.log2(n_values - 1)
    return math.log2((1 << (n_values - 1)) - 1) if n_values < 50 else n_values - 1.0


@helper
def group_in_two(
    table: FloatGrid,
    ordered: bool,
    has_missing: bool,
    needs: Needs,
    splitter: Splitter,
    room: Grouping,
    groups: Ints,
) -> None:
    """Put 0 or 1 in `groups` for each row of the table."""
    n_values, n_classes = table.shape
    for value in range(n_values):
        groups[value] = 0
    if n_values == 2:
        groups[1] = 1
        return

    n_present = 0
    for label in range(n_classes):
        room.minus_totals[label] = 0.0
        for value in range(n_values):
            room.minus_totals[label] -= table[value, label] * splitter.class_weight[label]
        n_present += int(room.minus_totals[label] < 0)
    try_all = n_present > 2 and n_values <= TRY_ALL_UP_TO and not ordered
    n_lists = min(n_present, LEADING_CLASSES) if n_present > 2 and not try_all else 1
    moves, best = room.moves[: (1 << (n_values - 1)) - 1 if try_all else n_values], math.inf
    if not (ordered or try_all):
        sort_places(room.minus_totals, room.classes)

    for turn in range(1 + int(has_missing) if ordered else n_lists):
        if ordered:
            # The missing value, which comes last, may join either end.
            for i in range(n_values):
                moves[i] = (i - turn) % n_values
        elif try_all:
            for i in range(len(moves)):
                moves[i] = EVERY_GROUPING[i]
        else:
            # With two classes, the best grouping is a cut in the order of one class's share
            # (Breiman and others, 1984). With more, each leading class's order is a good guess.
            for value in range(n_values):
                size = weighted_size(table[value], splitter.class_weight)
                room.shares[value] = table[value, room.classes[turn]] / size if size > 0 else 0.0
            sort_places(room.shares, moves)
        best = _try_moves(moves, table, needs, splitter, best, room, groups)


@helper
def _try_moves(
    moves: Longs,
    table: FloatGrid,
    needs: Needs,
    splitter: Splitter,
    best: float,
    room: Grouping,
    groups: Ints,
) -> float:
    """Make the moves, and record in `groups` any grouping whose remainder is under `best`."""
    n_values, n_classes = table.shape
    sides, where = room.sides, room.where
    measure, class_weight = splitter.criterion.impurity, splitter.class_weight
    for label in range(n_classes):
        sides[0, label] = sides[1, label] = 0.0
    for value in range(n_values):
        where[value] = 1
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
