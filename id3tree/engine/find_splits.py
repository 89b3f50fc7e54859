"""Finds the nodes that may be split, and the best split that each column offers them."""

import math

import numpy as np

from id3tree.engine.categorical_splits import Contingency, best_category_split, new_contingency
from id3tree.engine.constraints import Bar, stopping_reason
from id3tree.engine.criteria import weighted_size
from id3tree.engine.numeric_splits import Scan, best_threshold, new_scan
from id3tree.engine.records import NO_TEST, OTHER
from id3tree.engine.running_impurity import size_times_impurity
from id3tree.engine.sharing import columns_for, count_samples
from id3tree.engine.state import NUMBER, UNUSED, CandidateGrid, Columns, Nodes, Samples, Splitter
from id3tree.impurity import ENTROPY, total
from id3tree.utils.arrays import Floats, Longs, Record
from id3tree.utils.jit import helper, kernel

CODES_IN_CACHE = 2_000_000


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
    """Fill `candidates[i, column]` with the best split that the column offers `nodes[i]`."""
    n_samples, most_samples = count_samples(tree, nodes)
    scan = new_scan(most_samples, len(splitter.class_weight), curve)
    contingency = new_contingency(columns, most_samples, len(splitter.class_weight))
    n_columns, most_leaders = len(columns.info), 1 + int(splitter.notes_rival)
    for breadth in splitter.breadth:
        most_leaders = max(most_leaders, breadth)
    leaders = np.full((len(nodes), most_leaders), -math.inf)
    # Nodes read their codes from all over a column, so a long one is finished while it is in cache.
    at_once = n_columns if columns.codes.size < CODES_IN_CACHE else 1
    for start in range(0, n_columns, at_once):
        n_before = 0
        for i in range(len(nodes)):
            span, counts = tree.spans[nodes[i]], tree.counts[nodes[i]]
            size, depth = int(span["stop"] - span["start"]), span["depth"]
            first, step = columns_for(part, n_parts, n_before, size, n_samples)
            n_before += size
            if first < 0:
                continue
            features = range(start + (first - start) % step, start + at_once, step)
            breadth = splitter.breadth[depth] if depth < len(splitter.breadth) else 1
            best, own = leaders[i, : max(breadth, 1 + int(splitter.notes_rival))], candidates[i]
            _try_columns(
                features, span, counts, columns, samples, splitter, scan, contingency, best, own
            )


@helper
def _try_columns(
    features: range,
    span: Record,
    counts: Floats,
    columns: Columns,
    samples: Samples,
    splitter: Splitter,
    scan: Scan,
    contingency: Contingency,
    leaders: Floats,
    candidates: Record,
) -> None:
    """Choosing looks only at the winner, the runner-up and any alternatives.

    So a column is given up, and its candidate left blank, once it is sure not to be among them.
    """
    # The bound that rules a column out is a bound on its gain.
    criterion = splitter.criterion
    can_skip = not (splitter.score_all or criterion.ratio or criterion.impurity != ENTROPY)
    most_gain = size_times_impurity(ENTROPY, counts, splitter.class_weight) / span["weight"]
    n_rows, least = total(counts) / splitter.unit, splitter.constraints.min_gain - 3 * splitter.tie
    for feature in features:
        to_beat = max(leaders[-1], least) if leaders[0] > -math.inf else -math.inf
        if to_beat > most_gain - splitter.tie / 2:
            return
        column, candidate = columns.info[feature], candidates[feature]
        bar = Bar(to_beat, span["weight"], n_rows)
        if column["kind"] == NUMBER:
            entries = samples.entries[column["slot"], span["start"] : span["stop"]]
            direction = int(column["direction"])
            best_threshold(entries, counts, samples, splitter, direction, bar, scan, candidate)
        elif column["kind"] != UNUSED:
            codes = columns.codes[column["slot"]]
            best_category_split(column, codes, span, samples, splitter, bar, contingency, candidate)
        if candidate["n_branches"] > 0 and can_skip:
            _rank_among(leaders, candidate["score"])


@helper
def _rank_among(leaders: Floats, score: float) -> None:
    """Keep the highest scores, from the first to the last."""
    for place in range(len(leaders)):
        leaders[place], score = max(leaders[place], score), min(leaders[place], score)
