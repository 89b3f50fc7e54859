"""The one place that turns counts into probabilities and an answer."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from id3tree.engine.records import TIE
from id3tree.utils.arrays import Array, FloatGrid, Floats


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """Each method takes one line of counts, or of probabilities, for each node."""

    class_weight: Floats
    # The weight that counts as one row: 1, unless the sample weights average less.
    unit: float = 1.0
    # Imaginary rows, so that few rows never make a certainty. These are spread evenly over the
    # classes. With `shrinkage` only the root has them, and each other node has that many rows
    # spread like its parent's probabilities.
    smoothing: float = 0.0
    shrinkage: float = 0.0
    # The cost of each answer, true class by answer. Without it, every error costs 1.
    costs: FloatGrid | None = None
    # The class of interest, as a place in the schema's classes.
    positive: int | None = None
    # Pairs of a column and a sign: the second class's probability never moves against the sign.
    directions: tuple[tuple[int, int], ...] = ()

    def weighted(self, counts: FloatGrid) -> FloatGrid:
        return counts * self.class_weight

    def probabilities(self, counts: FloatGrid, parents: Array, depths: Array) -> FloatGrid:
        """
        >>> counts, parents, depths = np.array([[3, 3], [3, 0]]), np.array([-1, 0]), np.arange(2)
        >>> DecisionRule(np.ones(2), shrinkage=1).probabilities(counts, parents, depths).tolist()
        [[0.5, 0.5], [0.875, 0.125]]
        """
        found, rows = self.shares(counts), counts.sum(axis=1, keepdims=True) / self.unit

        def blend(nodes: Array | slice, prior: FloatGrid | float, prior_rows: float) -> None:
            sums = found[nodes] * rows[nodes]
            sums += prior_rows * prior
            sums /= rows[nodes] + prior_rows
            found[nodes] = sums

        levels: list[Any] = [slice(None)]
        if self.shrinkage:
            order = np.argsort(depths, kind="stable")
            levels = np.split(order, np.cumsum(np.bincount(depths))[:-1])
        if self.smoothing:
            blend(levels[0], 1 / counts.shape[1], self.smoothing)
        for level in levels[1:]:
            blend(level, found[parents[level]], self.shrinkage)
        return found

    def shares(self, counts: FloatGrid) -> FloatGrid:
        shares = self.weighted(counts)
        totals = shares.sum(axis=1, keepdims=True)
        shares /= np.where(totals > 0, totals, 1)
        shares[totals[:, 0] <= 0] = 1 / counts.shape[1]
        return shares

    def utilities(self, probabilities: FloatGrid) -> FloatGrid:
        """How good each answer is: its probability, or else minus its expected cost, scaled."""
        return (
            probabilities
            if self.costs is None
            else probabilities @ (-self.costs / self.costs.max())
        )

    @property
    def tie_breaks(self) -> Floats:
        """What to take from each answer's utility so that a tie goes to the first class."""
        return TIE * np.arange(len(self.class_weight))

    def answers(self, probabilities: FloatGrid) -> Array:
        """The best answer, as a place in the schema's classes."""
        return np.argmax(self.utilities(probabilities) - self.tie_breaks, axis=1)

    def errors(self, counts: FloatGrid, answers: Array) -> Floats:
        """The weight of the rows that these answers get wrong."""
        right = counts[np.arange(len(counts)), answers] * self.class_weight[answers]
        return np.einsum("ij,j->i", counts, self.class_weight) - right

    def losses(self, counts: FloatGrid, answers: Array) -> Floats:
        """What those errors cost."""
        if self.costs is None:
            return self.errors(counts, answers)
        return (self.weighted(counts) * self.costs.T[answers]).sum(axis=1)

    @property
    def most_cost(self) -> float:
        return 1.0 if self.costs is None else float(self.costs.max())

    @property
    def least_cost(self) -> float:
        """That of the cheapest error, which sets the scale of what pruning takes as small."""
        return 1.0 if self.costs is None else float(self.costs[self.costs > 0].min())
