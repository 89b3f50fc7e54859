"""The best threshold for a column of numbers.

A cut is the number of sorted samples that lie below a threshold. Its remainder is the impurity of
each side times that side's size. The samples are counted in blocks, and a block is scanned only if
some cut in it might leave the least remainder. So most are skipped, and the result is still exact.
"""

import math
from typing import NamedTuple

import numpy as np

from id3tree.engine.constraints import (
    Bar,
    Needs,
    is_admissible,
    is_large_enough,
    min_side,
    most_remainder,
)
from id3tree.engine.criteria import Scratch, new_scratch, score_split, weighted_size
from id3tree.engine.presort import add_counts, copy_row, count_known, label_of, rank_of, weight_of
from id3tree.engine.records import STOP, TIE
from id3tree.engine.running_impurity import from_terms, log2, size_times_impurity, term
from id3tree.engine.small_nodes import is_small, try_every_cut
from id3tree.engine.state import Samples, Splitter
from id3tree.impurity import ENTROPY, ERROR, total
from id3tree.utils.arrays import FloatGrid, Floats, LongGrid, Longs, Record
from id3tree.utils.jit import allocating_helper, helper

# The rows of `Scan.counts`. The counts below each block start at BELOW.
LEFT, RIGHT, MISSING, TOTAL, LEFT_TERMS, RIGHT_TERMS, BELOW = range(7)


class Scan(NamedTuple):
    """Room for one column at one node."""

    counts: FloatGrid
    bounds: Floats  # for each block, a remainder that no cut in it can beat
    curve: Floats  # if not empty, no block is skipped, and this takes each cut's remainder
    scratch: Scratch
    sides: LongGrid


@allocating_helper
def new_scan(most_samples: int, n_classes: int, curve: Floats) -> Scan:
    n_rows = BELOW + int(3 * math.sqrt(most_samples)) + 3
    counts, sides = np.empty((n_rows, n_classes)), np.empty((2, n_classes), np.int64)
    return Scan(counts, np.empty(n_rows), curve, new_scratch(2, n_classes), sides)


@helper
def best_threshold(
    entries: Longs,
    node_counts: Floats,
    samples: Samples,
    splitter: Splitter,
    direction: int,
    bar: Bar,
    scan: Scan,
    candidate: Record,
) -> None:
    """Score the best cut, unless it cannot clear the bar."""
    known = count_known(entries)
    usable = known if splitter.fractional else len(entries)
    if usable == 0 or rank_of(entries[0]) == rank_of(entries[usable - 1]):
        return
    counts, has_sides = scan.counts, usable > known
    is_plain = direction == 0 and len(scan.curve) == 0
    in_one_go = is_plain and is_small(known, bar.weight, samples, splitter)
    # Longer blocks are cheaper to bound, but their bounds are looser.
    step = max(4 * len(node_counts), int(0.4 * math.sqrt(known)))
    step = known if in_one_go or known < 16 * len(node_counts) else step
    _count_blocks(entries, known, step, has_sides, node_counts, samples, counts)
    least, size = (
        min_side(total(counts[TOTAL]), splitter),
        weighted_size(counts[TOTAL], splitter.class_weight),
    )
    needs = Needs(least, direction)
    tie, before = (
        splitter.tie * size,
        size_times_impurity(ENTROPY, counts[TOTAL], splitter.class_weight),
    )

    # Try the missing values on the left, if there are any to place, and then on the right.
    best, best_cut, best_side = math.inf, 0, 1
    for side in range(1 - int(has_sides), 2):
        ordered = entries[: known if side == 0 else usable]
        first, last = _range_of_cuts(ordered, counts[MISSING], side == 0, least, samples, splitter)
        last = min(last, known)
        if first > last:
            continue
        if splitter.criterion.penalised:
            candidate["bits"] = max(candidate["bits"], log2(_count_cuts(ordered, first, last)))
        ceiling = most_remainder(before, candidate["bits"], bar, splitter) + tie
        if ceiling <= tie:
            continue
        if in_one_go:
            _start_block(counts, 0, side == 0)
            remainder, cut = try_every_cut(
                ordered, first, last, counts[LEFT], counts[TOTAL], samples, scan.sides, ceiling, tie
            )
        else:
            remainder, cut = _best_cut(
                ordered, first, last, step, side == 0, needs, samples, splitter, scan, ceiling, tie
            )
        if cut > 0 and _leaves_the_error(remainder + tie, counts[TOTAL], splitter):
            cut = _middle_cut(ordered, first, last, known, samples)
        if cut > 0 and _beats(remainder, cut, best, best_cut, tie):
            best, best_cut, best_side = remainder, cut, side
    if best_cut == 0:
        return

    block = best_cut // step
    _start_block(counts, block, best_side == 0)
    add_counts(entries[block * step : best_cut], samples, counts[LEFT])
    for label in range(counts.shape[1]):
        counts[MISSING, label] *= splitter.fractional
    candidate["cut"] = best_cut
    candidate["missing"] = best_side if has_sides else STOP
    candidate["n_shared"] = len(entries) - usable
    _fill_right(counts)
    score_split(counts[:2], counts[MISSING], splitter, scan.scratch, candidate)


