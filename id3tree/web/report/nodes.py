"""What the report says about each node: its card in the tree, and its panel beside it."""

import math
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from id3tree.engine.records import OTHER, PURE
from id3tree.engine.state import Criterion
from id3tree.explain.review import Review
from id3tree.explain.worksheet import LEADERS, node_sheet
from id3tree.impurity import GINI
from id3tree.learners.candidates import Candidates
from id3tree.plots.picture.captions import branch_answer, score_lines
from id3tree.plots.picture.extent import Room, top
from id3tree.plots.profiles import Mosaic, profile
from id3tree.text.branches import Labels
from id3tree.text.words import class_counts, class_name, literal, score_name
from id3tree.tree.visits import Visit
from id3tree.web.report.shapes import Bands, Bars, bands, bars

# Of a tree that is larger than this, the page holds the nodes with the most rows.
PAGE = Room(ends=600, depth=math.inf, branches=300)
# It opens with this much unfolded.
SCREEN = Room(ends=16, depth=3, branches=PAGE.branches)
# The characters that the worksheets share. In a large tree, each works fewer columns in full.
SHEETS_SIZE = 1_300_000
# A column with more values than this may name people, so the page lists them only if it is tested.
MOST_NAMED = 20
# The working at a node of few rows would spell those rows out. Only a textbook's table gets it.
FEW_ROWS, TEXTBOOK_ROWS = 10, 50
MOST_RIVALS, MOST_CUTS = 6, 60


class Card(NamedTuple):
    node: int
    answer: str
    condition: str
    counts: str
    prediction: str
    # These are empty at a leaf, and `turn` is None wherever the page has no branches to show.
    question: str
    scores: list[str]
    turn: int | None
    branches_left_out: int


class Rival(NamedTuple):
    name: str
    gain: float
    score: float
    is_chosen: bool


class Panel(NamedTuple):
    node: int
    sheet: str
    rivals: list[Rival]
    bands: Bands | None = None
    bars: Bars | None = None


class Explorer:
    def __init__(self, review: Review) -> None:
        self.review, self.tree, self.labels = review, review.tree, Labels(review.tree)
        unmarked = np.zeros(len(self.tree))
        # In the order in which the player makes the splits.
        self.opened = top(self.tree, PAGE, unmarked)
        self.at_first = {0, *top(self.tree, SCREEN, unmarked)}
        self.held = {0}.union(*self.opened.values())
        # A pure leaf has no columns to work through, but any other leaf may.
        worked = np.isin(self.tree.notes["outcome"][list(self.held)], (PURE, OTHER), invert=True)
        self._allowance = SHEETS_SIZE / max(int(worked.sum()), 1)
        many = (
            i
            for i, each in enumerate(review.table.schema.features)
            if len(each.values) > MOST_NAMED
        )
        self._private = {*many} - {*self.tree.tested}
        criterion = self.tree.origin.criterion
        # The name of the score, where that is not simply the gain, and of what a threshold gains.
        self.score = "" if criterion == Criterion() else score_name(criterion)
        self.curve = "Gini" if criterion.impurity == GINI else "gain"

    def cards(self) -> Iterator[Card]:
        """In reading order."""
        tree, turns = self.tree, {node: turn for turn, node in enumerate(self.opened)}
        for node in filter(self.held.__contains__, tree.walk()):
            asks = not tree.is_leaf[node]
            yield Card(
                node,
                branch_answer(self.labels[node], 30) if node else "",
                self.labels.text(node, 40),
                class_counts(tree, tree.counts[node]) if tree.sizes[node] else "no rows",
                class_name(tree, tree.answers[node]),
                literal(tree.feature(node).name) if asks else "",
                score_lines(tree, node) if asks else [],
                turns.get(node),
                len(tree.children(node)) - len(self.opened.get(node, ())),
            )

    def panels(self) -> Iterator[Panel]:
        return (self._panel(visit) for visit in self.review.visits() if visit.node in self.held)

    def _panel(self, visit: Visit) -> Panel:
        tree, node = self.tree, visit.node
        if tree.is_leaf[node]:
            return Panel(node, self._sheet(visit, None), [])
        found, split = self.review.candidates(visit), tree.splits[node]
        panel = Panel(node, self._sheet(visit, found), self._rivals(found, split["feature"]))
        if self._is_few(node):
            return panel
        chart = profile(found, split["feature"], split["threshold"], MOST_CUTS)
        if isinstance(chart, Mosaic):
            return panel._replace(bands=bands(chart))
        return panel._replace(bars=bars(chart, tree.feature(node)))

    def _is_few(self, node: int) -> bool:
        rows = self.tree.sizes / self.tree.decision.unit
        return bool(rows[node] < FEW_ROWS and rows[0] > TEXTBOOK_ROWS)

    def _private_at(self, node: int) -> Collection[int]:
        return range(len(self.tree.schema.features)) if self._is_few(node) else self._private

    def _rivals(self, found: Candidates, chosen: int) -> list[Rival]:
        scores, names = found.splits, self.tree.schema.names
        return [
            Rival(literal(names[f]), scores["gain"][f], scores["score"][f], f == chosen)
            for place, f in enumerate(found.ranking())
            if place < MOST_RIVALS or f == chosen
        ]

    def _sheet(self, visit: Visit, found: Candidates | None) -> str:
        for leaders in (LEADERS, 2, 0):
            sheet = node_sheet(
                self.review,
                visit,
                found,
                leaders=leaders,
                labels=self.labels,
                private=self._private_at(visit.node),
            )
            # HTML lets a table leave out these end tags, which are a third of its size.
            html = re.sub("</t[dhr]>", "", sheet.to_html())
            if len(html) <= self._allowance or visit.node == 0:
                break
        return html
