"""What the panel beside the tree says about each node."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from id3tree.engine.records import GIVEN, OTHER, PURE
from id3tree.engine.state import Criterion
from id3tree.explain import verdicts
from id3tree.explain.working import Working
from id3tree.explain.worksheet import LEADERS, node_sheet
from id3tree.impurity import ENTROPY
from id3tree.learners.candidates import Candidates
from id3tree.plots.profiles import Mosaic, profile
from id3tree.text.branches import rule_texts
from id3tree.text.document import Document
from id3tree.text.words import impurity_symbol, literal, score_name
from id3tree.tree.structure import Tree
from id3tree.tree.visits import Visit
from id3tree.utils.language import tr
from id3tree.web.report.nodes import Explorer
from id3tree.web.report.shapes import Bands, Bars, bands, bars

# The characters that the worksheets share. In a large tree, each works fewer columns in full.
SHEETS_SIZE = 1_300_000
# A worked column takes about this many, which spares writing sheets that could not fit.
COLUMN_SIZE = 1_200
MOST_RIVALS, MOST_CUTS, DIGITS = 6, 60, 4


class Rival(NamedTuple):
    name: str
    gain: float
    score: float
    is_chosen: bool
    # Why the learner ruled it out, if it did.
    why_out: str


class Panel(NamedTuple):
    node: int
    rule: str
    reason: str
    sheet: str
    rivals: list[Rival]
    bands: Bands | None = None
    bars: Bars | None = None


def reason_for(tree: Tree, node: int, found: Candidates | None) -> str:
    return " ".join(verdicts.why(Working(Document(), tree, DIGITS), node, found))


class Panels:
    def __init__(self, nodes: Explorer) -> None:
        self.nodes, self.review, self.tree = nodes, nodes.review, nodes.tree
        # A pure leaf has no columns to work through, but any other leaf may.
        worked = np.isin(self.tree.notes["outcome"][list(nodes.held)], (PURE, OTHER), invert=True)
        self._allowance = SHEETS_SIZE / max(int(worked.sum()), 1)
        n_columns = len(self.review.builder.usable)
        self._leaders = [
            n for n in (LEADERS, 2, 0) if min(n, n_columns) * COLUMN_SIZE <= self._allowance
        ]
        self._rules = dict(zip(nodes.held, rule_texts(self.tree, nodes.held), strict=True))
        criterion = self.tree.origin.criterion
        # The name of the score, where that is not simply the gain, and of what a threshold gains.
        self.score = "" if criterion == Criterion() else score_name(criterion)
        self.curve = tr("gain") if criterion.impurity == ENTROPY else impurity_symbol(criterion)

    def __iter__(self) -> Iterator[Panel]:
        return (self._panel(each) for each in self.review.visits() if each.node in self.nodes.held)

    def _panel(self, visit: Visit) -> Panel:
        tree, node, split = self.tree, visit.node, self.tree.splits[visit.node]
        found = None if tree.is_leaf[node] else self.review.candidates(visit)
        # The figures are those of each column's best split, which the user's need not be.
        chosen = -1 if tree.notes["outcome"][node] == GIVEN else split["feature"]
        rivals = [] if found is None else self._rivals(found, chosen)
        reason, sheet = reason_for(tree, node, found), self._sheet(visit, found)
        panel = Panel(node, self._rules[node], reason, sheet, rivals)
        if found is None or self.nodes.is_few(node):
            return panel
        chart = profile(found, split["feature"], split["threshold"], MOST_CUTS)
        if isinstance(chart, Mosaic):
            return panel._replace(bands=bands(chart))
        return panel._replace(bars=bars(chart, tree.feature(node)))

    def _rivals(self, found: Candidates, chosen: int) -> list[Rival]:
        scores, names = found.splits, self.tree.schema.names
        return [
            Rival(
                literal(names[f]),
                scores["gain"][f],
                scores["score"][f],
                f == chosen,
                "" if f == chosen else verdicts.why_out(found, f),
            )
            for place, f in enumerate(found.ranking())
            if place < MOST_RIVALS or f == chosen
        ]

    def _sheet(self, visit: Visit, found: Candidates | None) -> str:
        labels, private = self.nodes.labels, self.nodes.private_at(visit.node)
        for leaders in self._leaders if visit.node else [LEADERS]:
            sheet = node_sheet(self.review, visit, found, DIGITS, leaders, labels, private)
            # The panel has a heading of its own.
            del sheet.blocks[0]
            # HTML lets a table leave out these end tags, which are a third of its size.
            html = re.sub("</t[dhr]>", "", sheet.to_html())
            if len(html) <= self._allowance:
                break
        return html
