"""A read-only handle on one node of a fitted tree."""

import math
from collections.abc import Hashable
from typing import Any

from id3tree.text.branches import Labels
from id3tree.text.words import as_date
from id3tree.tree.structure import Tree


class Node:
    """Start from `model.root_`, and walk down through `children`."""

    __slots__ = ("_id", "_labels", "_tree")

    def __init__(self, tree: Tree, node: int = 0, labels: Labels | None = None) -> None:
        self._tree, self._id, self._labels = tree, node, labels or Labels(tree)

    @property
    def id(self) -> int:
        return self._id

    @property
    def feature(self) -> Hashable | None:
        """The name of the column that is tested, or None at a leaf."""
        return None if self._tree.is_leaf[self._id] else self._tree.feature(self._id).name

    @property
    def threshold(self) -> Any:
        """The number or date that is tested with ≤, or None."""
        threshold = float(self._tree.splits["threshold"][self._id])
        if not math.isfinite(threshold):
            return None
        feature = self._tree.feature(self._id)
        return as_date(threshold, feature.utc) if feature.kind == "date" else threshold

    @property
    def gain(self) -> float:
        """The information gain of the test in bits, whatever the criterion. 0 at a leaf."""
        return 0.0 if self._tree.is_leaf[self._id] else float(self._tree.notes["gain"][self._id])

    @property
    def counts(self) -> dict[Any, float]:
        """The weight of the training rows of each class."""
        counts = [int(c) if c.is_integer() else c for c in self._tree.counts[self._id].tolist()]
        return dict(zip(self._tree.schema.labels, counts, strict=True))

    @property
    def prediction(self) -> Any:
        return self._tree.schema.labels[self._tree.answers[self._id]]

    @property
    def condition(self) -> str:
        """What leads here from the parent."""
        return self._labels.text(self._id)

    @property
    def children(self) -> tuple["Node", ...]:
        return tuple(
            Node(self._tree, child, self._labels) for child in self._tree.children(self._id)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and other._tree is self._tree and other._id == self._id

    def __hash__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        does = (
            f"predicts {self.prediction!r}" if self.feature is None else f"tests {self.feature!r}"
        )
        return f"<Node {self._id}: {self.condition}, {does}>"
