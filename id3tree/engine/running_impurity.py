"""Impurity multiplied out, so that moving one sample changes one term and not the whole sum.

n·H = n·log n − Σ c·log c          n·Gini = n − Σ c² / n          n·error = n − max c

The searches within a column compare its splits in this form. impurity.py scores the one that wins.
"""

import math

import numpy as np

from id3tree.impurity import ERROR, GINI
from id3tree.utils.arrays import Floats
from id3tree.utils.jit import helper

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
def term(measure: int, count: float) -> float:
    """One class's part of the sum."""
    return count * (count if measure == GINI else log2(count))


@helper
def from_terms(measure: int, n: float, terms: float) -> float:
    """A group's size times its impurity, given the sum of its classes' terms."""
    if measure == GINI:
        return max(n - terms / n, 0.0) if n > 0 else 0.0
    return n * log2(n) - terms


@helper
def size_times_impurity(measure: int, counts: Floats, class_weight: Floats) -> float:
    n = terms = most = 0.0
    for label in range(len(counts)):
        n += counts[label] * class_weight[label]
        terms += term(measure, counts[label] * class_weight[label])
        most = max(most, counts[label] * class_weight[label])
    return n - most if measure == ERROR else from_terms(measure, n, terms)
