"""Scores a tree on rows that were kept back from it."""

from typing import Any

import numpy as np
import pandas as pd

from id3tree.data.frame import Frame, listed
from id3tree.data.targets import as_column, as_weights, known_labels
from id3tree.evaluation.scores import Evaluation
from id3tree.evaluation.segments import find_drift, find_segments
from id3tree.evaluation.tally import Tally
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import Tree
from id3tree.utils import limits


def evaluate(tree: Tree, X: Any, y: Any, sample_weight: Any = None) -> Evaluation:
    frame, own = Frame(X), tree.schema.labels
    if frame.n_rows == 0:
        raise ValueError("X has no rows to evaluate.")
    truth = as_column(y, "y", frame.n_rows, frame.index)
    labels, weights = known_labels(truth, own), as_weights(sample_weight, frame.n_rows, frame.index)
    if (labels < 0).all():
        raise ValueError(f"y holds none of the model's classes, {listed(own)}.")
    codes, unseen = pd.factorize(np.asarray(truth[labels < 0], object))
    limits.check(len(own) + len(unseen), limits.MAX_CLASSES, "classes", "Is this the right target?")
    labels[labels < 0], n_classes = len(own) + codes, len(own) + len(unseen)

    prediction = Prediction.of(tree, frame)
    prediction.warn_of_lost_columns()
    ended = prediction.endings(labels, weights, n_classes)
    return Evaluation(
        tree,
        [Tally.of(prediction, labels, weights, n_classes)],
        [*own, *unseen],
        find_segments(tree, ended),
        find_drift(tree, frame, weights, ended),
    )
