"""The compact learner: two-way splits, and cost-complexity pruning.

Each leaf must save `alpha` in loss. The best subtree for each alpha is found exactly, and alpha is
chosen by cross-validation, with a preference for small trees.
"""

from dataclasses import dataclass, replace

import numpy as np

from id3tree.data.folds import DistinctRows
from id3tree.data.table import Table
from id3tree.engine.records import TIE
from id3tree.engine.state import Constraints, Criterion, Splitter
from id3tree.learners.base import Learner
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.search import Curve, SearchTree
from id3tree.learners.thresholds import roundest
from id3tree.tree.origin import Sizing
from id3tree.tree.structure import NewValues, Tree
from id3tree.utils.arrays import Floats
from id3tree.utils.checks import check_choice, check_whole

# Without a budget, it considers trees of up to this many leaves.
MOST_LEAVES = 2_000
# Its folds and its search cost this many times what one tree does.
EFFORT = 60

N_FOLDS = 5
# On few rows the folds disagree, so they are drawn twice.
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


@dataclass(frozen=True, kw_only=True)
class Compact(Learner):
    name, title = "compact", "Compact"
    smoothing, new_values, keeps_scales = 1.0, NewValues.HEAVIER, True

    max_leaf_nodes: int | None = None
    objective: str = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_whole("max_leaf_nodes", self.max_leaf_nodes, least=1)
        check_choice("objective", self.objective, "auto", "accuracy", "log_loss")

    def split_criterion(self) -> Criterion:
        return Criterion(penalised=True)

    def constraints(self, table: Table) -> Constraints:
        return super().constraints(table)._replace(min_size=table.unit)

    def splitter(self, table: Table) -> Splitter:
        return super().splitter(table)._replace(two_groups=True)

    def threshold(self, low: float, high: float, digits: int) -> float:
        return roundest(low, high, digits)

    def rows_of_work(self, table: Table) -> float:
        # Equal rows are merged, and a few categories allow few different ones.
        used = [feature for feature in table.schema.features if not feature.ignored]
        bits = sum(np.log2(len(each.values) + 1) if each.is_category else 60 for each in used)
        possible = len(table.schema.classes) * 2 ** min(bits, 60)
        return max(len(table), EFFORT * min(len(table), possible))

    def grow(self, builder: TreeBuilder) -> Tree:
        objectives, most_leaves = self._objectives(builder), int(self.max_leaf_nodes or MOST_LEAVES)
        distinct = DistinctRows(builder.table, builder.engine)
        n_rows = len(distinct.all.rows)
        folds = [
            SearchTree(builder, most_leaves, training, held_out).curves(objectives)
            for repeat in range(2 if n_rows <= FEW_ROWS else 1)
            for training, held_out in distinct.folds(N_FOLDS, repeat)
        ]
        breadth = self._breadth(n_rows * len(builder.usable))
        whole = SearchTree(builder, most_leaves, distinct.all, breadth=breadth)
        tree = self._sized(whole, [fold[0] for fold in folds], objectives[0])
        if len(tree) == 1 and len(objectives) > 1:
            by_risk = self._sized(
                whole, [fold[1] for fold in folds], objectives[1], rare_class=True
            )
            return by_risk if len(by_risk) > 1 else tree
        return tree

    def _objectives(self, builder: TreeBuilder) -> list[str]:
        """What to size the tree for, and what next if a rare class may leave a bare leaf."""
        if self.objective != "auto":
            return [self.objective]
        totals = builder.decision.weighted(builder.table.totals)
        return ["accuracy", "log_loss"] if totals.max() >= DOMINANT * totals.sum() else ["accuracy"]

    def _breadth(self, cells: int) -> tuple[int, ...]:
        wanted = [BREADTH[:depth] for depth in range(len(BREADTH), 1, -1)]
        if self.max_leaf_nodes:
            wanted.insert(0, BUDGET_BREADTH)
        return next((each for each in wanted if cells * np.prod(each) <= SEARCH_CELLS), ())

    def _sized(
        self, whole: SearchTree, folds: list[Curve], objective: str, rare_class: bool = False
    ) -> Tree:
        subtrees = whole.subtrees(objective)
        alphas = _alphas(subtrees.curve.losses[0])
        n_leaves = subtrees.curve.best_sizes(alphas)
        training = subtrees.curve.losses[n_leaves - 1] / whole.n_rows

        held_out = np.zeros(len(alphas))
        for fold in folds:
            held_out += fold.held_out[fold.best_sizes(alphas * fold.n_rows / whole.n_rows) - 1]
        held_out = held_out / sum(fold.n_held_out for fold in folds) if folds else training

        # A budget has already said how small is small enough.
        doublings = np.log2(n_leaves) * (0 if self.max_leaf_nodes else 1)
        if objective == "accuracy":
            costs = _accuracy_costs(training, held_out, doublings, whole.n_rows)
        else:
            costs = held_out + DOUBLING_IN_LOG_LOSS * training[0] * doublings
        best = np.argmin(costs.round(12))

        figures = map(float, (held_out[best], held_out[0], held_out.min()))
        sizing = Sizing(objective, float(alphas[best]), rare_class, *figures)
        tree = subtrees.tree(int(n_leaves[best]))
        tree = replace(tree, origin=tree.origin._replace(sizing=sizing))
        # A subtree whose leaves all give one class can lower the estimate, but not the errors.
        return tree.collapsed(slack=TIE * tree.errors[0]) if objective == "accuracy" else tree


def _accuracy_costs(training: Floats, held_out: Floats, doublings: Floats, n_rows: float) -> Floats:
    """Weigh each alpha's error rates against its size. The first alpha leaves a bare leaf."""
    # Cross-validation is noisy and learns from fewer rows. The estimate from the training rows is
    # steady, but hopeful. Their mean picks better sizes than either does.
    errors = (held_out + training) / 2 if n_rows >= FEWEST_TO_VALIDATE - 0.5 else training
    costs = np.sqrt(errors) + DOUBLING_IN_ERROR * doublings
    # Smallness is no reason to say nothing, if some tree beats the bare leaf by more than chance.
    standard_error = np.sqrt(held_out[0] * abs(1 - held_out[0]) / n_rows)
    clearly_better = held_out < held_out[0] - standard_error
    return np.where(clearly_better, costs, np.inf) if clearly_better.any() else costs


def _alphas(bare_loss: float) -> Floats:
    """From an alpha that no leaf can save down to almost none, so that ties go to small trees."""
    steps = np.arange(np.ceil(4 * np.log2(max(bare_loss, 1))), -21, -1)
    return 2 ** (steps / 4)
