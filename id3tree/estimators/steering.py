"""The methods that let a user choose splits. Each returns a new model."""

import copy
from typing import TYPE_CHECKING, Any, Self

from id3tree.learners.steering import as_step, cut, steered
from id3tree.tree.outline import Step
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_test_rows

if TYPE_CHECKING:
    from id3tree.web.workbench.widget import Workbench


class TreeSteering:
    @property
    def _tree(self) -> Tree:
        raise NotImplementedError

    def _adopt(self, tree: Tree) -> Self:
        raise NotImplementedError

    def split(
        self,
        X: Any,
        y: Any,
        node: int,
        feature: Any,
        threshold: Any = None,
        groups: Any = None,
        grow: bool = True,
        *,
        sample_weight: Any = None,
    ) -> Self:
        """A new model in which this node tests this column. It takes the training data.

        The column is cut at its best threshold or grouping, unless `threshold` is given, or
        `groups` lists the values for each branch (None for missing). The learner grows what lies
        below, unless `grow` is False. The rest of the tree stays.

        >>> from id3tree import ID3Classifier, datasets
        >>> X, y = datasets.load_play_tennis()
        >>> ID3Classifier().fit(X, y).split(X, y, 0, "temperature").get_n_leaves()
        11
        """
        from id3tree.explain.review import Review

        review = Review.of(self._tree, X, y, sample_weight)
        step = as_step(review.table.schema, feature, threshold, groups)
        return self._with(steered(self._tree, review.builder, review.visit(node), step, bool(grow)))

    def cut(self, node: int) -> Self:
        """A new model in which this node is a leaf."""
        return self._with(cut(self._tree, self._tree.checked_id(node)))

    def grow(self, X: Any, y: Any, node: int, *, sample_weight: Any = None) -> Self:
        """A new model in which the learner has this node back. It takes the training data."""
        from id3tree.explain.review import Review

        review = Review.of(self._tree, X, y, sample_weight)
        return self._with(steered(self._tree, review.builder, review.visit(node), Step()))

    def edit(
        self,
        X: Any,
        y: Any,
        test: tuple[Any, ...] | None = None,
        *,
        sample_weight: Any = None,
        lang: str = "en",
    ) -> "Workbench":
        """The workbench, for a notebook. It takes the training data.

        Its `.model` is the current tree. `test` is `(X, y)` or `(X, y, sample_weight)` for rows to
        score on, in place of cross-validation.
        """
        from id3tree.explain.review import Review
        from id3tree.web.workbench.session import Session
        from id3tree.web.workbench.widget import Workbench

        check_test_rows(test)
        table = Review.of(self._tree, X, y, sample_weight).table
        return Workbench(Session(self._tree, table, test, lang), copy.copy(self)._with)

    def _with(self, tree: Tree) -> Self:
        model = copy.copy(self)._adopt(tree)
        vars(model).update(tree.origin.options)
        return model
