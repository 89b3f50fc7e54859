"""Makes one step of an outline into a test, on the rows that reach it."""

import difflib
import math
from itertools import chain
from typing import NamedTuple

import numpy as np

from id3tree.engine.categorical_splits import MANY_VALUES
from id3tree.engine.records import BLANK_SPLIT, ROUTE, SHARED, STOP, Routes
from id3tree.impurity import information_gain
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.candidates import Candidates
from id3tree.text.words import literal
from id3tree.tree.outline import Step
from id3tree.tree.visits import Visit
from id3tree.utils.arrays import Array, FloatGrid


class Test(NamedTuple):
    """A SPLIT record, its routes, and the step for each branch. An "other" branch has None."""

    split: Array
    routes: Routes
    steps: list[Step | None]
    n_thin: int = 0


def best_test(found: Candidates, feature: int) -> Test:
    """The learner's own split of a column, or no branches if it has none."""
    if not found.splits["n_branches"][feature]:
        return Test(BLANK_SPLIT.copy(), np.zeros(0, ROUTE), [])
    stump = found.stump(feature)
    steps = [None if stump.is_other(child) else Step() for child in stump.children(0)]
    return Test(stump.splits[0].copy(), stump.routes_of(0), steps, stump.notes["n_thin"][0])


class GivenTest:
    """Fills in what the outline leaves unsaid. A branch that no row takes is left out."""

    def __init__(self, builder: TreeBuilder, step: Step, visit: Visit) -> None:
        assert step.feature is not None
        self.builder, self.step, self.visit = builder, step, visit
        self.feature = builder.table.schema.features[step.feature]
        self.cells = builder.table.values(step.feature, visit.rows)
        self.is_missing, self.shares_rows = np.isnan(self.cells), builder.splitter.fractional
        self.split = BLANK_SPLIT.copy()
        self.split["feature"] = step.feature
        self.for_missing = self._only([each for each in step.branches if each.takes_missing])
        self.for_the_rest = self._only([each for each in step.branches if each.takes_the_rest])
        if self.for_missing and self.shares_rows:
            raise self.for_missing.fault("this learner shares a missing value among the branches.")

    def test(self) -> Test:
        return self._by_values() if self.feature.is_category else self._by_threshold()

    def _by_threshold(self) -> Test:
        if self.step.threshold is None:
            threshold, sides = math.inf, [self.for_the_rest, self.for_missing]
        elif odd := [each for each in self.step.branches if each.side is None]:
            raise odd[0].fault("missing values must join a side, as in x <= 5 or missing.")
        else:
            threshold = self.step.threshold
            sides = [self._only([b for b in self.step.branches if b.side == s]) for s in (0, 1)]
        steps = [side or Step() for side in sides]
        counts = self._counts((self.cells > threshold).astype(int), 2)
        missing = 1 if math.isinf(threshold) else self._branch_for_missing(steps, counts)
        sizes = counts.sum(axis=1)
        sizes[missing] += self.is_missing.any() and not self.shares_rows
        self.split["threshold"] = threshold
        self.split["missing"] = SHARED if self.shares_rows else missing
        return Test(self.split, np.zeros(0, ROUTE), [steps[side] for side in np.flatnonzero(sizes)])

    def _by_values(self) -> Test:
        n_values, codes = len(self.feature.values), np.nan_to_num(self.cells).astype(int)
        sizes = np.bincount(codes, self.visit.weights * ~self.is_missing, n_values)[:n_values]
        unnamed = sorted({*np.flatnonzero(sizes).tolist()} - self._named())
        self._check_absent(unnamed)
        rest = self.for_the_rest or Step()
        steps = self.step.branches + [rest] * (self.for_the_rest is None)
        is_multiway = not self.builder.learner.is_binary
        if self.is_missing.any() and not (self.for_missing or self.shares_rows) and is_multiway:
            self.for_missing = self.for_the_rest or Step()
            steps += [self.for_missing] * (self.for_the_rest is None)
        groups = [(each, each.codes + unnamed * (each is rest)) for each in steps]
        groups = [
            (each, values)
            for each, values in groups
            if sizes[values].any() or (each is self.for_missing and self.is_missing.any())
        ]
        steps, branch_of = [each for each, _ in groups], np.full(max(n_values, 1), -1)
        if len(groups) < 2:
            return Test(self.split, np.zeros(0, ROUTE), [*steps])
        for branch, (_, values) in enumerate(groups):
            branch_of[values] = branch
        counts = self._counts(branch_of[codes], len(steps))
        missing, other, n_thin = self._branch_for_missing(steps, counts), STOP, 0

        if is_multiway:
            has_missing = any(each is self.for_missing for each in steps) or self.shares_rows
            if (branch_of < 0).any() or (self.feature.has_missing and not has_missing):
                other = len(steps)
            missing = missing if has_missing else other
        elif self.for_the_rest and len(unnamed) > MANY_VALUES:
            other, n_thin = branch_of[unnamed[0]], len(unnamed)
            branch_of[unnamed] = -1
        else:
            other = int(counts.sum(axis=1).argmax())
        self.split["missing"], self.split["other"] = SHARED if self.shares_rows else missing, other
        routes = [(v, branch_of[v], min(sizes[v], 1e38)) for v in np.flatnonzero(branch_of >= 0)]
        other_branch = [None] * (other == len(steps))
        return Test(self.split, np.array(routes, ROUTE), [*steps, *other_branch], n_thin)

    def _branch_for_missing(self, steps: list[Step], counts: FloatGrid) -> int:
        """The one that names it, else the one where it gains most, else the heaviest."""
        for branch, step in enumerate(steps):
            if step is self.for_missing:
                return branch
        if not self.is_missing.any():
            return int(counts.sum(axis=1).argmax())
        labels = self.builder.table.labels[self.visit.rows]
        unknown = np.bincount(labels, self.visit.weights * self.is_missing, counts.shape[1])
        tables = [
            self.builder.decision.weighted(counts + np.outer(joined, unknown))
            for joined in np.eye(len(counts))
        ]
        return int(np.argmax([information_gain(table.sum(axis=0), table) for table in tables]))

    def _counts(self, branches: Array, n_branches: int) -> FloatGrid:
        """Of the known rows, branch by class."""
        known, counts = ~self.is_missing, np.zeros((n_branches, self.builder.n_classes))
        labels = self.builder.table.labels[self.visit.rows[known]]
        np.add.at(counts, (branches[known], labels), self.visit.weights[known])
        return counts

    def _named(self) -> set[int]:
        named: set[int] = set()
        for step in self.step.branches:
            if twice := named.intersection(step.codes):
                raise step.fault(f"{self.feature.values[twice.pop()]!r} already has a branch.")
            named.update(step.codes)
        return named

    def _check_absent(self, unnamed: list[int]) -> None:
        """A value may be absent from this sample. It is a slip if it stands in for another."""
        names = [literal(self.feature.values[code]) for code in unnamed]
        for step, value in chain(*([(s, v) for v in s.absent] for s in self.step.branches)):
            close = difflib.get_close_matches(value, names, n=1, cutoff=0.8)
            if (names and not self.for_the_rest) or (close and len(names) <= MANY_VALUES):
                hint = f" Did you mean {close[0]!r}?" if close else ""
                raise step.fault(f"{self.feature.name!r} has no value {value!r}.{hint}")

    @staticmethod
    def _only(steps: list[Step]) -> Step | None:
        if len(steps) > 1:
            raise steps[1].fault("another line beside it takes the same rows.")
        return steps[0] if steps else None
