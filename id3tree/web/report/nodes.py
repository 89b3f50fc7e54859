"""Which nodes the page holds, and what it may say about each without giving rows away."""

import math
from collections.abc import Collection

import numpy as np

from id3tree.explain.review import Review
from id3tree.plots.picture.extent import Room, top
from id3tree.text.branches import Labels

# Of a tree that is larger than this, the page holds the nodes with the most rows.
PAGE = Room(ends=600, depth=math.inf, branches=300)
# It opens with this much unfolded. A tree with no more ends than that opens whole, to this depth.
SCREEN, WHOLE_DEPTH = Room(ends=16, depth=3, branches=PAGE.branches), 6
# A column with more values than this may name people, so the page lists them only if it is tested.
MOST_NAMED = 20
# The working at a node of few rows would spell those rows out. Only a textbook's table gets it.
FEW_ROWS, TEXTBOOK_ROWS = 10, 50


class Explorer:
    def __init__(self, review: Review) -> None:
        self.review, self.tree, self.labels = review, review.tree, Labels(review.tree)
        unmarked = np.zeros(len(self.tree))
        # In the order in which the player makes the splits.
        self.opened = top(self.tree, PAGE, unmarked)
        is_small = self.tree.is_leaf.sum() <= SCREEN.ends
        screen = SCREEN._replace(depth=WHOLE_DEPTH) if is_small else SCREEN
        self.at_first = {0, *top(self.tree, screen, unmarked)}
        self.held = {0}.union(*self.opened.values())
        many = (
            i
            for i, each in enumerate(review.table.schema.features)
            if len(each.values) > MOST_NAMED
        )
        self._private = {*many} - {*self.tree.tested}

    def is_few(self, node: int) -> bool:
        rows = self.tree.sizes / self.tree.decision.unit
        return bool(rows[node] < FEW_ROWS and rows[0] > TEXTBOOK_ROWS)

    def private_at(self, node: int) -> Collection[int]:
        """The columns whose values may not be listed at this node."""
        return range(len(self.tree.schema.features)) if self.is_few(node) else self._private
