"""Chi-square pruning (Quinlan, 1986): drop a test whose branches might differ by chance alone."""

from typing import NamedTuple

import numpy as np

from id3tree.engine.records import NOT_SIGNIFICANT
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import FloatGrid


class ChiSquare(NamedTuple):
    """Pearson's test that the class is independent of the branch."""

    observed: FloatGrid
    expected: FloatGrid
    statistic: float
    freedom: int
    p: float


def chi_square(counts: FloatGrid) -> ChiSquare:
    """From rows, branch by class. Branches and classes that have none are left out.

    >>> test = chi_square(np.array([[3.0, 2.0], [0.0, 4.0], [2.0, 3.0]]))
    >>> print(f"{test.statistic:.3f} {test.freedom} {test.p:.3f}")
    3.547 2 0.170
    """
    from scipy.special import chdtrc

    observed = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0) / observed.sum())
    statistic = float(((observed - expected) ** 2 / expected).sum())
    freedom = (observed.shape[0] - 1) * (observed.shape[1] - 1)
    p = float(chdtrc(freedom, statistic)) if freedom else 1.0
    return ChiSquare(observed, expected, statistic, freedom, p)


def pruned_by_chi_square(tree: Tree, level: float) -> Tree:
    """From the bottom up. A test stays if it is significant, or leads to one that is."""
    is_end, statistics, p_values = tree.is_leaf.copy(), np.zeros(len(tree)), np.zeros(len(tree))
    for node in np.flatnonzero(~tree.is_leaf)[::-1]:
        if is_end[children := tree.children(node)].all():
            test = chi_square(tree.counts[children] / tree.decision.unit)
            is_end[node], statistics[node], p_values[node] = test.p > level, test.statistic, test.p
    return tree.cut(is_end, NOT_SIGNIFICANT, statistics, p_values)
