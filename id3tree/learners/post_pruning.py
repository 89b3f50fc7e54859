"""Prunes a fitted tree on its training rows, and records that so that folds can do the same."""

from dataclasses import replace

import numpy as np

from id3tree.data.folds import DistinctRows
from id3tree.data.rows import rows_of
from id3tree.data.table import Table
from id3tree.engine.records import TIE
from id3tree.engine.runner import Engine
from id3tree.learners import learner_of
from id3tree.learners.chi_square import pruned_by_chi_square
from id3tree.learners.cost_complexity import WeakestLinks
from id3tree.tree.origin import Pruning
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_number

METHODS = ("cost_complexity", "chi2")
SIGNIFICANCE, N_FOLDS = 0.05, 10


def post_pruned(tree: Tree, table: Table, method: str, alpha: float | None = None) -> Tree:
    if alpha is not None:
        check_number("alpha", alpha, 0, 1 if method == "chi2" else np.inf)
        pruning = Pruning(method, float(alpha), False)
    elif method == "chi2":
        pruning = Pruning(method, SIGNIFICANCE, False)
    else:
        pruning = Pruning(method, _validated_alpha(tree, table), True)
    origin = tree.origin._replace(prunings=(*tree.origin.prunings, pruning))
    return replace(pruned_by(pruning, tree), origin=origin).without_untested_values()


def pruned_by(pruning: Pruning, tree: Tree) -> Tree:
    if pruning.method == "chi2":
        return pruned_by_chi_square(tree, pruning.alpha)
    return WeakestLinks(tree).pruned(pruning.alpha)


def remade(tree: Tree, table: Table) -> Tree:
    """A tree made from other rows, in the way that this one was."""
    new = learner_of(tree).fit(table)
    for method, alpha, is_validated in tree.origin.prunings:
        new = post_pruned(new, table, method, None if is_validated else alpha)
    return new


def _validated_alpha(tree: Tree, table: Table) -> float:
    """The alpha with the least loss in cross-validation. Of equals, the largest."""
    alphas = WeakestLinks(tree).typical_alphas()
    losses, distinct = np.zeros(len(alphas)), DistinctRows(table, Engine(len(table)))
    for training, held_out in distinct.folds(N_FOLDS) if len(alphas) > 1 else ():
        fold = remade(tree, table.take(*training))
        prediction = Prediction(fold, rows_of(table, fold.tested, held_out.rows))
        counts = prediction.visits(table.labels[held_out.rows], held_out.weights)
        losses += WeakestLinks(fold).losses(counts, alphas)
    return float(alphas[losses <= losses.min() + TIE * table.weights.sum()][-1])
