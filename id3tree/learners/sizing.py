"""Cost-complexity pruning: each leaf must save `alpha`, which cross-validation chooses."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from id3tree.engine.records import TIE
from id3tree.learners.search import Curve, Goal, Subtrees
from id3tree.tree.origin import Sizing
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Array, Floats

# Cross-validation is noisy, and its trees learn from fewer rows. The estimate from the training
# rows is steady, but hopeful. A blend picks better sizes than either. These are the former's part.
HELD_OUT_PART_OF_ERRORS, HELD_OUT_PART_OF_LOG_LOSS = 2 / 3, 0.85
# Among hundreds of classes, the estimate falls with every leaf that memorises a few rows. So a tree
# of many leaves may be only so many times the size that did best on the held-out rows.
MANY_LEAVES, MOST_TIMES_VALIDATED = 100, 4
# On fewer rows than this, the folds' errors are mostly chance.
FEWEST_TO_VALIDATE = 30
# What doubling the leaves must take off the log loss, as a part of a bare leaf's.
DOUBLING_IN_LOG_LOSS = 0.016
# The final search serves every alpha that the folds put within this part of a bare leaf's loss of
# their best. It goes lower by a margin, since its tree is not quite like theirs.
NEARLY_BEST, ALPHA_MARGIN = 0.01, 0.5


def doubling_in_errors(n_rows: float) -> float:
    """What doubling the leaves must take off the error rate. More rows can show a smaller gain.

    >>> [round(doubling_in_errors(n), 4) for n in (500, 10_000)]
    [0.0075, 0.0045]
    """
    return min(0.0075, 0.002 + 0.25 / n_rows**0.5)


class Path(NamedTuple):
    """For each alpha, from the highest down: the subtree's leaves, and its loss for each row."""

    alphas: Floats
    n_leaves: Array
    training: Floats
    held_out: Floats


class Sizer:
    """Chooses alpha for one goal, given the folds."""

    def __init__(self, goal: Goal, totals: Floats, folds: list[Curve], has_budget: bool) -> None:
        (self.objective, self.rule), self.has_budget = goal, has_budget
        self.n_rows = float(self.rule.weighted(totals).sum() / self.rule.unit)
        self.shares = self.rule.shares(totals[None])[0]
        # Four steps to a halving, from more than a bare leaf can lose to a 32nd of an error.
        least, most = (
            (1.0, np.log2(len(totals)) + 1)
            if self.objective == "log_loss"
            else (self.rule.least_cost, self.rule.most_cost)
        )
        steps = np.arange(np.ceil(4 * np.log2(max(self.n_rows * most / least, 1))), -21, -1)
        self.alphas = least * 2 ** (steps / 4)
        self.by_folds = self._path_of(folds) if folds else None

    def lowest_alpha(self) -> float:
        """No lower alpha could be chosen, to judge by the folds' own trees.

        The search then need not grow the twigs that only a lower one would keep.
        """
        if self.by_folds is None:
            return 0.0
        totals = self._totals(self.by_folds)
        scale = 1 if self.objective == "log_loss" else self._cost_of_always_erring()
        near = totals <= totals.min() + NEARLY_BEST * self.by_folds.training[0] / scale
        return float(self.alphas[near].min() * ALPHA_MARGIN)

    def sized(self, subtrees: Subtrees, lowest: float, rare_class: bool) -> Tree:
        """The subtree that best balances loss against size. Of equals, the smallest."""
        own = self._path_of(subtrees.curves)
        held_out = own.training if self.by_folds is None else self.by_folds.held_out
        totals = self._totals(own._replace(held_out=held_out))
        # A higher alpha than the bare leaf's whole loss says no more than that one does.
        highest = own.training[0] * self.n_rows * 2**0.25
        highest = max(highest, self.alphas[-21]) * (1 + 1e-9)
        is_tried = (lowest <= self.alphas) & (self.alphas < highest)
        best = np.argmin(np.where(is_tried, totals, np.inf).round(12))
        figures = map(float, (held_out[best], held_out[0], held_out.min()))
        sizing = Sizing(self.objective, float(self.alphas[best]), rare_class, *figures)
        return without_idle_splits(subtrees.tree(int(own.n_leaves[best])), sizing)

    def _path_of(self, curves: list[Curve]) -> Path:
        """The mean of some trees' paths."""
        n_leaves, training, held_out = np.zeros((3, len(self.alphas)))
        for curve in curves:
            sizes = curve.best_sizes(self.alphas * curve.n_rows / self.n_rows)
            n_leaves += sizes / len(curves)
            training += curve.losses[sizes - 1]
            held_out += curve.held_out[sizes - 1]
        n_rows, n_held_out = sum(c.n_rows for c in curves), sum(c.n_held_out for c in curves)
        return Path(self.alphas, n_leaves, training / n_rows, held_out / (n_held_out or 1))

    def _totals(self, path: Path) -> Floats:
        _, n_leaves, training, held_out = path
        # A budget has already said how small is small enough.
        doublings = np.log2(n_leaves) * (not self.has_budget)
        if self.objective == "log_loss":
            losses = training + HELD_OUT_PART_OF_LOG_LOSS * (held_out - training)
            totals = losses + DOUBLING_IN_LOG_LOSS * training[0] * doublings
        else:
            worst = self._cost_of_always_erring()
            totals = _by_errors(training / worst, held_out / worst, doublings, self.n_rows)
        most = max(MANY_LEAVES, MOST_TIMES_VALIDATED * n_leaves[held_out.argmin()])
        return np.where(n_leaves <= most, totals, np.inf)

    def _cost_of_always_erring(self) -> float:
        """Divided by this, a cost for each row is on the scale of an error rate."""
        costs = self.rule.costs
        return 1.0 if costs is None else float(self.shares @ costs.max(axis=1)) or 1.0


def without_idle_splits(tree: Tree, sizing: Sizing) -> Tree:
    """A subtree whose leaves all give one class can lower the estimate, but not the errors."""
    tree, n_nodes = replace(tree, origin=tree.origin._replace(sizing=sizing)), 0
    # Under a monotonic constraint, one cut can change the answers of other leaves.
    while sizing.objective != "log_loss" and len(tree) != n_nodes:
        n_nodes, tree = len(tree), tree.collapsed(slack=TIE * tree.losses[0])
    return tree


def _by_errors(training: Floats, held_out: Floats, doublings: Floats, n_rows: float) -> Floats:
    part = HELD_OUT_PART_OF_ERRORS if n_rows >= FEWEST_TO_VALIDATE - 0.5 else 0
    # Where even a bare leaf seldom errs, as with a rare class, a leaf cannot save as much.
    doubling = min(doubling_in_errors(n_rows), training[0] / 10)
    totals = training + part * (held_out - training) + doubling * doublings
    # Smallness is no reason to say nothing, if some tree beats the bare leaf by more than chance.
    standard_error = np.sqrt(held_out[0] * abs(1 - held_out[0]) / n_rows)
    clearly_better = held_out < held_out[0] - standard_error
    return np.where(clearly_better, totals, np.inf) if clearly_better.any() else totals
