"""How much of a tree a picture shows."""

import heapq
import math
from typing import Literal, NamedTuple

from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Floats
from id3tree.utils.checks import check_whole

Depth = int | Literal["all"] | None

# A tree within these bounds is legible whole.
WHOLE_ENDS, WHOLE_DEPTH = 24, 7
# So is one with no more ends than this, however lopsided.
FEW_ENDS = 12


class Room(NamedTuple):
    """How many ends and levels may be shown, and how many branches of any one node."""

    ends: int
    depth: float
    branches: int


# What is shown of a larger tree.
SLIDE = Room(ends=14, depth=4, branches=9)


def extent(tree: Tree, max_depth: Depth, parts: Floats) -> dict[int, list[int]]:
    """The nodes whose branches are drawn, each with the children that are drawn.

    `parts` is how much of the highlighted row reaches each node. Its path has the first claim.
    """
    if isinstance(max_depth, str) and max_depth != "all":
        raise ValueError(f"max_depth must be a whole number or 'all'; got {max_depth!r}.")
    is_small = tree.is_leaf.sum() <= (WHOLE_ENDS if tree.depths[-1] <= WHOLE_DEPTH else FEW_ENDS)
    if max_depth == "all" or (max_depth is None and is_small):
        return _levels(tree, None, len(tree), parts)
    if max_depth is None:
        return top(tree, SLIDE, parts)
    check_whole("max_depth", max_depth, least=0)
    return _levels(tree, max_depth, WHOLE_ENDS, parts)


def _levels(tree: Tree, max_depth: int | None, most: int, parts: Floats) -> dict[int, list[int]]:
    shown, queue = {}, [0]
    for node in queue:
        if tree.children(node) and tree.depths[node] != max_depth:
            shown[node] = _largest_children(tree, node, most, parts)
            queue += shown[node]
    return shown


def top(tree: Tree, room: Room, parts: Floats) -> dict[int, list[int]]:
    """Open the nodes with the most rows first, while there is room for their branches."""
    main_path, node = set(), 0
    while parts[node] and tree.children(node):
        main_path.add(node)
        node = max(tree.children(node), key=lambda child: parts[child])

    shown, ends = {}, 1
    waiting = [(False, -math.inf, 0.0, 0)] if len(tree) > 1 else []
    while waiting:
        node = heapq.heappop(waiting)[-1]
        children = _largest_children(tree, node, room.branches, parts)
        added = min(len(tree.children(node)), room.branches) - 1
        if node in main_path or (ends + added <= room.ends and tree.depths[node] < room.depth):
            shown[node], ends = children, ends + added
            for child in filter(tree.children, children):
                claim = (child not in main_path, -parts[child], -tree.sizes[child], child)
                heapq.heappush(waiting, claim)
    return shown


def _largest_children(tree: Tree, node: int, most: int, parts: Floats) -> list[int]:
    """All of them or, if there are over `most`, enough to leave a place for the rest together."""
    children = tree.children(node)
    if len(children) <= most:
        return list(children)
    return sorted(heapq.nlargest(most - 1, children, lambda c: (parts[c], tree.sizes[c])))
