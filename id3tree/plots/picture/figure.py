"""Turns boxes and branches into a graph, either for `dot` to lay out or with all parts placed."""

import json
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from id3tree.plots.picture.fonts import FONT
from id3tree.plots.picture.render import Digraph, render
from id3tree.plots.picture.tidy import centres
from id3tree.utils.arrays import Array, FloatGrid, Floats

Attributes = dict[str, str]

# In points: between neighbours, for a branch to bend in, and between its label and its box.
GAP, LEAST_BEND, MOST_BEND, STEM = 8, 26, 70, 7
WIDEST_OUTLET = 36
# A small tree has width to spare.
FEW_BOXES, ROOMY_GAP = 20, 22
# The engine that leaves everything where it is put.
PLACED = "nop2"


@dataclass(frozen=True)
class Box:
    """A node, and the branch that leads to it. `parent` is a place in the list of boxes."""

    name: str
    node: Attributes
    parent: int
    branch: Attributes


class Places(NamedTuple):
    """Where a figure's parts go, in points."""

    # For each box, the attributes that place it and those that place its branch.
    positions: list[tuple[Attributes, Attributes]]
    # Each box's width and height.
    sizes: FloatGrid
    # The left, bottom, right and top of them all.
    bounds: tuple[float, float, float, float]


def in_level_order(boxes: list[Box]) -> list[Box]:
    children: list[list[int]] = [[] for _ in boxes]
    for place, box in enumerate(boxes[1:], 1):
        children[box.parent].append(place)
    order = [0]
    for place in order:
        order += children[place]
    moved = {old: new for new, old in enumerate(order)} | {-1: -1}
    return [replace(boxes[place], parent=moved[boxes[place].parent]) for place in order]


@dataclass(frozen=True)
class Figure:
    """Boxes in level order."""

    boxes: list[Box]
    attributes: Attributes
    sideways: bool

    def graph(self, places: list[tuple[Attributes, Attributes]] | None = None) -> Digraph:
        graph = blank_graph()
        graph.attr(rankdir="LR" if self.sideways else "TB", **self.attributes)
        for box, (at, route) in zip(
            self.boxes, places or [({}, {})] * len(self.boxes), strict=True
        ):
            graph.node(box.name, **box.node, **at)
            if box.branch:
                graph.edge(self.boxes[box.parent].name, box.name, **box.branch, **route)
        return graph

    def placed(self) -> Digraph:
        """The graph for the `PLACED` engine."""
        return self.graph(self.places().positions)

    def places(self) -> Places:
        """`across` runs along a level, and `down` from the root."""
        labels = [{"label": box.branch.get("label", ""), "shape": "plain"} for box in self.boxes]
        upright, label_sizes = np.split(measured([box.node for box in self.boxes] + labels), 2)
        sizes, label_sizes = (
            each[:, ::-1] if self.sideways else each for each in (upright, label_sizes)
        )
        parents = [box.parent for box in self.boxes]
        gap = ROOMY_GAP if len(parents) <= FEW_BOXES and not self.sideways else GAP
        across = np.array(centres(parents, (np.maximum(sizes, label_sizes)[:, 0] + gap).tolist()))
        levels = [0]
        for parent in parents[1:]:
            levels.append(levels[parent] + 1)

        # Each level is three bands: for the bends of its branches, their labels, and its boxes.
        widths = np.array([float(box.branch.get("penwidth", 0)) for box in self.boxes])
        bends = np.clip(np.abs(across - across[parents]) / 4, LEAST_BEND + widths, MOST_BEND)
        outlets = across[parents] + [0, *_side_by_side(np.array(parents[1:], int), widths[1:])]
        needs = np.column_stack([bends, label_sizes[:, 1] + STEM, sizes[:, 1]])
        bands = np.zeros((levels[-1] + 1, 3))
        np.maximum.at(bands, levels, needs)
        starts = (np.cumsum(bands) - bands.ravel()).reshape(-1, 3)[levels]
        middles = starts[:, 2] + sizes[:, 1] / 2

        places = []
        for i, (parent, outlet) in enumerate(zip(parents, outlets, strict=True)):
            (bend, label, top), x = starts[i], across[i]
            turn = (bend + label) / 2
            # Three Béziers: out from under the parent, across, and on under the label to the box.
            leave = [(outlet, middles[parent])] * 2 + [(outlet, bend)] * 2
            points = [*leave, (outlet, turn), (x, turn), *[(x, label)] * 2, *[(x, top)] * 2]
            route = {
                "pos": " ".join(self._point(*point) for point in points),
                "lp": self._point(x, top - STEM - label_sizes[i, 1] / 2),
            }
            places.append(({"pos": self._point(x, middles[i])}, route))
        reach = np.maximum(sizes, label_sizes)[:, 0] / 2
        first, last, depth = (across - reach).min(), (across + reach).max(), bands.sum()
        bounds = (
            (starts[0, 2], -last, depth, -first)
            if self.sideways
            else (first, -depth, last, -starts[0, 2])
        )
        return Places(places, upright, bounds)

    def _point(self, across: float, down: float) -> str:
        return f"{down:.1f},{-across:.1f}" if self.sideways else f"{across:.1f},{-down:.1f}"


def measured(nodes: list[Attributes]) -> FloatGrid:
    """The width and height of each, in points."""
    ruler = blank_graph()
    for place, node in enumerate(nodes):
        ruler.node(str(place), pos="0,0", **node)
    found = json.loads(render(ruler.source, "json0", PLACED), strict=False)["objects"]
    return 72 * np.array([(node["width"], node["height"]) for node in found], dtype=float)


def _side_by_side(parents: Array, widths: Floats) -> Floats:
    """How far from its parent's middle each branch leaves, so that none overlap."""
    totals = np.bincount(parents, widths)
    offsets = np.cumsum(widths) - widths / 2 - (np.cumsum(totals) - totals / 2)[parents]
    # Very many branches have to overlap, to stay under their parent.
    return offsets * np.minimum(1, WIDEST_OUTLET / totals[parents])


def blank_graph() -> Digraph:
    graph = Digraph("tree")
    graph.attr(fontname=FONT, pad="0.2", nodesep="0.1", ranksep="0.3", tooltip=" ")
    graph.attr(ordering="out", outputorder="edgesfirst")
    graph.attr("node", fontname=FONT, shape="box", margin="0.08,0.05", width="0", height="0")
    graph.attr("edge", fontname=FONT, arrowhead="none")
    return graph
