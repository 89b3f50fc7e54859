"""Every column's best split for one node, found by the same steps that grow a tree."""

from functools import cached_property

import numpy as np

from id3tree.engine.choose import set_split
from id3tree.engine.constraints import average_gain, is_averaged, mark_eligible
from id3tree.engine.presort import POSITION_MASK
from id3tree.engine.state import Samples
from id3tree.impurity import ENTROPY
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.grow import GrowingTree
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Array, Floats, Ints, top

ROOT = np.zeros(1, np.int64)


class Candidates:
    """The splits on offer for the whole table, or for some of its rows."""

    def __init__(
        self, builder: TreeBuilder, rows: Ints | None = None, weights: Floats | None = None
    ) -> None:
        self.builder, self.samples = builder, builder.presort(rows, weights)
        self.splitter = builder.splitter._replace(score_all=True)
        tree = GrowingTree(builder, self.samples, self.splitter)
        tree.splittable(range(1))
        # A CANDIDATE record for each column.
        self.splits, self._weight = tree.find_splits(ROOT)[0], tree.nodes.spans["weight"][0]
        mark_eligible(self.splits, builder.columns, self.splitter)

    @cached_property
    def thresholds(self) -> Floats:
        """Each column's threshold, or NaN if it has none."""
        numbers = np.array(self.builder.numbers, dtype=int)
        features = numbers[self.splits["n_branches"][numbers] > 0]
        thresholds = np.full(len(self.splits), np.nan)
        thresholds[features] = self._thresholds_at(features, self.splits["cut"][features])
        return thresholds

    def ranking(self) -> list[int]:
        """The columns that can split the rows, from best to worst. Tied ones keep their order."""
        able = np.flatnonzero(self.splits["n_branches"])
        order = able[np.argsort(-self.splits["score"][able], kind="stable")]
        tiers = np.cumsum(np.diff(self.splits["score"][order], prepend=np.inf) < -self.splitter.tie)
        return order[np.lexsort((order, tiers))].tolist()

    def average_gain(self) -> tuple[float, list[int]]:
        """C4.5's average, and the columns that it is taken over."""
        columns, splitter, usable = self.builder.columns, self.splitter, self.builder.usable
        averaged = [f for f in usable if is_averaged(self.splits[f], columns.info[f], splitter)]
        return average_gain(self.splits, columns, splitter), averaged

    def curve(self, feature: int, most: int = 200) -> tuple[Floats, Floats]:
        """Thresholds spread over a column of numbers, the best among them, and each one's gain."""
        cuts, gains = self._cuts(feature)
        spread = np.linspace(0, len(cuts) - 1, min(most, len(cuts))).round().astype(int)
        kept = np.union1d(spread, np.flatnonzero(cuts == self.splits["cut"][feature]))
        thresholds = self._thresholds_at(np.full(len(kept), feature), cuts[kept])
        return thresholds[np.isfinite(thresholds)], gains[kept][np.isfinite(thresholds)]

    def leading_cuts(self, feature: int, most: int) -> tuple[Floats, Floats, int]:
        """The best thresholds in order of value, their gains, and how many were tried."""
        cuts, gains = self._cuts(feature)
        kept = top(gains.round(11) + 1e-12 * (cuts == self.splits["cut"][feature]), most)
        return self._thresholds_at(np.full(len(kept), feature), cuts[kept]), gains[kept], len(cuts)

    def _cuts(self, feature: int) -> tuple[Array, Floats]:
        """Every cut that is allowed, and its gain, with missing values on their better side."""
        tree, split = GrowingTree(self.builder, self.samples, self.splitter), self.splits[feature]
        tree.columns = tree.columns._replace(info=tree.columns.info[feature : feature + 1])
        remainders = np.full(len(self.samples.rows) + 1, np.inf)
        tree.splittable(range(1))
        tree.find_splits(ROOT, remainders)
        cuts = np.flatnonzero(remainders < np.inf)
        best = split["gain" if self.splitter.criterion.impurity == ENTROPY else "score"]
        behind = (remainders[cuts] - remainders[split["cut"]]) / self._weight
        return cuts, np.maximum(best - behind, 0)

    def _thresholds_at(self, features: Array, cuts: Array) -> Floats:
        slots, (rows, _, _, entries, *_) = self.builder.columns.info["slot"][features], self.samples
        below, above = (rows[entries[slots, at] & POSITION_MASK] for at in (cuts - 1, cuts))
        return self.builder.thresholds_between(features, below, above)

    def stump(self, feature: int) -> Tree:
        """The tree that makes this column's split and stops."""
        builder, (rows, labels, weights, entries, *flags) = self.builder, self.samples
        info, is_number = builder.columns.info.copy(), feature in builder.numbers
        # Partitioning moves the samples, so it gets its own copy of the one column that it needs.
        entries = entries[info["slot"][feature] :][: int(is_number)].copy()
        if is_number:
            info["slot"][feature] = 0
        tree = GrowingTree(
            builder, Samples(rows.copy(), labels.copy(), weights.copy(), entries, *flags)
        )
        tree.columns = builder.columns._replace(info=info)
        set_split(tree.nodes, 0, feature, self.splits[feature])
        tree.partition()
        builder.set_thresholds(nodes := tree.finished())
        return builder.as_tree(nodes)