@helper
def _count_blocks(
    entries: Longs,
    known: int,
    step: int,
    with_missing: bool,
    node_counts: Floats,
    samples: Samples,
    counts: FloatGrid,
) -> None:
    """Fill the rows MISSING, TOTAL and BELOW onwards."""
    n_classes, n_blocks = counts.shape[1], (known + step - 1) // step
    for label in range(n_classes):
        counts[MISSING, label] = counts[BELOW, label] = 0.0
    add_counts(entries[known:], samples, counts[MISSING])
    for block in range(1, n_blocks):
        copy_row(counts[BELOW + block - 1], counts, BELOW + block)
        add_counts(entries[block * step - step : block * step], samples, counts[BELOW + block])
    for label in range(n_classes):
        all_known = max(node_counts[label] - counts[MISSING, label], 0.0)
        counts[BELOW + n_blocks, label] = all_known
        counts[TOTAL, label] = node_counts[label] if with_missing else all_known


@helper
def _beats(remainder: float, cut: int, best: float, best_cut: int, tie: float) -> bool:
    """A tie goes to the lower threshold."""
    return remainder <= best + tie and (remainder < best - tie or cut < best_cut)


@helper
def _leaves_the_error(remainder: float, totals: Floats, splitter: Splitter) -> bool:
    if splitter.criterion.impurity != ERROR:
        return False
    return remainder >= size_times_impurity(ERROR, totals, splitter.class_weight)


@helper
def _middle_cut(entries: Longs, first: int, last: int, known: int, samples: Samples) -> int:
    """Often no cut lowers the error, and taking the lowest would peel off one row at each level."""
    half = below = 0.0
    for i in range(known):
        half += weight_of(entries[i], samples) / 2
    nearest, middle = math.inf, 0
    for cut in range(1, last + 1):
        below += weight_of(entries[cut - 1], samples)
        is_cut = cut >= first and rank_of(entries[cut - 1]) != rank_of(entries[cut])
        if is_cut and abs(below - half) < nearest - TIE * half:
            nearest, middle = abs(below - half), cut
    return middle


@helper
def _range_of_cuts(
    entries: Longs,
    missing: Floats,
    missing_left: bool,
    least: float,
    samples: Samples,
    splitter: Splitter,
) -> tuple[int, int]:
    """The first and the last cut that leave both sides large enough."""
    first, last, class_weight = 0, len(entries), splitter.class_weight
    size = missing_left * total(missing)
    weighted = missing_left * weighted_size(missing, class_weight)
    while first < last and not (first > 0 and is_large_enough(size, weighted, least, splitter)):
        size += weight_of(entries[first], samples)
        weighted += weight_of(entries[first], samples) * class_weight[label_of(entries[first])]
        first += 1
    size = weighted = 0.0
    while last > 0 and not (size > 0 and is_large_enough(size, weighted, least, splitter)):
        last -= 1
        size += weight_of(entries[last], samples)
        weighted += weight_of(entries[last], samples) * class_weight[label_of(entries[last])]
    return first, last


@helper
def _count_cuts(entries: Longs, first: int, last: int) -> int:
    below, above = entries[first - 1 : last], entries[first : last + 1]
    count = 0
    for i in range(len(below)):
        count += rank_of(below[i]) != rank_of(above[i])
    return count


@helper
def _start_block(counts: FloatGrid, block: int, missing_left: bool) -> None:
    for label in range(counts.shape[1]):
        counts[LEFT, label] = counts[BELOW + block, label] + missing_left * counts[MISSING, label]


@helper
def _fill_right(counts: FloatGrid) -> None:
    for label in range(counts.shape[1]):
        counts[RIGHT, label] = max(counts[TOTAL, label] - counts[LEFT, label], 0.0)


@helper
def _best_cut(
    entries: Longs,
    first: int,
    last: int,
    step: int,
    missing_left: bool,
    needs: Needs,
    samples: Samples,
    splitter: Splitter,
    scan: Scan,
    ceiling: float,
    tie: float,
) -> tuple[float, int]:
    """The least remainder from `first` to `last`, and its cut; 0 if none is under `ceiling`."""
    first_block, last_block, bounds = (first - 1) // step, (last - 1) // step, scan.bounds
    can_skip = splitter.criterion.impurity == ENTROPY and len(scan.curve) == 0
    likeliest, lowest = first_block, math.inf
    for block in range(first_block, last_block + 1):
        if rank_of(entries[block * step]) == rank_of(entries[min(block * step + step, last)]):
            bounds[block] = math.inf  # All its values are equal.
        elif can_skip and first_block < last_block:
            bounds[block], estimate = _bound(
                scan.counts, block, missing_left, splitter.class_weight
            )
            if estimate < lowest:
                likeliest, lowest = block, estimate
        else:
            bounds[block] = -math.inf

    # The likeliest block goes first, since a good cut found early rules out the most.
    best, best_cut = ceiling, 0
    for turn in range(first_block - 1, last_block + 1):
        block = likeliest if turn < first_block else turn
        if bounds[block] < best + 2 * tie:
            bounds[block] = math.inf
            _start_block(scan.counts, block, missing_left)
            start, stop = block * step, min(block * step + step, last)
            remainder, cut = _scan_block(
                entries[start : stop + 1], start, first, needs, samples, splitter, scan, best, tie
            )
            if cut > 0 and _beats(remainder, cut, best, best_cut, tie):
                best, best_cut = remainder, cut
    return best, best_cut


