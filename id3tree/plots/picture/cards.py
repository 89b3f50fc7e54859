"""What is written in each node of the picture, and in its legend."""

from dataclasses import dataclass

import numpy as np

from id3tree.plots.palette import MUTED
from id3tree.plots.picture.captions import score_lines
from id3tree.plots.picture.markup import block, cell, table, text
from id3tree.text.words import class_name, count, counted, largest, literal, percent, shortened
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Floats

# Sizes in whole points. Graphviz measures type of 13 points too narrow, so that it overflows.
TITLE, LARGE, BODY, SMALL, TINY = 18, 16, 14, 12, 10
WIDE_BAR, NARROW_BAR, BAR_HEIGHT = 124, 68, 9
# A node names this many classes, and the legend this many.
MOST_COUNTS, MOST_IN_LEGEND = 3, 40


@dataclass(frozen=True)
class Cards:
    tree: Tree
    colors: list[str]
    plain: bool
    # Left to right, height is scarce and width is not.
    sideways: bool

    def question(self, node: int, is_cut: bool) -> str:
        """`is_cut` says that the subtree is not drawn."""
        tree, name = self.tree, f"{literal(self.tree.feature(node).name)}?"
        if is_cut:
            head = text(name, BODY, bold=True, wrap=18, most=36), self._leaves([node])
            return self._card(list(head), node)
        heading = [text(name, TITLE, bold=True, wrap=22, most=60)]
        if not self.plain:
            own, *rival = score_lines(tree, node)
            heading += [text(own, BODY), *(text(line, BODY, MUTED) for line in rival)]
        return self._card(heading, node, is_end=False)

    def leaf(self, node: int) -> str:
        name = class_name(self.tree, self.tree.answers[node])
        return self._card([text(name, TITLE, bold=True, wrap=16, most=42)], node)

    def rest(self, nodes: list[int]) -> str:
        """Stands for the branches of a node that there is no room for."""
        classes = self._classes(self.tree.counts[nodes].sum(axis=0), is_end=True)
        return table([cell(self._leaves(nodes)), *classes])

    def legend(self, wrap: int) -> list[str]:
        """Lines that are about as wide as `wrap` characters of small print."""
        classes = largest(self.tree.counts[0], MOST_IN_LEGEND)
        target = literal(self.tree.schema.target or "Class")
        entries = [text(f"{shortened(target, 40)}:", LARGE, bold=True)]
        entries += [self._named(place, LARGE, 30) for place in classes]
        if more := len(self.colors) - len(classes):
            entries.append(text(f"and {more:,} more", LARGE, MUTED))
        longest = max(len(self._name(place, 30)) for place in classes)
        per_line = max(3, int(wrap * SMALL / LARGE) // (longest + 7))
        space = text("    ", LARGE)
        return [space.join(entries[i : i + per_line]) for i in range(0, len(entries), per_line)]

    def _card(self, heading: list[str], node: int, is_end: bool = True) -> str:
        tree, size = self.tree, self.tree.sizes[node]
        top = [cell(line) for line in heading]
        body = self._classes(tree.counts[node], is_end)
        foot = cell(text(f"#{node}", TINY, MUTED), align="left")
        if size:
            purity = percent(tree.counts[node, tree.answers[node]] / size)
            remark = purity if tree.is_leaf[node] else counted(size, "row")
            foot += cell(text(f"  {remark}", TINY, MUTED), align="right")
        feet = [] if self.plain else [cell(table([foot]))]
        if self.sideways and is_end:
            columns = cell(table([*top, *feet]), width=NARROW_BAR), cell(table(body))
            return table([cell(width=8).join(columns)])
        return table([*top, *body, *feet])

    def _classes(self, counts: Floats, is_end: bool) -> list[str]:
        """The class bar, and the counts that it stands for."""
        if not counts.any():
            return [cell(text("no rows", BODY, MUTED))]
        named = [0, 1] if len(counts) == 2 else largest(counts, MOST_COUNTS).tolist()
        pairs = [(self._named(c, BODY, 14, ":"), text(f" {count(counts[c])}", BODY)) for c in named]
        if others := np.count_nonzero(np.delete(counts, named)):
            rest = count(np.delete(counts, named).sum())
            pairs.append((text(f"{others:,} more:", BODY, MUTED), text(f" {rest}", BODY, MUTED)))
        is_narrow = is_end and not self.sideways
        if not is_narrow and len(pairs) == 2 and sum(len(self._name(c, 14)) for c in named) <= 10:
            rows = [cell(width=8).join(cell(name + number) for name, number in pairs)]
        else:
            rows = [cell(name, align="left") + cell(n, align="right") for name, n in pairs]
        bar = cell(self._bar(counts, NARROW_BAR if is_narrow else WIDE_BAR), height=BAR_HEIGHT + 7)
        return [cell(table(rows))] if self.plain else [bar, cell(table(rows))]

    def _bar(self, counts: Floats, width: int) -> str:
        # Cells are whole points wide. Rounding their edges keeps the total.
        widths = np.diff(np.round(np.cumsum(counts) / counts.sum() * width), prepend=0).astype(int)
        blocks = (block(self.colors[c], widths[c], BAR_HEIGHT) for c in np.flatnonzero(widths))
        return table(["".join(blocks)], width=width, height=BAR_HEIGHT, fixedsize="true")

    def _leaves(self, nodes: list[int]) -> str:
        return text(f"… {counted(self.tree.leaves_below[nodes].sum(), 'leaf', 'leaves')}", BODY)

    def _named(self, place: int, size: int, most: int, end: str = "") -> str:
        """A class's colour and name."""
        name = self._name(place, most) + end
        return (
            text(name, size)
            if self.plain
            else text("■ ", size, self.colors[place]) + text(name, size)
        )

    def _name(self, place: int, most: int) -> str:
        return shortened(class_name(self.tree, place), most)
