"""Sends samples down their branches. Growth, pruning and worksheets all share out rows here."""

from typing import NamedTuple

import numpy as np

from id3tree.engine.records import SHARED
from id3tree.engine.state import Samples
from id3tree.impurity import total
from id3tree.utils.arrays import FloatGrid, Floats, Ints, Longs
from id3tree.utils.jit import allocating_helper, helper


class Shelves(NamedTuple):
    """Where each branch's samples go."""

    bounds: Longs
    cursors: Longs
    sizes: Floats


@allocating_helper
def new_shelves(most_branches: int) -> Shelves:
    n = most_branches + 1
    return Shelves(np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n))


@helper
def count_branches(
    branches: Ints, labels: Ints, weights: Floats, counts: FloatGrid, start: int, bounds: Longs
) -> int:
    """Count each branch's own samples, and fill in the bounds. Returns how many are shared."""
    n_shared = 0
    for branch in range(len(counts)):
        bounds[branch + 1] = 0
    for i in range(len(branches)):
        if branches[i] == SHARED:
            n_shared += 1
        else:
            # Unsigned, so that the compiled loop need not check for indices from the end.
            bounds[np.uint32(branches[i] + 1)] += 1
            counts[np.uint32(branches[i]), np.uint32(labels[i])] += weights[i]
    bounds[0] = start
    for branch in range(len(counts)):
        bounds[branch + 1] += bounds[branch] + (n_shared if bounds[branch + 1] > 0 else 0)
    return n_shared


@helper
def move_samples(
    branches: Ints,
    source: Samples,
    target: Samples,
    shelves: Shelves,
    n_shared: int,
    counts: FloatGrid,
    places: Ints,
) -> None:
    """Put each sample in its branch. A shared one goes to all, in proportion to their sizes.

    `places` takes a sample's new position or, if it is shared, its place from each branch's end.
    """
    bounds, cursors, sizes = shelves
    for branch in range(len(counts)):
        cursors[branch], sizes[branch] = bounds[branch], total(counts[branch])
    known = total(sizes[: len(counts)])
    for i in range(len(branches)):
        row, label = source.rows[i], source.labels[i]
        weight = 1.0 if source.unweighted else source.weights[i]
        if branches[i] != SHARED:
            taken = np.uint32(branches[i])
            own = np.uint32(cursors[taken])
            places[i], cursors[taken] = own, own + 1
            target.rows[own], target.labels[own], target.weights[own] = row, label, weight
            continue
        places[i] = -n_shared
        n_shared -= 1
        for branch in range(len(counts)):
            if bounds[branch + 1] > bounds[branch]:
                place, part = bounds[branch + 1] + places[i], weight * (sizes[branch] / known)
                target.rows[place], target.labels[place], target.weights[place] = row, label, part
                counts[branch, label] += part
