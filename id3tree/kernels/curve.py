"""The gain at every threshold, for worksheets and charts. Growth needs only the best."""

import numpy as np

from id3tree.arrays import Floats, Longs
from id3tree.kernels.compiler import kernel
from id3tree.kernels.criteria import fills_branch, improvement, mass_of, settled, size_of
from id3tree.kernels.cuts import least_side
from id3tree.kernels.entries import count_known, label_of, rank_of, tally, weight_of
from id3tree.kernels.state import Cases, Rules


@kernel
def gain_of_each_cut(entries: Longs, cases: Cases, rules: Rules) -> Floats:
    """With missing cases on their better side, and -1 for a cut that is not allowed."""
    known, n_classes = count_known(entries), len(rules.class_weight)
    usable = known if rules.fractional else len(entries)
    gains, everything = np.empty(known + 1), np.zeros(n_classes)
    tally(entries, cases, everything)
    total = mass_of(everything, rules.class_weight)
    for cut in range(known + 1):
        gains[cut] = -1.0
    for n_joining in (0, usable - known):
        sides = np.zeros((2, n_classes))
        tally(entries[usable - n_joining : usable], cases, sides[0])
        tally(entries[: usable - n_joining], cases, sides[1])
        least = least_side(size_of(sides[0]) + size_of(sides[1]), rules)
        for cut in range(1, min(known + 1, usable - n_joining)):
            entry = entries[cut - 1]
            sides[0, label_of(entry)] += weight_of(entry, cases)
            sides[1, label_of(entry)] -= weight_of(entry, cases)
            allowed = fills_branch(sides[0], least, rules) and fills_branch(sides[1], least, rules)
            if rank_of(entry) != rank_of(entries[cut]) and allowed:
                gain = settled(improvement(sides, rules.class_weight, rules.gini) / total)
                gains[cut] = max(gains[cut], gain)
        if usable == known:
            break
    return gains
