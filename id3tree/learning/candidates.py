"""Every column's best split for one node, found by the same steps that grow a tree."""

from functools import cached_property

import numpy as np

from id3tree.arrays import Floats, Ints
from id3tree.kernels.choose import adopt, average_gain, is_averaged, mark_eligible
from id3tree.kernels.entries import position_of
from id3tree.learning.finish import as_tree, set_thresholds, thresholds_between
from id3tree.learning.grow import Growth
from id3tree.learning.job import Job
from id3tree.tree import Tree


class Candidates:
    """The splits on offer for the whole table, or for some of its rows."""

    def __init__(self, job: Job, rows: Ints | None = None, weights: Floats | None = None) -> None:
        self.job, self.cases = job, job.cases(rows, weights)
        growth = Growth(job, self.cases, job.rules)
        growth.stop(range(1))
        self._grid = growth.score(np.zeros(1, np.int64))
        mark_eligible(self._grid, 0, job.columns, job.rules)
        self.scores = self._grid[:, 0]

    @cached_property
    def thresholds(self) -> Floats:
        """Each column's threshold, or NaN if it has none."""
        numbers = np.array(self.job.numbers, dtype=int)
        slots = np.flatnonzero(self.scores["n_branches"][numbers] > 0)
        features = numbers[slots]
        below, above = (
            self.cases.rows[
                position_of(self.cases.entries[slots, self.scores["cut"][features] + side])
            ]
            for side in (-1, 0)
        )
        thresholds = np.full(len(self.scores), np.nan)
        thresholds[features] = thresholds_between(self.job, features, below, above)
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
