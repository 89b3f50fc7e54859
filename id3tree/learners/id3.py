"""ID3 (Quinlan, 1986): split on the highest gain until the leaves are pure."""

from dataclasses import dataclass

from id3tree.data.table import Table
from id3tree.engine.records import NO_GAIN_BELOW
from id3tree.engine.state import Constraints, Criterion, Splitter
from id3tree.impurity import ERROR, GINI
from id3tree.learners.base import Learner
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.grow import GrowingTree, grow
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Floats
from id3tree.utils.checks import check_choice, check_number, check_whole

ROUNDING_ERROR = 1e-12

CRITERIA = {
    "gain": Criterion(),
    "entropy": Criterion(),  # scikit-learn's name for it
    "gain_ratio": Criterion(ratio=True),
    "gini": Criterion(GINI),
    "error": Criterion(ERROR),
}


@dataclass(frozen=True, kw_only=True)
class ID3(Learner):
    name, title = "id3", "ID3"

    criterion: str = "gain"
    splits: str = "multiway"
    max_leaf_nodes: int | None = None
    min_samples_leaf: float | None = None
    min_weight_fraction_leaf: float = 0.0
    min_gain: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("criterion", self.criterion, *CRITERIA)
        check_choice("splits", self.splits, "multiway", "binary")
        check_whole("max_leaf_nodes", self.max_leaf_nodes, least=1)
        if self.min_samples_leaf is not None:
            check_number("min_samples_leaf", self.min_samples_leaf, 1)
        check_number("min_weight_fraction_leaf", self.min_weight_fraction_leaf, 0, 0.5)
        check_number("min_gain", self.min_gain, 0)

    @property
    def is_binary(self) -> bool:
        return self.splits == "binary"

    def split_criterion(self) -> Criterion:
        return CRITERIA[self.criterion]

    def constraints(self, table: Table) -> Constraints:
        min_size = (self.min_samples_leaf or 0) * table.unit
        if self.missing == "fractional" and not min_size:
            # Without a floor, it would go on splitting ever smaller parts of rows.
            min_size = min(table.unit, table.weights.min())
        constraints = super().constraints(table)
        return constraints._replace(
            min_size=float(min_size),
            min_weighted_size=float(self.min_weight_fraction_leaf * table.weights.sum()),
            min_gain=float(self.min_gain),
        )

    def splitter(self, table: Table, weights: Floats) -> Splitter:
        has_minimum = bool(self.min_samples_leaf or self.min_weight_fraction_leaf)
        return (
            super().splitter(table, weights)._replace(pool_small=has_minimum and not self.is_binary)
        )

    def grow(self, builder: TreeBuilder) -> Tree:
        return builder.finish(grow(GrowingTree.of(builder), self.max_leaf_nodes))

    def prune(self, builder: TreeBuilder, tree: Tree) -> Tree:
        """A split that gains nothing may lead to one that does, as in XOR. Drop the rest."""
        has_gain = (tree.notes["gain"] > ROUNDING_ERROR) & ~tree.is_leaf
        if (has_gain | tree.is_leaf).all():
            return tree
        gains = tree.sum_below(has_gain)
        return tree.cut(gains == 0, NO_GAIN_BELOW, gains, gains)
