"""The loop that grows every tree."""

import numpy as np

from id3tree.data.folds import Weighted
from id3tree.engine.choose import choose_splits, spend_budget
from id3tree.engine.find_splits import find_splits, find_splittable
from id3tree.engine.keep_sorted import partition_entries
from id3tree.engine.make_children import Moves, find_childless, make_children
from id3tree.engine.presort import POSITION_MASK
from id3tree.engine.records import BLANK_NOTE, BLANK_SPLIT, GIVEN_LEAF, OTHER, OVER_BUDGET, ROUTE
from id3tree.engine.state import CANDIDATE, SPAN, CandidateGrid, Nodes, Samples, Splitter
from id3tree.learners.backlog import Backlog
from id3tree.learners.builder import TreeBuilder
from id3tree.tree.structure import Tree
from id3tree.tree.visits import TrainingRows, Visit
from id3tree.utils import limits
from id3tree.utils.arrays import Array, Floats, Longs

NO_CURVE = np.empty(0)


def grow(tree: "GrowingTree", max_leaves: int | None = None) -> Nodes:
    """Grow a tree from its leaves down, a level at a time."""
    newest = range(tree.n_nodes)
    # A budget compares all the leaves at once, and a search has other uses for its rows.
    tree.may_postpone = tree.shares_rows and not (max_leaves or tree.most_alternatives)
    while newest:
        nodes = tree.splittable(newest)  # Pure nodes, and those at a limit, stay leaves.
        candidates = tree.find_splits(nodes)  # For the rest, find the best split on each column,
        tree.choose_splits(nodes, candidates)  # take the column that gains most,
        if max_leaves:
            tree.keep_within(max_leaves)
        newest = tree.partition()  # and send the rows down to new children.
    return tree.finished()


