"""The compact learner: grow two-way splits, and keep the leaves that are worth their price.

The best subtree for each price of a leaf is found exactly. The price is then chosen by
cross-validation, with a preference for small trees.
"""

from dataclasses import replace

import numpy as np

from id3tree.arrays import Floats
from id3tree.learning.folds import DistinctRows
from id3tree.learning.job import Job
from id3tree.learning.overgrown import Curve, Overgrown
from id3tree.records import TIE
from id3tree.tree import Sizing, Tree

N_FOLDS = 5
# On few rows the folds disagree, so they are dealt twice.
FEW_ROWS = 5_000
# On fewer than this, their errors are mostly chance.
FEWEST_TO_VALIDATE = 30

# How many columns to try at each of the top levels. The wider search pays only under a budget.
BREADTH, BUDGET_BREADTH = (2, 2, 2, 2), (4, 3, 2, 2)
# A search copies the table once for each combination. It is cut short at this many cells.
SEARCH_CELLS = 5_000_000

# What doubling the leaves must take off the square root of the error rate. On that scale, chance
# moves every rate alike. It is 1.8 points at an error rate of 20%, and 0.5 at 2%.
DOUBLING_IN_ERROR = 0.02
# What doubling the leaves must take off the log loss, as a part of a bare leaf's.
DOUBLING_IN_LOG_LOSS = 0.01
# The other classes are rare if one class has this much of the weight.
DOMINANT = 0.75


def learn_compact(job: Job) -> Tree:
    objectives = _objectives(job)
    distinct = DistinctRows(job.table, job.engine)
    n_rows = len(distinct.all.rows)
    folds = [
        Overgrown(job, training, held_out).curves(objectives)
        for repeat in range(2 if n_rows <= FEW_ROWS else 1)
        for training, held_out in distinct.folds(N_FOLDS, repeat)
    ]
    whole = Overgrown(job, distinct.all, breadth=_breadth(job, n_rows))
    tree = _sized(job, whole, [fold[0] for fold in folds], objectives[0])
    if len(tree) == 1 and len(objectives) > 1:
        by_risk = _sized(job, whole, [fold[1] for fold in folds], objectives[1], rare_class=True)
        return by_risk if len(by_risk) > 1 else tree
    return tree


def _objectives(job: Job) -> list[str]:
    """What to size the tree for and, if that may leave a bare leaf on a rare class, what next."""
    if job.settings.objective != "auto":
        return [job.settings.objective]
    masses = job.table.totals * job.rules.class_weight
    return ["accuracy", "log_loss"] if masses.max() >= DOMINANT * masses.sum() else ["accuracy"]


def _breadth(job: Job, n_rows: int) -> tuple[int, ...]:
    wanted = [BREADTH[:depth] for depth in range(len(BREADTH), 1, -1)]
    if job.settings.max_leaf_nodes:
        wanted.insert(0, BUDGET_BREADTH)
    cells = n_rows * len(job.usable)
    return next((breadth for breadth in wanted if cells * np.prod(breadth) <= SEARCH_CELLS), ())


def _sized(
    job: Job, whole: Overgrown, folds: list[Curve], objective: str, rare_class: bool = False
) -> Tree:
    subtrees = whole.subtrees(objective)
    prices = _prices(subtrees.curve.losses[0])
    n_leaves = subtrees.curve.best_sizes(prices)
    training = subtrees.curve.losses[n_leaves - 1] / whole.n_rows

    held_out = np.zeros(len(prices))
    for fold in folds:
        held_out += fold.held_out[fold.best_sizes(prices * fold.n_rows / whole.n_rows) - 1]
    held_out = held_out / sum(fold.n_held_out for fold in folds) if folds else training

    # A budget has already said how small is small enough.
    doublings = np.log2(n_leaves) * (0 if job.settings.max_leaf_nodes else 1)
    if objective == "accuracy":
        costs = _accuracy_costs(training, held_out, doublings, whole.n_rows)
    else:
        costs = held_out + DOUBLING_IN_LOG_LOSS * training[0] * doublings
    best = np.argmin(costs.round(12))

    figures = map(float, (held_out[best], held_out[0], held_out.min()))
    sizing = Sizing(objective, float(prices[best]), rare_class, *figures)
    tree = replace(subtrees.tree(int(n_leaves[best])), sizing=sizing)
    return _without_idle_splits(tree) if objective == "accuracy" else tree


def _accuracy_costs(training: Floats, held_out: Floats, doublings: Floats, n_rows: float) -> Floats:
    """Weigh each price's error rates against its size. The first price leaves a bare leaf."""
    # Cross-validation is noisy and learns from fewer rows. The estimate from the training rows is
    # steady, but hopeful. Their mean picks better sizes than either does.
    errors = (held_out + training) / 2 if n_rows >= FEWEST_TO_VALIDATE - 0.5 else training
    costs = np.sqrt(errors) + DOUBLING_IN_ERROR * doublings
    # Smallness is no reason to say nothing, if some tree beats the bare leaf by more than chance.
    standard_error = np.sqrt(held_out[0] * abs(1 - held_out[0]) / n_rows)
    clearly_better = held_out < held_out[0] - standard_error
    return np.where(clearly_better, costs, np.inf) if clearly_better.any() else costs


def _prices(bare_loss: float) -> Floats:
    """From a price that no leaf can pay down to almost none, so that ties go to small trees."""
    steps = np.arange(np.ceil(4 * np.log2(max(bare_loss, 1))), -21, -1)
    return 2 ** (steps / 4)


def _without_idle_splits(tree: Tree) -> Tree:
    """A subtree whose leaves all give one class can lower the estimate, but not the errors."""
    return tree.collapsed(slack=TIE * tree.errors[0])
