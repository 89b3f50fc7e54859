"""The best threshold for a column of numbers.

A cut is the number of sorted cases that lie below a threshold, and its cost is the disorder left
on its two sides. The cases are counted in blocks. A block is searched case by case only if some
cut inside it might be the cheapest, so most are skipped and the result is still exact.
"""

import math

from id3tree.arrays import FloatGrid, Floats, Longs, Record
from id3tree.kernels.compiler import helper
from id3tree.kernels.criteria import disorder, enough, log2, mass_of, measure, size_of, term
from id3tree.kernels.entries import copy_row, count_known, label_of, rank_of, tally, weight_of
from id3tree.kernels.state import Cases, Rules
from id3tree.records import STOP

# The rows of the scratch table. The counts below each block start at BELOW.
LEFT, RIGHT, MISSING, TOTAL, LEFT_TERMS, RIGHT_TERMS, BELOW = range(7)
# A difference in gain that no chain of ties can bridge.
CLEARLY = 1e-6


@helper
def block_size(n_cases: int, n_classes: int) -> int:
    """Longer blocks are cheaper to bound, but their bounds are looser."""
    if n_cases < 16 * n_classes:
        return n_cases
    return max(4 * n_classes, int(0.4 * math.sqrt(n_cases)))


@helper
def most_blocks(n_cases: int) -> int:
    return int(3 * math.sqrt(n_cases)) + 2


@helper
def score_number(
    entries: Longs,
    cases: Cases,
    rules: Rules,
    to_beat: float,
    work: FloatGrid,
    floors: Floats,
    score: Record,
) -> None:
    """Score the best cut, unless its gain falls clearly short of `to_beat`."""
    known = count_known(entries)
    usable = known if rules.fractional else len(entries)
    if usable == 0 or rank_of(entries[0]) == rank_of(entries[usable - 1]):
        return

    n_classes = work.shape[1]
    step = block_size(known, n_classes)
    n_blocks = (known + step - 1) // step
    for label in range(n_classes):
        work[MISSING, label] = work[BELOW, label] = 0.0
    tally(entries[known:], cases, work[MISSING])
    for block in range(n_blocks):
        copy_row(work[BELOW + block], work, BELOW + block + 1)
        tally(
            entries[block * step : min(block * step + step, known)], cases, work[BELOW + block + 1]
        )

    has_sides = usable > known
    for label in range(n_classes):
        work[TOTAL, label] = work[BELOW + n_blocks, label] + has_sides * work[MISSING, label]
    least = least_side(size_of(work[TOTAL]), rules)
    total = mass_of(work[TOTAL], rules.class_weight)
    tie, ceiling = rules.tie * total, math.inf
    if to_beat > CLEARLY:
        terms = 0.0
        for label in range(n_classes):
            terms += term(work[TOTAL, label] * rules.class_weight[label], False)
        ceiling = disorder(total, terms, False) - (to_beat - CLEARLY) * total

    # Try the missing cases on the left, if there are any to place, and then on the right.
    best_cost, best_cut, best_side = math.inf, 0, 1
    for side in range(1 - int(has_sides), 2):
        searched = entries[: known if side == 0 else usable]
        first, last = _allowed_cuts(searched, work[MISSING], side == 0, least, cases, rules)
        last = min(last, known)
        if first > last:
            continue
        if rules.charge > 0:
            score["n_tried"] = max(score["n_tried"], _count_cuts(searched, first, last))
        cost, cut = _cheapest(
            searched, first, last, step, side == 0, cases, rules, work, floors, ceiling, tie
        )
        if cut > 0 and _beats(cost, cut, best_cost, best_cut, tie):
            best_cost, best_cut, best_side = cost, cut, side
    if best_cut == 0:
        return

    block = best_cut // step
    _start_block(work, block, best_side == 0)
    tally(entries[block * step : best_cut], cases, work[LEFT])
    for label in range(n_classes):
        work[RIGHT, label] = max(work[TOTAL, label] - work[LEFT, label], 0.0)
        work[MISSING, label] *= rules.fractional
    score["cut"] = best_cut
    score["missing"] = best_side if has_sides else STOP
    score["n_shared"] = len(entries) - usable
    measure(work[:2], work[MISSING], rules, score)


@helper
def least_side(known_size: float, rules: Rules) -> float:
    """The least weight on each side of a threshold. C4.5 asks more of a large node."""
    if not rules.c45:
        return rules.min_size
    return max(rules.min_size, min(0.1 * known_size / len(rules.class_weight), rules.max_side))


@helper
def _beats(cost: float, cut: int, best_cost: float, best_cut: int, tie: float) -> bool:
    """A tie goes to the lower threshold."""
    return cost <= best_cost + tie and (cost < best_cost - tie or cut < best_cut)


@helper
def _allowed_cuts(
    entries: Longs, missing: Floats, missing_left: bool, least: float, cases: Cases, rules: Rules
) -> tuple[int, int]:
    """The first and the last cut that leave enough weight on both sides."""
    first, last = 0, len(entries)
    size = missing_left * size_of(missing)
    mass = missing_left * mass_of(missing, rules.class_weight)
    while first < last and not (first > 0 and enough(size, least) and enough(mass, rules.min_mass)):
        size += weight_of(entries[first], cases)
        mass += weight_of(entries[first], cases) * rules.class_weight[label_of(entries[first])]
        first += 1
    size = mass = 0.0
    while last > 0 and not (size > 0 and enough(size, least) and enough(mass, rules.min_mass)):
        last -= 1
        size += weight_of(entries[last], cases)
        mass += weight_of(entries[last], cases) * rules.class_weight[label_of(entries[last])]
    return first, last


