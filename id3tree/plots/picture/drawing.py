"""Decides what goes into the picture of a tree, and how each part looks."""

import math
from typing import Any

import numpy as np

from id3tree.data.rows import one_row
from id3tree.plots.palette import INK, LINE, MUTED, class_colors
from id3tree.plots.picture.captions import branch_answer, score_key
from id3tree.plots.picture.cards import Cards
from id3tree.plots.picture.cuts import Cuts
from id3tree.plots.picture.extent import Depth, extent
from id3tree.plots.picture.figure import Attributes, Box, Figure, in_level_order
from id3tree.plots.picture.legend import class_legend, rate_legend
from id3tree.plots.picture.markup import BODY, LARGE, SMALL, cell, table, text, tooltip
from id3tree.plots.picture.names import short_class
from id3tree.text.branches import Labels, share_of_missing
from id3tree.text.footnotes import footnotes
from id3tree.text.words import (
    class_counts,
    class_name,
    leaves_text,
    literal,
    percent,
)
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Floats
from id3tree.utils.checks import check_choice
from id3tree.utils.language import tr

# The widths of branches, in points.
THINNEST, WIDEST, MARKED = 1.2, 24, 3.5
# A branch has room for this many characters, and its tooltip for this many values.
LONGEST_ANSWER, MOST_IN_TOOLTIP = 56, 100

_QUESTION = {"style": "rounded,filled", "color": MUTED, "fillcolor": "white", "penwidth": "1.2"}
_CUT_OFF = {
    "shape": "box3d",
    "style": "filled",
    "color": MUTED,
    "fillcolor": "#eef0f3",
    "margin": "0.12,0.1",
}


