"""The one place that turns counts into probabilities and an answer."""

from dataclasses import dataclass

import numpy as np

from id3tree.engine.records import TIE
from id3tree.utils.arrays import Array, FloatGrid, Floats


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """Each method takes one line of counts, or of probabilities, for each node."""

    class_weight: Floats
    # The weight that counts as one row: 1, unless the sample weights average less.
    unit: float = 1.0
    # Imaginary rows, spread evenly over the classes, so that few rows never make a certainty.
    smoothing: float = 0.0

    def weighted(self, counts: FloatGrid) -> FloatGrid:
        return counts * self.class_weight

    def probabilities(self, counts: FloatGrid) -> FloatGrid:
        """
        >>> DecisionRule(np.ones(2), smoothing=1).probabilities(np.array([[3.0, 0.0]])).tolist()
        [[0.875, 0.125]]
        """
        weighted, even = self.weighted(counts), 1 / counts.shape[1]
        totals = weighted.sum(axis=1, keepdims=True)
        shares = np.divide(weighted, totals, out=np.full(counts.shape, even), where=totals > 0)
        if not self.smoothing:
            return shares
        rows = counts.sum(axis=1, keepdims=True) / self.unit
        return (shares * rows + self.smoothing * even) / (rows + self.smoothing)

    @property
    def tie_breaks(self) -> Floats:
        """What to take from each class's probability so that a tie goes to the first class."""
        return TIE * np.arange(len(self.class_weight))

    def answers(self, probabilities: FloatGrid) -> Array:
        """The most probable class, as a place in the schema's classes."""
        return np.argmax(probabilities - self.tie_breaks, axis=1)

    def errors(self, counts: FloatGrid, answers: Array | None = None) -> Floats:
        """The weight of the rows that these answers get wrong, or else the best answers."""
        weighted = self.weighted(counts)
        right = (
            weighted.max(axis=1) if answers is None else weighted[np.arange(len(counts)), answers]
        )
        return weighted.sum(axis=1) - right
