"""What a learner supplies: a criterion, constraints, the placing of thresholds, and pruning."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from id3tree.data.preferences import as_costs, as_positive
from id3tree.data.table import Table, make_table
from id3tree.data.targets import as_class_weight
from id3tree.engine.state import Constraints, Criterion, Splitter
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.cost_complexity import WeakestLinks
from id3tree.learners.grow import GrowingTree, grow
from id3tree.learners.planting import Planter
from id3tree.learners.thresholds import midpoint
from id3tree.text.read_outline import read_outline
from id3tree.tree.decision import DecisionRule
from id3tree.tree.origin import Origin
from id3tree.tree.outline import Step
from id3tree.tree.structure import NewValues, Tree
from id3tree.tree.visits import at_root
from id3tree.utils import limits
from id3tree.utils.arrays import Array, Floats
from id3tree.utils.checks import check_choice, check_whole
from id3tree.utils.language import speaking


@dataclass(frozen=True, kw_only=True)
class Learner:
    """A learner's fields are its options, which the estimators' docstrings describe."""

    name: ClassVar[str]
    title: ClassVar[str]

    missing: str = "branch"
    max_depth: int | None = None
    # These are checked against the table.
    start: str | None = None
    positive: Any = None
    costs: Any = None
    class_weight: Any = None
    categorical_features: Any = None
    identifiers: str = "auto"

    def __post_init__(self) -> None:
        check_choice("missing", self.missing, "branch", "fractional")
        check_whole("max_depth", self.max_depth, least=0)
        if not isinstance(self.start, str | None):
            raise ValueError(f"`start` must be an outline or a column's name; got {self.start!r}.")

    @classmethod
    def option_names(cls) -> list[str]:
        return [field.name for field in fields(cls) if field.init]

    @property
    def is_binary(self) -> bool:
        """Whether a category's values go in two groups, which keep to its order if it has one."""
        return False

    @property
    def new_values(self) -> NewValues:
        return NewValues.HEAVIER if self.is_binary else NewValues.STOP

    def make_table(
        self, X: Any, y: Any, sample_weight: Any = None, n_jobs: int | None = None
    ) -> Table:
        typing = self.categorical_features, self.identifiers, self.is_binary
        return make_table(X, y, sample_weight, *typing, n_jobs)

    def fit(self, table: Table, n_jobs: int | None = None) -> Tree:
        builder = TreeBuilder(self, table, n_jobs)
        return self.prune(builder, self.grow(builder)).without_untested_values()

    def plant(self, builder: TreeBuilder) -> Tree | None:
        if self.start is None:
            return None
        return Planter(builder).plant(self.outline(builder.table), at_root(builder.table))

    # An option does not change its meaning with the language of a view.
    @speaking("en")
    def outline(self, table: Table) -> Step:
        return read_outline(self.start or "", table.schema)

    def grow(self, builder: TreeBuilder) -> Tree:
        return builder.finish(grow(GrowingTree.of(builder)))

    def regrow(self, builder: TreeBuilder, like: Tree) -> Tree:
        """Finish the builder's start, which is the fitted tree `like` with one node changed."""
        return self.prune(builder, self.grow(builder))

    def prune(self, builder: TreeBuilder, tree: Tree) -> Tree:
        return tree

    def pruner(self, table: Table, like: Tree) -> Callable[[float], Tree]:
        """Grow as large a tree as the options allow. Returns a way to prune it at any alpha."""
        return WeakestLinks(self._without_budget().grow(TreeBuilder(self, table))).pruned

    def _without_budget(self) -> Self:
        lifted: dict[str, Any] = dict.fromkeys({"max_leaf_nodes"} & {*self.option_names()})
        return replace(self, **lifted)

    def split_criterion(self) -> Criterion:
        return Criterion()

    def constraints(self, table: Table) -> Constraints:
        if self.max_depth is None or self.max_depth > limits.MAX_DEPTH:
            return Constraints()
        return Constraints(max_depth=int(self.max_depth))

    def decision_rule(self, table: Table) -> DecisionRule:
        weights = np.ones(len(table.schema.classes))
        if self.class_weight is not None:
            weights = as_class_weight(self.class_weight, table.schema.labels, table.totals)
        labels = table.schema.labels
        costs, positive = as_costs(self.costs, labels), as_positive(self.positive, labels)
        return DecisionRule(weights, table.unit, costs=costs, positive=positive)

    def splitter(self, table: Table, weights: Floats) -> Splitter:
        criterion, constraints = self.split_criterion(), self.constraints(table)
        fractional = self.missing == "fractional"
        return Splitter(criterion, constraints, weights, table.unit, fractional, self.is_binary)

    def threshold(self, low: float, high: float, digits: int) -> float:
        """Where to cut between two neighbouring values at a node."""
        return midpoint(low, high, digits)

    def move_thresholds(self, table: Table, features: Array, thresholds: Floats) -> Floats:
        """A chance to adjust them to the whole table."""
        return thresholds

    def origin(self) -> Origin:
        options = {name: getattr(self, name) for name in self.option_names()}
        return Origin(self.name, self.title, options, self.split_criterion())
