"""A tree as a Graphviz graph."""

from typing import Any

import graphviz
import numpy as np

from id3tree.arrays import Floats
from id3tree.data.rows import one_row
from id3tree.learning.predict import Prediction
from id3tree.settings import check_choice
from id3tree.tree import Tree
from id3tree.views.conditions import Labels, footnotes
from id3tree.views.palette import INK, LINE, MUTED, class_colors, tint
from id3tree.views.picture.captions import score_key, shortened
from id3tree.views.picture.cards import BODY, Cards
from id3tree.views.picture.extent import Depth, extent
from id3tree.views.picture.markup import cell, table, text, tooltip
from id3tree.views.picture.render import Digraph
from id3tree.views.words import class_counts, class_name, counted, literal, percent

# Graphviz measures Arial as viewers paint it, and Helvetica narrower.
FONT = "Arial"
THINNEST, WIDEST = 1.2, 16
# A branch names this many values, and its tooltip this many.
MOST_VALUES, MOST_IN_TOOLTIP = 3, 100
MARK = "#c2185b"


def to_graphviz(
    tree: Tree,
    *,
    max_depth: Depth = None,
    orientation: str = "top-down",
    colors: Any = None,
    title: str | None = None,
    style: str = "full",
    highlight: Any = None,
) -> graphviz.Digraph:
    """The picture as a graph, whose nodes are named by their ids."""
    check_choice("orientation", orientation, "top-down", "left-right")
    check_choice("style", style, "full", "plain")
    palette = class_colors(tree.schema.labels, colors)
    cards = Cards(tree, palette, plain=style == "plain", sideways=orientation == "left-right")
    drawing = Drawing(cards, max_depth, highlight)

    graph = Digraph("tree", node_attr={"fontname": FONT}, edge_attr={"fontname": FONT})
    graph.attr(rankdir="LR" if cards.sideways else "TB", fontname=FONT, pad="0.2", tooltip=" ")
    graph.attr(nodesep="0.1", ranksep="0.3", ordering="out", outputorder="edgesfirst")
    graph.attr("node", shape="box", margin="0.07,0.05", width="0", height="0")
    graph.attr("edge", arrowhead="none")
    if title is None or title == "":
        drawing.add_to(graph)
        return graph
    # A graph has one label, so the legend goes on a frame inside the one that has the title.
    graph.attr(label=f"<{text(literal(title), 26, bold=True, wrap=80)}>", labelloc="t")
    with graph.subgraph(name="cluster_tree") as frame:
        frame.attr(peripheries="0")
        drawing.add_to(frame)
    return graph


