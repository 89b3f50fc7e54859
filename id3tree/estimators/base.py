"""Fitting and predicting, as scikit-learn expects them."""

import copy
import warnings
from collections.abc import Hashable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError

from id3tree.arrays import Array
from id3tree.data.frame import Frame, listed
from id3tree.data.rows import find_columns
from id3tree.data.table import make_table
from id3tree.data.targets import as_column, as_weights, known_labels
from id3tree.estimators.views import TreeViews
from id3tree.learning import learn, reduced_error
from id3tree.learning.predict import Prediction
from id3tree.schema import Schema
from id3tree.settings import OPTIONS, Settings
from id3tree.tree import Tree


class TableEstimator(BaseEstimator):
    """An estimator that takes tables as they come."""

    def _adopt_schema(self, schema: Schema) -> None:
        self.n_features_in_ = len(schema.features)
        self.ignored_features_: list[Hashable] = schema.ignored
        if schema.named and all(isinstance(name, str) for name in schema.names):
            self.feature_names_in_ = np.array(schema.names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _check_fitted(self) -> None:
        if "n_features_in_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags


class TreeClassifier(TreeViews, ClassifierMixin, TableEstimator):
    """What the three classifiers share."""

    _learner: ClassVar[str]
    n_jobs: int | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn a tree. A row of weight 3 counts as three rows."""
        # The tree keeps its settings, which later changes to a list or a dict must not reach.
        options = {name: copy.copy(value) for name, value in vars(self).items() if name in OPTIONS}
        settings = Settings.of(self._learner, **options)
        if isinstance(y, np.ndarray) and y.shape[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected. Use y.ravel()."
            warnings.warn(message, DataConversionWarning, stacklevel=2)
        table = make_table(
            X,
            y,
            sample_weight,
            categorical_features=settings.categorical_features,
            identifiers=settings.identifiers,
            whole_scales=settings.learner == "compact",
            n_jobs=self.n_jobs,
        )
        if ignored := table.schema.ignored:
            warnings.warn(
                f"Set aside {listed(ignored)}: an identifier cannot predict a new row. "
                "Pass identifiers='keep' to use it anyway.",
                stacklevel=2,
            )
        return self._adopt(learn(table, settings, self.n_jobs))

    def predict(self, X: Any) -> Array:
        """The class of each row."""
        answers = self._prediction(X).answers()
        return self.classes_.take(answers)

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class, in the order of `classes_`."""
        return self._prediction(X).shares()

    def apply(self, X: Any) -> Array:
        """The id of the node where each row stops, or is divided among branches."""
        return self._prediction(X).ends

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows that are predicted correctly."""
        frame = Frame(X)
        if frame.n_rows == 0:
            raise ValueError("X has no rows to score.")
        answers = self._prediction(frame).answers()
        truth = known_labels(as_column(y, "y", frame.n_rows, frame.index), self._tree.schema.labels)
        return float(
            np.average(
                answers == truth, weights=as_weights(sample_weight, frame.n_rows, frame.index)
            )
        )

    def prune(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A new model without the subtrees that do not help on these held-out rows."""
        return copy.copy(self)._adopt(reduced_error.prune(self._tree, X, y, sample_weight))

    def get_depth(self) -> int:
        return self._tree.depths[-1]

    def get_n_leaves(self) -> int:
        """The number of leaves that hold training rows."""
        return self._tree.n_leaves

    @property
    def feature_importances_(self) -> Array:
        """Each column's part of all the information that the tree gains."""
        return self._tree.importances.copy()

    @property
    def _tree(self) -> Tree:
        self._check_fitted()
        return self._fitted_tree

    def _adopt(self, tree: Tree) -> Self:
        self._fitted_tree = tree
        self.classes_ = tree.schema.classes
        self._adopt_schema(tree.schema)
        return self

    def _prediction(self, X: Any) -> Prediction:
        tree, frame = self._tree, X if isinstance(X, Frame) else Frame(X)
        find_columns(frame, tree.schema, tree.tested, type(self).__name__)
        return Prediction.of(tree, frame, self.n_jobs)
