"""The trees that a user has made, each with the Python that makes it."""

from dataclasses import fields, replace
from typing import Any, NamedTuple

import pandas as pd

from id3tree.data.table import Table
from id3tree.explain.review import Review
from id3tree.learners import learner_of, steering
from id3tree.text.words import quantity
from id3tree.tree.outline import Step
from id3tree.tree.structure import Tree
from id3tree.utils.language import speaking, tr

_CLASSES = {"id3": "ID3Classifier", "c45": "C45Classifier", "compact": "CompactTreeClassifier"}


class Version(NamedTuple):
    tree: Tree
    code: tuple[str, ...]


class History:
    def __init__(self, tree: Tree, table: Table) -> None:
        self.table = table
        self._weights = "" if (table.weights == 1).all() else ", sample_weight=counts"
        self._done, self._undone = [self._fitted(tree)], list[Version]()
        # The learner's own tree, once it is needed.
        self._own = None if tree.is_fixed[0] else tree

    @property
    def tree(self) -> Tree:
        return self._done[-1].tree

    @property
    def own_tree(self) -> Tree:
        if self._own is None:
            self._own = replace(learner_of(self._done[0].tree), start=None).fit(self.table)
        return self._own

    @property
    def code(self) -> str:
        return "\n".join(self._done[-1].code) + "\n"

    @property
    def can_undo(self) -> bool:
        return len(self._done) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def size_option(self) -> str:
        return "max_leaf_nodes" if "max_leaf_nodes" in self.tree.origin.options else "max_depth"

    def undo(self) -> None:
        if self.can_undo:
            self._undone.append(self._done.pop())

    def redo(self) -> None:
        if self.can_redo:
            self._done.append(self._undone.pop())

    def start_again(self) -> None:
        self._done.append(self._fitted(self.own_tree))
        self._undone.clear()

    def cut(self, node: int) -> None:
        self._add(steering.cut(self.tree, node), f"cut({node})")

    def grow(self, node: int) -> None:
        self._add(self._steered(node, Step(), True), f"grow(X, y, {node}{self._weights})")

    def split(self, node: int, step: Step, grow: bool) -> None:
        assert step.feature is not None
        feature = self.table.schema.features[step.feature]
        arguments = f"X, y, {node}, {feature.name!r}"
        if step.threshold is not None:
            with speaking("en"):
                text = quantity(feature, step.threshold)
            arguments += f", threshold={repr(text) if feature.kind == 'date' else text}"
        elif step.branches:
            groups = [
                [feature.values[code] for code in each.codes] + [None] * each.takes_missing
                for each in step.branches
            ]
            arguments += f", groups={groups!r}"
        arguments += ("" if grow else ", grow=False") + self._weights
        self._add(self._steered(node, step, grow), f"split({arguments})")

    def resize(self, size: int) -> None:
        """Learn all but the user's splits again, within a limit."""
        limit: dict[str, Any] = {self.size_option: size}
        tree = replace(learner_of(self.tree), **limit).fit(self.table)
        self._add(tree, f"set_params({self.size_option}={size}).fit(X, y{self._weights})")

    def _steered(self, node: int, step: Step, grow: bool) -> Tree:
        review = Review(self.tree, self.table)
        return steering.steered(self.tree, review.builder, review.visit(node), step, grow)

    def _add(self, tree: Tree, call: str) -> None:
        self._done.append(Version(tree, (*self._done[-1].code, f"model = model.{call}")))
        self._undone.clear()

    def _fitted(self, tree: Tree) -> Version:
        learner, name = learner_of(tree), _CLASSES[tree.origin.learner]
        options = []
        for field in filter(lambda each: each.init, fields(learner)):
            value = getattr(learner, field.name)
            value = value.to_dict("index") if isinstance(value, pd.DataFrame) else value
            if repr(value) != repr(field.default):
                options.append(f"{field.name}={value!r}")
        code = (
            f"from id3tree import {name}",
            "",
            "# "
            + tr("The training data is {names}.", names="X, y" + ", counts" * bool(self._weights)),
            f"model = {name}({', '.join(options)}).fit(X, y{self._weights})",
            *(
                f"model = model.prune(X, y{self._weights}, method={method!r}"
                + (")" if is_validated else f", alpha={alpha!r})")
                for method, alpha, is_validated in tree.origin.prunings
            ),
        )
        return Version(tree, code)
