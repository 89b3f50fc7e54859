"""C4.5's error-based pruning: replace a subtree by a leaf, or raise its heaviest branch."""

from dataclasses import replace

import numpy as np

from id3tree.data.rows import rows_of
from id3tree.engine import records
from id3tree.engine.route import cell
from id3tree.engine.split_rows import Groups, Training, count_leaves, split_rows
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.pessimism import pessimistic_losses
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import FloatGrid, Floats, Ints

# In errors: how much worse a smaller tree may be, and still be preferred.
PRUNE_SLACK = 0.1


class ErrorBasedPruner:
    """Works on a copy of the tree, in place. Nodes that it cuts off are dropped at the end."""

    def __init__(self, builder: TreeBuilder, tree: Tree, confidence: float) -> None:
        self.builder, self.tree, self.confidence = builder, tree, confidence
        self.splits, self.routes = tree.splits.copy(), tree.routes
        self.notes, self.counts = tree.notes.copy(), tree.counts.copy()
        self.n_nodes, self.rows = len(tree), rows_of(builder.table, tree.tested)
        # The estimated errors of each node as a leaf.
        self.as_leaf = dict(enumerate(self._estimates(tree.counts)))
        # The estimated errors and the leaves of each subtree that is finished.
        self.finished: dict[int, tuple[float, int]] = {}

    def prune(self) -> Tree:
        table = self.builder.table
        stack = [(0, np.arange(len(table), dtype=np.int32), np.array(table.weights), False, False)]
        while stack:
            node, rows, weights, moved, children_done = stack.pop()
            if self.splits[node]["n_children"] == 0:
                self.finished[node] = self.as_leaf[node], int(len(rows) > 0)
            elif not children_done:
                stack.append((node, rows, weights, moved, True))
                children = self._partition(node, rows, weights, moved)
                stack.extend((*child, moved, False) for child in children)
            elif self._prune_or_raise(node, rows, weights):
                stack.append((node, rows, weights, True, False))
        pruned = replace(
            self.tree, splits=self.splits, routes=self.routes, notes=self.notes, counts=self.counts
        )
        return pruned.renumbered()

    def _prune_or_raise(self, node: int, rows: Ints, weights: Floats) -> bool:
        """Keep the subtree, make it a leaf, or raise its heaviest branch. True if raised."""
        split, note, tie = self.splits[node], self.notes[node], self.builder.splitter.tie
        first = int(split["first_child"])
        children = range(first, first + int(split["n_children"]))
        as_subtree = sum(self.finished[child][0] for child in children)
        n_leaves = sum(self.finished[child][1] for child in children)
        if note["outcome"] == records.GIVEN:
            self.finished[node] = as_subtree, n_leaves
            return False
        sizes = self.counts[first : children.stop].sum(axis=1).tolist()
        least = max(sizes) - tie * self.tree.decision.unit
        heaviest = max(child for child, size in zip(children, sizes, strict=True) if size >= least)
        as_leaf = as_branch = self.as_leaf[node]
        if self.splits[heaviest]["n_children"] > 0:
            leaves = self.builder.engine.run(
                count_leaves, self._training(), heaviest, rows, weights
            )
            as_branch = sum(self._estimates(leaves))

        slack = (PRUNE_SLACK + tie) * self.tree.decision.least_cost
        to_leaf = as_leaf <= min(as_subtree, as_branch) + slack
        if not to_leaf and as_branch > as_subtree + slack:
            self.finished[node] = as_subtree, n_leaves
            return False
        note["removed"], note["removed_leaves"] = split["feature"], n_leaves
        note["loss_before"], note["loss_after"] = as_subtree, as_leaf if to_leaf else as_branch
        note["outcome"] = records.PRUNED if to_leaf else records.RAISED
        self.splits[node] = records.BLANK_SPLIT if to_leaf else self.splits[heaviest]
        self.finished[node] = as_leaf, 1
        return not to_leaf

    def _partition(
        self, node: int, rows: Ints, weights: Floats, moved: bool
    ) -> list[tuple[int, Ints, Floats]]:
        """Each child with its rows. A raised subtree has new rows, and is counted again."""
        groups = self.builder.engine.run(split_rows, self._training(), node, rows, weights)
        if len(groups.counts) > self.splits[node]["n_children"]:
            self._add_branches(node, groups)
            groups = self.builder.engine.run(split_rows, self._training(), node, rows, weights)
        first, starts = int(self.splits[node]["first_child"]), groups.bounds.tolist()
        if moved:
            self.counts[first : first + len(groups.counts)] = groups.counts
            self.as_leaf.update(enumerate(self._estimates(groups.counts), first))
            self._rescore(node, groups.known)
        if len(groups.rows) == len(rows):
            # No row was shared, so the children can lie in their parent's memory.
            rows[:], weights[:] = groups.rows, groups.weights
        else:
            rows, weights = groups.rows, groups.weights
        parts = map(slice, starts, starts[1:])
        return [(first + i, rows[part], weights[part]) for i, part in enumerate(parts)]

    def _rescore(self, node: int, known: FloatGrid) -> None:
        test, note = self.builder.score(self.counts[node], known), self.notes[node]
        note["outcome"], note["gain"], note["score"] = records.RAISED, test["gain"], test["score"]
        note["rival"], note["rival_gain"], note["rival_score"] = -1, 0, 0

    def _add_branches(self, node: int, groups: Groups) -> None:
        """Raising brought rows with values that this test had not met. Give each a leaf."""
        split = self.splits[node].copy()
        routes = self.routes[split["first_route"] : split["first_route"] + split["n_routes"]]
        child_of = {value: split["first_child"] + branch for value, branch, _ in routes.tolist()}
        for start in groups.bounds[split["n_children"] : -1]:
            values = cell(self.rows, groups.rows[start:], split["feature"])
            child_of[int(values[np.argmin(np.isnan(values))])] = -1
        values = sorted(child_of)
        has_other = len(values) < self.builder.columns.info["n_values"][split["feature"]]

        # Children must be consecutive, so they all move to the end.
        first, n_children = self.n_nodes, len(values) + int(has_other)
        self._add_nodes(n_children)
        for child, value in enumerate(values, first):
            if (old := child_of[value]) >= 0:
                self.splits[child], self.notes[child] = self.splits[old], self.notes[old]
            else:
                self.notes["outcome"][child] = records.TOO_FEW
        if has_other:
            self.notes["outcome"][self.n_nodes - 1] = records.OTHER
        split["first_child"], split["n_children"] = first, n_children
        split["first_route"], split["n_routes"] = len(self.routes), len(values)
        split["other"] = len(values) if has_other else records.STOP
        self.splits[node] = split
        self.routes = np.append(
            self.routes,
            np.array([(value, branch, 0) for branch, value in enumerate(values)], records.ROUTE),
        )

    def _add_nodes(self, n_new: int) -> None:
        self.n_nodes += n_new
        if self.n_nodes > len(self.splits):
            self.splits = np.append(self.splits, records.BLANK_SPLIT.repeat(self.n_nodes)).astype(
                records.SPLIT
            )
            self.notes = np.append(self.notes, records.BLANK_NOTE.repeat(self.n_nodes)).astype(
                records.NOTE
            )
            self.counts = np.vstack([self.counts, np.zeros((self.n_nodes, self.builder.n_classes))])

    def _estimates(self, counts: FloatGrid) -> list[float]:
        decision = self.tree.decision
        answers = decision.answers(decision.shares(counts))
        return pessimistic_losses(self.builder, counts, answers, self.confidence).tolist()

    def _training(self) -> Training:
        labels, n_classes = self.builder.table.labels, self.builder.n_classes
        return Training(self.splits, self.routes, self.rows, labels, n_classes, True)
