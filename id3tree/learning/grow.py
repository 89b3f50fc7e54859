"""The loop that grows every tree."""

import numpy as np

from id3tree import limits
from id3tree.arrays import Array, Longs
from id3tree.kernels.choose import choose_splits, spend_budget, undivided
from id3tree.kernels.deal import deal_entries
from id3tree.kernels.divide import Moves, divide_nodes
from id3tree.kernels.score import score_columns, still_open
from id3tree.kernels.state import SCORE, SPAN, Cases, Draft, Rules, Scores
from id3tree.learning.job import Job
from id3tree.records import BLANK_NOTE, BLANK_SPLIT, OVER_BUDGET, ROUTE


def grow(job: Job, cases: Cases, rules: Rules, max_leaves: int | None = None) -> Draft:
    """Grow a tree from the top down, a level at a time."""
    tree = Growth(job, cases, rules)
    newest = range(1)
    while newest:
        nodes = tree.stop(newest)  # Pure nodes, and those at a limit, are leaves.
        scores = tree.score(nodes)  # For the rest, find the best split on each column,
        tree.choose(nodes, scores)  # take the column that gains most,
        if max_leaves:
            tree.keep_within(max_leaves)
        newest = tree.divide()  # and deal the rows out to new children.
    return tree.finished()


class Growth:
    """A growing tree and its cases. Each step makes room, and leaves the work to a kernel."""

    def __init__(self, job: Job, cases: Cases, rules: Rules) -> None:
        self.engine, self.columns, self.cases, self.rules = job.engine, job.columns, cases, rules
        self.n_nodes, self.n_routes, self.first_waiting, self.n_open_cases = 1, 0, 0, 0
        # Children fit in their parent's place, unless rows are shared or a search reuses them.
        self.shares_rows = rules.fractional and bool(job.columns.info["has_missing"].any())
        self.most_twins = int(rules.breadth.max(initial=1)) - 1
        self.draft = _blank_draft(256, 256, job.n_classes)
        self.draft.spans["stop"][0] = len(cases.rows)
        self.draft.counts[0] = np.bincount(cases.labels, cases.weights, job.n_classes)
        self.moves = Moves(np.empty(0, np.int32), np.empty(0, np.int32))

    def stop(self, newest: range) -> Longs:
        nodes, self.n_open_cases = self.engine.run(
            still_open, self.draft, newest.start, newest.stop, self.rules
        )
        self.first_waiting = newest.start
        return nodes

    def score(self, nodes: Longs) -> Scores:
        scores = np.zeros((len(self.columns.info), len(nodes)), SCORE)
        work = self.n_open_cases * len(scores)
        self.engine.spread(
            work, score_columns, self.draft, nodes, self.columns, self.cases, self.rules, scores
        )
        return scores

    def choose(self, nodes: Longs, scores: Scores) -> None:
        self._make_room(len(nodes) * self.most_twins, 0)
        self.n_nodes = self.engine.run(
            choose_splits, self.draft, nodes, scores, self.columns, self.rules, self.n_nodes
        )

    def keep_within(self, max_leaves: int) -> None:
        self.engine.run(
            spend_budget, self.draft, self.n_nodes, int(min(max_leaves, limits.MAX_NODES))
        )
        self.first_waiting = 0

    def divide(self) -> range:
        """Divide the nodes that have a split and no children yet. Returns the children."""
        first_child, source = self.n_nodes, self.cases
        nodes, n_children, n_routes, n_cases = self.engine.run(
            undivided, self.draft, self.first_waiting, self.n_nodes
        )
        if len(nodes) == 0:
            return range(0)
        self._make_room(n_children, n_routes)
        in_place = not self.shares_rows and not self.most_twins
        if not in_place:
            self.cases = self._new_cases(n_cases)
        if len(self.moves.places) < n_cases:
            self.moves = Moves(np.empty(n_cases, np.int32), np.empty(n_cases, np.int32))
        self.n_nodes, self.n_routes = self.engine.run(
            divide_nodes,
            self.draft,
            nodes,
            self.columns,
            source,
            self.cases,
            in_place,
            self.rules,
            self.moves,
            self.n_nodes,
            self.n_routes,
        )
        if work := n_cases * len(source.entries):
            self.engine.spread(
                work, deal_entries, self.draft, nodes, source, self.cases, self.moves
            )
        return range(first_child, self.n_nodes)

    def finished(self) -> Draft:
        splits, routes, notes, spans, counts = self.draft
        n = self.n_nodes
        limits.check(
            spans["depth"][:n].max(), limits.MAX_DEPTH, "levels in the tree", "Set max_depth."
        )
        splits[:n][notes["outcome"][:n] == OVER_BUDGET] = BLANK_SPLIT
        return Draft(splits[:n], routes[: self.n_routes], notes[:n], spans[:n], counts[:n])

    def _new_cases(self, n_cases: int) -> Cases:
        """Room for `n_cases`, followed by the cases of the nodes that a budget may yet take up."""
        old, n = self.cases, self.n_nodes
        on_hold = (self.draft.notes["outcome"][:n] == OVER_BUDGET) & (
            self.draft.splits["n_children"][:n] == 0
        )
        spans = [self.draft.spans[node] for node in np.flatnonzero(on_hold)]
        size = n_cases + sum(int(span["stop"] - span["start"]) for span in spans)
        limits.check(
            size, limits.MAX_ROWS, "parts of rows with missing values", "Use missing='branch'."
        )
        new = Cases(
            np.empty(size, np.int32),
            np.empty(size, np.int32),
            np.empty(size),
            np.empty((len(old.entries), size), np.int64),
            old.unweighted and not self.shares_rows,
        )
        for span in spans:
            was = slice(span["start"], span["stop"])
            now = slice(n_cases, n_cases + was.stop - was.start)
            new.rows[now], new.labels[now], new.weights[now] = (
                old.rows[was],
                old.labels[was],
                old.weights[was],
            )
            new.entries[:, now] = old.entries[:, was] + (now.start - was.start)
            span["start"], span["stop"], n_cases = now.start, now.stop, now.stop
        return new

    def _make_room(self, more_nodes: int, more_routes: int) -> None:
        n_nodes, n_routes = self.n_nodes + more_nodes, self.n_routes + more_routes
        old, n_classes = self.draft, len(self.rules.class_weight)
        if n_nodes <= len(old.splits) and n_routes <= len(old.routes):
            return
        advice = "Set max_leaf_nodes or max_depth."
        limits.check(
            n_nodes, min(limits.MAX_NODES, limits.MAX_COUNTS // n_classes), "nodes", advice
        )
        self.draft = _blank_draft(
            max(2 * n_nodes, len(old.splits)), max(2 * n_routes, len(old.routes)), n_classes
        )
        for new_array, old_array in zip(self.draft, old, strict=True):
            _bytes(new_array)[: old_array.nbytes] = _bytes(old_array)


def _blank_draft(n_nodes: int, n_routes: int, n_classes: int) -> Draft:
    return Draft(
        BLANK_SPLIT.repeat(n_nodes),
        np.zeros(n_routes, ROUTE),
        BLANK_NOTE.repeat(n_nodes),
        np.zeros(n_nodes, SPAN),
        np.zeros((n_nodes, n_classes)),
    )


def _bytes(array: Array) -> Array:
    """NumPy copies records field by field, which is slow."""
    return array.reshape(-1).view(np.uint8)