class GrowingTree:
    """A tree and its samples, at first a bare root. Each step leaves its work to a kernel."""

    def __init__(
        self, builder: TreeBuilder, samples: Samples, splitter: Splitter | None = None
    ) -> None:
        self.builder, self.engine, self.columns = builder, builder.engine, builder.columns
        self.samples, self.splitter = samples, splitter or builder.splitter
        self.n_nodes, self.n_routes, self.first_waiting, self.n_open_samples = 1, 0, 0, 0
        self.shares_rows = self.splitter.fractional and bool(self.columns.info["has_missing"].any())
        self.most_alternatives = int(self.splitter.breadth.max(initial=1)) - 1
        self.nodes = _blank_nodes(256, 256, builder.n_classes)
        self.nodes.spans["stop"][0] = len(samples.rows)
        self.nodes.counts[0] = np.bincount(samples.labels, samples.weights, builder.n_classes)
        self.moves = Moves(np.empty(0, np.int32), np.empty(0, np.int32))
        self.backlog, self.may_postpone = Backlog(samples), False

    @classmethod
    def of(
        cls, builder: TreeBuilder, rows: Weighted | None = None, splitter: Splitter | None = None
    ) -> "GrowingTree":
        """A bare root or the user's start, with the whole table or some of its rows."""
        if builder.start is None:
            return cls(builder, builder.presort(*rows or ()), splitter)
        return cls.starting_from(builder, builder.start, rows, splitter)

    @classmethod
    def side_by_side(
        cls, builder: TreeBuilder, parts: list[Weighted], splitter: Splitter
    ) -> "GrowingTree":
        """A bare root for each part of the rows. Small trees grow faster together than in turn."""
        self = cls(builder, builder.presort_apart(parts), splitter)
        self.n_nodes = len(parts)
        self._lay_out(range(len(parts)), parts)
        for root, (rows, weights) in enumerate(parts):
            labels = builder.table.labels[rows]
            self.nodes.counts[root] = np.bincount(labels, weights, builder.n_classes)
        return self

    @classmethod
    def starting_from(
        cls,
        builder: TreeBuilder,
        start: Tree,
        some: Weighted | None = None,
        splitter: Splitter | None = None,
    ) -> "GrowingTree":
        """A partly grown tree. Its splits stay, and its leaves take the rows."""
        training = TrainingRows(start, builder.table, builder.engine)
        visits = training.visits(some and Visit(0, *some))
        leaves = [visit for visit in visits if start.is_leaf[visit.node]]
        ids, rows, weights = zip(*leaves, strict=True)
        samples = builder.presort(np.concatenate(rows), np.concatenate(weights))
        lengths = np.array([len(each) for each in rows])
        leaf_of = np.repeat(np.arange(len(leaves)), lengths)
        for entries in samples.entries:
            entries[:] = entries[np.argsort(leaf_of[entries & POSITION_MASK], kind="stable")]

        self, n = cls(builder, samples, splitter), len(start)
        self._make_room(n, len(start.routes))
        self.n_nodes, self.n_routes = n, len(start.routes)
        splits, routes, notes, spans, counts = self.nodes
        splits[:n], routes[: self.n_routes] = start.splits, start.routes
        is_given = ~start.is_leaf | (start.notes["outcome"] == GIVEN_LEAF)
        is_kept = is_given | (start.notes["outcome"] == OTHER)
        notes[:n][is_kept] = start.notes[is_kept]
        spans["depth"][:n], spans["is_given"][:n] = start.depths, is_given
        spans["start"][list(ids)] = lengths.cumsum() - lengths
        spans["stop"][list(ids)] = lengths.cumsum()
        counts[0] = 0
        np.add.at(counts, (np.take(ids, leaf_of), samples.labels), samples.weights)
        for node in range(n - 1, 0, -1):
            counts[start.parents[node]] += counts[node]
            spans["n_branches"][start.parents[node]] += counts[node].any()
        return self

    def splittable(self, newest: range) -> Longs:
        nodes, self.n_open_samples = self.engine.run(
            find_splittable, self.nodes, newest.start, newest.stop, self.splitter
        )
        self.first_waiting = newest.start
        return nodes

    def find_splits(self, nodes: Longs, curve: Floats = NO_CURVE) -> CandidateGrid:
        candidates = np.zeros((len(nodes), len(self.columns.info)), CANDIDATE)
        arguments = self.nodes, nodes, self.columns, self.samples, self.splitter, candidates, curve
        for_each_column = self.n_open_samples + len(nodes) * self.builder.n_classes
        self.engine.spread(for_each_column * candidates.shape[1], find_splits, *arguments)
        return candidates

    def choose_splits(self, nodes: Longs, candidates: CandidateGrid) -> None:
        self._make_room(len(nodes) * self.most_alternatives, 0)
        self.n_nodes = self.engine.run(
            choose_splits, self.nodes, nodes, candidates, self.columns, self.splitter, self.n_nodes
        )

    def keep_within(self, max_leaves: int) -> None:
        self.engine.run(
            spend_budget, self.nodes, self.n_nodes, int(min(max_leaves, limits.MAX_NODES))
        )
        self.first_waiting = 0

    def partition(self) -> range:
        """Make the splits that are chosen and have no children yet. Returns what grows next."""
        first_child, source, run = self.n_nodes, self.samples, self.engine.run
        nodes, n_children, n_routes, n_samples = run(
            find_childless, self.nodes, self.first_waiting, self.n_nodes
        )
        if len(nodes) == 0:
            return self._resume() if self.backlog else range(0)
        is_crowded = self.may_postpone and n_samples > self.backlog.most_samples
        self._make_room(n_children, n_routes)
        # Children fit in their parent's place, unless rows are shared or a search reuses them.
        if self.shares_rows or self.most_alternatives:
            self.samples = self._new_samples(n_samples, 0 if is_crowded else len(source.entries))
        if len(self.moves.places) < (n_moves := len(source.rows) if is_crowded else n_samples):
            self.moves = Moves(np.empty(n_moves, np.int32), np.empty(n_moves, np.int32))
        move = self.nodes, nodes, source, self.samples, self.moves
        self.n_nodes, self.n_routes = run(
            make_children,
            *move,
            source is self.samples,
            self.columns,
            self.splitter,
            first_child,
            self.n_routes,
        )
        if is_crowded:
            self.backlog.add(range(first_child, self.n_nodes), self.samples)
            del source, move  # Their memory is needed for the next.
            return self._resume()
        if work := n_samples * len(source.entries):
            self.engine.spread(work, partition_entries, *move)
        return range(first_child, self.n_nodes)

    def _resume(self) -> range:
        nodes, parts = self.backlog.take(self.nodes.spans)
        del self.samples
        self.samples = self.builder.presort_apart(parts)
        self._lay_out(nodes, parts)
        return nodes

    def _lay_out(self, nodes: range, parts: list[Weighted]) -> None:
        bounds = np.cumsum([0, *(len(part.rows) for part in parts)])
        spans = self.nodes.spans[nodes.start : nodes.stop]
        spans["start"], spans["stop"] = bounds[:-1], bounds[1:]

    def finished(self) -> Nodes:
        splits, routes, notes, spans, counts = self.nodes
        n, advice = self.n_nodes, "Set {option.max_depth}."
        limits.check(spans["depth"][:n].max(), limits.MAX_DEPTH, "levels in the tree", advice)
        splits[:n][notes["outcome"][:n] == OVER_BUDGET] = BLANK_SPLIT
        return Nodes(splits[:n], routes[: self.n_routes], notes[:n], spans[:n], counts[:n])

    def _new_samples(self, n_samples: int, n_sorted: int) -> Samples:
        """Room for `n_samples`, followed by those of the nodes that a budget may yet take up."""
        old, n = self.samples, self.n_nodes
        on_hold = (self.nodes.notes["outcome"][:n] == OVER_BUDGET) & (
            self.nodes.splits["n_children"][:n] == 0
        )
        spans = [self.nodes.spans[node] for node in np.flatnonzero(on_hold)]
        size = n_samples + sum(int(span["stop"] - span["start"]) for span in spans)
        limits.check(
            size, limits.MAX_ROWS, "parts of rows with missing values", "Set {option.max_depth}."
        )
        new = Samples(
            np.empty(size, np.int32),
            np.empty(size, np.int32),
            np.empty(size),
            np.empty((n_sorted, size), np.int64),
            old.unweighted and not self.shares_rows,
            old.is_whole and not self.shares_rows,
        )
        for span in spans:
            was = slice(span["start"], span["stop"])
            now = slice(n_samples, n_samples + was.stop - was.start)
            new.rows[now], new.labels[now] = old.rows[was], old.labels[was]
            new.weights[now] = old.weights[was]
            new.entries[:, now] = old.entries[:, was] + (now.start - was.start)
            span["start"], span["stop"], n_samples = now.start, now.stop, now.stop
        return new

    def _make_room(self, more_nodes: int, more_routes: int) -> None:
        n_nodes, n_routes = self.n_nodes + more_nodes, self.n_routes + more_routes
        old, n_classes = self.nodes, len(self.splitter.class_weight)
        if n_nodes <= len(old.splits) and n_routes <= len(old.routes):
            return
        advice = "Set {option.max_leaf_nodes} or {option.max_depth}."
        most = min(limits.MAX_NODES, limits.MAX_COUNTS // n_classes)
        limits.check(n_nodes, most, "nodes", advice)
        n_nodes = max(min(2 * n_nodes, most), len(old.splits))
        self.nodes = _blank_nodes(n_nodes, max(2 * n_routes, len(old.routes)), n_classes)
        for new_array, old_array in zip(self.nodes, old, strict=True):
            _bytes(new_array)[: old_array.nbytes] = _bytes(old_array)


def _blank_nodes(n_nodes: int, n_routes: int, n_classes: int) -> Nodes:
    return Nodes(
        BLANK_SPLIT.repeat(n_nodes),
        np.zeros(n_routes, ROUTE),
        BLANK_NOTE.repeat(n_nodes),
        np.zeros(n_nodes, SPAN),
        np.zeros((n_nodes, n_classes)),
    )


def _bytes(array: Array) -> Array:
    """NumPy copies records field by field, which is slow."""
    return array.reshape(-1).view(np.uint8)
