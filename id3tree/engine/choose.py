"""Chooses the best column for each node, and the nodes that a budget of leaves has room for."""

import math

import numpy as np

from id3tree.engine.constraints import mark_eligible
from id3tree.engine.presort import copy_row
from id3tree.engine.records import CHOSEN, LEAF, LOW_GAIN, OVER_BUDGET, TIE
from id3tree.engine.state import CandidateGrid, Columns, Nodes, Splitter
from id3tree.utils.arrays import Longs, Record
from id3tree.utils.jit import helper, kernel


@kernel
def choose_splits(
    tree: Nodes,
    nodes: Longs,
    candidates: CandidateGrid,
    columns: Columns,
    splitter: Splitter,
    n_nodes: int,
) -> int:
    """Give each node its best split. Returns the number of nodes, which alternatives add to."""
    for i in range(len(nodes)):
        node, depth = nodes[i], tree.spans[nodes[i]]["depth"]
        own = candidates[i]
        if mark_eligible(own, columns, splitter):
            tree.notes[node]["outcome"] = LOW_GAIN
        best = _take_best(own, splitter.tie)
        if best < 0:
            continue
        set_split(tree, node, best, own[best])
        feature = _take_best(own, splitter.tie)
        if feature >= 0:
            _note_rival(tree.notes[node], feature, own[feature])

        # A search also tries the next best columns, each in a copy of the node.
        for rank in range(1, splitter.breadth[depth] if depth < len(splitter.breadth) else 1):
            if feature < 0:
                break
            tree.spans[n_nodes] = tree.spans[node]
            copy_row(tree.counts[node], tree.counts, n_nodes)
            tree.spans[node]["alternative"] = n_nodes
            node, n_nodes = n_nodes, n_nodes + 1
            set_split(tree, node, feature, own[feature])
            _note_rival(tree.notes[node], best, own[best])
            tree.notes[node]["rank"] = rank
            feature = _take_best(own, splitter.tie)
    return n_nodes


@helper
def _take_best(candidates: Record, tie: float) -> int:
    """The eligible column with the highest score, or -1. A tie goes to the first."""
    best, most = -1, -math.inf
    for feature in range(len(candidates)):
        candidate = candidates[feature]
        if candidate["eligible"] and candidate["score"] > most + tie:
            best, most = feature, candidate["score"]
    if best >= 0:
        candidates[best]["eligible"] = False
    return best


@helper
def set_split(tree: Nodes, node: int, feature: int, candidate: Record) -> None:
    split, note, span = tree.splits[node], tree.notes[node], tree.spans[node]
    split["feature"], split["missing"] = feature, candidate["missing"]
    split["n_routes"], span["n_branches"] = candidate["n_routes"], candidate["n_branches"]
    span["n_shared"], span["cut"] = candidate["n_shared"], candidate["cut"]
    note["outcome"], note["gain"], note["score"] = CHOSEN, candidate["gain"], candidate["score"]
    note["n_thin"] = candidate["n_thin"]


@helper
def _note_rival(note: Record, feature: int, candidate: Record) -> None:
    note["rival"] = feature
    note["rival_gain"], note["rival_score"] = candidate["gain"], candidate["score"]


@kernel
def spend_budget(tree: Nodes, n_nodes: int, max_leaves: int) -> None:
    """Replay best-first growth over the nodes known so far, and mark the splits that it makes.

    Once every marked node has its children, this is the tree that splitting the best leaf, one at
    a time, would have given. It takes one round for each level, and not one for each split.
    """
    for node in range(n_nodes):
        if tree.splits[node]["feature"] != LEAF and not tree.spans[node]["is_given"]:
            tree.notes[node]["outcome"] = OVER_BUDGET
    queue = np.empty(n_nodes, np.int64)
    queue[0], n_queued, n_leaves = 0, int(tree.splits[0]["feature"] != LEAF), 1
    tie = TIE * tree.spans[0]["weight"]
    while n_queued > 0 and n_leaves < max_leaves:
        place, most = 0, -math.inf
        for i in range(n_queued):
            span = tree.spans[queue[i]]
            worth = math.inf if span["is_given"] else tree.notes[queue[i]]["score"] * span["weight"]
            if worth > most + tie:
                place, most = i, worth
        node = queue[place]
        n_queued -= 1
        for i in range(place, n_queued):
            queue[i] = queue[i + 1]
        split, span = tree.splits[node], tree.spans[node]
        if span["is_given"] or n_leaves + span["n_branches"] - 1 <= max_leaves:
            n_leaves += span["n_branches"] - 1
            if not span["is_given"]:
                tree.notes[node]["outcome"] = CHOSEN
            for child in range(split["first_child"], split["first_child"] + split["n_children"]):
                if tree.splits[child]["feature"] != LEAF:
                    queue[n_queued] = child
                    n_queued += 1
