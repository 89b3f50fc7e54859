"""Entropy, gain and their relatives, all from one table of counts: branch by class.

The formulas are multiplied out so that they need counts and not shares:

    n·H = n·log n − Σ c·log c          n·Gini = n − Σ c² / n
"""

import math

import numpy as np

from id3tree.arrays import FloatGrid, Floats, Record
from id3tree.kernels.compiler import helper
from id3tree.kernels.state import Rules

# Counts are mostly small whole numbers, and looking one up is faster than taking its logarithm.
N_LOGS = 1 << 14
LOGS = np.array([0.0, *map(math.log2, range(1, N_LOGS))])


@helper
def log2(count: float) -> float:
    """The logarithm, taken as 0 at 0, because 0·log 0 is 0."""
    if count < N_LOGS and int(count) == count:
        return LOGS[int(count) & (N_LOGS - 1)]
    return math.log2(count) if count > 0 else 0.0


@helper
def term(count: float, gini: bool) -> float:
    """One class's part of the sum."""
    return count * (count if gini else log2(count))


@helper
def disorder(total: float, terms: float, gini: bool) -> float:
    """A group's weight times its impurity, given the sum of its classes' terms."""
    if gini:
        return max(total - terms / total, 0.0) if total > 0 else 0.0
    return total * log2(total) - terms


@helper
def improvement(table: FloatGrid, class_weight: Floats, gini: bool) -> float:
    """The disorder of the table's rows taken together, less that of each taken apart."""
    n_branches, n_classes = table.shape
    total = terms = 0.0
    for label in range(n_classes):
        count = 0.0
        for branch in range(n_branches):
            count += table[branch, label] * class_weight[label]
        total += count
        terms += term(count, gini)
    result = disorder(total, terms, gini)
    for branch in range(n_branches):
        total = terms = 0.0
        for label in range(n_classes):
            count = table[branch, label] * class_weight[label]
            total += count
            terms += term(count, gini)
        result -= disorder(total, terms, gini)
    return result


@helper
def size_of(counts: Floats) -> float:
    size = 0.0
    for label in range(len(counts)):
        size += counts[label]
    return size


@helper
def mass_of(counts: Floats, class_weight: Floats) -> float:
    mass = 0.0
    for label in range(len(counts)):
        mass += counts[label] * class_weight[label]
    return mass


@helper
def settled(gain: float) -> float:
    """Zero for a gain that is only rounding error."""
    return gain if gain > 1e-13 else 0.0


@helper
def measure(table: FloatGrid, unknown: Floats, rules: Rules, score: Record) -> None:
    """Fill in a split's score. `unknown` counts the cases that would be shared out."""
    total = mass_of(unknown, rules.class_weight)
    terms = total * log2(total)
    size = size_of(unknown)
    for branch in range(len(table)):
        mass = mass_of(table[branch], rules.class_weight)
        total += mass
        terms += mass * log2(mass)
        size += size_of(table[branch])
    score["n_branches"] = len(table)
    if total <= 0:
        return

    # Dividing by the whole weight scales the gain down by the share that is unknown.
    score["gain"] = settled(improvement(table, rules.class_weight, False) / total)
    score["split_info"] = settled(disorder(total, terms, False) / total)
    score["charge"] = rules.charge * log2(score["n_tried"]) / size
    net_gain = score["gain"] - score["charge"]
    if rules.gini:
        score["merit"] = settled(improvement(table, rules.class_weight, True) / total)
    elif rules.ratio:
        score["merit"] = net_gain / score["split_info"] if score["split_info"] > 0 else 0.0
    else:
        score["merit"] = net_gain


@helper
def enough(size: float, least: float) -> bool:
    """Whether a sum of weights reaches a minimum, rounding error aside."""
    return size >= least * (1 - 1e-9)


@helper
def fills_branch(counts: Floats, least: float, rules: Rules) -> bool:
    size, mass = size_of(counts), mass_of(counts, rules.class_weight)
    return size > 0 and enough(size, least) and enough(mass, rules.min_mass)
