"""The compact learner: two-way splits, a search among the leading columns, and a validated size."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from id3tree.data.folds import DistinctRows, Weighted
from id3tree.data.preferences import as_directions
from id3tree.data.table import Table
from id3tree.engine.state import Constraints, Criterion, Splitter
from id3tree.learners.base import Learner
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.search import Curve, Goal, SearchTree, Subtrees
from id3tree.learners.sizing import ALPHA_MARGIN, Sizer, without_idle_splits
from id3tree.learners.thresholds import roundest
from id3tree.tree.decision import DecisionRule
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Floats
from id3tree.utils.checks import check_choice, check_number, check_whole

# Without a budget, it considers trees of up to this many leaves.
MOST_LEAVES = 2_000

N_FOLDS = 5
# On few rows the folds disagree, so they are drawn twice.
FEW_ROWS = 5_000

# How many columns to try at each of the top levels, from the widest search to the narrowest.
BREADTHS = (4, 3, 2, 2), (2, 2, 2, 2), (2, 2, 2), (2, 2)
# Log loss is smooth, so a wide search gains little, and would make the root vary with the sample.
BREADTHS_FOR_LOG_LOSS = (1, 2, 2, 2), (1, 2, 2), (1, 2)
# A search copies the table once for each combination. On a large table the top splits are seldom in
# doubt, so the wider searches stop at the first number of cells, and the narrowest at the second.
WIDE_SEARCH_CELLS, SEARCH_CELLS = 300_000, 5_000_000
# Folds grow together while they have no more cells than this in all.
FOLD_CELLS = 1_000_000

# A node's probabilities include so many rows of its parent's. One row can only break a tie, while
# more make better probabilities, up to a tenth of a small table.
SHRINKAGE, SHRINKAGE_FOR_LOG_LOSS = 1.0, 15.0
# The other classes are rare if one class has this much of the weight.
DOMINANT = 0.75


@dataclass(frozen=True, kw_only=True)
class Compact(Learner):
    name, title = "compact", "Compact"

    max_leaf_nodes: int | None = None
    min_samples_leaf: float | None = None
    objective: str = "auto"
    monotonic_cst: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_whole("max_leaf_nodes", self.max_leaf_nodes, least=1)
        check_choice("objective", self.objective, "auto", "accuracy", "log_loss")
        if self.min_samples_leaf is not None:
            check_number("min_samples_leaf", self.min_samples_leaf, 1)

    @property
    def is_binary(self) -> bool:
        return True

    def decision_rule(self, table: Table) -> DecisionRule:
        rule = super().decision_rule(table)
        directions = as_directions(self.monotonic_cst, table.schema, rule.positive)
        return replace(rule, smoothing=1.0, shrinkage=SHRINKAGE, directions=directions)

    def split_criterion(self) -> Criterion:
        return Criterion(penalised=True)

    def constraints(self, table: Table) -> Constraints:
        return (
            super()
            .constraints(table)
            ._replace(min_size=float(self.min_samples_leaf or 1) * table.unit)
        )

    def splitter(self, table: Table, weights: Floats) -> Splitter:
        return super().splitter(table, weights)._replace(join_thin=True)

    def threshold(self, low: float, high: float, digits: int) -> float:
        return roundest(low, high, digits)

    def grow(self, builder: TreeBuilder) -> Tree:
        goals = self._goals(builder)
        distinct = DistinctRows(builder.table, builder.engine)
        folds = self._fold_curves(builder, distinct, goals)
        trees: list[Tree] = []
        for turn, goal in enumerate(goals):
            sizer = Sizer(goal, builder.table.totals, folds[turn], bool(self.max_leaf_nodes))
            lowest = sizer.lowest_alpha()
            subtrees = self.search(builder, distinct.all, goal, lowest)
            trees.append(sizer.sized(subtrees, lowest, turn > 0 and self.positive is None))
            if len(trees[-1]) > 1 and (
                goal.objective == "log_loss" or not trees[-1].has_one_answer
            ):
                return trees[-1]
        return trees[0]

    def regrow(self, builder: TreeBuilder, like: Tree) -> Tree:
        """The tree keeps its alpha, so that old leaves and new are held to one standard."""
        assert like.origin.sizing is not None
        alpha = like.origin.sizing.alpha
        return self._sizer(builder, like, alpha * ALPHA_MARGIN)(alpha)

    def pruner(self, table: Table, like: Tree) -> Callable[[float], Tree]:
        builder = TreeBuilder(self, table)
        at_alpha = self._without_budget()._sizer(builder, like)
        n_rows = builder.decision.weighted(table.totals).sum() / table.unit
        return lambda alpha: at_alpha(alpha * n_rows)

    def _sizer(
        self, builder: TreeBuilder, like: Tree, lowest: float = 0.0
    ) -> Callable[[float], Tree]:
        """Search once, for the objective of `like`. Returns a way to get the tree for any alpha."""
        table, sizing = builder.table, like.origin.sizing
        assert sizing is not None
        rows = DistinctRows(table, builder.engine).all
        goal = Goal(sizing.objective, replace(like.decision, unit=table.unit))
        subtrees = self.search(builder, rows, goal, lowest)

        @cache
        def of_size(n_leaves: int) -> Tree:
            return without_idle_splits(subtrees.tree(n_leaves), sizing)

        return lambda alpha: of_size(int(subtrees.curves[0].best_sizes(np.array([alpha]))[0]))

    @property
    def most_leaves(self) -> int:
        return int(self.max_leaf_nodes or MOST_LEAVES)

    def search(
        self, builder: TreeBuilder, rows: Weighted, goal: Goal, lowest: float = 0.0
    ) -> Subtrees:
        """The best subtree of each size, as far as any alpha from `lowest` up can tell."""
        breadth = _breadth(goal, _cells(builder, rows))
        least, splitter = lowest * builder.table.unit, builder.splitter
        constraints = (
            splitter.constraints._replace(min_bits_saved=least)
            if goal.objective == "log_loss"
            else splitter.constraints._replace(min_errors_saved=least / goal.decision.most_cost)
        )
        # Combinations share their top levels, so each costs less than a tree.
        builder.engine.take_on(builder.work(len(rows.rows)) * 0.6 * np.prod(breadth))
        splitter = splitter._replace(constraints=constraints, breadth=np.array(breadth, np.int32))
        return SearchTree(builder, self.most_leaves, [rows], splitter).subtrees(goal)

    def _fold_curves(
        self, builder: TreeBuilder, distinct: DistinctRows, goals: list[Goal]
    ) -> list[list[Curve]]:
        """For each goal, all that sizing needs of each fold's tree, which is then not kept."""
        repeats = range(2 if len(distinct.all.rows) <= FEW_ROWS else 1)
        builder.engine.take_on(builder.work(len(distinct.all.rows)) * N_FOLDS * len(repeats))
        folds = (fold for repeat in repeats for fold in distinct.folds(N_FOLDS, repeat))
        at_once = max(FOLD_CELLS // _cells(builder, distinct.all), 1)
        splitter = builder.splitter._replace(notes_rival=False)
        curves: list[list[Curve]] = [[] for _ in goals]
        while some := list(islice(folds, at_once if builder.start is None else 1)):
            training, held_out = map(list, zip(*some, strict=True))
            trees = SearchTree(builder, self.most_leaves, training, splitter, held_out)
            for own, goal in zip(curves, goals, strict=True):
                own += trees.subtrees(goal).curves
        return curves

    def _goals(self, builder: TreeBuilder) -> list[Goal]:
        """What to size the tree for, and what next if a rare class may leave a bare leaf."""
        rule, table = builder.decision, builder.table
        by_answers = Goal("accuracy" if rule.costs is None else "cost", rule)
        shrinkage = np.clip(
            table.weights.sum() / table.unit / 10, SHRINKAGE, SHRINKAGE_FOR_LOG_LOSS
        )
        by_risk = replace(rule, shrinkage=float(round(shrinkage)))
        if self.objective != "auto":
            return [by_answers if self.objective == "accuracy" else Goal("log_loss", by_risk)]
        if rule.positive is not None:
            return [by_answers] * (rule.costs is not None) + [Goal("log_loss", by_risk)]
        totals = rule.weighted(table.totals)
        if totals.max() < DOMINANT * totals.sum():
            return [by_answers]
        # The class of interest is the largest of the rare ones.
        rare = int(np.argsort(-totals, kind="stable")[:2][-1])
        return [by_answers, Goal("log_loss", replace(by_risk, positive=rare))]


def _breadth(goal: Goal, cells: int) -> tuple[int, ...]:
    *wide, narrowest = BREADTHS_FOR_LOG_LOSS if goal.objective == "log_loss" else BREADTHS
    affordable = (each for each in wide if cells * np.prod(each) <= WIDE_SEARCH_CELLS)
    return next(affordable, narrowest if cells * np.prod(narrowest) <= SEARCH_CELLS else ())


def _cells(builder: TreeBuilder, rows: Weighted) -> int:
    """A row can become a node, which has a count for each class."""
    return len(rows.rows) * max(len(builder.usable), builder.n_classes)
