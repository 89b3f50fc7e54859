"""Cost-complexity pruning: each leaf must save `alpha`, which cross-validation chooses."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from id3tree.engine.records import TIE
from id3tree.learners.search import Curve, Subtrees
from id3tree.tree.origin import Sizing
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Floats, Longs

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


def doubling_in_errors(n_rows: float) -> float:
    """What doubling the leaves must take off the error rate. More rows can show a smaller gain.

    >>> [round(doubling_in_errors(n), 4) for n in (500, 10_000)]
    [0.0075, 0.0045]
    """
    return min(0.0075, 0.002 + 0.25 / n_rows**0.5)


class Path(NamedTuple):
    """For each alpha, from the highest down: the subtree's leaves, and its loss for each row."""

    alphas: Floats
    n_leaves: Longs
    training: Floats
    held_out: Floats


def pruning_path(subtrees: Subtrees, folds: list[Curve]) -> Path:
    whole = subtrees.curve
    least = 1.0 if subtrees.objective == "log_loss" else subtrees.decision.least_cost
    # Four steps to a halving, down to a 32nd of an error.
    smallest = whole.losses[np.isfinite(whole.losses)][0]
    alphas = least * 2 ** (np.arange(np.ceil(4 * np.log2(max(smallest / least, 1))), -21, -1) / 4)
    n_leaves = whole.best_sizes(alphas)
    training, held_out = whole.losses[n_leaves - 1] / whole.n_rows, np.zeros(len(alphas))
    for fold in folds:
        held_out += fold.held_out[fold.best_sizes(alphas * fold.n_rows / whole.n_rows) - 1]
    held_out = held_out / sum(fold.n_held_out for fold in folds) if folds else training
    return Path(alphas, n_leaves, training, held_out)


def sized(
    subtrees: Subtrees, folds: list[Curve], has_budget: bool, rare_class: bool = False
) -> Tree:
    """The subtree that best balances loss against size. Of equals, the smallest."""
    alphas, n_leaves, training, held_out = pruning_path(subtrees, folds)
    # A budget has already said how small is small enough.
    doublings = np.log2(n_leaves) * (not has_budget)
    if subtrees.objective == "log_loss":
        losses = training + HELD_OUT_PART_OF_LOG_LOSS * (held_out - training)
        totals = losses + DOUBLING_IN_LOG_LOSS * training[0] * doublings
    else:
        worst, n_rows = _cost_of_always_erring(subtrees), subtrees.curve.n_rows
        totals = _by_errors(training / worst, held_out / worst, doublings, n_rows)
    most = max(MANY_LEAVES, MOST_TIMES_VALIDATED * n_leaves[held_out.argmin()])
    best = np.argmin(np.where(n_leaves <= most, totals, np.inf).round(12))

    figures = map(float, (held_out[best], held_out[0], held_out.min()))
    sizing = Sizing(subtrees.objective, float(alphas[best]), rare_class, *figures)
    return without_idle_splits(subtrees.tree(int(n_leaves[best])), sizing)


def without_idle_splits(tree: Tree, sizing: Sizing) -> Tree:
    """A subtree whose leaves all give one class can lower the estimate, but not the errors."""
    tree, n_nodes = replace(tree, origin=tree.origin._replace(sizing=sizing)), 0
    # Under a monotonic constraint, one cut can change the answers of other leaves.
    while sizing.objective != "log_loss" and len(tree) != n_nodes:
        n_nodes, tree = len(tree), tree.collapsed(slack=TIE * tree.losses[0])
    return tree


def _cost_of_always_erring(subtrees: Subtrees) -> float:
    """Divided by this, a cost for each row is on the scale of an error rate."""
    costs, shares = subtrees.decision.costs, subtrees.decision.shares(subtrees.root_counts)[0]
    return 1.0 if costs is None else float(shares @ costs.max(axis=1)) or 1.0


def _by_errors(training: Floats, held_out: Floats, doublings: Floats, n_rows: float) -> Floats:
    part = HELD_OUT_PART_OF_ERRORS if n_rows >= FEWEST_TO_VALIDATE - 0.5 else 0
    # Where even a bare leaf seldom errs, as with a rare class, a leaf cannot save as much.
    doubling = min(doubling_in_errors(n_rows), training[0] / 10)
    totals = training + part * (held_out - training) + doubling * doublings
    # Smallness is no reason to say nothing, if some tree beats the bare leaf by more than chance.
    standard_error = np.sqrt(held_out[0] * abs(1 - held_out[0]) / n_rows)
    clearly_better = held_out < held_out[0] - standard_error
    return np.where(clearly_better, totals, np.inf) if clearly_better.any() else totals