@helper
def _count_cuts(entries: Longs, first: int, last: int) -> int:
    below, above = entries[first - 1 : last], entries[first : last + 1]
    count = 0
    for i in range(len(below)):
        count += rank_of(below[i]) != rank_of(above[i])
    return count


@helper
def _start_block(work: FloatGrid, block: int, missing_left: bool) -> None:
    for label in range(work.shape[1]):
        work[LEFT, label] = work[BELOW + block, label] + missing_left * work[MISSING, label]


@helper
def _cheapest(
    entries: Longs,
    first: int,
    last: int,
    step: int,
    missing_left: bool,
    cases: Cases,
    rules: Rules,
    work: FloatGrid,
    floors: Floats,
    ceiling: float,
    tie: float,
) -> tuple[float, int]:
    """The cheapest cut from `first` to `last`, and its cost; 0 if none is under `ceiling`."""
    first_block, last_block = (first - 1) // step, (last - 1) // step
    likeliest, lowest = first_block, math.inf
    for block in range(first_block, last_block + 1):
        if rank_of(entries[block * step]) == rank_of(entries[min(block * step + step, last)]):
            floors[block] = math.inf  # All its values are equal.
        elif rules.gini or first_block == last_block:
            floors[block] = -math.inf
        else:
            floors[block], estimate = _floor(work, block, missing_left, rules.class_weight)
            if estimate < lowest:
                likeliest, lowest = block, estimate

    # The likeliest block goes first, since a good cut found early rules out the most.
    best_cost, best_cut = ceiling, 0
    for turn in range(first_block - 1, last_block + 1):
        block = likeliest if turn < first_block else turn
        if floors[block] < best_cost + 2 * tie:
            floors[block] = math.inf
            _start_block(work, block, missing_left)
            start, stop = block * step, min(block * step + step, last)
            cost, cut = _search(entries[start : stop + 1], first - start, cases, rules, work, tie)
            if cut > 0 and _beats(cost, start + cut, best_cost, best_cut, tie):
                best_cost, best_cut = cost, start + cut
    return best_cost, best_cut


@helper
def _floor(
    work: FloatGrid, block: int, missing_left: bool, class_weight: Floats
) -> tuple[float, float]:
    """A cost that no cut in the block can beat, and an estimate of the cost at its end.

    With g(x) = x·log x, a cut costs g(left) + g(right) − Σ (g(left_c) + g(right_c)). The first
    part is convex, so it lies above its tangent. With the tangent in its place, the cost is a sum
    of one concave function for each class, and each of those is least at an end of the block.
    """
    total = mass_of(work[TOTAL], class_weight)
    middle = missing_left * mass_of(work[MISSING], class_weight) + 0.5 * (
        mass_of(work[BELOW + block], class_weight) + mass_of(work[BELOW + block + 1], class_weight)
    )
    if middle > 4 and total - middle > 4:
        middle = float(int(middle))  # Any tangent will do, and a whole number's log is at hand.
    elif not 1e-6 * total < middle < (1 - 1e-6) * total:
        return -math.inf, math.inf
    slope = log2(middle) - log2(total - middle)
    floor = estimate = total * log2(total - middle)
    for label in range(len(class_weight)):
        whole = work[TOTAL, label] * class_weight[label]
        head_start = missing_left * work[MISSING, label]
        low = (work[BELOW + block, label] + head_start) * class_weight[label]
        high = (work[BELOW + block + 1, label] + head_start) * class_weight[label]
        at_high = slope * high - term(high, False) - term(whole - high, False)
        floor += min(at_high, slope * low - term(low, False) - term(whole - low, False))
        estimate += at_high
    return floor, estimate


@helper
def _search(
    entries: Longs, first: int, cases: Cases, rules: Rules, work: FloatGrid, tie: float
) -> tuple[float, int]:
    """Move the cases to the left one by one, and cost each cut between two different values."""
    gini, class_weight = rules.gini, rules.class_weight
    n_classes, left, total = len(class_weight), 0.0, mass_of(work[TOTAL], class_weight)
    left_terms = right_terms = 0.0
    for label in range(n_classes):
        work[LEFT_TERMS, label] = work[RIGHT_TERMS, label] = 0.0
        left += work[LEFT, label] * class_weight[label]

    best_cost, best_cut, n_moved = math.inf, 0, n_classes
    for i in range(len(entries) - 1):
        label, weight = label_of(entries[i]), weight_of(entries[i], cases)
        work[LEFT, label] += weight
        left += weight * class_weight[label]
        n_moved += 1
        if i + 1 < first or rank_of(entries[i]) == rank_of(entries[i + 1]):
            continue
        # Renew the terms of the cases that moved since the last cut, or of all classes if fewer.
        for j in range(min(n_moved, n_classes)):
            label = label_of(entries[i - j]) if n_moved < n_classes else j
            on_left = work[LEFT, label] * class_weight[label]
            left_term = term(on_left, gini)
            right_term = term(work[TOTAL, label] * class_weight[label] - on_left, gini)
            left_terms += left_term - work[LEFT_TERMS, label]
            right_terms += right_term - work[RIGHT_TERMS, label]
            work[LEFT_TERMS, label], work[RIGHT_TERMS, label] = left_term, right_term
        n_moved = 0
        cost = disorder(left, left_terms, gini) + disorder(total - left, right_terms, gini)
        if cost < best_cost - tie:
            best_cost, best_cut = cost, i + 1
    return best_cost, best_cut
