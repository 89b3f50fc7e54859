"""Turns each node's chosen split into a test and children, and partitions its samples."""

import math
from typing import NamedTuple

import numpy as np

from id3tree.engine.categorical_splits import (
    Contingency,
    best_category_split,
    is_pooled,
    new_contingency,
)
from id3tree.engine.constraints import Bar
from id3tree.engine.partition import Shelves, count_branches, move_samples, new_shelves
from id3tree.engine.presort import count_known, position_of
from id3tree.engine.records import CHOSEN, OTHER, SHARED, STOP, TIE
from id3tree.engine.route import branch_of
from id3tree.engine.sharing import count_samples
from id3tree.engine.state import CANDIDATE, NUMBER, ORDERED, Columns, Nodes, Samples, Splitter
from id3tree.impurity import total
from id3tree.utils.arrays import FloatGrid, Ints, Longs, Record
from id3tree.utils.jit import helper, kernel


class Moves(NamedTuple):
    """The branch and the new place of each sample that is being partitioned, node after node."""

    branches: Ints
    places: Ints


@kernel
def find_childless(tree: Nodes, first: int, stop: int) -> tuple[Longs, int, int, int]:
    """The nodes whose splits are not made yet, and the children, routes and samples they need."""
    nodes = np.empty(stop - first, np.int64)
    n_nodes = n_children = n_routes = n_samples = 0
    for node in range(first, stop):
        split, span = tree.splits[node], tree.spans[node]
        if tree.notes[node]["outcome"] == CHOSEN and split["n_children"] == 0:
            nodes[n_nodes] = node
            n_nodes += 1
            n_children += int(span["n_branches"]) + 1
            n_routes += int(split["n_routes"])
            n_samples += int(span["stop"] - span["start"])
            n_samples += int(span["n_shared"]) * int(span["n_branches"] - 1)
    return nodes[:n_nodes], n_children, n_routes, n_samples


@kernel
def make_children(
    tree: Nodes,
    nodes: Longs,
    source: Samples,
    target: Samples,
    moves: Moves,
    in_place: bool,
    columns: Columns,
    splitter: Splitter,
    n_nodes: int,
    n_routes: int,
) -> tuple[int, int]:
    """Returns the new numbers of nodes and of routes."""
    _, most_samples = count_samples(tree, nodes)
    contingency = new_contingency(columns, most_samples, len(splitter.class_weight))
    shelves, candidate = new_shelves(len(contingency.values)), np.zeros(1, CANDIDATE)[0]
    # The source may be the target, so each node's samples are copied here first.
    spare = Samples(
        np.empty(most_samples, np.int32),
        np.empty(most_samples, np.int32),
        np.empty(most_samples),
        source.entries,
        source.unweighted,
        source.is_whole,
    )

    offset = end = 0
    for node in nodes:
        split, span = tree.splits[node], tree.spans[node]
        start, size = int(span["start"]), int(span["stop"] - span["start"])
        own = Moves(moves.branches[offset : offset + size], moves.places[offset:])
        split["first_child"], split["n_children"] = n_nodes, span["n_branches"]
        if columns.info[split["feature"]]["kind"] == NUMBER:
            _branch_by_number(split, span, columns, source, splitter, own.branches)
        else:
            split["first_route"] = n_routes
            _branch_by_category(
                tree, node, columns, source, splitter, contingency, candidate, own.branches
            )
            n_routes += split["n_routes"]
        end = _fill_children(
            tree, node, source, spare, target, start if in_place else end, shelves, own
        )
        if columns.info[split["feature"]]["kind"] == NUMBER and split["missing"] == STOP:
            split["missing"] = _heavier(tree.counts[n_nodes:])
        n_nodes, offset = n_nodes + split["n_children"], offset + size
    return n_nodes, n_routes


@helper
def _fill_children(
    tree: Nodes,
    node: int,
    source: Samples,
    spare: Samples,
    target: Samples,
    place: int,
    shelves: Shelves,
    moves: Moves,
) -> int:
    """Lay the children's samples out in the target from `place` on. Returns where they end."""
    span, first, branches = tree.spans[node], tree.splits[node]["first_child"], moves.branches
    rows, labels = source.rows[span["start"] :], source.labels[span["start"] :]
    weights = source.weights[span["start"] :]
    for i in range(len(branches)):
        spare.rows[i], spare.labels[i] = rows[i], labels[i]
    for i in range(0 if source.unweighted else len(branches)):
        spare.weights[i] = weights[i]
    counts = tree.counts[first : first + tree.splits[node]["n_children"]]
    n_shared = count_branches(branches, labels, weights, counts, place, shelves.bounds)
    move_samples(branches, spare, target, shelves, n_shared, counts, moves.places)
    for branch in range(len(counts)):
        child = tree.spans[first + branch]
        child["start"], child["stop"] = shelves.bounds[branch], shelves.bounds[branch + 1]
        child["depth"] = span["depth"] + 1
    return int(shelves.bounds[len(counts)])


