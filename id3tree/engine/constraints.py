"""Says which nodes may be split, which splits are admissible, and which columns may be chosen."""

import math
from typing import NamedTuple

from id3tree.engine.criteria import weighted_size
from id3tree.engine.records import LITTLE_TO_SAVE, NO_TEST, PURE, TOO_DEEP, TOO_FEW
from id3tree.engine.running_impurity import size_times_impurity
from id3tree.engine.state import NUMBER, Columns, Splitter
from id3tree.impurity import ENTROPY, total
from id3tree.utils.arrays import FloatGrid, Floats, Record
from id3tree.utils.jit import helper

# C4.5 lets a gain fall this far short of the average.
AVERAGE_SLACK = 1e-3


class Needs(NamedTuple):
    """What is asked of one column's splits at one node."""

    min_size: float
    # 1 if the second class's share must not fall from branch 0 to branch 1, -1 if it must not rise.
    direction: int


class Bar(NamedTuple):
    """The score that a column must beat to matter at a node, and that node's size."""

    score: float
    weight: float
    n_rows: float


@helper
def most_remainder(before: float, bits: float, bar: Bar, splitter: Splitter) -> float:
    """The most that a split may leave, as size × entropy, and still clear the bar.

    `bits` is its penalty. A tie goes to the earlier column, so a tie does not clear it.
    """
    penalty = bits / bar.n_rows if splitter.criterion.penalised else 0.0
    return before - (bar.score + penalty + splitter.tie / 2) * bar.weight


@helper
def stopping_reason(counts: Floats, depth: int, splitter: Splitter) -> int:
    """Why a node must be a leaf, or NO_TEST if it lacks only a test."""
    constraints, class_weight = splitter.constraints, splitter.class_weight
    largest = second = 0.0
    for label in range(len(counts)):
        count = counts[label] * class_weight[label]
        largest, second = max(largest, count), max(second, min(largest, count))
    if second <= 0:
        return PURE
    if depth >= constraints.max_depth:
        return TOO_DEEP
    if not _reaches(total(counts), 2 * constraints.min_size):
        return TOO_FEW
    # One more leaf can put right at most one more class, and can save at most a bit for each row.
    if second <= constraints.min_errors_saved:
        return LITTLE_TO_SAVE
    if constraints.min_bits_saved > 0:
        bits = size_times_impurity(ENTROPY, counts, class_weight)
        if min(bits, weighted_size(counts, class_weight)) <= constraints.min_bits_saved:
            return LITTLE_TO_SAVE
    return NO_TEST


@helper
def is_admissible(table: FloatGrid, needs: Needs, splitter: Splitter) -> bool:
    """Whether a split with these counts, branch by class, may be made. Every search asks this."""
    n_large = 0
    for branch in range(len(table)):
        n_large += int(fills_branch(table[branch], needs.min_size, splitter))
    if needs.direction:
        rise = table[1, 1] * table[0, 0] - table[0, 1] * table[1, 0]
        return n_large >= 2 and needs.direction * rise >= 0
    return n_large >= 2


@helper
def fills_branch(counts: Floats, min_size: float, splitter: Splitter) -> bool:
    weighted = weighted_size(counts, splitter.class_weight)
    return is_large_enough(total(counts), weighted, min_size, splitter)


@helper
def is_large_enough(size: float, weighted: float, min_size: float, splitter: Splitter) -> bool:
    return _reaches(size, min_size) and _reaches(weighted, splitter.constraints.min_weighted_size)


@helper
def min_side(known_size: float, splitter: Splitter) -> float:
    """The least weight on each side of a threshold."""
    constraints = splitter.constraints
    share = constraints.side_share * known_size / len(splitter.class_weight)
    return max(constraints.min_size, min(share, constraints.max_side))


@helper
def mark_eligible(candidates: Record, columns: Columns, splitter: Splitter) -> bool:
    """Mark the columns that may be chosen at a node. Returns whether any column can split it."""
    least_gain, least_score = splitter.constraints.min_gain - splitter.tie, -math.inf
    if splitter.constraints.above_average:
        least_gain = average_gain(candidates, columns, splitter) - AVERAGE_SLACK
        least_score = splitter.tie
    any_split = False
    for feature in range(len(candidates)):
        candidate = candidates[feature]
        can_split = candidate["n_branches"] > 0
        any_split |= can_split
        candidate["eligible"] = (
            can_split and net_gain(candidate) >= least_gain and candidate["score"] > least_score
        )
    return any_split


@helper
def average_gain(candidates: Record, columns: Columns, splitter: Splitter) -> float:
    """C4.5's bar, which keeps a lopsided split from winning on its small split information."""
    gains, count = 0.0, 0
    for feature in range(len(candidates)):
        if is_averaged(candidates[feature], columns.info[feature], splitter):
            gains += net_gain(candidates[feature])
            count += 1
    return gains / count if count else math.inf


@helper
def is_averaged(candidate: Record, column: Record, splitter: Splitter) -> bool:
    if column["kind"] == NUMBER and net_gain(candidate) <= splitter.tie:
        return False
    return candidate["n_branches"] > 0 and column["n_values"] < splitter.constraints.many_values


@helper
def net_gain(candidate: Record) -> Record:
    return candidate["gain"] - candidate["penalty"]


@helper
def _reaches(size: float, least: float) -> bool:
    """Whether a sum of weights reaches a minimum, rounding error aside."""
    return size >= least * (1 - 1e-9)
