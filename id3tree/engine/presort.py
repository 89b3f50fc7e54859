"""Each column of numbers is sorted once, into entries that keep their order ever after.

An entry is one integer: the value's rank, and the sample's class and position. A search for
the best threshold can then read straight through memory.
"""

import numpy as np

from id3tree.engine.state import Samples
from id3tree.utils.arrays import FloatGrid, Floats, Ints, Longs, UserFloats
from id3tree.utils.jit import allocating_helper, helper, kernel

POSITION_BITS, LABEL_BITS = 26, 11
RANK_SHIFT = POSITION_BITS + LABEL_BITS
POSITION_MASK = (1 << POSITION_BITS) - 1
LABEL_MASK = (1 << LABEL_BITS) - 1
MISSING_RANK = (1 << 26) - 1
LARGEST = (1 << 63) - 1
FEW_CLASSES = 12


@helper
def position_of(entry: int) -> int:
    return entry & POSITION_MASK


@helper
def label_of(entry: int) -> int:
    return (entry >> POSITION_BITS) & LABEL_MASK


@helper
def rank_of(entry: int) -> int:
    return entry >> RANK_SHIFT


@helper
def weight_of(entry: int, samples: Samples) -> float:
    return 1.0 if samples.unweighted else samples.weights[np.uint32(position_of(entry))]


@helper
def count_known(entries: Longs) -> int:
    """Missing values sort last."""
    known = len(entries)
    while known > 0 and rank_of(entries[known - 1]) == MISSING_RANK:
        known -= 1
    return known


@helper
def add_counts(entries: Longs, samples: Samples, counts: Floats) -> None:
    """Add the entries' weights to the counts of their classes."""
    if samples.unweighted and len(counts) <= FEW_CLASSES:
        # Each class has a few bits of one sum, which the processor does many entries at a time.
        bits = 62 // len(counts)
        most = (1 << bits) - 1
        for start in range(0, len(entries), most):
            some, packed = entries[start : start + most], 0
            for i in range(len(some)):
                packed += 1 << (bits * label_of(some[i]))
            for label in range(len(counts)):
                counts[label] += (packed >> (bits * label)) & most
    elif len(counts) == 2:
        # Sums that stay in registers need not wait for the one before to reach memory.
        first = second = 0.0
        for i in range(len(entries)):
            weight, label = weight_of(entries[i], samples), label_of(entries[i])
            first += weight * (1 - label)
            second += weight * label
        counts[0] += first
        counts[1] += second
    else:
        for i in range(len(entries)):
            counts[label_of(entries[i])] += weight_of(entries[i], samples)


@helper
def copy_row(source: Floats, table: FloatGrid, row: int) -> None:
    for label in range(len(source)):
        table[row, label] = source[label]


@helper
def sort_places(values: Floats, order: Longs) -> None:
    """Fill `order` with the places of the values, from least to greatest. Equal ones stay in order.

    This is Shell's sort. Unlike argsort it makes no array, which would take longer than most sorts.
    """
    for place in range(len(order)):
        order[place] = place
    gap = len(order)
    while gap > 1:
        gap = max(gap * 5 // 11, 1)
        for i in range(gap, len(order)):
            place, j = order[i], i
            while j >= gap and (values[order[j - gap]], order[j - gap]) > (values[place], place):
                order[j], j = order[j - gap], j - gap
            order[j] = place


@kernel
def make_keys(
    values: UserFloats, labels: Ints, label_bits: int, low_bits: int, keys: Longs
) -> bool:
    """Turn values into integers that sort alike, with position and class in their lowest bits.

    Sorting those is three times as fast as an argsort. Returns whether any digits were lost.
    """
    low_mask = (1 << low_bits) - 1
    bits = values.view(np.int64)
    lost = 0
    for position in range(len(keys)):
        value, key = values[position], bits[position]
        key = 0 if value == 0 else LARGEST - low_mask if value != value else key
        lost |= key & low_mask
        key ^= (key >> 63) & LARGEST
        keys[position] = (key & ~low_mask) | (position << label_bits) | int(labels[position])
    return lost != 0


@kernel
def rank_keys(values: UserFloats, label_bits: int, low_bits: int, lost: bool, keys: Longs) -> None:
    """Turn sorted keys into entries."""
    low_mask, label_mask = (1 << low_bits) - 1, (1 << label_bits) - 1
    rank = start = 0
    while start < len(keys):
        prefix = keys[start] >> low_bits
        stop = start + 1
        while stop < len(keys) and keys[stop] >> low_bits == prefix:
            stop += 1
        missing = prefix == LARGEST >> low_bits
        in_doubt = lost and stop - start > 1 and not missing
        if in_doubt:
            in_doubt = _sort_run(values, keys[start:stop], label_bits, low_mask)
        previous = np.nan
        for i in range(start, stop):
            position = (keys[i] & low_mask) >> label_bits
            if in_doubt:
                rank += i > start and values[position] != previous
                previous = values[position]
            place = MISSING_RANK if missing else int(rank)
            keys[i] = place << RANK_SHIFT | (keys[i] & label_mask) << POSITION_BITS | position
        rank += 1
        start = stop


@allocating_helper
def _sort_run(values: UserFloats, run: Longs, label_bits: int, low_mask: int) -> bool:
    """Order keys that agree in the digits that they kept. Returns whether their values differ."""
    first = values[(run[0] & low_mask) >> label_bits]
    differ = False
    for i in range(len(run)):
        differ |= values[(run[i] & low_mask) >> label_bits] != first
    if differ:
        exact, order, unsorted = np.empty(len(run)), np.empty(len(run), np.int64), run.copy()
        for i in range(len(run)):
            exact[i] = values[(run[i] & low_mask) >> label_bits]
        sort_places(exact, order)
        for i in range(len(run)):
            run[i] = unsorted[order[i]]
    return differ
