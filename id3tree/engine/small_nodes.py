"""The best threshold where the counts are small whole numbers, which is most of the time.

Each term of the entropy is then in a table, and trying every cut is quicker than ruling some out.
"""

import numpy as np

from id3tree.engine.presort import label_of, rank_of, weight_of
from id3tree.engine.running_impurity import LOGS, N_LOGS
from id3tree.engine.state import Samples, Splitter
from id3tree.impurity import ENTROPY
from id3tree.utils.arrays import Floats, LongGrid, Longs
from id3tree.utils.jit import helper

# c·log c, for each count c.
TERMS = LOGS * np.arange(N_LOGS)
# Past this many samples for each class, skipping blocks of cuts is the quicker way.
MOST_PER_CLASS = 200


@helper
def is_small(n_samples: int, size: float, samples: Samples, splitter: Splitter) -> bool:
    if not (samples.is_whole and splitter.criterion.impurity == ENTROPY and size < N_LOGS):
        return False
    return n_samples <= MOST_PER_CLASS * len(splitter.class_weight)


@helper
def try_every_cut(
    entries: Longs,
    first: int,
    last: int,
    head_start: Floats,
    totals: Floats,
    samples: Samples,
    sides: LongGrid,
    best: float,
    tie: float,
) -> tuple[float, int]:
    """The least remainder from `first` to `last`, and its cut; 0 if none is under `best`."""
    left, right, n_left, n_right, terms = sides[0], sides[1], 0, 0, 0.0
    for label in range(len(totals)):
        left[label], right[label] = head_start[label], totals[label] - head_start[label]
        n_left, n_right = n_left + left[label], n_right + right[label]
        terms += _term(left[label]) + _term(right[label])
    best_cut = 0
    for i in range(last):
        entry = entries[i]
        label, weight = label_of(entry), 1 if samples.unweighted else int(weight_of(entry, samples))
        on_left, on_right = left[label], right[label]
        left[label], right[label] = on_left + weight, on_right - weight
        n_left, n_right = n_left + weight, n_right - weight
        terms += (
            _term(on_left + weight) - _term(on_left) + (_term(on_right - weight) - _term(on_right))
        )
        remainder = _term(n_left) + _term(n_right) - terms
        if remainder < best - tie and i + 1 >= first and rank_of(entry) != rank_of(entries[i + 1]):
            best, best_cut = remainder, i + 1
    return best, best_cut


@helper
def _term(count: int) -> float:
    return TERMS[np.uint64(count)]
