"""Held-out rows in groups that got the same probabilities, which is all that any score needs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from id3tree.tree.prediction import Prediction
from id3tree.utils.arrays import Array, FloatGrid, Floats, Ints

# As in scikit-learn, a probability of 0 for the true class counts as this.
LEAST_PROBABILITY = float(np.finfo(float).eps)


class Tally(NamedTuple):
    """A line for each group. Classes that the model never saw come after its own."""

    counts: FloatGrid
    probabilities: FloatGrid
    answers: Array

    @classmethod
    def of(cls, prediction: Prediction, labels: Ints, weights: Floats, n_classes: int) -> "Tally":
        """The rows of one leaf make a group, and each row that is shared makes its own."""
        keys, shared = prediction.ends.copy(), prediction.shared()
        keys[shared] = -1 - shared
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        counts = np.bincount(groups * n_classes + labels, weights, len(firsts) * n_classes)
        own = prediction.probabilities(firsts)
        padded = np.pad(own, [(0, 0), (0, n_classes - own.shape[1])])
        return cls(counts.reshape(-1, n_classes), padded, prediction.tree.decision.answers(own))

    @classmethod
    def joined(cls, parts: Sequence["Tally"]) -> "Tally":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def confusion(self) -> FloatGrid:
        """True class by answer."""
        by_answer = np.zeros((self.counts.shape[1],) * 2)
        np.add.at(by_answer, self.answers, self.counts)
        return by_answer.T

    def error_rate(self) -> float:
        right = self.counts[np.arange(len(self.counts)), self.answers].sum()
        return max(0.0, float(1 - right / self.counts.sum()))

    def cost(self, costs: FloatGrid) -> float:
        """For each row. Missing a class that the model never saw costs 1."""
        padded = np.pad(costs, [(0, self.counts.shape[1] - len(costs)), (0, 0)], constant_values=1)
        return float((self.counts * padded.T[self.answers]).sum() / self.counts.sum())

    def log_loss(self) -> float:
        """In nats for each row."""
        logs = np.log(np.maximum(self.probabilities, LEAST_PROBABILITY))
        return float(-(self.counts * logs).sum() / self.counts.sum()) + 0.0

    def ranked(self, label: int) -> tuple[Floats, Floats]:
        """A class's rows, and all rows, at each of its probabilities from the highest down."""
        _, ranks = np.unique(-self.probabilities[:, label], return_inverse=True)
        return np.bincount(ranks, self.counts[:, label]), np.bincount(
            ranks, self.counts.sum(axis=1)
        )

    def auc(self, label: int) -> float | None:
        """The chance that a row of this class outranks a row of another. A tie counts as half."""
        own, rows = self.ranked(label)
        others = np.maximum(rows - own, 0)
        if not (own.any() and others.any()):
            return None
        return float(others @ (own.cumsum() - own / 2) / own.sum() / others.sum())
