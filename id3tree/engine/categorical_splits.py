"""The split that a category offers: count its values, give them branches, and score the table."""

import math
from typing import NamedTuple

import numpy as np

from id3tree.engine.constraints import Bar, Needs, fills_branch, is_admissible, most_remainder
from id3tree.engine.criteria import Scratch, new_scratch, score_split
from id3tree.engine.grouping import Grouping, group_in_two, grouping_bits, new_grouping
from id3tree.engine.presort import copy_row, sort_places
from id3tree.engine.running_impurity import size_times_impurity
from id3tree.engine.state import ORDERED, Columns, Samples, Splitter
from id3tree.impurity import ENTROPY, total
from id3tree.utils.arrays import FloatGrid, Floats, Ints, Record
from id3tree.utils.jit import allocating_helper, helper

# Among more than MANY_VALUES at a node, those with under THIN_ROWS are grouped as one value.
# Each is too rare to judge alone, and together they are the best guide to a value that is new.
MANY_VALUES, THIN_ROWS = 10, 5


class Contingency(NamedTuple):
    """Room for one category at one node: a row for each value that is present."""

    values: Ints
    branches: Ints
    slots: Ints  # each value's row once the thin ones are put together, or -1 for those
    by_value: FloatGrid
    by_branch: FloatGrid
    unknown: Floats
    scratch: Scratch
    grouping: Grouping
    by_code: Ints  # room for a number for each of the column's values, present or not


@allocating_helper
def new_contingency(columns: Columns, most_samples: int, n_classes: int) -> Contingency:
    most_values = 0
    for feature in range(len(columns.info)):
        most_values = max(most_values, columns.info[feature]["n_values"])
    size = min(most_values, most_samples) + 4
    return Contingency(
        np.empty(size, np.int32),
        np.empty(size, np.int32),
        np.empty(size, np.int32),
        np.empty((size, n_classes)),
        np.empty((size, n_classes)),
        np.empty(n_classes),
        new_scratch(size, n_classes),
        new_grouping(size, n_classes),
        np.empty(most_values + 1, np.int32),
    )


@helper
def best_category_split(
    column: Record,
    codes: Ints,
    span: Record,
    samples: Samples,
    splitter: Splitter,
    bar: Bar,
    contingency: Contingency,
    candidate: Record,
) -> int:
    """Score the column, and leave each value's branch in `contingency`. Returns how many values."""
    # The code of a missing value is the one after the last value's.
    start, stop, missing = span["start"], span["stop"], column["n_values"]
    rows, labels = samples.rows[start:stop], samples.labels[start:stop]
    weights = samples.weights[start:stop]
    if missing <= len(rows):
        n_values = _count_densely(
            codes, missing, rows, labels, weights, samples.unweighted, contingency
        )
    else:
        n_values = _count_sparsely(codes, rows, labels, weights, contingency)

    has_missing = contingency.values[n_values - 1] == missing
    for label in range(len(contingency.unknown)):
        contingency.unknown[label] = 0.0
    if has_missing and splitter.fractional:
        n_values -= 1
        for label in range(len(contingency.unknown)):
            contingency.unknown[label] = contingency.by_value[n_values, label]
        n_shared = 0
        for i in range(len(rows)):
            n_shared += codes[rows[i]] == missing
        candidate["n_shared"] = n_shared
    if n_values < 2:
        return n_values

    table, branches = contingency.by_value[:n_values], contingency.branches[:n_values]
    needs = Needs(splitter.constraints.min_size, int(column["direction"]))
    if splitter.two_groups:
        n_branches, ordered = 2, column["kind"] == ORDERED
        with_missing = has_missing and not splitter.fractional
        has_many = splitter.join_thin and n_values > MANY_VALUES and not ordered
        thin = THIN_ROWS * splitter.unit if has_many else 0.0
        n_rows, candidate["n_thin"] = _gather_thin(table, thin, with_missing, contingency)
        if n_rows < 2:
            return n_values
        rows_to_group, candidate["bits"] = (
            contingency.by_branch[:n_rows],
            grouping_bits(n_rows, ordered),
        )
        if _falls_short(rows_to_group, candidate["bits"], bar, splitter, contingency.scratch):
            return n_values
        room = contingency.grouping
        group_in_two(rows_to_group, ordered, with_missing, needs, splitter, room, branches)
        _spread_groups(branches, contingency.slots, n_rows)
    elif _falls_short(table, 0.0, bar, splitter, contingency.scratch):
        return n_values
    else:
        n_branches = _branch_per_value(table, splitter, branches)
    by_branch = contingency.by_branch[:n_branches]
    _add_up(table, branches, by_branch)
    if is_admissible(by_branch, needs, splitter):
        candidate["n_routes"] = (
            missing if splitter.two_groups and column["kind"] == ORDERED else n_values
        )
        score_split(by_branch, contingency.unknown, splitter, contingency.scratch, candidate)
    return n_values