class Drawing:
    """The nodes, branches and legend of one picture."""

    def __init__(self, cards: Cards, max_depth: Depth, highlight: Any) -> None:
        self.tree, self.cards, self.labels = cards.tree, cards, Labels(cards.tree)
        self.marked = None if highlight is None else Prediction.of(self.tree, one_row(highlight))
        # How much of the highlighted row reaches each node.
        self.parts: Floats = np.zeros(len(self.tree))
        if self.marked:
            self.parts = self.marked.visits(np.zeros(1, np.int32), np.ones(1))[:, 0]
        self.shown = extent(self.tree, max_depth, self.parts)

    def add_to(self, graph: graphviz.Digraph) -> None:
        self._add_node(graph, 0)
        for parent, children in self.shown.items():
            for child in children:
                self._add_node(graph, child)
                answer = self.labels[child].answer(MOST_VALUES)
                tip = self.labels.text(child, MOST_IN_TOOLTIP)
                self._add_branch(graph, parent, [child], str(child), answer, tip)
            if rest := sorted({*self.tree.children(parent)} - {*children}):
                self._add_rest(graph, parent, rest)
        if key := self._key():
            graph.attr(label=f"<{table(key)}>", labelloc="b")

    def _add_node(self, graph: graphviz.Digraph, node: int) -> None:
        tree, cards = self.tree, self.cards
        tip = [f"Node {node}: {self.labels.text(node, MOST_IN_TOOLTIP)}"]
        tip.append(class_counts(tree, tree.counts[node], 30) if tree.sizes[node] else "No rows")
        if tree.is_leaf[node]:
            tip.append(f"Answer: {class_name(tree, tree.answers[node])}")
            label, look = cards.leaf(node), self._leaf_look(node)
        else:
            tip.append(f"Asks: {literal(tree.feature(node).name)}")
            is_cut = node not in self.shown
            label, look = cards.question(node, is_cut), _CUT_OFF if is_cut else _QUESTION
        if self.parts[node]:
            look = look | {"color": INK if cards.plain else MARK, "penwidth": "3.5"}
        graph.node(str(node), f"<{label}>", tooltip=tooltip(tip), **look)

    def _leaf_look(self, node: int) -> dict[str, str]:
        color = INK if self.cards.plain else self.cards.colors[self.tree.answers[node]]
        if not self.tree.sizes[node]:
            return {"style": "dashed", "color": color}
        fill = "white" if self.cards.plain else tint(color, 0.16)
        return {"style": "filled", "color": color, "fillcolor": fill, "penwidth": "1.6"}

    def _add_rest(self, graph: graphviz.Digraph, parent: int, rest: list[int]) -> None:
        name, more = f"rest of {parent}", f"{len(rest):,} more branches"
        graph.node(name, f"<{self.cards.rest(rest)}>", tooltip=more, **_CUT_OFF)
        self._add_branch(graph, parent, rest, name, more, more)

    def _add_branch(
        self, graph: graphviz.Digraph, parent: int, ends: list[int], to: str, answer: str, tip: str
    ) -> None:
        tree, plain, part = self.tree, self.cards.plain, self.parts[ends].sum()
        share = 0 if plain else tree.sizes[ends].sum() / tree.sizes[0]
        width, color = THINNEST + (WIDEST - THINNEST) * share, MUTED if plain else LINE
        if part:
            width, color = max(width, 3.5), INK if plain else MARK
        rows = [cell(text(shortened(answer, 72), BODY + 2, bold=bool(part), wrap=18))]
        if 0 < part < 1 - 1e-9:
            rows.append(cell(text(f"{percent(part)} of the row", BODY - 1, color)))
        graph.edge(
            str(parent),
            to,
            label=f"<{table(rows, cellpadding=3)}>",
            penwidth=f"{width:.1f}",
            color=color,
            style="dashed" if len(ends) == 1 and tree.is_other(ends[0]) else "solid",
            tooltip=tooltip([tip]),
            labeltooltip=tooltip([tip]),
        )

    def _key(self) -> list[str]:
        """The legend, and under it the small print."""
        tree, rows, notes = self.tree, [], []
        if not self.cards.plain:
            rows.append(cell(self.cards.legend()))
            notes += score_key(tree, self.shown)
            notes += ["A branch is as wide as its share of the rows."] if self.shown else []
        drawn = [0, *(child for children in self.shown.values() for child in children)]
        if hidden := tree.n_leaves - np.count_nonzero(tree.sizes[drawn] * tree.is_leaf[drawn]):
            leaves = counted(tree.n_leaves, "leaf", "leaves")
            notes.append(
                f"Grey stacks hold {hidden:,} of the {leaves}; max_depth='all' draws them."
            )
        if self.marked:
            answer = self.marked.answers()[0]
            name, share = class_name(tree, answer), percent(self.marked.shares()[0, answer])
            verdict = f"The marked row gets {shortened(name, 42)} ({share})."
            rows.append(cell(text(verdict, BODY + 1, INK if self.cards.plain else MARK, bold=True)))
        if notes := notes + footnotes(tree):
            # The small print should not be what makes the picture wide.
            ends = len(drawn) - len(self.shown)
            wrap = 90 if self.cards.sideways else int(np.clip(15 * ends, 50, 180))
            rows.append(cell(text(" ".join(notes), BODY - 2, MUTED, wrap=wrap)))
        return (
            [cell(height=8), *(part for row in rows for part in (cell(height=5), row))]
            if rows
            else []
        )


_QUESTION = {"style": "rounded,filled", "color": MUTED, "fillcolor": "white", "penwidth": "1.2"}
_CUT_OFF = {"shape": "box3d", "style": "filled", "color": MUTED, "fillcolor": "#eef0f3"}
