"""Fitting and predicting, as scikit-learn expects them."""

import copy
import warnings
from collections.abc import Hashable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError

from id3tree.data.frame import Frame, listed
from id3tree.data.rows import find_columns
from id3tree.data.schema import Schema
from id3tree.data.targets import as_column, as_weights, known_labels
from id3tree.estimators.judging import TreeJudging
from id3tree.estimators.steering import TreeSteering
from id3tree.estimators.views import TreeViews
from id3tree.learners import Learner, reduced_error
from id3tree.learners.post_pruning import METHODS, post_pruned
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Array
from id3tree.utils.checks import check_choice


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


class TreeClassifier(TreeViews, TreeJudging, TreeSteering, ClassifierMixin, TableEstimator):
    """What the three classifiers share."""

    _learner: ClassVar[type[Learner]]
    n_jobs: int | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn a tree, and return the model itself.

        Parameters
        ----------
        X : DataFrame (pandas, polars or Arrow), 2-D array, or list of rows or of dicts
            Numbers and dates get thresholds, and all else is a category. Cells may be missing.
        y : 1-D array-like
            Each row's class, of any type but fractions.
        sample_weight : 1-D array-like, optional
            A row of weight 3 counts as three rows.
        """
        # The tree keeps its options, which later changes to a list or a dict must not reach.
        names = self._learner.option_names()
        learner = self._learner(**{name: copy.copy(getattr(self, name)) for name in names})
        if isinstance(y, np.ndarray) and y.shape[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected. Use y.ravel()."
            warnings.warn(message, DataConversionWarning, stacklevel=2)
        table = learner.make_table(X, y, sample_weight, self.n_jobs)
        if ignored := table.schema.ignored:
            warnings.warn(
                f"Set aside {listed(ignored)}: an identifier cannot predict a new row. "
                "Pass identifiers='keep' to use it anyway.",
                stacklevel=2,
            )
        return self._adopt(learner.fit(table, self.n_jobs))

    def predict(self, X: Any) -> Array:
        """The class of each row, in the type that `y` had.

        `X` is a table as in `fit`. Named columns are matched by name, and only those that the
        tree tests are needed. Cells may be missing, or hold values that training never saw.
        """
        answers = self._prediction(X).answers()
        return self.classes_.take(answers)

    def predict_proba(self, X: Any) -> Array:
        """An array of rows by classes, in the order of `classes_`. `X` is as in `predict`."""
        return self._prediction(X).probabilities()

    def apply(self, X: Any) -> Array:
        """The id of the node where each row stops, or is divided among branches."""
        return self._prediction(X).ends

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy: the share of the rows, by weight, whose class in `y` is predicted."""
        frame = Frame(X)
        if frame.n_rows == 0:
            raise ValueError("X has no rows to score.")
        answers = self._prediction(frame).answers()
        truth = known_labels(as_column(y, "y", frame.n_rows, frame.index), self._tree.schema.labels)
        weights = as_weights(sample_weight, frame.n_rows, frame.index)
        return float(np.average(answers == truth, weights=weights))

    def prune(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        method: str = "reduced_error",
        alpha: float | None = None,
    ) -> Self:
        """A new model, without the subtrees that do not earn their place.

        Parameters
        ----------
        X, y, sample_weight
            Held-out rows for "reduced_error", and the training rows for the other methods.
        method : "reduced_error", "cost_complexity" or "chi2"
            A subtree stays if it makes fewer errors on the held-out rows than a leaf would; if
            each leaf that it adds takes over `alpha` off the error rate; or if it has a test that
            is significant at the level `alpha`.
        alpha : float, optional
            By default, chosen by cross-validation for "cost_complexity", and 0.05 for "chi2".

        Examples
        --------
        >>> from id3tree import ID3Classifier, datasets
        >>> X, y = datasets.load_titanic()
        >>> full = ID3Classifier().fit(X, y)
        >>> full.get_n_leaves(), full.prune(X, y, method="chi2").get_n_leaves()
        (14, 10)
        """
        check_choice("method", method, "reduced_error", *METHODS)
        if method in METHODS:
            pruned = post_pruned(self._tree, self._training(X, y, sample_weight), method, alpha)
        elif alpha is None:
            pruned = reduced_error.prune(self._tree, X, y, sample_weight)
        else:
            raise ValueError("`alpha` goes only with the methods 'cost_complexity' and 'chi2'.")
        return copy.copy(self)._adopt(pruned)

    def get_depth(self) -> int:
        """The most tests on a path from the root."""
        return self._tree.depths[-1]

    def get_n_leaves(self) -> int:
        """The number of leaves that hold training rows."""
        return self._tree.n_leaves

    @property
    def positive_(self) -> Any:
        """The class of interest: `positive`, or a rare class that the learner found, or None."""
        place = self._tree.decision.positive
        return None if place is None else self._tree.schema.labels[place]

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
        prediction = Prediction.of(tree, frame, self.n_jobs)
        prediction.warn_of_lost_columns()
        return prediction
