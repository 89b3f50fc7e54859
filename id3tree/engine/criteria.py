"""Scores a split from its table of counts, branch by class, with the formulas in impurity.py."""

from typing import NamedTuple

import numpy as np

from id3tree.engine.state import Splitter
from id3tree.impurity import (
    ENTROPY,
    entropy,
    gain_ratio,
    impurity,
    information_gain,
    remainder,
    total,
)
from id3tree.utils.arrays import FloatGrid, Floats, Record
from id3tree.utils.jit import allocating_helper, helper


class Scratch(NamedTuple):
    """Room for one split's table under the class weights, and for its two margins."""

    weighted: FloatGrid
    by_class: Floats
    by_branch: Floats


@allocating_helper
def new_scratch(n_branches: int, n_classes: int) -> Scratch:
    return Scratch(np.empty((n_branches, n_classes)), np.empty(n_classes), np.empty(n_branches + 1))


@helper
def score_split(
    table: FloatGrid, unknown: Floats, splitter: Splitter, scratch: Scratch, candidate: Record
) -> None:
    """Fill in a candidate's figures. `unknown` counts the samples that would be shared out."""
    criterion, n_branches = splitter.criterion, len(table)
    branches = scratch.weighted[:n_branches]
    counts, sizes = scratch.by_class, scratch.by_branch[: n_branches + 1]
    for label in range(len(counts)):
        count = 0.0
        for branch in range(n_branches):
            branches[branch, label] = table[branch, label] * splitter.class_weight[label]
            count += branches[branch, label]
        counts[label] = count
    candidate["n_branches"], n_known = n_branches, total(counts)
    if n_known <= 0:
        return

    # Missing values tell nothing, so they scale the gain down, and count as one more branch.
    n_unknown = weighted_size(unknown, splitter.class_weight) if splitter.fractional else 0.0
    known = n_known / (n_known + n_unknown)
    candidate["gain"] = _zero_if_tiny(known * information_gain(counts, branches))
    if criterion.penalised and candidate["bits"] > 0:
        # Unequal class weights leave fewer rows' worth of evidence (Kish's effective sample size).
        squares = 0.0
        for label in range(len(counts)):
            weight = splitter.class_weight[label]
            squares += (counts[label] + unknown[label] * weight) * weight
        candidate["n_effective"] = (n_known + n_unknown) ** 2 / squares / splitter.unit
        candidate["penalty"] = candidate["bits"] / candidate["n_effective"]
    net_gain = candidate["gain"] - candidate["penalty"]
    if criterion.ratio or splitter.score_all:
        for branch in range(n_branches):
            sizes[branch] = total(branches[branch])
        sizes[n_branches] = n_unknown
        candidate["split_info"] = _zero_if_tiny(entropy(sizes))
        candidate["gain_ratio"] = gain_ratio(net_gain, candidate["split_info"])
    if criterion.impurity == ENTROPY:
        candidate["score"] = candidate["gain_ratio"] if criterion.ratio else net_gain
    else:
        decrease = impurity(criterion.impurity, counts) - remainder(criterion.impurity, branches)
        candidate["score"] = _zero_if_tiny(known * decrease)


@helper
def weighted_size(counts: Floats, class_weight: Floats) -> float:
    size = 0.0
    for label in range(len(counts)):
        size += counts[label] * class_weight[label]
    return size


@helper
def _zero_if_tiny(bits: float) -> float:
    """Rounding error is no gain."""
    return bits if bits > 1e-13 else 0.0
