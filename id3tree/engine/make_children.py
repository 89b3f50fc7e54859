"""Turns each node's chosen split into a test and children, and partitions its samples."""

from typing import NamedTuple

import numpy as np

from id3tree.engine.categorical_splits import (
    Contingency,
    best_category_split,
    is_pooled,
    new_contingency,
)
from id3tree.engine.partition import count_branches, move_samples
from id3tree.engine.presort import count_known, position_of
from id3tree.engine.records import CHOSEN, OTHER, SHARED, STOP, TIE
from id3tree.engine.route import branch_of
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
    most_samples = 0
    for node in nodes:
        most_samples = max(most_samples, tree.spans[node]["stop"] - tree.spans[node]["start"])
    contingency = new_contingency(columns, most_samples, len(splitter.class_weight))
    candidate = np.zeros(1, CANDIDATE)

    offset = end = 0
    for node in nodes:
        split, span = tree.splits[node], tree.spans[node]
        column, start, stop = columns.info[split["feature"]], int(span["start"]), int(span["stop"])
        branches, places = moves.branches[offset : offset + stop - start], moves.places[offset:]
        # Copies, since the source may be the target.
        own = Samples(
            source.rows[start:stop].copy(),
            source.labels[start:stop].copy(),
            source.weights[start : start if source.unweighted else stop].copy(),
            source.entries,
            source.unweighted,
        )
        split["first_child"], split["n_children"] = n_nodes, span["n_branches"]
        if column["kind"] == NUMBER:
            entries = source.entries[column["slot"], start:stop]
            _branch_by_number(split, span, entries, source, splitter, branches)
        else:
            codes = columns.codes[column["slot"]]
            n_values = best_category_split(
                column, codes, span, source, splitter, contingency, candidate[0]
            )
            split["first_route"] = n_routes
            _route_values(tree, split, column, contingency, n_values, splitter)
            n_routes += split["n_routes"]
            for i in range(len(branches)):
                code = codes[own.rows[i]]
                value = np.nan if code == column["n_values"] else float(code)
                branches[i] = branch_of(split, tree.routes, value)

        counts = tree.counts[n_nodes : n_nodes + split["n_children"]]
        bounds, n_shared = count_branches(
            branches, own.labels, source.weights[start:], counts, start if in_place else end
        )
        move_samples(branches, own, target, bounds, n_shared, counts, places)
        for branch in range(len(counts)):
            child = tree.spans[n_nodes + branch]
            child["start"], child["stop"] = bounds[branch], bounds[branch + 1]
            child["depth"] = span["depth"] + 1
        if column["kind"] == NUMBER and split["missing"] == STOP:
            split["missing"] = _heavier(counts)
        n_nodes, offset, end = n_nodes + len(counts), offset + len(branches), int(bounds[-1])
    return n_nodes, n_routes


@helper
def _heavier(sides: FloatGrid) -> int:
    return int(total(sides[1]) > total(sides[0]) * (1 + TIE))


@helper
def _branch_by_number(
    split: Record,
    span: Record,
    entries: Longs,
    samples: Samples,
    splitter: Splitter,
    branches: Ints,
) -> None:
    if splitter.fractional:
        split["missing"] = SHARED
    cut, known, start = span["cut"], count_known(entries), span["start"]
    span["row_below"] = samples.rows[position_of(entries[cut - 1])]
    span["row_above"] = samples.rows[position_of(entries[cut])]
    for i in range(len(entries)):
        branches[position_of(entries[i]) - start] = int(i >= cut) if i < known else split["missing"]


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
