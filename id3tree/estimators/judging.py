"""The methods that judge a fitted tree. Each imports its module when called."""

from typing import TYPE_CHECKING, Any

from id3tree.data.table import Table
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_test_rows
from id3tree.utils.language import speaking

if TYPE_CHECKING:
    import pandas as pd

    from id3tree.evaluation.scores import Evaluation


class TreeJudging:
    @property
    def _tree(self) -> Tree:
        raise NotImplementedError

    def evaluate(
        self, X: Any, y: Any, *, sample_weight: Any = None, lang: str = "en"
    ) -> "Evaluation":
        """Scores on rows that the model never saw, each leaf's rate on them, and their drift.

        >>> from id3tree import ID3Classifier, datasets
        >>> X, y = datasets.load_titanic()
        >>> model = ID3Classifier().fit(X[::2], y[::2])
        >>> round(model.evaluate(X[1::2], y[1::2]).accuracy, 2)
        0.79
        """
        from id3tree.evaluation.held_out import evaluate

        with speaking(lang):
            return evaluate(self._tree, X, y, sample_weight)

    def cross_validate(
        self,
        X: Any,
        y: Any,
        folds: int = 10,
        *,
        sample_weight: Any = None,
        random_state: int = 0,
        lang: str = "en",
    ) -> "Evaluation":
        """The same scores, from trees made the same way on all but one of some stratified folds.

        It takes the training data. The folds depend on the rows' contents, and not on their order.
        """
        from id3tree.evaluation.cross_validation import cross_validate

        with speaking(lang):
            return cross_validate(
                self._tree, self._training(X, y, sample_weight), folds, random_state
            )

    def size_table(
        self,
        X: Any,
        y: Any,
        *,
        sample_weight: Any = None,
        folds: int = 10,
        random_state: int = 0,
        test: tuple[Any, ...] | None = None,
    ) -> "pd.DataFrame":
        """Training and cross-validated error by number of leaves, for `id3tree.plot_sizes`.

        It takes the training data. The row marked `chosen` is this tree, and the others are what
        cost-complexity pruning gives at each `alpha`. `test` is `(X, y)` or `(X, y, sample_weight)`
        for held-out rows, and adds each tree's `test_error` on them.
        """
        from id3tree.evaluation.sizes import size_table

        check_test_rows(test)
        table = self._training(X, y, sample_weight)
        return size_table(self._tree, table, folds, random_state, test=test)

    def stability(
        self,
        X: Any,
        y: Any,
        *,
        sample_weight: Any = None,
        n_samples: int | None = None,
        random_state: int = 0,
    ) -> "pd.DataFrame":
        """How firm each split is, by node. It takes the training data.

        `share` is the share of bootstrap samples of the node's rows in which its `feature` ranks
        first, and `rival` the column that most often beats it. By default there are 100 samples,
        and fewer on a large table.
        """
        from id3tree.evaluation.stability import stability

        return stability(
            self._tree, self._training(X, y, sample_weight), None, n_samples, random_state
        )

    def _training(self, X: Any, y: Any, sample_weight: Any) -> Table:
        from id3tree.explain.review import Review

        return Review.of(self._tree, X, y, sample_weight).table
