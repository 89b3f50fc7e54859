"""Sends rows down a tree. `branch_of` is the one place that decides where a value goes."""

import math
from typing import Any, NamedTuple

import numpy as np

from id3tree.engine.records import SHARED, STOP, Routes, Splits, joined_ranges
from id3tree.utils.arrays import FloatGrid, Floats, Ints, Longs, Record, UserFloats
from id3tree.utils.jit import helper, kernel

# Rows go down a level at a time in blocks of this many, so that the processor can overlap them.
BLOCK = 512


class Rows(NamedTuple):
    """Rows as numbers: NaN where missing, and a category as its code, or -1 if it is new."""

    # One flat array serves for tables that are laid out by row and by column alike.
    cells: UserFloats
    n_rows: int
    stride: int
    starts: Longs  # where each feature's first cell is

    @classmethod
    def of(cls, grid: FloatGrid, places: Longs) -> "Rows":
        """Wrap a table in which each feature has the column given by `places`."""
        by_row = grid.flags.c_contiguous
        cells = grid.ravel("C" if by_row else "F")
        cells.flags.writeable = False
        n_rows, n_columns = grid.shape
        return cls(cells, n_rows, n_columns if by_row else 1, places if by_row else places * n_rows)


@helper
def cell(rows: Rows, row: Any, feature: Any) -> Any:
    """A row's value for a feature. Uncompiled, it takes arrays of rows and features too."""
    return rows.cells[np.uint64(np.int64(row) * rows.stride + rows.starts[np.uint32(feature)])]


class Paths(NamedTuple):
    """What it takes to follow a row that may be shared among branches."""

    splits: Splits
    routes: Routes
    fractions: Floats
    alternatives: Ints  # in a search, a node that takes the same rows as this one, or 0
    root: int


def branch_fractions(splits: Splits, sizes: Floats) -> Floats:
    """The part of a shared row that each node takes: its part of its parent's training rows."""
    children = joined_ranges(splits["first_child"], splits["n_children"])
    above, fractions = np.repeat(sizes, splits["n_children"]), np.ones(len(sizes))
    # In a fold, a split that the user gave may have no rows.
    fractions[children] = sizes[children] / np.where(above > 0, above, 1)
    return fractions


@helper
def branch_of(split: Record, routes: Routes, value: float) -> int:
    """The branch that a value takes, STOP or SHARED."""
    if math.isnan(value):
        return split["missing"]
    if not math.isnan(split["threshold"]):
        return int(value > split["threshold"])
    low = split["first_route"]
    high = end = low + split["n_routes"]
    if 0 <= value < split["n_routes"] and routes[low + int(value)]["value"] == value:
        return routes[low + int(value)]["branch"]
    while low < high:
        middle = (low + high) // 2
        if routes[middle]["value"] < value:
            low = middle + 1
        else:
            high = middle
    return routes[low]["branch"] if low < end and routes[low]["value"] == value else split["other"]


@kernel
def descend(
    splits: Splits, routes: Routes, rows: Rows, ends: Longs, part: int, n_parts: int
) -> None:
    """Fill `ends`, which starts as zeros, with the node where each row stops or is shared."""
    if splits[0]["n_children"] == 0:
        return
    moving = np.empty(BLOCK, np.int64)
    for start in range(part * BLOCK, len(ends), n_parts * BLOCK):
        n_moving = min(BLOCK, len(ends) - start)
        for i in range(n_moving):
            moving[i] = start + i
        while n_moving > 0:
            n_left = 0
            for i in range(n_moving):
                row = np.uint32(moving[i])
                split = splits[np.uint32(ends[row])]
                branch = branch_of(split, routes, cell(rows, row, split["feature"]))
                if branch >= 0:
                    child = np.uint32(split["first_child"] + branch)
                    ends[row] = child
                    moving[np.uint32(n_left)] = row
                    n_left += int(splits[child]["n_children"] > 0)
            n_moving = n_left


@helper
def _visit(paths: Paths, rows: Rows, row: int, nodes: Longs, parts: Floats, ended: Floats) -> int:
    """List the nodes that a row reaches, how much of it reaches each, and how much ends there."""
    nodes[0], parts[0] = paths.root, 1.0
    n_reached, i = 1, 0
    while i < n_reached:
        node = nodes[i]
        split = paths.splits[node]
        branch = STOP
        if split["n_children"] > 0:
            branch = branch_of(split, paths.routes, cell(rows, row, split["feature"]))
        ended[i] = parts[i] if branch == STOP else 0.0
        if branch >= 0:
            nodes[n_reached], parts[n_reached] = split["first_child"] + branch, parts[i]
            n_reached += 1
        elif branch == SHARED:
            for child in range(split["first_child"], split["first_child"] + split["n_children"]):
                if paths.fractions[child] > 0:
                    nodes[n_reached], parts[n_reached] = child, parts[i] * paths.fractions[child]
                    n_reached += 1
        if paths.alternatives[node] > 0:
            nodes[n_reached], parts[n_reached] = paths.alternatives[node], parts[i]
            n_reached += 1
        i += 1
    return n_reached


@kernel
def blend(
    paths: Paths,
    probabilities: FloatGrid,
    rows: Rows,
    shared: Longs,
    blended: FloatGrid,
    part: int,
    n_parts: int,
) -> None:
    """For each row in `shared`, add up the answers of the nodes where its parts end."""
    nodes, parts, ended = (
        np.empty(len(probabilities), np.int64),
        np.empty(len(probabilities)),
        np.empty(len(probabilities)),
    )
    for i in range(part * len(shared) // n_parts, (part + 1) * len(shared) // n_parts):
        for j in range(_visit(paths, rows, shared[i], nodes, parts, ended)):
            if ended[j] > 0:
                for label in range(probabilities.shape[1]):
                    blended[i, label] += ended[j] * probabilities[nodes[j], label]


@kernel
def count_visits(
    paths: Paths, rows: Rows, labels: Ints, weights: Floats, counts: FloatGrid
) -> None:
    """Add each row to the counts of every node that it reaches, unless its label is -1."""
    nodes, parts, ended = (
        np.empty(len(counts), np.int64),
        np.empty(len(counts)),
        np.empty(len(counts)),
    )
    for row in range(rows.n_rows):
        if labels[row] >= 0:
            for j in range(_visit(paths, rows, row, nodes, parts, ended)):
                counts[nodes[j], labels[row]] += parts[j] * weights[row]
