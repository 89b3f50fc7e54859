"""C4.5 (Quinlan, 1993): grow by gain ratio, collapse, and prune by pessimistic estimates."""

from dataclasses import replace

import numpy as np

from id3tree.arrays import FloatGrid, Floats, Ints
from id3tree.data.rows import rows_of
from id3tree.kernels.criteria import measure
from id3tree.kernels.pessimistic import (
    Groups,
    Training,
    hand_down,
    leaf_estimate,
    pessimism_at,
    subtree_estimate,
)
from id3tree.kernels.route import cell
from id3tree.kernels.state import SCORE
from id3tree.learning.finish import finish, set_thresholds
from id3tree.learning.grow import grow
from id3tree.learning.job import C45_TIE, Job
from id3tree.records import (
    BLANK_NOTE,
    BLANK_SPLIT,
    OTHER,
    PRUNED,
    RAISED,
    ROUTE,
    STOP,
    TOO_FEW,
)
from id3tree.tree import Tree

# In errors: how much worse a smaller tree may be, and still be preferred.
COLLAPSE_SLACK, PRUNE_SLACK = 1e-3, 0.1 + C45_TIE


def learn_c45(job: Job) -> Tree:
    draft = grow(job, job.cases(), job.rules)
    tree = finish(job, set_thresholds(job, draft)).collapsed(COLLAPSE_SLACK)
    return _Pruner(job, tree).prune() if job.settings.pruning else tree