@helper
def _falls_short(
    table: FloatGrid, bits: float, bar: Bar, splitter: Splitter, scratch: Scratch
) -> bool:
    """No way of gathering the table's rows leaves less than a branch for each of them does."""
    if bar.score == -math.inf:
        return False
    left, counts = 0.0, scratch.by_class
    for label in range(len(counts)):
        counts[label] = 0.0
    for value in range(len(table)):
        left += size_times_impurity(ENTROPY, table[value], splitter.class_weight)
        for label in range(len(counts)):
            counts[label] += table[value, label]
    before = size_times_impurity(ENTROPY, counts, splitter.class_weight)
    return left > most_remainder(before, bits, bar, splitter)


@helper
def _count_densely(
    codes: Ints,
    missing: int,
    rows: Ints,
    labels: Ints,
    weights: Floats,
    unweighted: bool,
    contingency: Contingency,
) -> int:
    table = contingency.by_value
    for value in range(missing + 1):
        for label in range(table.shape[1]):
            table[value, label] = 0.0
    for i in range(len(rows)):
        weight = 1.0 if unweighted else weights[i]
        # Unsigned, so that the compiled loop need not check for indices from the end.
        table[np.uint32(codes[np.uint32(rows[i])]), np.uint32(labels[i])] += weight
    n_values = 0
    for value in range(missing + 1):
        if total(table[value]) > 0:
            copy_row(table[value], table, n_values)
            contingency.values[n_values] = value
            n_values += 1
    return max(n_values, 1)


@helper
def _count_sparsely(
    codes: Ints, rows: Ints, labels: Ints, weights: Floats, contingency: Contingency
) -> int:
    """For a node with fewer samples than the column has values."""
    found, slot_of, n_values = contingency.grouping.shares, contingency.by_code, 0
    for row in rows:
        # What is left in `slot_of` from before is harmless, since `found` must agree with it.
        if not (0 <= slot_of[codes[row]] < n_values and found[slot_of[codes[row]]] == codes[row]):
            slot_of[codes[row]], found[n_values] = n_values, codes[row]
            n_values += 1
    order = contingency.grouping.moves[:n_values]
    sort_places(found, order)
    for slot in range(n_values):
        contingency.values[slot] = found[order[slot]]
        slot_of[contingency.values[slot]] = slot
        for label in range(len(contingency.unknown)):
            contingency.by_value[slot, label] = 0.0
    for i in range(len(rows)):
        contingency.by_value[slot_of[codes[rows[i]]], labels[i]] += weights[i]
    return n_values


@helper
def _gather_thin(
    table: FloatGrid, thin: float, with_missing: bool, contingency: Contingency
) -> tuple[int, int]:
    """Copy the table to `by_branch`, with the thin values added up in a last row.

    Returns the rows, and how many values are thin.
    """
    n_rows, out = 0, contingency.by_branch
    for value in range(len(table)):
        is_missing = with_missing and value == len(table) - 1
        contingency.slots[value] = -1
        if is_missing or thin == 0 or total(table[value]) >= thin * (1 - 1e-9):
            copy_row(table[value], out, n_rows)
            contingency.slots[value], n_rows = n_rows, n_rows + 1
    for label in range(table.shape[1] if n_rows < len(table) else 0):
        out[n_rows, label] = 0.0
        for value in range(len(table)):
            out[n_rows, label] += table[value, label] * (contingency.slots[value] < 0)
    return min(n_rows + 1, len(table)), len(table) - n_rows


@helper
def _spread_groups(branches: Ints, slots: Ints, n_rows: int) -> None:
    """From each row's group to each value's, in place: no value's row is after the value."""
    of_thin = branches[n_rows - 1]
    for value in range(len(branches) - 1, -1, -1):
        branches[value] = of_thin if slots[value] < 0 else branches[slots[value]]


@helper
def is_pooled(counts: Floats, splitter: Splitter) -> bool:
    return splitter.pool_small and not fills_branch(counts, splitter.constraints.min_size, splitter)


@helper
def _branch_per_value(table: FloatGrid, splitter: Splitter, branches: Ints) -> int:
    """Values that are too rare for a branch of their own share the last one."""
    n_own = 0
    for value in range(len(table)):
        branches[value] = -1 if is_pooled(table[value], splitter) else n_own
        n_own += int(branches[value] >= 0)
    for value in range(len(table)):
        if branches[value] < 0:
            branches[value] = n_own
    return min(n_own + 1, len(table))


@helper
def _add_up(by_value: FloatGrid, branches: Ints, by_branch: FloatGrid) -> None:
    n_branches, n_classes = by_branch.shape
    for branch in range(n_branches):
        for label in range(n_classes):
            by_branch[branch, label] = 0.0
    for value in range(len(by_value)):
        for label in range(n_classes):
            by_branch[branches[value], label] += by_value[value, label]
