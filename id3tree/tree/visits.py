"""The training rows that reach each node of a tree."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from id3tree.data.rows import rows_of
from id3tree.data.table import Table
from id3tree.engine.runner import Engine
from id3tree.engine.split_rows import Groups, Training, split_rows
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Floats, Ints


class Visit(NamedTuple):
    """A node, and the rows that reach it. A row that was shared has part of its weight."""

    node: int
    rows: Ints
    weights: Floats


def at_root(table: Table) -> Visit:
    return Visit(0, np.arange(len(table), dtype=np.int32), np.array(table.weights))


class TrainingRows:
    """Sends a table down a tree, as growing it did."""

    def __init__(self, tree: Tree, table: Table, engine: Engine) -> None:
        self.tree, self.table, self.engine = tree, table, engine
        rows, n_classes = rows_of(table, tree.tested), len(table.schema.classes)
        self._training = Training(tree.splits, tree.routes, rows, table.labels, n_classes, False)

    def visit(self, node: int) -> Visit:
        visit = at_root(self.table)
        for step in self.tree.path(node)[1:]:
            visit = self._children(visit)[self.tree.children(visit.node).index(step)]
        return visit

    def visits(self, root: Visit | None = None) -> Iterator[Visit]:
        """Every node, in reading order. `root` may hold only some of the rows."""
        stack = [root or self.visit(0)]
        while stack:
            yield (visit := stack.pop())
            if not self.tree.is_leaf[visit.node]:
                stack.extend(reversed(self._children(visit)))

    def split(self, visit: Visit) -> Groups:
        return self.engine.run(split_rows, self._training, *visit)

    def _children(self, visit: Visit) -> list[Visit]:
        bounds, rows, weights, *_ = self.split(visit)
        parts = zip(self.tree.children(visit.node), map(slice, bounds, bounds[1:]), strict=True)
        return [Visit(child, rows[part], weights[part]) for child, part in parts]
