"""C4.5 (Quinlan, 1993): grow by gain ratio, collapse, and prune by pessimistic estimates."""

from dataclasses import dataclass, field

import numpy as np

from id3tree.data.table import Table
from id3tree.engine.state import Constraints, Criterion, Splitter
from id3tree.learners.base import Learner
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.c45_pruning import ErrorBasedPruner
from id3tree.learners.thresholds import lowered
from id3tree.tree.structure import NewValues, Tree
from id3tree.utils.arrays import Array, Floats
from id3tree.utils.checks import check_choice, check_number


@dataclass(frozen=True, kw_only=True)
class C45(Learner):
    """The constants are those of Weka's J48."""

    name, title = "c45", "C4.5"

    missing: str = field(default="fractional", init=False)
    confidence: float = 0.25
    min_cases: float = 2
    pruning: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("confidence", self.confidence, 1e-9, 0.5)
        check_number("min_cases", self.min_cases, 1)
        check_choice("pruning", self.pruning, True, False)

    @property
    def new_values(self) -> NewValues:
        return NewValues.MISSING

    def split_criterion(self) -> Criterion:
        return Criterion(ratio=True, penalised=True)

    def constraints(self, table: Table) -> Constraints:
        constraints, many = super().constraints(table), 0.3 * table.weights.sum() / table.unit
        all_many = all(len(f.values) >= many for f in table.schema.features if not f.ignored)
        return constraints._replace(
            min_size=float(self.min_cases * table.unit),
            side_share=0.1,
            max_side=25 * table.unit,
            above_average=True,
            many_values=np.inf if all_many else float(many),
        )

    def splitter(self, table: Table, weights: Floats) -> Splitter:
        return super().splitter(table, weights)._replace(tie=1e-6)

    def move_thresholds(self, table: Table, features: Array, thresholds: Floats) -> Floats:
        for feature in np.unique(features):
            cuts = features == feature
            thresholds[cuts] = lowered(thresholds[cuts], table.values(feature))
        return thresholds

    def prune(self, builder: TreeBuilder, tree: Tree) -> Tree:
        tree = tree.collapsed(slack=1e-3 * tree.decision.least_cost)
        return ErrorBasedPruner(builder, tree, self.confidence).prune() if self.pruning else tree
