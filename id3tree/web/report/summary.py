"""What the report says about the tree as a whole."""

from typing import Any

import numpy as np

from id3tree.data.rows import rows_of
from id3tree.explain.review import Review
from id3tree.export.rules import rules
from id3tree.text.words import largest, literal
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import Tree

MOST_CLASSES, MOST_COLUMNS, MOST_RULES = 30, 30, 1_000


def main_classes(tree: Tree) -> list[int]:
    """The classes that the legend and the confusion matrix have room for."""
    return largest(tree.counts[0], MOST_CLASSES).tolist()


def training_accuracy(review: Review) -> float:
    tree, table = review.tree, review.table
    answers = Prediction(tree, rows_of(table, tree.tested)).answers()
    return float(np.average(answers == table.labels, weights=table.weights))


def importances(tree: Tree) -> list[tuple[str, float]]:
    leading = sorted(tree.tested, key=lambda feature: -tree.importances[feature])[:MOST_COLUMNS]
    return [(literal(tree.schema.features[f].name), tree.importances[f]) for f in leading]


def main_rules(tree: Tree) -> list[Any]:
    """The rules with the most rows, in reading order."""
    table = rules(tree).reset_index()
    return list(table.nlargest(MOST_RULES, "rows").sort_index().itertuples())
