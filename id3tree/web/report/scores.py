"""Arranges the tree's scores on test rows, in cross-validation and on its training rows."""

from typing import NamedTuple

import numpy as np

from id3tree.evaluation.cross_validation import tally_on
from id3tree.evaluation.scores import Evaluation
from id3tree.explain.review import Review
from id3tree.text.names import shortened_apart
from id3tree.text.words import counted, largest, literal, tenths
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import FloatGrid
from id3tree.utils.language import tr
from id3tree.web.report.cards import LONGEST_NAME
from id3tree.web.report.shapes import gains_curve
from id3tree.web.report.summary import MOST_CLASSES


class Matrix(NamedTuple):
    places: list[int]
    # These have all the classes, of which `places` are shown.
    names: list[str]
    counts: FloatGrid


class Tested(NamedTuple):
    """The test rows at a node, and what `Tree.rates` would be on them."""

    rows: float
    rate: float


class Scores:
    def __init__(
        self, review: Review, validation: Evaluation | None, test: Evaluation | None
    ) -> None:
        tree, self.validation, self.test = review.tree, validation, test
        self.training = Evaluation(tree, [tally_on(tree, review.table)], tree.schema.labels)
        # The fairest measure comes first.
        self.held_out = [each for each in (test, validation) if each is not None]
        self.tested = {} if test is None else _tested(tree, test)

    def headlines(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """Groups of labelled figures, each under the rows that it was measured on."""
        found = [(_source(each), each.headline()) for each in self.held_out]
        return found or [
            (tr("On the training rows"), [(tr("Accuracy"), tenths(self.training.accuracy))])
        ]

    def curves(self) -> list[tuple[str, str]]:
        """The cumulative gains on the fairest rows, and on the training rows."""
        named = [(tr("Test rows"), self.test), (tr("Cross-validated"), self.validation)]
        return [
            (name, gains_curve(each.gains))
            for name, each in [named[self.test is None], (tr("Training rows"), self.training)]
            if each is not None and each.gains is not None
        ]

    def matrix(self) -> Matrix:
        confusion = self.held_out[0].confusion
        counts, names = confusion.to_numpy(), [literal(label) for label in confusion.index]
        places = largest(counts.sum(axis=0) + counts.sum(axis=1), MOST_CLASSES).tolist()
        return Matrix(places, shortened_apart(names, LONGEST_NAME), counts)


def _source(scores: Evaluation) -> str:
    if scores.n_folds:
        return tr("In {n}-fold cross-validation", n=scores.n_folds)
    return tr("On {rows}", rows=counted(scores.n_rows, "test row", "test rows"))


def _tested(tree: Tree, test: Evaluation) -> dict[int, Tested]:
    assert test.segments is not None
    by_node = test.segments[["rows", "rate"]].reindex(range(len(tree))).fillna(0)
    rows, rates = by_node.to_numpy().T
    if tree.decision.positive is None:
        # A segment's rate is then that of the second of two classes, or else that of errors.
        is_of_answer = (tree.answers == 1) & (len(tree.schema.classes) == 2)
        rows, rates = rows * tree.is_leaf, np.where(is_of_answer, rates, 1 - rates)
    else:
        rows, hits = tree.sum_below(rows), tree.sum_below(rows * rates)
        rates = hits / np.where(rows > 0, rows, 1)
    return {node: Tested(rows[node], rates[node]) for node in np.flatnonzero(rows).tolist()}
