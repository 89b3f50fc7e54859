"""Counts the rows down an outline, which gives the partly grown tree that growth starts from."""

import warnings

import numpy as np

from id3tree.data.rows import rows_of
from id3tree.engine.records import (
    BLANK_NOTE,
    BLANK_SPLIT,
    GIVEN,
    GIVEN_LEAF,
    NOTE,
    OTHER,
    ROUTE,
    SPLIT,
)
from id3tree.engine.split_rows import Groups, Training, split_rows
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.candidates import Candidates
from id3tree.learners.given_splits import GivenTest, Test, best_test
from id3tree.tree.outline import Step, located
from id3tree.tree.structure import Tree
from id3tree.tree.visits import Visit
from id3tree.utils.arrays import Array
from id3tree.utils.messages import Message


class Planter:
    """Puts an outline in the place of one node: of a bare root, or of a node of `tree`."""

    def __init__(self, builder: TreeBuilder, tree: Tree | None = None) -> None:
        self.builder = builder
        self.splits = [BLANK_SPLIT] if tree is None else list(tree.splits)
        self.notes = [BLANK_NOTE] if tree is None else list(tree.notes)
        self.counts = [builder.table.totals] if tree is None else list(tree.counts)
        self.routes = [np.zeros(0, ROUTE) if tree is None else tree.routes]
        self.n_routes = len(self.routes[0])

    def plant(self, outline: Step, top: Visit, found: Candidates | None = None) -> Tree:
        """`found` may hold the candidates for the top's rows, if the caller has them already."""
        labels = self.builder.table.labels[top.rows]
        self.counts[top.node] = np.bincount(labels, top.weights, self.builder.n_classes)
        stack = [(outline, top)]
        while stack:
            step, visit = stack.pop()
            self.splits[visit.node], self.notes[visit.node] = BLANK_SPLIT, BLANK_NOTE.copy()
            if step.is_leaf:
                self.notes[visit.node]["outcome"] = GIVEN_LEAF
            elif step.feature is not None:
                is_top = step is outline
                own = found if is_top and found else Candidates(self.builder, *visit[1:])
                stack += self._split(step, visit, own, is_top)
        splits, notes = np.array(self.splits, SPLIT), np.array(self.notes, NOTE)
        routes, counts = np.concatenate(self.routes).astype(ROUTE), np.array(self.counts)
        return self.builder.as_tree((splits, routes, notes, counts)).renumbered()

    def _split(
        self, step: Step, visit: Visit, found: Candidates, is_top: bool
    ) -> list[tuple[Step, Visit]]:
        """Returns the steps that follow, each with its rows."""
        assert step.feature is not None
        feature = self.builder.table.schema.features[step.feature]
        if feature.ignored:
            template = "{name!r} is set aside as an identifier; {option.identifiers} can keep it."
            raise ValueError(Message(template, name=feature.name))
        if step.branches:
            test = GivenTest(self.builder, step, visit).test()
        else:
            test = best_test(found, step.feature)
        if len(test.steps) < 2:
            self._object(step, f"this split on {feature.name!r} does not divide the rows", is_top)
            return [(below, visit) for below in test.steps if below]
        directions = dict(self.builder.decision.directions)
        if directions and (
            len(test.steps) > 2 or (step.feature in directions and test.routes.size)
        ):
            fault = "a monotonic tree takes only two-way splits, and cuts its scales itself."
            raise ValueError(located(step.test_line, fault))

        split, first = np.array(test.split, SPLIT), len(self.splits)
        split["n_children"], split["n_routes"] = len(test.steps), len(test.routes)
        groups = self._partition(split, test, visit)
        split["first_child"], split["first_route"] = first, self.n_routes
        self.splits[visit.node] = split
        self._note(visit.node, test, groups, found)
        self.routes.append(test.routes)
        self.n_routes += len(test.routes)
        self.counts += list(groups.counts)
        following = []
        for branch, below in enumerate(test.steps):
            self.splits.append(BLANK_SPLIT)
            self.notes.append(BLANK_NOTE.copy())
            part = slice(*groups.bounds[branch : branch + 2])
            if below is None:
                self.notes[-1]["outcome"] = OTHER
            else:
                following.append(
                    (below, Visit(first + branch, groups.rows[part], groups.weights[part]))
                )
        return following

    def _object(self, step: Step, fault: str, is_top: bool) -> None:
        """Further down, a sample of the rows may well lack those that a split was meant for."""
        if self.builder.table.is_sample:
            return
        if is_top:
            raise ValueError(located(step.test_line, f"{fault}."))
        warnings.warn(located(step.test_line, f"{fault}, and is left out."), stacklevel=2)

    def _partition(self, split: Array, test: Test, visit: Visit) -> Groups:
        table, split["first_route"] = self.builder.table, 0
        rows = rows_of(table, [int(split["feature"])])
        training = Training(
            split.reshape(1), test.routes, rows, table.labels, self.builder.n_classes, False
        )
        return self.builder.engine.run(split_rows, training, 0, visit.rows, visit.weights)

    def _note(self, node: int, test: Test, groups: Groups, found: Candidates) -> None:
        """The split's own figures, and as its rival the split that the learner ranks first."""
        own, note = self.builder.score(self.counts[node], groups.known), self.notes[node]
        note["outcome"], note["n_thin"] = GIVEN, test.n_thin
        note["gain"], note["score"] = own["gain"], own["score"]
        if leaders := [each for each in found.ranking() if found.splits["eligible"][each]]:
            best = found.splits[leaders[0]]
            note["rival"], note["rival_gain"] = leaders[0], best["gain"]
            note["rival_score"] = best["score"]
