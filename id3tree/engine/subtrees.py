"""The best subtree of each size, from a two-way tree in which nodes may have alternatives."""

import math
from typing import NamedTuple

import numpy as np

from id3tree.utils.arrays import Floats, Ints, LongGrid, Longs
from id3tree.utils.jit import kernel


class Best(NamedTuple):
    """Entry `starts[node] + n - 1` is the best subtree at `node` that has n leaves."""

    starts: Longs
    losses: Floats
    held_out: Floats
    tests: Ints  # the node, or the alternative to it, whose test is at the top
    left_leaves: Ints


@kernel
def best_subtrees(
    pairs: LongGrid,
    bottom_up: Longs,
    alternatives: Ints,
    losses: Floats,
    held_out: Floats,
    max_leaves: int,
    tie: float,
) -> Best:
    """Given what each node loses as a leaf, combine the children's best subtrees, bottom up.

    `pairs` holds each node's two children, or zeros.
    The losses in `held_out` take no part in the choice. They are added up along the way.
    """
    n_nodes = len(losses)
    sizes, starts = np.ones(n_nodes, np.int64), np.zeros(n_nodes + 1, np.int64)
    for node in bottom_up:
        if pairs[node, 0] > 0:
            sizes[node] = min(sizes[pairs[node, 0]] + sizes[pairs[node, 1]], max_leaves)
        if alternatives[node] > 0:
            sizes[node] = max(sizes[node], sizes[alternatives[node]])
    for node in range(n_nodes):
        starts[node + 1] = starts[node] + sizes[node]
    total = starts[n_nodes]
    best = Best(
        starts,
        np.empty(total),
        np.zeros(total),
        np.empty(total, np.int32),
        np.empty(total, np.int32),
    )

    for node in bottom_up:
        here, other = starts[node], alternatives[node]
        for entry in range(here, starts[node + 1]):
            best.losses[entry], best.tests[entry], best.left_leaves[entry] = math.inf, node, 0
        best.losses[here], best.held_out[here] = losses[node], held_out[node]
        first, second = pairs[node, 0], pairs[node, 1]
        if first > 0:
            for i in range(sizes[first]):
                for j in range(min(sizes[second], sizes[node] - i - 1)):
                    left, right, entry = starts[first] + i, starts[second] + j, here + i + j + 1
                    if best.losses[left] + best.losses[right] < best.losses[entry] - tie:
                        best.losses[entry] = best.losses[left] + best.losses[right]
                        best.left_leaves[entry] = i + 1
                        best.held_out[entry] = best.held_out[left] + best.held_out[right]
        for i in range(1, sizes[other] if other > 0 else 0):
            entry, rival = here + i, starts[other] + i
            if best.losses[rival] < best.losses[entry] - tie:
                best.losses[entry], best.tests[entry] = best.losses[rival], best.tests[rival]
                best.left_leaves[entry] = best.left_leaves[rival]
                best.held_out[entry] = best.held_out[rival]
    return best
