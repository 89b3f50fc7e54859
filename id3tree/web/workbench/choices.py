"""What the panel offers at one node: the ranking of its columns, and a preview of any split."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from id3tree.explain.review import Review
from id3tree.learners.planting import Planter
from id3tree.plots.profiles import DAY, Histogram, profile
from id3tree.text.branches import Labels, rule_texts
from id3tree.text.read_outline import as_threshold
from id3tree.text.rows import row_columns
from id3tree.text.words import literal, quantity
from id3tree.tree.outline import Step
from id3tree.tree.structure import Tree
from id3tree.utils.language import tr
from id3tree.web.report.panels import MOST_CUTS, reason_for
from id3tree.web.report.shapes import Bars, bars

MOST_COLUMNS, MOST_VALUES, MOST_ROWS, MOST_CELLS = 500, 40, 50, 30
# The page's code for a category's missing value.
MISSING = -1


class Value(NamedTuple):
    code: int
    name: str
    counts: Any
    branch: int


class Choices:
    def __init__(self, review: Review, node: Any) -> None:
        self.review, self.tree, self.table = review, review.tree, review.table
        self.visit = review.visit(node)
        self.node, self.features = self.visit.node, review.table.schema.features
        self.found = review.candidates(self.visit) if len(self.visit.rows) else None
        self.ranking = self.found.ranking()[:MOST_COLUMNS] if self.found else []

    @cached_property
    def rule(self) -> str:
        return rule_texts(self.tree, [self.node])[0]

    @cached_property
    def reason(self) -> str:
        return reason_for(self.tree, self.node, self.found)

    def best(self) -> Step:
        """The split that the learner ranks first."""
        if not (self.found and self.ranking) or np.count_nonzero(self.tree.counts[self.node]) < 2:
            raise ValueError(tr("Node {node} has nothing left to split.", node=self.node))
        eligible = [each for each in self.ranking if self.found.splits["eligible"][each]]
        return Step(feature=(eligible or self.ranking)[0])

    def step(
        self, column: int, threshold: str | None = None, groups: list[list[int]] | None = None
    ) -> Step:
        if column not in self.ranking:
            raise ValueError(tr("That column cannot split these rows."))
        step, feature = Step(feature=column), self.features[column]
        if threshold is not None and not feature.is_category:
            step.threshold, step.branches = as_threshold(threshold, feature), [Step(side=0)]
        for group in groups or [] if feature.is_category else []:
            codes = [code for code in group if code in range(len(feature.values))]
            step.branches.append(Step(codes=codes, takes_missing=MISSING in group))
        return step

    def stump(self, step: Step) -> Tree:
        """The tree that makes this split on the node's rows, and stops."""
        return Planter(self.review.builder).plant(step, self.visit._replace(node=0), self.found)

    @staticmethod
    def branches(stump: Tree) -> list[tuple[str, Any]]:
        labels = Labels(stump)
        filled = [child for child in stump.children(0) if stump.sizes[child]]
        return [(labels.text(child, 6), stump.counts[child]) for child in filled[:MOST_VALUES]]

    def histogram(self, stump: Tree) -> Bars | None:
        assert self.found is not None
        split = stump.splits[0]
        chart = profile(self.found, split["feature"], split["threshold"], MOST_CUTS)
        return bars(chart, stump.feature(0)) if isinstance(chart, Histogram) else None

    def threshold_text(self, stump: Tree) -> str:
        threshold = stump.splits["threshold"][0]
        return quantity(stump.feature(0), threshold) if np.isfinite(threshold) else ""

    def threshold_near(self, column: int, position: float, span: float) -> str:
        """A round number for a place that the user dragged to, on an axis of this length."""
        feature = self.features[column]
        if feature.kind == "date":
            unit = DAY if span > 30 * DAY else 60e6
            return quantity(feature, position // unit * unit)
        digits = 2 - int(np.floor(np.log10(span or 1)))
        is_whole = feature.notation and feature.notation.is_whole
        return quantity(feature, round(position, min(digits, 0) if is_whole else digits) + 0.0)

    def values(self, stump: Tree) -> list[Value]:
        """A category's values at this node, or none if they are too many to move by hand."""
        feature, split, rows = stump.feature(0), stump.splits[0], self.visit.rows
        cells = np.nan_to_num(self.table.values(split["feature"], rows), nan=MISSING).astype(int)
        codes, places = np.unique(cells, return_inverse=True)
        if len(codes) > MOST_VALUES:
            return []
        counts = np.zeros((len(codes), len(self.table.schema.classes)))
        np.add.at(counts, (places, self.table.labels[rows]), self.visit.weights)
        routes = {value: branch for value, branch, _ in stump.routes_of(0).tolist()}
        routes[MISSING] = split["missing"]
        return [
            Value(code, name, own, int(routes.get(code, split["other"])))
            for code, own in zip(codes.tolist(), counts, strict=True)
            if code != MISSING or not stump.shares_rows
            for name in [f"({tr('missing')})" if code == MISSING else literal(feature.values[code])]
        ]

    def rows(self) -> tuple[list[str], list[list[str]]]:
        """A header, and the node's first rows."""
        rows, weights = self.visit.rows[:MOST_ROWS], self.visit.weights[:MOST_ROWS]
        places = self.review.builder.usable[:MOST_CELLS]
        header, columns = zip(*row_columns(self.table, rows, weights, places), strict=True)
        # The class goes first, where a narrow panel keeps it in sight.
        order = [*range(len(places), len(header)), *range(len(places))]
        return [header[i] for i in order], [
            [columns[i][row] for i in order] for row in range(len(rows))
        ]