@helper
def _heavier(sides: FloatGrid) -> int:
    return int(total(sides[1]) > total(sides[0]) * (1 + TIE))


@helper
def _branch_by_number(
    split: Record,
    span: Record,
    columns: Columns,
    samples: Samples,
    splitter: Splitter,
    branches: Ints,
) -> None:
    entries = samples.entries[columns.info[split["feature"]]["slot"], span["start"] : span["stop"]]
    if splitter.fractional:
        split["missing"] = SHARED
    cut, known, start = span["cut"], count_known(entries), span["start"]
    span["row_below"] = samples.rows[position_of(entries[cut - 1])]
    span["row_above"] = samples.rows[position_of(entries[cut])]
    for i in range(known):
        branches[np.uint32(position_of(entries[i]) - start)] = i >= cut
    for entry in entries[known:]:
        branches[position_of(entry) - start] = split["missing"]


@helper
def _branch_by_category(
    tree: Nodes,
    node: int,
    columns: Columns,
    samples: Samples,
    splitter: Splitter,
    contingency: Contingency,
    candidate: Record,
    branches: Ints,
) -> None:
    """A candidate has no room for its values' branches, so they are found again."""
    split, span = tree.splits[node], tree.spans[node]
    column = columns.info[split["feature"]]
    codes, rows, no_bar = (
        columns.codes[column["slot"]],
        samples.rows[span["start"] :],
        Bar(-math.inf, 1.0, 1.0),
    )
    n_values = best_category_split(
        column, codes, span, samples, splitter, no_bar, contingency, candidate
    )
    _route_values(tree, split, column, contingency, n_values, splitter)
    contingency.by_code[column["n_values"]] = split["missing"]
    for code in contingency.values[:n_values]:
        if code < column["n_values"]:
            contingency.by_code[code] = branch_of(split, tree.routes, float(code))
    for i in range(len(branches)):
        branches[i] = contingency.by_code[np.uint32(codes[np.uint32(rows[i])])]


@helper
def _route_values(
    tree: Nodes,
    split: Record,
    column: Record,
    contingency: Contingency,
    n_values: int,
    splitter: Splitter,
) -> None:
    """Write the routes of the values present, and say where every other value goes."""
    routes = tree.routes[split["first_route"] :]
    n_routes, missing, pooled = 0, STOP, False
    if splitter.two_groups:
        split["other"] = _heavier(contingency.by_branch)
    for i in range(n_values):
        if splitter.two_groups and contingency.slots[i] < 0:
            split["other"] = contingency.branches[i]
        elif is_pooled(contingency.by_value[i], splitter):
            pooled = True
        elif contingency.values[i] == column["n_values"]:
            missing = contingency.branches[i]
        else:
            routes[n_routes]["value"] = contingency.values[i]
            routes[n_routes]["branch"] = contingency.branches[i]
            routes[n_routes]["size"] = min(total(contingency.by_value[i]), 1e38)
            n_routes += 1

    if splitter.two_groups and column["kind"] == ORDERED:
        # Absent values keep their place in the order. Those between the groups join the heavier.
        last_low, first_high = -1, column["n_values"]
        for i in range(n_routes):
            if routes[i]["branch"] == 0:
                last_low = routes[i]["value"]
            else:
                first_high = min(first_high, routes[i]["value"])
        between = split["other"] if first_high < column["n_values"] else 0
        n_routes = column["n_values"]
        for value in range(n_routes):
            routes[value]["value"], routes[value]["size"] = value, 0
            routes[value]["branch"] = (
                0 if value <= last_low else 1 if value >= first_high else between
            )
    elif not splitter.two_groups:
        lacks_missing = column["has_missing"] and missing == STOP and not splitter.fractional
        if pooled or lacks_missing or n_routes < column["n_values"]:
            split["n_children"] += int(not pooled)
            split["other"] = split["n_children"] - 1
            tree.notes[split["first_child"] + split["other"]]["outcome"] = OTHER
    split["n_routes"] = n_routes
    split["missing"] = (
        SHARED if splitter.fractional else split["other"] if missing == STOP else missing
    )
