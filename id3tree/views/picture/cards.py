"""What is written in each node of the picture, and in its legend."""

from dataclasses import dataclass

import numpy as np

from id3tree.arrays import Array, Floats
from id3tree.tree import Tree
from id3tree.views.palette import FAINT, MUTED
from id3tree.views.picture.captions import score_lines, shortened
from id3tree.views.picture.markup import block, cell, table, text
from id3tree.views.words import class_name, count, counted, literal, percent

# Sizes of type, and of the class bar, in points.
TITLE, BODY, SMALL, TINY = 18, 14, 13, 10
QUESTION_BAR, LEAF_BAR, BAR_HEIGHT = 120, 66, 9
# A node names this many classes, and the legend this many, in rows of this many.
MOST_COUNTS, MOST_IN_LEGEND, LEGEND_ROW = 3, 40, 10


@dataclass(frozen=True)
class Cards:
    tree: Tree
    colors: list[str]
    plain: bool
    # Left to right, height is scarce and width is not, so counts share a line.
    sideways: bool

    def question(self, node: int, is_cut: bool) -> str:
        tree = self.tree
        name = shortened(literal(tree.feature(node).name), 60)
        rows = [cell(text(f"{name}?", BODY + 1 if is_cut else TITLE, bold=True, wrap=22))]
        if not (self.plain or is_cut):
            own, *rival = score_lines(tree, node)
            rows += [cell(text(own, BODY)), *(cell(text(line, SMALL, MUTED)) for line in rival)]
        rows += self._classes(tree.counts[node], is_end=is_cut)
        if is_cut:
            more = counted(tree.leaves_below[node], "leaf", "leaves")
            rows.append(cell(text(f"… {more}", SMALL, bold=True)))
        return self._card(rows, node)

    def leaf(self, node: int) -> str:
        tree, answer = self.tree, self.tree.answers[node]
        name = text(shortened(class_name(tree, answer), 42), TITLE, bold=True, wrap=16)
        if not tree.sizes[node]:
            return self._card([cell(name), cell(text("no rows", SMALL, MUTED))], node)
        return self._card(
            [cell(name), *self._classes(tree.counts[node], is_end=True)], node, answer
        )

    def rest(self, nodes: list[int]) -> str:
        """Stands for the branches of a node that there is no room for."""
        leaves = counted(self.tree.leaves_below[nodes].sum(), "leaf", "leaves")
        classes = self._classes(self.tree.counts[nodes].sum(axis=0), is_end=True)
        return table([cell(text(f"… {leaves}", SMALL, bold=True)), *classes])

    def legend(self) -> str:
        tree = self.tree
        classes = _largest(tree.counts[0], MOST_IN_LEGEND)
        entries = [
            self._swatch(place, 14)
            + cell(text(f" {self._name(place, 30)}    ", BODY + 1), align="left")
            for place in classes
        ]
        if more := len(self.colors) - len(classes):
            entries.append(cell(text(f"and {more:,} more", BODY, MUTED), colspan=2))
        target = shortened(literal(tree.schema.target or "Class"), 40)
        heading = cell(text(f"{target}   ", BODY + 1, bold=True))
        return table(
            (cell() if start else heading) + "".join(entries[start : start + LEGEND_ROW])
            for start in range(0, len(entries), LEGEND_ROW)
        )

    def _card(self, rows: list[str], node: int, answer: int | None = None) -> str:
        if self.plain:
            return table(rows)
        size = self.tree.sizes[node]
        foot = cell(text(f"#{node}", TINY, MUTED), align="left")
        if answer is not None:
            share = percent(self.tree.counts[node, answer] / size)
            foot += cell(text(f" {share}", TINY, MUTED), align="right")
        elif size and not self.tree.is_leaf[node]:
            foot += cell(text(f" {counted(size, 'row')}", TINY, MUTED), align="right")
        return table([*rows, cell(height=2), cell(table([foot]))])

    def _classes(self, counts: Floats, is_end: bool) -> list[str]:
        """The class bar, and the counts that it stands for."""
        named = np.arange(len(counts)) if len(counts) == 2 else _largest(counts, MOST_COUNTS)
        entries = [
            self._swatch(place, 8)
            + cell(text(f" {self._name(place, 14)} ", SMALL), align="left")
            + cell(text(count(counts[place]), SMALL), align="right")
            for place in named
        ]
        if others := np.count_nonzero(counts) - np.count_nonzero(counts[named]):
            rest = count(np.delete(counts, named).sum())
            entries.append(
                cell(text(f"{others:,} more ", SMALL, MUTED), align="left", colspan=2)
                + cell(text(rest, SMALL, MUTED), align="right")
            )
        is_short = sum(len(self._name(place, 14)) for place in named) <= 10 and len(entries) <= 2
        in_line = self.sideways or (is_short and not is_end)
        listed = cell(table([cell(width=8).join(entries)] if in_line else entries))
        if self.plain:
            return [listed]
        width = LEAF_BAR if is_end and not self.sideways else QUESTION_BAR
        return [cell(self._bar(counts, width), height=BAR_HEIGHT + 7), listed]

    def _bar(self, counts: Floats, width: int) -> str:
        if not counts.any():
            return table([block(FAINT, width, BAR_HEIGHT)])
        # Cells are whole points wide. Rounding their edges keeps the total.
        widths = np.diff(np.round(np.cumsum(counts) / counts.sum() * width), prepend=0).astype(int)
        blocks = (block(self.colors[c], widths[c], BAR_HEIGHT) for c in np.flatnonzero(widths))
        return table(["".join(blocks)], width=width, height=BAR_HEIGHT, fixedsize="true")

    def _swatch(self, place: int, side: int) -> str:
        return cell() if self.plain else block(self.colors[place], side, side)

    def _name(self, place: int, most: int) -> str:
        return shortened(class_name(self.tree, place), most)


def _largest(counts: Floats, most: int) -> Array:
    """The classes that are present, in their own order, less the smallest if there are many."""
    present = np.flatnonzero(counts)
    return (
        present if len(present) <= most + 1 else np.sort(np.argsort(-counts, kind="stable")[:most])
    )