class Drawing:
    def __init__(
        self,
        tree: Tree,
        max_depth: Depth = None,
        orientation: str = "top-down",
        colors: Any = None,
        title: str | None = None,
        style: str = "full",
        highlight: Any = None,
        over: Tree | None = None,
    ) -> None:
        check_choice("orientation", orientation, "top-down", "left-right")
        check_choice("style", style, "full", "simple", "plain")
        self.tree, self.title, self.labels = tree, title, Labels(tree)
        palette = class_colors(tree.schema.labels, colors)
        self.cards = Cards(tree, palette, style, orientation == "left-right")
        self.marked = None if highlight is None else Prediction.of(tree, one_row(highlight))
        # How much of the highlighted row reaches each node.
        self.parts: Floats = np.zeros(len(tree))
        if self.marked:
            self.parts = self.marked.parts()
        self.shown = extent(tree, max_depth, self.parts)
        self.cuts = None if over is None else Cuts(tree, over, max_depth)

    def figure(self) -> Figure:
        boxes, places = [Box("0", self._node(0), -1, {})], {0: 0}
        for parent, children in sorted(self.shown.items()):
            for child in children:
                places[child] = len(boxes)
                answer = branch_answer(self.labels[child], LONGEST_ANSWER)
                branch = self._branch([child], answer, self.labels.text(child, MOST_IN_TOOLTIP))
                boxes.append(Box(str(child), self._node(child), places[parent], branch))
            if rest := [child for child in self.tree.children(parent) if child not in places]:
                more = tr("{n:,} more branches", n=len(rest))
                node = {"label": f"<{self.cards.rest(rest)}>", "tooltip": more, **_CUT_OFF}
                branch = self._branch(rest, more, more)
                boxes.append(Box(f"rest of {parent}", node, places[parent], branch))
        if self.cuts:
            for leaf in sorted(self.cuts.tops.keys() & places.keys()):
                self.cuts.add_boxes(leaf, places[leaf], boxes)
        return Figure(in_level_order(boxes), self._key(list(places)), self.cards.sideways)

    def _node(self, node: int) -> Attributes:
        tree, cards = self.tree, self.cards
        tip = [tr("Node {node}: {about}", node=node, about=self.labels.text(node, MOST_IN_TOOLTIP))]
        tip.append(class_counts(tree, tree.counts[node], 30) if tree.sizes[node] else tr("no rows"))
        if tree.is_leaf[node]:
            tip.append(tr("Answer: {answer}", answer=class_name(tree, tree.answers[node])))
            label, look = cards.leaf(node), self._leaf_look(node)
            if self.cuts and node in self.cuts.tops:
                label = self.cuts.marked(node, label)
        else:
            tip.append(tr("Asks: {name}", name=literal(tree.feature(node).name)))
            is_cut = node not in self.shown
            label, look = cards.question(node, is_cut), _CUT_OFF if is_cut else _QUESTION
        if self.parts[node]:
            look = look | {"color": INK, "penwidth": str(MARKED)}
        return {"label": f"<{label}>", "tooltip": tooltip(tip), **look}

    def _leaf_look(self, node: int) -> Attributes:
        tree, cards = self.tree, self.cards
        color = INK if cards.plain else MUTED if cards.by_risk else cards.colors[tree.answers[node]]
        if not tree.sizes[node]:
            return {"style": "dashed,filled", "color": color, "fillcolor": "white"}
        return {"style": "filled", "color": color, "fillcolor": cards.fill(node), "penwidth": "1.6"}

    def _branch(self, ends: list[int], answer: str, tip: str) -> Attributes:
        tree, plain, part = self.tree, self.cards.plain, self.parts[ends].sum()
        share = 0 if plain else tree.sizes[ends].sum() / tree.sizes[0]
        width = max(WIDEST * share, MARKED if part else THINNEST)
        size, wrap = LARGE if len(answer) <= 20 else BODY, 32 if self.cards.sideways else 20
        rows = [cell(text(answer, size, bold=bool(part), wrap=wrap))]
        if self.labels[ends[0]].share:
            rows.append(cell(text(share_of_missing(tree.fractions[ends].sum()), SMALL, MUTED)))
        if 0 < part < 1 - 1e-9:
            rows.append(cell(text(tr("{share} of the row", share=percent(part)), SMALL)))
        return {
            "label": f"<{table(rows, cellpadding=2, bgcolor='white')}>",
            "penwidth": f"{width:.1f}",
            "color": INK if part else MUTED if plain else LINE,
            "style": "dashed" if len(ends) == 1 and tree.is_other(ends[0]) else "solid",
            "tooltip": tooltip([tip]),
            "labeltooltip": tooltip([tip]),
        }

    def _key(self, drawn: list[int]) -> Attributes:
        """The title, the legend and the small print, which make the graph's one label."""
        ends = len(drawn) - len(self.shown)
        # Wrapped so that the words are not what makes the picture wide.
        wrap = 100 if self.cards.sideways else int(np.clip(12 * ends, 50, 190))
        lines = [text(literal(self.title), 27, bold=True, wrap=wrap // 2)] if self.title else []
        if not self.cards.plain:
            lines += self._legend(drawn, wrap)
        if self.marked:
            answer = self.marked.answers()[0]
            name = short_class(self.tree, answer, 42)
            chance = percent(self.marked.probabilities()[0, answer])
            verdict = tr(
                "The marked row is classed as {answer}, with probability {p}.",
                answer=name,
                p=chance,
            )
            lines.append(text(verdict, LARGE, bold=True, wrap=wrap))
        if notes := " ".join(self._notes(drawn)):
            # Lines of about one length, with a word to spare, leave no last word on its own.
            even = len(notes) // math.ceil(len(notes) / wrap) + 10
            lines.append(text(notes, SMALL, MUTED, wrap=even))
        if not lines:
            return {}
        rows, space = [cell(line) for line in lines], cell(height=14)
        label = table([*rows, space] if self.title else [space, *rows], cellpadding=2)
        return {"label": f"<{label}>", "labelloc": "t" if self.title else "b"}

    def _legend(self, drawn: list[int], wrap: int) -> list[str]:
        tree, colors, lines = self.tree, self.cards.colors, []
        if (positive := tree.decision.positive) is not None:
            lines += rate_legend(tree, colors, positive, wrap)
        if not self.cards.simple:
            lines += class_legend(tree, colors, np.flatnonzero(tree.counts[0]).tolist(), wrap)
        elif positive is None:
            lines += class_legend(tree, colors, np.unique(tree.answers[drawn]).tolist(), wrap)
        return lines

    def _notes(self, drawn: list[int]) -> list[str]:
        tree, cards = self.tree, self.cards
        leaves = [node for node in drawn if tree.is_leaf[node] and tree.sizes[node]]
        notes = score_key(tree, self.shown) if cards.style == "full" else []
        if self.shown and not cards.plain:
            notes.append(tr("Wider branches carry more rows."))
        if not (cards.plain or cards.by_risk) and len({*tree.rates[leaves]}) > 1:
            notes.append(tr("A leaf's colour is deeper where more of its rows have its answer."))
        if hidden := tree.n_leaves - len(leaves):
            total = leaves_text(tree.n_leaves)
            notes.append(tr("Grey boxes hold {some:,} of the {leaves}.", some=hidden, leaves=total))
        if self.cuts and self.cuts.tops:
            before, after = leaves_text(self.cuts.whole.n_leaves), tree.n_leaves
            notes.append(
                tr(
                    "Pruning cut the dashed parts, from {leaves} down to {n:,}.",
                    leaves=before,
                    n=after,
                )
            )
        return [*notes, *footnotes(tree)]
