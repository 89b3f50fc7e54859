"""The subtrees that pruning took away, drawn faintly under the leaves that replaced them."""

from collections.abc import Iterator

import numpy as np

from id3tree.engine.records import RAISED
from id3tree.plots.palette import LINE, MUTED
from id3tree.plots.picture.captions import branch_answer
from id3tree.plots.picture.extent import Depth, extent
from id3tree.plots.picture.figure import Box
from id3tree.plots.picture.markup import BODY, SMALL, cell, table, text, tooltip
from id3tree.plots.picture.names import short_class, short_column
from id3tree.text.branches import Labels
from id3tree.text.words import count, largest, leaves_text, question_text
from id3tree.tree.conditions import branch_conditions
from id3tree.tree.structure import Tree
from id3tree.utils.language import tr

CUT = "#b3261e"
NOT_PRUNED_FROM = "`over` must be the model that this one was pruned from, but {}."


class Cuts:
    def __init__(self, tree: Tree, whole: Tree, max_depth: Depth) -> None:
        if whole.origin.fingerprint != tree.origin.fingerprint:
            raise ValueError(NOT_PRUNED_FROM.format("it was learned from other rows"))
        self.whole, self.labels = whole, Labels(whole)
        self.shown = extent(whole, max_depth, np.zeros(len(whole)))
        # For each leaf that was once a subtree, that subtree's top in the whole tree.
        self.tops = dict(_cut_leaves(tree, whole))

    def marked(self, leaf: int, card: str) -> str:
        name = short_column(self.whole, self.whole.splits["feature"][self.tops[leaf]], 24)
        mark = text(tr("cut: {question}", question=question_text(name)), BODY, CUT, True, wrap=18)
        return table([cell(card), cell(mark, bgcolor="white", cellpadding=2)])

    def add_boxes(self, leaf: int, place: int, boxes: list[Box]) -> None:
        """`place` is the leaf's own in `boxes`."""
        queue = [(self.tops[leaf], place)]
        for node, above in queue:
            children, color = self.shown.get(node, []), CUT if above == place else LINE
            for child in children:
                if child in self.shown:
                    queue.append((child, len(boxes)))
                boxes.append(self._box(f"cut {child}", self._lines(child), above, child, color))
            rest = [*{*self.whole.children(node)} - {*children}]
            if n_leaves := self.whole.leaves_below[rest].sum():
                lines = [f"… {leaves_text(n_leaves)}"]
                boxes.append(self._box(f"cut below {node}", lines, above, None, color))

    def _lines(self, node: int) -> list[str]:
        whole = self.whole
        classes = largest(whole.counts[node], 3)
        counts = [f"{short_class(whole, c, 14)}: {count(whole.counts[node, c])}" for c in classes]
        if whole.is_leaf[node]:
            return [short_class(whole, whole.answers[node], 24), *counts]
        name = question_text(short_column(whole, whole.splits["feature"][node], 24))
        return [
            name,
            *(counts if node in self.shown else [f"… {leaves_text(whole.leaves_below[node])}"]),
        ]

    def _box(self, name: str, lines: list[str], above: int, node: int | None, color: str) -> Box:
        rows = [
            text(lines[0], BODY, MUTED, wrap=14),
            *(text(line, SMALL, MUTED) for line in lines[1:]),
        ]
        shape = "dashed" if node is None or self.whole.is_leaf[node] else "dashed,rounded"
        look = {"label": f"<{table(map(cell, rows))}>", "tooltip": tooltip(lines), "style": shape}
        answer = " " if node is None else branch_answer(self.labels[node], 24)
        label = table([cell(text(answer, BODY, MUTED, wrap=14))], cellpadding=2, bgcolor="white")
        branch = {"label": f"<{label}>", "style": "dashed", "color": color, "penwidth": "1.5"}
        return Box(name, look | {"color": LINE}, above, branch | {"tooltip": tooltip([answer])})


def _cut_leaves(tree: Tree, whole: Tree) -> Iterator[tuple[int, int]]:
    stack = [(0, 0)]
    while stack:
        node, old = stack.pop()
        if tree.is_leaf[node]:
            yield from [(node, old)] * (not whole.is_leaf[old])
            continue
        # C4.5 may have raised a node's heaviest branch into its place.
        is_raised = tree.notes["outcome"][node] == RAISED
        while is_raised and whole.children(old) and _test(whole, old) != _test(tree, node):
            old = max(reversed(whole.children(old)), key=lambda child: whole.sizes[child])
        if _test(whole, old) == _test(tree, node):
            twins = dict(zip(_branches(whole, old), whole.children(old), strict=True))
            pairs = zip(tree.children(node), _branches(tree, node), strict=True)
            stack += [(child, twins[branch]) for child, branch in pairs if branch in twins]
        elif not is_raised:
            raise ValueError(NOT_PRUNED_FROM.format(f"it lacks the test at node {node}"))


def _test(tree: Tree, node: int) -> tuple[int, str]:
    return int(tree.splits["feature"][node]), repr(tree.splits["threshold"][node])


def _branches(tree: Tree, node: int) -> list[tuple[object, ...]]:
    return [(each.codes, each.rest, each.high) for each in branch_conditions(tree, node)]
