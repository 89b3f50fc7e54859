"""A scikit-learn feature selector that keeps the columns of highest gain."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin

from id3tree.data.frame import Frame
from id3tree.data.rows import find_columns
from id3tree.estimators.base import TableEstimator
from id3tree.explain.measures import rank_columns
from id3tree.learners import ID3
from id3tree.utils.arrays import Mask
from id3tree.utils.checks import check_whole


@dataclass(repr=False, eq=False)
class GainSelector(SelectorMixin, TableEstimator):
    """Keep the `k` columns that lead `gain_table`, and never an identifier that is set aside.

    A DataFrame goes through with its names and types. After fitting, `gain_table_` holds the
    table and `scores_` each column's gain. `k="all"` keeps every column that may be kept.

    >>> from id3tree.datasets import load_titanic
    >>> GainSelector(k=2).fit_transform(*load_titanic()).columns.tolist()
    ['Class', 'Sex']
    """

    k: Any = 10
    _: KW_ONLY
    missing: str = "branch"
    categorical_features: Any = None
    identifiers: str = "auto"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Rank the columns. The arguments are those of a classifier's `fit`."""
        k = None if self.k == "all" else self.k
        check_whole("k", k, least=1)
        learner = ID3(**{name: value for name, value in self.get_params().items() if name != "k"})
        table = learner.make_table(X, y, sample_weight)
        self._schema = table.schema.keeping_values_of([])
        self.gain_table_ = rank_columns(table, learner)
        places = {name: place for place, name in enumerate(table.schema.names)}
        ranked = [places[name] for name in self.gain_table_.index]
        self.scores_ = self.gain_table_["gain"].to_numpy()[np.argsort(ranked)]
        self._kept = sorted(
            [place for place in ranked if not table.schema.features[place].ignored][:k]
        )
        self._adopt_schema(table.schema)
        return self

    def transform(self, X: Any) -> Any:
        """The kept columns, in their original order."""
        self._check_fitted()
        frame = Frame(X)
        places = find_columns(frame, self._schema, self._kept, type(self).__name__)
        return frame.select(places)

    def _get_support_mask(self) -> Mask:
        self._check_fitted()
        return np.isin(np.arange(self.n_features_in_), self._kept)
