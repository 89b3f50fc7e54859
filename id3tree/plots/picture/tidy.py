"""Places a tree's nodes side by side, each parent over the middle of its children.

This is Reingold and Tilford's method: subtrees are pushed together until their contours touch.
Graphviz's `dot` is made for any graph, so it leaves a tree lopsided and is slow on a large one.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class Contour:
    """One side of a subtree, from its deepest level up. `shift` moves it all in one step."""

    edges: list[float]
    shift: float = 0.0

    def over(self, behind: "Contour") -> "Contour":
        """This side, continued by the one behind it where that goes deeper."""
        if len(self.edges) >= len(behind.edges):
            return self
        behind.edges[-len(self.edges) :] = [e + self.shift - behind.shift for e in self.edges]
        return behind

    def overlap(self, facing: "Contour") -> float:
        levels = zip(reversed(self.edges), reversed(facing.edges), strict=False)
        return max(mine - theirs for mine, theirs in levels) + self.shift - facing.shift


def centres(parents: Sequence[int], widths: Sequence[float]) -> list[float]:
    """Where each node goes along its level. The root is first, and parents precede children.

    >>> centres([-1, 0, 0, 2, 2], [10] * 5)
    [0.0, -5.0, 5.0, 0.0, 10.0]
    """
    children: list[list[int]] = [[] for _ in parents]
    for node in range(1, len(parents)):
        children[parents[node]].append(node)

    offsets = [0.0] * len(parents)
    contours: dict[int, tuple[Contour, Contour]] = {}
    for node in reversed(range(len(parents))):
        left, right = Contour([]), Contour([])
        if below := children[node]:
            left, right = contours.pop(below[0])
            for child in below[1:]:
                near, far = contours.pop(child)
                offsets[child] = right.overlap(near)
                near.shift += offsets[child]
                far.shift += offsets[child]
                left, right = left.over(near), far.over(right)
            middle = offsets[below[-1]] / 2
            for child in below:
                offsets[child] -= middle
            left.shift -= middle
            right.shift -= middle
        left.edges.append(-widths[node] / 2 - left.shift)
        right.edges.append(widths[node] / 2 - right.shift)
        contours[node] = left, right

    for node in range(1, len(parents)):
        offsets[node] += offsets[parents[node]]
    return offsets
