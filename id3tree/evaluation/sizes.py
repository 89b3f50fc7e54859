"""How smaller and larger trees would do than the one that was chosen."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from id3tree.data.table import Table
from id3tree.evaluation.cross_validation import stratified_folds, tally_on
from id3tree.evaluation.held_out import evaluate
from id3tree.evaluation.tally import Tally
from id3tree.learners import learner_of
from id3tree.learners.post_pruning import remade
from id3tree.tree.structure import Tree


def size_table(
    tree: Tree,
    table: Table,
    n_folds: int = 10,
    random_state: int = 0,
    on_fold: Callable[[], object] = object,
    test: tuple[Any, ...] | None = None,
) -> pd.DataFrame:
    """A row for each size that cost-complexity pruning gives, and one for the tree itself."""
    learner = learner_of(tree)
    prune = learner.pruner(table, tree)
    # From an alpha that no leaf can save, in steps of √2, to a quarter of the cheapest error.
    bare = max(float(tree.losses[0]), tree.sizes[0] / tree.decision.unit)
    steps = np.arange(np.ceil(2 * np.log2(bare / tree.decision.least_cost)) + 6, -5, -1)
    n_rows = tree.sizes[0] / tree.decision.unit
    by_size: dict[int, list[tuple[float, Tree]]] = {}
    for alpha in tree.decision.least_cost * 2 ** (steps / 2) / n_rows:
        pruned = prune(alpha)
        by_size.setdefault(pruned.n_leaves, []).append((alpha, pruned))
    by_size.pop(tree.n_leaves, None)
    # The middle of a size's range of alphas stands for it in the folds (Breiman and others, 1984).
    middles = [found[0 if size == 1 else len(found) // 2][0] for size, found in by_size.items()]
    lowest = [found[-1] for found in by_size.values()]

    tallies: list[list[Tally]] = []
    for training, held_out in stratified_folds(tree, table, n_folds, random_state):
        prune = learner.pruner(training, tree)
        trees = [remade(tree, training), *(prune(alpha) for alpha in middles)]
        tallies.append([tally_on(each, held_out) for each in trees])
        on_fold()

    rows, own_alpha = {}, tree.origin.sizing.alpha / n_rows if tree.origin.sizing else np.nan
    for (alpha, each), folds in zip(
        [(own_alpha, tree), *lowest], zip(*tallies, strict=True), strict=True
    ):
        held_out_tally = Tally.joined(folds)
        error, costs = held_out_tally.error_rate(), tree.decision.costs
        rows[each.n_leaves] = {
            "alpha": alpha,
            "training_error": tally_on(each, table).error_rate(),
            "cv_error": error,
            "cv_error_se": np.sqrt(error * (1 - error) / n_rows),
            "cv_log_loss": held_out_tally.log_loss(),
            **({} if costs is None else {"cv_cost": held_out_tally.cost(costs)}),
            **({} if test is None else {"test_error": 1 - evaluate(each, *test).accuracy}),
            "chosen": each is tree,
        }
    return pd.DataFrame.from_dict(rows, orient="index").sort_index().rename_axis("leaves")
