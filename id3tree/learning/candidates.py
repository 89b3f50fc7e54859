"""Every column's best split for one node, found by the same steps that grow a tree."""

from functools import cached_property

import numpy as np

from id3tree.arrays import Array, Floats, Ints, top
from id3tree.kernels.choose import adopt, average_gain, is_averaged, mark_eligible
from id3tree.kernels.curve import gain_of_each_cut
from id3tree.kernels.entries import POSITION_MASK
from id3tree.learning.finish import as_tree, set_thresholds, thresholds_between
from id3tree.learning.grow import Growth
from id3tree.learning.job import Job
from id3tree.tree import Tree


class Candidates:
    """The splits on offer for the whole table, or for some of its rows."""

    def __init__(self, job: Job, rows: Ints | None = None, weights: Floats | None = None) -> None:
        self.job, self.cases = job, job.cases(rows, weights)
        growth = Growth(job, self.cases, job.rules._replace(score_all=True))
        growth.stop(range(1))
        self._grid = growth.score(np.zeros(1, np.int64))
        mark_eligible(self._grid, 0, job.columns, job.rules)
        self.scores = self._grid[:, 0]

    @cached_property
    def thresholds(self) -> Floats:
        """Each column's threshold, or NaN if it has none."""
        numbers = np.array(self.job.numbers, dtype=int)
        features = numbers[self.scores["n_branches"][numbers] > 0]
        thresholds = np.full(len(self.scores), np.nan)
        thresholds[features] = self._thresholds_at(features, self.scores["cut"][features])
        return thresholds

    def ranking(self, tie: float) -> list[int]:
        """The columns from best to worst, and tied ones in the table's order."""
        merits = np.where(self.scores["n_branches"] > 0, self.scores["merit"], -1e9)
        order = np.argsort(-merits, kind="stable")
        tiers = np.cumsum(np.diff(merits[order], prepend=np.inf) < -tie)
        return order[np.lexsort((order, tiers))].tolist()

    def average_gain(self) -> tuple[float, list[int]]:
        """C4.5's average, and the columns that it is taken over."""
        columns, rules = self.job.columns, self.job.rules
        averaged = [
            f for f in self.job.usable if is_averaged(self.scores[f], columns.info[f], rules)
        ]
        return average_gain(self._grid, 0, columns, rules), averaged

    def curve(self, feature: int, most: int = 200) -> tuple[Floats, Floats]:
        """Thresholds spread over a column of numbers, the best among them, and each one's gain."""
        cuts, gains = self._cuts(feature)
        spread = np.linspace(0, len(cuts) - 1, min(most, len(cuts))).round().astype(int)
        kept = np.union1d(spread, np.flatnonzero(cuts == self.scores["cut"][feature]))
        thresholds = self._thresholds_at(np.full(len(kept), feature), cuts[kept])
        return thresholds[np.isfinite(thresholds)], gains[kept][np.isfinite(thresholds)]

    def leading_cuts(self, feature: int, most: int) -> tuple[Floats, Floats, int]:
        """The best thresholds in order of value, their gains, and how many were tried."""
        cuts, gains = self._cuts(feature)
        kept = top(gains.round(11), most)
        return self._thresholds_at(np.full(len(kept), feature), cuts[kept]), gains[kept], len(cuts)

    def _cuts(self, feature: int) -> tuple[Array, Floats]:
        """Every cut that is allowed, and its gain."""
        entries = self.cases.entries[self.job.columns.info["slot"][feature]]
        gains = self.job.engine.run(gain_of_each_cut, entries, self.cases, self.job.rules)
        cuts = np.flatnonzero(gains >= 0)
        return cuts, gains[cuts]

    def _thresholds_at(self, features: Array, cuts: Array) -> Floats:
        slots, cases = self.job.columns.info["slot"][features], self.cases
        below, above = (
            cases.rows[cases.entries[slots, at] & POSITION_MASK] for at in (cuts - 1, cuts)
        )
        return thresholds_between(self.job, features, below, above)

    def stump(self, feature: int) -> Tree:
        """The tree that makes this column's split and stops."""
        job, cases = self.job, self.cases
        slot = job.columns.info["slot"][feature]
        is_number = not job.table.schema.features[feature].is_category
        # Dividing moves the cases, so it gets its own copy of the one column that it needs.
        entries = cases.entries[slot : slot + is_number].copy()
        own = cases._replace(
            rows=cases.rows.copy(),
            labels=cases.labels.copy(),
            weights=cases.weights.copy(),
            entries=entries,
        )
        growth = Growth(job, own, job.rules)
        if is_number:
            growth.columns = job.columns._replace(info=job.columns.info.copy())
            growth.columns.info["slot"][feature] = 0
        adopt(growth.draft, 0, feature, self.scores[feature])
        growth.divide()
        return as_tree(job, set_thresholds(job, growth.finished()))
