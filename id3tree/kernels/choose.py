"""Choose: the best column for each node, and the nodes that a budget of leaves has room for."""

import math

import numpy as np

from id3tree.arrays import Longs, Record
from id3tree.kernels.compiler import helper, kernel
from id3tree.kernels.entries import copy_row
from id3tree.kernels.state import NUMBER, Columns, Draft, Rules, Scores
from id3tree.records import CHOSEN, LEAF, LOW_GAIN, OVER_BUDGET, TIE

# C4.5 lets a gain fall this far short of the average.
AVERAGE_SLACK = 1e-3


@kernel
def choose_splits(
    draft: Draft, nodes: Longs, scores: Scores, columns: Columns, rules: Rules, n_nodes: int
) -> int:
    """Give each node its best split. Returns the number of nodes, which twins may add to."""
    for i in range(len(nodes)):
        node = nodes[i]
        if mark_eligible(scores, i, columns, rules):
            draft.notes[node]["outcome"] = LOW_GAIN
        best = _best(scores, i, rules.tie)
        if best < 0:
            continue
        adopt(draft, node, best, scores[best, i])
        scores[best, i]["eligible"] = False
        runner_up = _best(scores, i, rules.tie)
        if runner_up >= 0:
            _note_rival(draft.notes[node], runner_up, scores[runner_up, i])

        # A search also tries the next best columns, each in a twin of the node.
        depth = draft.spans[node]["depth"]
        for rank in range(1, rules.breadth[depth] if depth < len(rules.breadth) else 1):
            feature = _best(scores, i, rules.tie)
            if feature < 0:
                break
            scores[feature, i]["eligible"] = False
            twin = n_nodes
            n_nodes += 1
            draft.spans[twin] = draft.spans[node]
            copy_row(draft.counts[node], draft.counts, twin)
            adopt(draft, twin, feature, scores[feature, i])
            _note_rival(draft.notes[twin], best, scores[best, i])
            draft.notes[twin]["rank"] = rank
            draft.spans[node]["twin"] = twin
            node = twin
    return n_nodes


@helper
def mark_eligible(scores: Scores, i: int, columns: Columns, rules: Rules) -> bool:
    """Mark the columns that may be chosen. Returns whether any column can split the node."""
    least_gain = average_gain(scores, i, columns, rules) - AVERAGE_SLACK if rules.c45 else -math.inf
    any_split = False
    for feature in range(len(scores)):
        score = scores[feature, i]
        can_split = score["n_branches"] > 0
        any_split |= can_split
        if rules.c45:
            worthwhile = (
                score["gain"] - score["charge"] >= least_gain and score["merit"] > rules.tie
            )
        else:
            worthwhile = score["gain"] - score["charge"] >= rules.min_gain - rules.tie
        score["eligible"] = can_split and worthwhile
    return any_split


@helper
def average_gain(scores: Scores, i: int, columns: Columns, rules: Rules) -> float:
    """C4.5's bar, which keeps a lopsided split from winning on its small split information."""
    total, count = 0.0, 0
    for feature in range(len(scores)):
        if is_averaged(scores[feature, i], columns.info[feature], rules):
            total += scores[feature, i]["gain"] - scores[feature, i]["charge"]
            count += 1
    return total / count if count else math.inf


@helper
def is_averaged(score: Record, column: Record, rules: Rules) -> bool:
    if column["kind"] == NUMBER and score["gain"] - score["charge"] <= rules.tie:
        return False
    return score["n_branches"] > 0 and not column["many_valued"]


@helper
def _best(scores: Scores, i: int, tie: float) -> int:
    """The eligible column of most merit, or -1. A tie goes to the first."""
    best, most = -1, -math.inf
    for feature in range(len(scores)):
        score = scores[feature, i]
        if score["eligible"] and score["merit"] > most + tie:
            best, most = feature, score["merit"]
    return best


@helper
def adopt(draft: Draft, node: int, feature: int, score: Record) -> None:
    split, note, span = draft.splits[node], draft.notes[node], draft.spans[node]
    split["feature"] = feature
    split["missing"] = score["missing"]
    split["n_routes"] = score["n_routes"]
    span["n_branches"] = score["n_branches"]
    span["n_shared"] = score["n_shared"]
    span["cut"] = score["cut"]
    note["outcome"] = CHOSEN
    note["gain"] = score["gain"]
    note["merit"] = score["merit"]


@helper
def _note_rival(note: Record, feature: int, score: Record) -> None:
    note["rival"] = feature
    note["rival_gain"] = score["gain"]
    note["rival_merit"] = score["merit"]


@kernel
def undivided(draft: Draft, first: int, stop: int) -> tuple[Longs, int, int, int]:
    """The nodes that wait to be divided, and the most children, routes and cases they will have."""
    nodes = np.empty(stop - first, np.int64)
    n_nodes = n_children = n_routes = n_cases = 0
    for node in range(first, stop):
        split, span = draft.splits[node], draft.spans[node]
        if draft.notes[node]["outcome"] == CHOSEN and split["n_children"] == 0:
            nodes[n_nodes] = node
            n_nodes += 1
            n_children += int(span["n_branches"]) + 1
            n_routes += int(split["n_routes"])
            n_cases += int(span["stop"] - span["start"])
            n_cases += int(span["n_shared"]) * int(span["n_branches"] - 1)
    return nodes[:n_nodes], n_children, n_routes, n_cases


@kernel
def spend_budget(draft: Draft, n_nodes: int, max_leaves: int) -> None:
    """Replay best-first growth over the nodes known so far, and mark the splits that it makes.

    Once every marked node has been divided, this is the tree that splitting the best leaf, one at
    a time, would have given. It takes one round for each level, and not one for each split.
    """
    for node in range(n_nodes):
        if draft.splits[node]["feature"] != LEAF:
            draft.notes[node]["outcome"] = OVER_BUDGET
    queue = np.empty(n_nodes, np.int64)
    queue[0], n_queued, n_leaves = 0, int(draft.splits[0]["feature"] != LEAF), 1
    tie = TIE * draft.spans[0]["weight"]
    while n_queued > 0 and n_leaves < max_leaves:
        place, most = 0, -math.inf
        for i in range(n_queued):
            worth = draft.notes[queue[i]]["merit"] * draft.spans[queue[i]]["weight"]
            if worth > most + tie:
                place, most = i, worth
        node = queue[place]
        n_queued -= 1
        for i in range(place, n_queued):
            queue[i] = queue[i + 1]
        if n_leaves + draft.spans[node]["n_branches"] - 1 <= max_leaves:
            n_leaves += draft.spans[node]["n_branches"] - 1
            draft.notes[node]["outcome"] = CHOSEN
            split = draft.splits[node]
            for child in range(split["first_child"], split["first_child"] + split["n_children"]):
                if draft.splits[child]["feature"] != LEAF:
                    queue[n_queued] = child
                    n_queued += 1