@helper
def _bound(
    counts: FloatGrid, block: int, missing_left: bool, class_weight: Floats
) -> tuple[float, float]:
    """A remainder that no cut in the block can beat, and an estimate of the one at its end.

    With g(x) = x·log x, a cut leaves g(left) + g(right) − Σ (g(left_c) + g(right_c)). The first
    part is convex, so it lies above its tangent. With the tangent in its place, this is a sum of
    one concave function for each class, and each of those is least at an end of the block.
    """
    size, row = weighted_size(counts[TOTAL], class_weight), BELOW + block
    middle = missing_left * weighted_size(counts[MISSING], class_weight) + 0.5 * (
        weighted_size(counts[row], class_weight) + weighted_size(counts[row + 1], class_weight)
    )
    if middle > 4 and size - middle > 4:
        middle = float(int(middle))  # Any tangent will do, and a whole number's log is at hand.
    elif not 1e-6 * size < middle < (1 - 1e-6) * size:
        return -math.inf, math.inf
    slope = log2(middle) - log2(size - middle)
    bound = estimate = size * log2(size - middle)
    for label in range(len(class_weight)):
        whole = counts[TOTAL, label] * class_weight[label]
        head_start = missing_left * counts[MISSING, label]
        low = (counts[row, label] + head_start) * class_weight[label]
        high = (counts[row + 1, label] + head_start) * class_weight[label]
        at_high = slope * high - term(ENTROPY, high) - term(ENTROPY, whole - high)
        bound += min(at_high, slope * low - term(ENTROPY, low) - term(ENTROPY, whole - low))
        estimate += at_high
    return bound, estimate


@helper
def _scan_block(
    entries: Longs,
    start: int,
    first: int,
    needs: Needs,
    samples: Samples,
    splitter: Splitter,
    scan: Scan,
    to_match: float,
    tie: float,
) -> tuple[float, int]:
    """Move the samples to the left one by one, and try each cut between two different values."""
    measure, class_weight, counts = splitter.criterion.impurity, splitter.class_weight, scan.counts
    n_classes, size = len(class_weight), weighted_size(counts[TOTAL], class_weight)
    left, left_terms, right_terms = weighted_size(counts[LEFT], class_weight), 0.0, 0.0
    for label in range(n_classes):
        counts[LEFT_TERMS, label] = counts[RIGHT_TERMS, label] = 0.0

    best, best_cut, n_moved = to_match + 3 * tie, 0, n_classes
    for i in range(len(entries) - 1):
        label, weight, cut = label_of(entries[i]), weight_of(entries[i], samples), start + i + 1
        counts[LEFT, label] += weight
        left += weight * class_weight[label]
        n_moved += 1
        if cut < first or rank_of(entries[i]) == rank_of(entries[i + 1]):
            continue
        # Renew the terms of the samples that moved since the last cut, or of all classes if fewer.
        for j in range(min(n_moved, n_classes)):
            label = label_of(entries[i - j]) if n_moved < n_classes else j
            on_left = counts[LEFT, label] * class_weight[label]
            left_term = term(measure, on_left)
            right_term = term(measure, counts[TOTAL, label] * class_weight[label] - on_left)
            left_terms += left_term - counts[LEFT_TERMS, label]
            right_terms += right_term - counts[RIGHT_TERMS, label]
            counts[LEFT_TERMS, label], counts[RIGHT_TERMS, label] = left_term, right_term
        n_moved = 0
        remainder = from_terms(measure, left, left_terms) + from_terms(
            measure, size - left, right_terms
        )
        if measure == ERROR:  # It goes by the largest class, and is no sum of terms.
            _fill_right(counts)
            remainder = size_times_impurity(ERROR, counts[LEFT], class_weight)
            remainder += size_times_impurity(ERROR, counts[RIGHT], class_weight)
        if remainder >= best - tie and len(scan.curve) == 0:
            continue
        _fill_right(counts)
        if is_admissible(counts[:2], needs, splitter):
            if len(scan.curve):
                scan.curve[cut] = min(scan.curve[cut], remainder)
            if remainder < best - tie:
                best, best_cut = remainder, cut
    return best, best_cut
