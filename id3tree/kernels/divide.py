"""Divide: make each node's children, and move its cases so that each child's lie together."""

from typing import NamedTuple

import numpy as np

from id3tree.arrays import Ints, Longs, Record
from id3tree.kernels.categories import Tally, is_pooled, new_tally, score_category
from id3tree.kernels.compiler import allocating_helper, helper, kernel
from id3tree.kernels.criteria import size_of
from id3tree.kernels.entries import count_known, position_of
from id3tree.kernels.route import branch_of
from id3tree.kernels.state import NUMBER, ORDERED, SCORE, Cases, Columns, Draft, Rules
from id3tree.records import OTHER, SHARED, STOP, TIE


class Moves(NamedTuple):
    """Where the cases of the nodes that are being divided go, node after node."""

    branches: Ints
    # A case's new position or, if it is shared, its place counted back from each child's end.
    places: Ints


@kernel
def divide_nodes(
    draft: Draft,
    nodes: Longs,
    columns: Columns,
    source: Cases,
    target: Cases,
    in_place: bool,
    rules: Rules,
    moves: Moves,
    n_nodes: int,
    n_routes: int,
) -> tuple[int, int]:
    """Give the nodes children. Returns the new numbers of nodes and of routes."""
    most_cases = 0
    for node in nodes:
        most_cases = max(most_cases, draft.spans[node]["stop"] - draft.spans[node]["start"])
    tally = new_tally(columns, most_cases, len(rules.class_weight))
    score = np.zeros(1, SCORE)

    offset = end = 0
    for node in nodes:
        split, span = draft.splits[node], draft.spans[node]
        column = columns.info[split["feature"]]
        n_cases = span["stop"] - span["start"]
        branches = moves.branches[offset : offset + n_cases]
        split["first_child"], split["n_children"] = n_nodes, span["n_branches"]
        if column["kind"] == NUMBER:
            entries = source.entries[column["slot"], span["start"] : span["stop"]]
            _branch_by_number(split, span, entries, source, rules, branches)
        else:
            codes = columns.codes[column["slot"]]
            n_values = score_category(column, codes, span, source, rules, tally, score[0])
            split["first_route"] = n_routes
            _route_values(draft, split, column, tally, n_values, rules)
            n_routes += split["n_routes"]
            _branch_by_category(draft, node, codes, column["n_values"], source, branches)
        n_nodes += split["n_children"]

        places = moves.places[offset : offset + n_cases]
        end = _make_children(draft, node, source, branches, span["start"] if in_place else end)
        _move_cases(draft, node, source, target, branches, places)
        if column["kind"] == NUMBER and split["missing"] == STOP:
            split["missing"] = _heavier(
                size_of(draft.counts[n_nodes - 2]), size_of(draft.counts[n_nodes - 1])
            )
        offset += n_cases
    return n_nodes, n_routes


@helper
def _heavier(first: float, second: float) -> int:
    return int(second > first * (1 + TIE))


@helper
def _branch_by_number(
    split: Record, span: Record, entries: Longs, cases: Cases, rules: Rules, branches: Ints
) -> None:
    if rules.fractional:
        split["missing"] = SHARED
    cut, known, start = span["cut"], count_known(entries), span["start"]
    span["row_below"] = cases.rows[position_of(entries[cut - 1])]
    span["row_above"] = cases.rows[position_of(entries[cut])]
    for i in range(len(entries)):
        branches[position_of(entries[i]) - start] = int(i >= cut) if i < known else split["missing"]


@helper
def _route_values(
    draft: Draft, split: Record, column: Record, tally: Tally, n_values: int, rules: Rules
) -> None:
    """Write the routes of the values present, and say where every other value goes."""
    routes = draft.routes[split["first_route"] :]
    n_routes, missing, pooled = 0, STOP, False
    if rules.two_groups:
        split["other"] = _heavier(size_of(tally.by_branch[0]), size_of(tally.by_branch[1]))
    for i in range(n_values):
        if is_pooled(tally.by_value[i], rules):
            pooled = True
        elif tally.values[i] == column["n_values"]:
            missing = tally.branches[i]
        else:
            routes[n_routes]["value"] = tally.values[i]
            routes[n_routes]["branch"] = tally.branches[i]
            n_routes += 1

    if rules.two_groups and column["kind"] == ORDERED:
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
            routes[value]["value"] = value
            routes[value]["branch"] = (
                0 if value <= last_low else 1 if value >= first_high else between
            )
    elif not rules.two_groups:
        lacks_missing = column["has_missing"] and missing == STOP and not rules.fractional
        if pooled or lacks_missing or n_routes < column["n_values"]:
            split["n_children"] += int(not pooled)
            split["other"] = split["n_children"] - 1
            draft.notes[split["first_child"] + split["other"]]["outcome"] = OTHER
    split["n_routes"] = n_routes
    split["missing"] = (
        SHARED if rules.fractional else split["other"] if missing == STOP else missing
    )


@helper
def _branch_by_category(
    draft: Draft, node: int, codes: Ints, missing: int, cases: Cases, branches: Ints
) -> None:
    split, span = draft.splits[node], draft.spans[node]
    rows = cases.rows[span["start"] : span["stop"]]
    for i in range(len(rows)):
        code = codes[rows[i]]
        branches[i] = branch_of(split, draft.routes, np.nan if code == missing else float(code))


@helper
def _make_children(draft: Draft, node: int, cases: Cases, branches: Ints, start: int) -> int:
    """Count each child's own cases, and set aside its span. Returns where the last one ends."""
    split, span = draft.splits[node], draft.spans[node]
    children, counts = draft.spans[split["first_child"] :], draft.counts[split["first_child"] :]
    labels, weights = cases.labels[span["start"] :], cases.weights[span["start"] :]
    for i in range(len(branches)):
        if branches[i] != SHARED:
            children[branches[i]]["stop"] += 1
            counts[branches[i], labels[i]] += weights[i]
    for branch in range(split["n_children"]):
        child = children[branch]
        n_cases = child["stop"] + (span["n_shared"] if branch < span["n_branches"] else 0)
        child["start"], child["stop"], child["depth"] = start, start + n_cases, span["depth"] + 1
        start += n_cases
    return start


@allocating_helper
def _move_cases(
    draft: Draft, node: int, source: Cases, target: Cases, branches: Ints, places: Ints
) -> None:
    span, first = draft.spans[node], draft.splits[node]["first_child"]
    children, counts = draft.spans[first:], draft.counts[first:]
    start, stop, n_branches = span["start"], span["stop"], span["n_branches"]
    cursors, sizes = np.empty(n_branches, np.int64), np.empty(n_branches)
    for branch in range(n_branches):
        cursors[branch], sizes[branch] = children[branch]["start"], size_of(counts[branch])
    known = size_of(sizes)

    # Copies, since the source may be the target.
    rows, labels = source.rows[start:stop].copy(), source.labels[start:stop].copy()
    weights = source.weights[start : start if source.unweighted else stop].copy()
    n_shared = 0
    for i in range(len(branches)):
        weight = 1.0 if source.unweighted else weights[i]
        if branches[i] != SHARED:
            place = places[i] = cursors[branches[i]]
            cursors[branches[i]] += 1
            target.rows[place], target.labels[place] = rows[i], labels[i]
            target.weights[place] = weight
            continue
        places[i] = n_shared - span["n_shared"]
        n_shared += 1
        for branch in range(n_branches):
            place = children[branch]["stop"] + places[i]
            target.rows[place], target.labels[place] = rows[i], labels[i]
            target.weights[place] = weight * (sizes[branch] / known)
            counts[branch, labels[i]] += target.weights[place]
