"""What is written in each node of the picture."""

from dataclasses import dataclass

import numpy as np

from id3tree.plots.palette import INK, MUTED, ink_on, leaf_fill
from id3tree.plots.picture.captions import score_lines
from id3tree.plots.picture.markup import BODY, FIGURE, LARGE, TINY, TITLE, block, cell, table, text
from id3tree.plots.picture.names import short_class, short_column
from id3tree.text.words import (
    count,
    largest,
    leaves_text,
    more_text,
    percent,
    question_text,
    rate,
    rows_text,
)
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Floats
from id3tree.utils.language import tr

WIDE_BAR, NARROW_BAR, BAR_HEIGHT = 124, 68, 9
# A node names this many classes, each in this many characters.
MOST_COUNTS, LONGEST_CLASS = 3, 20
WHITE = "#ffffff"


@dataclass(frozen=True)
class Cards:
    tree: Tree
    colors: list[str]
    # "full", "simple" or "plain".
    style: str
    # Left to right, height is scarce and width is not.
    sideways: bool

    @property
    def plain(self) -> bool:
        return self.style == "plain"

    @property
    def simple(self) -> bool:
        return self.style == "simple"

    @property
    def by_risk(self) -> bool:
        return self.tree.decision.positive is not None

    def fill(self, node: int) -> str:
        """The colour behind a leaf, or behind a question's rate."""
        is_blank = self.plain or not self.tree.sizes[node]
        return WHITE if is_blank else leaf_fill(self.tree, node, self.colors)

    def question(self, node: int, is_cut: bool) -> str:
        """`is_cut` says that the subtree is not drawn."""
        size, wrap, most = (BODY, 18, 36) if is_cut else (TITLE, 22, 60)
        name = short_column(self.tree, self.tree.splits["feature"][node], most)
        heading = [cell(text(question_text(name), size, bold=True, wrap=wrap))]
        if is_cut:
            heading.append(cell(self._leaves([node])))
        elif self.style == "full":
            own, *rival = score_lines(self.tree, node)
            heading += [cell(text(own, BODY)), *(cell(text(line, BODY, MUTED)) for line in rival)]
        if self.simple:
            rows = cell(text(rows_text(self.tree.sizes[node]), BODY, MUTED))
            # The question comes last, next to the branches that answer it.
            return table([self._band(node), rows, *heading, *self._foot(node)], cellpadding=1)
        heading = [self._band(node), *heading] if self.by_risk else heading
        return self._card(heading, node, is_end=is_cut)

    def leaf(self, node: int) -> str:
        tree, ink = self.tree, ink_on(self.fill(node))
        answer, size = short_class(tree, tree.answers[node], 42), tree.sizes[node]
        if self.by_risk and size:
            lines = [self._rate(node, FIGURE, ink)]
            if not (self.simple and self._rate_tells_answer):
                lines.append(text(tr("answer: {answer}", answer=answer), BODY, ink, wrap=22))
        else:
            lines = [text(answer, TITLE, ink, bold=True, wrap=16)]
            if self.simple and size:
                lines.append(text(rate(tree.rates[node]), LARGE, ink))
        if not self.simple:
            return self._card([*map(cell, lines)], node, is_end=True)
        lines.append(text(rows_text(size) if size else tr("no rows"), BODY, ink))
        return table(map(cell, lines), cellpadding=2)

    def rest(self, nodes: list[int]) -> str:
        """Stands for the branches of a node that there is no room for."""
        counts, lines = self.tree.counts[nodes].sum(axis=0), [cell(self._leaves(nodes))]
        if (positive := self.tree.decision.positive) is not None and counts.any():
            share = counts[positive] / counts.sum()
            lines.insert(0, cell(self._share_of(positive, share, LARGE, INK)))
        if self.simple:
            return table([*lines, cell(text(rows_text(counts.sum()), BODY, MUTED))])
        return table([*lines, *self._classes(counts, is_end=True)])

    @property
    def _rate_tells_answer(self) -> bool:
        """Whether every leaf answers with the class of interest just where most rows have it."""
        tree = self.tree
        agrees = (tree.answers == tree.decision.positive) == (tree.rates > 0.5)
        return len(self.colors) == 2 and tree.decision.costs is None and agrees[tree.is_leaf].all()

    def _rate(self, node: int, size: int, ink: str) -> str:
        positive = self.tree.decision.positive
        place = self.tree.answers[node] if positive is None else positive
        return self._share_of(place, self.tree.rates[node], size, ink)

    def _share_of(self, place: int, share: float, size: int, ink: str) -> str:
        """Such as "48% Yes"."""
        name = short_class(self.tree, place, LONGEST_CLASS)
        figure = text(rate(share), size, ink, bold=True)
        if len(name) > 8 and not self.sideways:
            return table([cell(figure), cell(text(name, BODY, ink))])
        return figure + text(f" {name}", BODY, ink)

    def _band(self, node: int) -> str:
        """A question's rate, shaded as if the tree stopped there."""
        fill = self.fill(node)
        return cell(self._rate(node, LARGE, ink_on(fill)), bgcolor=fill, cellpadding=2)

    def _card(self, heading: list[str], node: int, is_end: bool) -> str:
        body, foot = self._classes(self.tree.counts[node], is_end), self._foot(node)
        if self.tree.is_leaf[node] and not self.plain:
            # On the leaf's own colour, that class's part of the bar would vanish.
            body = [cell(table(body), bgcolor=WHITE, cellpadding=2)]
        if self.sideways and is_end:
            columns = cell(table([*heading, *foot]), width=NARROW_BAR), cell(table(body))
            return table([cell(width=20 if self.plain else 8).join(columns)])
        return table([*heading, *body, *foot])

    def _foot(self, node: int) -> list[str]:
        tree, size, is_leaf = self.tree, self.tree.sizes[node], self.tree.is_leaf[node]
        ink = ink_on(self.fill(node)) if is_leaf else MUTED
        foot = cell(text(f"#{node}", TINY, ink), align="left")
        if self.style != "full":
            # The small print names these nodes by their ids.
            return [foot] if tree.notes["n_thin"][node] and not is_leaf else []
        if size:
            is_purity = is_leaf and not self.by_risk
            remark = percent(tree.rates[node]) if is_purity else rows_text(size)
            foot += cell(text(f"  {remark}", TINY, ink), align="right")
        return [cell(table([foot]))]

    def _classes(self, counts: Floats, is_end: bool) -> list[str]:
        """The class bar, and the counts that it stands for."""
        if not counts.any():
            return [cell(text(tr("no rows"), BODY, MUTED))]
        named = [0, 1] if len(counts) == 2 else largest(counts, MOST_COUNTS).tolist()
        names = {place: short_class(self.tree, place, LONGEST_CLASS) for place in named}
        pairs = [
            (self._swatch(place) + text(f"{name}:", BODY), text(f" {count(counts[place])}", BODY))
            for place, name in names.items()
        ]
        if others := np.count_nonzero(np.delete(counts, named)):
            rest = count(np.delete(counts, named).sum())
            pairs.append(
                (text(f"{more_text(others)}:", BODY, MUTED), text(f" {rest}", BODY, MUTED))
            )
        is_narrow = is_end and not self.sideways
        if not is_narrow and len(pairs) == 2 and sum(map(len, names.values())) <= 10:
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
        return text(f"… {leaves_text(self.tree.leaves_below[nodes].sum())}", BODY)

    def _swatch(self, place: int) -> str:
        return "" if self.plain else text("■ ", BODY, self.colors[place])


class SlideCards(Cards):
    """Only a name and the counts, so that a whole tree can be read from the back of a room."""

    def question(self, node: int, is_cut: bool) -> str:
        if is_cut:
            return table([cell(self._leaves([node])), *self._counts(node, INK)])
        name = short_column(self.tree, self.tree.splits["feature"][node], 36)
        return self.asking(node, question_text(name))

    def asking(self, node: int, question: str) -> str:
        heading = cell(text(question, TITLE, bold=True, wrap=16))
        bar = cell(self._bar(self.tree.counts[node], NARROW_BAR), height=BAR_HEIGHT + 4)
        return table([heading, bar, *self._counts(node, INK)])

    def leaf(self, node: int) -> str:
        answer, ink = short_class(self.tree, self.tree.answers[node], 24), ink_on(self.fill(node))
        return table([cell(text(answer, TITLE, ink, bold=True, wrap=12)), *self._counts(node, ink)])

    def _counts(self, node: int, ink: str) -> list[str]:
        counts = self.tree.counts[node]
        line = ":".join(map(count, counts)) if len(counts) <= 4 else rows_text(counts.sum())
        return [cell(text(line, BODY, ink))]