class _Pruner:
    """Works on a copy of the tree, in place. Nodes that it cuts off are dropped at the end."""

    def __init__(self, job: Job, tree: Tree) -> None:
        self.job, self.tree = job, tree
        self.splits, self.routes = tree.splits.copy(), tree.routes
        self.notes, self.counts = tree.notes.copy(), tree.counts.copy()
        self.n_nodes = len(tree)
        self.rows = rows_of(job.table, tree.tested)
        self.pessimism = pessimism_at(job.settings.confidence, tree.class_weight / tree.unit)
        # The estimated errors and the leaves of each subtree that is finished.
        self.finished: dict[int, tuple[float, int]] = {}

    def prune(self) -> Tree:
        table = self.job.table
        stack = [(0, np.arange(len(table), dtype=np.int32), np.array(table.weights), False, False)]
        while stack:
            node, rows, weights, moved, children_done = stack.pop()
            if self.splits[node]["n_children"] == 0:
                self.finished[node] = self._as_leaf(node), int(len(rows) > 0)
            elif not children_done:
                stack.append((node, rows, weights, moved, True))
                stack.extend(
                    (*child, moved, False) for child in self._divide(node, rows, weights, moved)
                )
            elif self._prune_or_raise(node, rows, weights):
                stack.append((node, rows, weights, True, False))
        pruned = replace(
            self.tree, splits=self.splits, routes=self.routes, notes=self.notes, counts=self.counts
        )
        return pruned.renumbered()

    def _prune_or_raise(self, node: int, rows: Ints, weights: Floats) -> bool:
        """Keep the subtree, make it a leaf, or raise its heaviest branch. True if raised."""
        split, note = self.splits[node], self.notes[node]
        first = int(split["first_child"])
        children = range(first, first + int(split["n_children"]))
        as_subtree = sum(self.finished[child][0] for child in children)
        n_leaves = sum(self.finished[child][1] for child in children)
        sizes = self.counts[first : children.stop].sum(axis=1).tolist()
        least = max(sizes) - C45_TIE * self.tree.unit
        heaviest = max(child for child, size in zip(children, sizes, strict=True) if size >= least)
        as_leaf = as_branch = self._as_leaf(node)
        if self.splits[heaviest]["n_children"] > 0:
            as_branch = self.job.engine.run(
                subtree_estimate, self._training(), heaviest, rows, weights, self.pessimism
            )

        to_leaf = as_leaf <= min(as_subtree, as_branch) + PRUNE_SLACK
        if not to_leaf and as_branch > as_subtree + PRUNE_SLACK:
            self.finished[node] = as_subtree, n_leaves
            return False
        note["removed"], note["removed_leaves"] = split["feature"], n_leaves
        note["loss_before"], note["loss_after"] = as_subtree, as_leaf if to_leaf else as_branch
        note["outcome"] = PRUNED if to_leaf else RAISED
        self.splits[node] = BLANK_SPLIT if to_leaf else self.splits[heaviest]
        self.finished[node] = as_leaf, 1
        return not to_leaf

    def _divide(
        self, node: int, rows: Ints, weights: Floats, moved: bool
    ) -> list[tuple[int, Ints, Floats]]:
        """Each child with its rows. A raised subtree has new rows, and is counted again."""
        groups = self.job.engine.run(hand_down, self._training(), node, rows, weights)
        if len(groups.counts) > self.splits[node]["n_children"]:
            self._add_branches(node, groups)
            groups = self.job.engine.run(hand_down, self._training(), node, rows, weights)
        first, starts = int(self.splits[node]["first_child"]), groups.starts.tolist()
        if moved:
            self.counts[first : first + len(groups.counts)] = groups.counts
            self._rescore(node, groups.known)
        if len(groups.rows) == len(rows):
            # No row was shared, so the children can lie in their parent's memory.
            rows[:], weights[:] = groups.rows, groups.weights
        else:
            rows, weights = groups.rows, groups.weights
        parts = map(slice, starts, starts[1:])
        return [(first + i, rows[part], weights[part]) for i, part in enumerate(parts)]

    def _rescore(self, node: int, known: FloatGrid) -> None:
        score, note = np.zeros(1, SCORE)[0], self.notes[node]
        measure(known, np.maximum(self.counts[node] - known.sum(axis=0), 0), self.job.rules, score)
        note["outcome"], note["gain"], note["merit"] = RAISED, score["gain"], score["merit"]
        note["rival"], note["rival_gain"], note["rival_merit"] = -1, 0, 0

    def _add_branches(self, node: int, groups: Groups) -> None:
        """Raising brought rows with values that this test had not met. Give each a leaf."""
        split = self.splits[node].copy()
        routes = self.routes[split["first_route"] : split["first_route"] + split["n_routes"]]
        child_of = {value: split["first_child"] + branch for value, branch in routes.tolist()}
        for start in groups.starts[split["n_children"] : -1]:
            values = cell(self.rows, groups.rows[start:], split["feature"])
            child_of[int(values[np.argmax(values == values)])] = -1
        values = sorted(child_of)
        has_other = len(values) < self.job.columns.info["n_values"][split["feature"]]

        # Children must be consecutive, so they all move to the end.
        first, n_children = self.n_nodes, len(values) + int(has_other)
        self._add_nodes(n_children)
        for child, value in enumerate(values, first):
            if (old := child_of[value]) >= 0:
                self.splits[child], self.notes[child] = self.splits[old], self.notes[old]
            else:
                self.notes["outcome"][child] = TOO_FEW
        if has_other:
            self.notes["outcome"][self.n_nodes - 1] = OTHER
        split["first_child"], split["n_children"] = first, n_children
        split["first_route"], split["n_routes"] = len(self.routes), len(values)
        split["other"] = len(values) if has_other else STOP
        self.splits[node] = split
        self.routes = np.append(
            self.routes, np.array(list(zip(values, range(len(values)), strict=True)), ROUTE)
        )

    def _add_nodes(self, n_new: int) -> None:
        self.n_nodes += n_new
        if self.n_nodes > len(self.splits):
            self.splits = np.append(self.splits, BLANK_SPLIT.repeat(self.n_nodes)).astype(
                BLANK_SPLIT.dtype
            )
            self.notes = np.append(self.notes, BLANK_NOTE.repeat(self.n_nodes)).astype(
                BLANK_NOTE.dtype
            )
            self.counts = np.vstack([self.counts, np.zeros((self.n_nodes, self.job.n_classes))])

    def _as_leaf(self, node: int) -> float:
        return float(leaf_estimate(self.counts[node], self.pessimism))

    def _training(self) -> Training:
        job = self.job
        return Training(self.splits, self.routes, self.rows, job.table.labels, job.n_classes, True)
