"""Finds the nodes that may be split, and the best split that each column offers them."""

import numpy as np

from id3tree.engine.categorical_splits import best_category_split, new_contingency
from id3tree.engine.constraints import stopping_reason
from id3tree.engine.criteria import weighted_size
from id3tree.engine.numeric_splits import best_threshold, new_scan
from id3tree.engine.records import NO_TEST, OTHER
from id3tree.engine.state import NUMBER, UNUSED, CandidateGrid, Columns, Nodes, Samples, Splitter
from id3tree.impurity import ENTROPY
from id3tree.utils.arrays import Floats, Longs
from id3tree.utils.jit import helper, kernel


@kernel
def find_splittable(tree: Nodes, first: int, stop: int, splitter: Splitter) -> tuple[Longs, int]:
    """Note why each new node is a leaf. Returns those that may be split, and their samples."""
    nodes = np.empty(stop - first, np.int64)
    n_nodes = n_samples = 0
    for node in range(first, stop):
        note, span = tree.notes[node], tree.spans[node]
        span["weight"] = weighted_size(tree.counts[node], splitter.class_weight)
        if note["outcome"] == OTHER or span["is_given"]:
            continue
        note["outcome"] = stopping_reason(tree.counts[node], span["depth"], splitter)
        if note["outcome"] == NO_TEST:
            nodes[n_nodes] = node
            n_nodes += 1
            n_samples += int(span["stop"] - span["start"])
    return nodes[:n_nodes], n_samples


@kernel
def find_splits(
    tree: Nodes,
    nodes: Longs,
    columns: Columns,
    samples: Samples,
    splitter: Splitter,
    candidates: CandidateGrid,
    curve: Floats,
    part: int,
    n_parts: int,
) -> None:
    """Fill `candidates[column, i]` with the best split that the column offers `nodes[i]`.

    Choosing looks only at the winner, the runner-up and any alternatives. So the scan of a column
    of numbers is given up, and its candidate left blank, once it is sure not to be among them.
    """
    most_samples = 0
    for node in nodes:
        most_samples = max(most_samples, tree.spans[node]["stop"] - tree.spans[node]["start"])
    scan = new_scan(most_samples, len(splitter.class_weight), curve)
    contingency = new_contingency(columns, most_samples, len(splitter.class_weight))
    n_leaders = 2
    for breadth in splitter.breadth:
        n_leaders = max(n_leaders, breadth)
    leaders = np.empty((len(nodes), n_leaders))
    for i in range(len(nodes)):
        for place in range(n_leaders):
            leaders[i, place] = -np.inf
    # The bound that rules a column out is a bound on its gain.
    score_all = (
        splitter.score_all or splitter.criterion.ratio or splitter.criterion.impurity != ENTROPY
    )

    for feature in range(part, len(columns.info), n_parts):
        column = columns.info[feature]
        for i in range(len(nodes)):
            span, candidate = tree.spans[nodes[i]], candidates[feature, i]
            if column["kind"] == NUMBER:
                entries = samples.entries[column["slot"], span["start"] : span["stop"]]
                direction, to_beat = int(column["direction"]), leaders[i, -1]
                best_threshold(entries, samples, splitter, direction, to_beat, scan, candidate)
            elif column["kind"] != UNUSED:
                codes = columns.codes[column["slot"]]
                best_category_split(column, codes, span, samples, splitter, contingency, candidate)
            if candidate["n_branches"] > 0 and not score_all:
                _rank_among(leaders[i], candidate["score"])


@helper
def _rank_among(leaders: Floats, score: float) -> None:
    """Keep the highest scores, from the first to the last."""
    for place in range(len(leaders)):
        leaders[place], score = max(leaders[place], score), min(leaders[place], score)
