"""Nodes that wait for their turn to grow, so that shared rows cannot fill the memory.

A row with a missing value goes down every branch, so a level can have many times the table's rows.
Most of a sample's bytes are its sorted entries. Waiting nodes give those up, and are sorted again.
"""

import numpy as np

from id3tree.data.folds import Weighted
from id3tree.engine.state import Samples
from id3tree.utils.arrays import Array

# A level may have so many times the root's samples, or so many cells if that is more.
MOST_GROWTH, FEW_CELLS = 1.15, 4_000_000


class Backlog:
    def __init__(self, root: Samples) -> None:
        cells_each = len(root.entries) + 2
        self.most_samples = max(MOST_GROWTH * len(root.rows), FEW_CELLS / cells_each)
        self._waiting: list[tuple[range, Samples]] = []

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, nodes: range, samples: Samples) -> None:
        self._waiting.append((nodes, samples))

    def take(self, spans: Array) -> tuple[range, list[Weighted]]:
        """Some of the latest nodes, with room to grow for a few levels, and the rows of each."""
        nodes, samples = self._waiting.pop()
        starts, stops = (spans[end][nodes.start : nodes.stop] for end in ("start", "stop"))
        n = max(int(np.searchsorted(np.cumsum(stops - starts), self.most_samples / 2)), 1)
        if nodes[n:]:
            self.add(nodes[n:], samples)
        places = map(slice, starts[:n], stops[:n])
        return nodes[:n], [Weighted(samples.rows[own], samples.weights[own]) for own in places]
