"""Entropy, Gini, error and information gain, from counts. Every learner and worksheet calls these.

`counts` holds the rows of each class, and `branches` one such line for each branch of a split.
The formulas are loops, since numba compiles these same functions for large tables.

>>> import numpy as np
>>> outlook = np.array([[2.0, 3.0], [4.0, 0.0], [3.0, 2.0]])
>>> print(f"{information_gain(outlook.sum(axis=0), outlook):.3f}")
0.247
"""

from math import log2

from id3tree.utils.arrays import FloatGrid, Floats
from id3tree.utils.jit import helper

# The measures of impurity.
ENTROPY, GINI, ERROR = range(3)


@helper
def entropy(counts: Floats) -> float:
    """H = −Σ p·log₂ p"""
    n, h = total(counts), 0.0
    if n == 0:
        return 0.0
    for count in counts:
        p = count / n
        if 0 < p < 1:
            h -= p * log2(p)
    return h


@helper
def gini(counts: Floats) -> float:
    """Gini = 1 − Σ p²"""
    n, squares = total(counts), 0.0
    for count in counts:
        squares += count * count
    return 1 - squares / (n * n) if squares else 0.0


@helper
def error(counts: Floats) -> float:
    """The misclassification error, 1 − max p"""
    n, most = total(counts), 0.0
    for count in counts:
        most = max(most, count)
    return 1 - most / n if most else 0.0


@helper
def impurity(measure: int, counts: Floats) -> float:
    if measure == ERROR:
        return error(counts)
    return gini(counts) if measure == GINI else entropy(counts)


@helper
def remainder(measure: int, branches: FloatGrid) -> float:
    """The impurity that is left after a split: Σ (nᵥ / n)·impurity(branch v)"""
    n = weighted = 0.0
    for v in range(len(branches)):
        n_v = total(branches[v])
        weighted += n_v * impurity(measure, branches[v])
        n += n_v
    return weighted / n if n > 0 else 0.0


@helper
def information_gain(counts: Floats, branches: FloatGrid) -> float:
    """The entropy before a split, less the entropy that remains after it."""
    return entropy(counts) - remainder(ENTROPY, branches)


@helper
def gain_ratio(gain: float, split_information: float) -> float:
    """The split information is the entropy of the branches' sizes."""
    return gain / split_information if split_information > 0 else 0.0


@helper
def total(counts: Floats) -> float:
    n = 0.0
    for count in counts:
        n += count
    return n
