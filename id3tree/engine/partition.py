"""Sends samples down their branches. Growth, pruning and worksheets all share out rows here."""

import numpy as np

from id3tree.engine.records import SHARED
from id3tree.engine.state import Samples
from id3tree.impurity import total
from id3tree.utils.arrays import FloatGrid, Floats, Ints, Longs
from id3tree.utils.jit import allocating_helper


@allocating_helper
def count_branches(
    branches: Ints, labels: Ints, weights: Floats, counts: FloatGrid, start: int
) -> tuple[Longs, int]:
    """Count each branch's own samples. Returns the branches' bounds, and how many are shared."""
    bounds, n_shared = np.zeros(len(counts) + 1, np.int64), 0
    for i in range(len(branches)):
        if branches[i] == SHARED:
            n_shared += 1
        else:
            bounds[branches[i] + 1] += 1
            counts[branches[i], labels[i]] += weights[i]
    bounds[0] = start
    for branch in range(len(counts)):
        bounds[branch + 1] += bounds[branch] + (n_shared if bounds[branch + 1] > 0 else 0)
    return bounds, n_shared


@allocating_helper
def move_samples(
    branches: Ints,
    source: Samples,
    target: Samples,
    bounds: Longs,
    n_shared: int,
    counts: FloatGrid,
    places: Ints,
) -> None:
    """Put each sample in its branch. A shared one goes to all, in proportion to their sizes.

    `places` takes a sample's new position or, if it is shared, its place from each branch's end.
    """
    cursors, sizes = bounds[:-1].copy(), np.empty(len(counts))
    for branch in range(len(counts)):
        sizes[branch] = total(counts[branch])
    known = total(sizes)
    for i in range(len(branches)):
        row, label = source.rows[i], source.labels[i]
        weight = 1.0 if source.unweighted else source.weights[i]
        if branches[i] != SHARED:
            place = places[i] = cursors[branches[i]]
            cursors[branches[i]] += 1
            target.rows[place], target.labels[place], target.weights[place] = row, label, weight
            continue
        places[i] = -n_shared
        n_shared -= 1
        for branch in range(len(counts)):
            if bounds[branch + 1] > bounds[branch]:
                place, part = bounds[branch + 1] + places[i], weight * (sizes[branch] / known)
                target.rows[place], target.labels[place], target.weights[place] = row, label, part
                counts[branch, label] += part
