"""The methods that show, explain and export a fitted tree. Each imports its module when called."""

from typing import TYPE_CHECKING, Any, Literal

from id3tree.estimators.node import Node
from id3tree.text.printout import to_text
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_test_rows
from id3tree.utils.files import FilePath
from id3tree.utils.language import speaking

if TYPE_CHECKING:
    import graphviz
    import pandas as pd

    from id3tree.plots.picture import Picture
    from id3tree.plots.slides import Slides
    from id3tree.text.document import Document
    from id3tree.web.report import Report


def _tree_of(model: Any) -> Tree | None:
    if not isinstance(model, TreeViews | None):
        raise ValueError(f"`over` must be the model that this one was pruned from; got {model!r}.")
    return None if model is None else model._tree


class TreeViews:
    @property
    def _tree(self) -> Tree:
        raise NotImplementedError

    @property
    def root_(self) -> Node:
        """The root, from which every node can be reached."""
        return Node(self._tree)

    def to_text(self, *, max_depth: int | None = None, lang: str = "en") -> str:
        """The tree, one node to a line, with each node's id in brackets."""
        with speaking(lang):
            return to_text(self._tree, max_depth)

    def to_graphviz(
        self,
        *,
        max_depth: int | Literal["all"] | None = None,
        orientation: str = "top-down",
        colors: Any = None,
        title: str | None = None,
        style: str = "full",
        highlight: Any = None,
        over: "TreeViews | None" = None,
        lang: str = "en",
    ) -> "graphviz.Digraph":
        """The picture as a graph, with nodes named by their ids. It takes the options of `draw`."""
        from id3tree.plots.picture import Drawing

        look = max_depth, orientation, colors, title, style, highlight
        with speaking(lang):
            return Drawing(self._tree, *look, _tree_of(over)).figure().graph()

    def draw(
        self,
        path: FilePath | None = None,
        *,
        max_depth: int | Literal["all"] | None = None,
        orientation: str = "top-down",
        colors: Any = None,
        title: str | None = None,
        style: str = "full",
        highlight: Any = None,
        over: "TreeViews | None" = None,
        lang: str = "en",
    ) -> "Picture":
        """Draw the tree. The result shows itself in a notebook, and has `save`, `svg` and `dot`.

        Parameters
        ----------
        path : a .svg, .png, .pdf or .dot file to write, optional
        max_depth : int or "all", optional
            By default, a small tree is drawn whole, and of a large one what fits on a slide.
        orientation : "top-down" or "left-right"
        colors : list in order of class, or dict by class, optional
        title : str, optional
        style : "full"; "simple", without the gains; or "plain", which is also black and white
        highlight : a row whose path is marked, optional
        over : the model that this one was pruned from, optional
            What was cut is drawn faintly, under the leaves that took its place.
        lang : "en" or "es"
            The language of the words and numbers. Every view takes it.
        """
        from id3tree.plots.picture import Drawing, draw

        look = max_depth, orientation, colors, title, style, highlight
        with speaking(lang):
            return draw(Drawing(self._tree, *look, _tree_of(over)), path)

    def steps(
        self,
        X: Any,
        y: Any,
        *,
        sample_weight: Any = None,
        max_depth: int | Literal["all"] | None = None,
        colors: Any = None,
        digits: int = 3,
        lang: str = "en",
    ) -> "Slides":
        """The tree's growth as slides, two for each split. It takes the training data.

        The first of each pair shows the node as "?", with its rows and the candidates, and the
        second gives their gains and the winner. `max_depth` and `colors` are as in `draw`. The
        result is a sequence of pictures, shows in a notebook, and has `save("slides.pdf")`.
        """
        from id3tree.explain.review import Review
        from id3tree.plots.slides import slides

        with speaking(lang):
            return slides(Review.of(self._tree, X, y, sample_weight), max_depth, colors, digits)

    def explain(
        self,
        X: Any,
        y: Any,
        node: int | Literal["all"] = 0,
        *,
        sample_weight: Any = None,
        digits: int = 4,
        lang: str = "en",
    ) -> "Document":
        """The arithmetic behind a node, or the answer key for "all", to `digits` places.

        It takes the training data again, as a model holds no rows. The result prints, shows in a
        notebook, and has `to_markdown`, `to_latex` and `to_html`.
        """
        from id3tree.explain.key import worksheet
        from id3tree.explain.review import Review

        with speaking(lang):
            return worksheet(Review.of(self._tree, X, y, sample_weight), node, digits)

    def explain_row(self, row: Any, *, digits: int = 4, lang: str = "en") -> "Document":
        """Why a row gets its answer. The row is a dict, a Series or a table of one row."""
        from id3tree.explain.row import explain_row

        with speaking(lang):
            return explain_row(self._tree, row, digits)

    def report(
        self,
        X: Any,
        y: Any,
        path: FilePath | None = None,
        *,
        sample_weight: Any = None,
        test: tuple[Any, ...] | None = None,
        folds: int = 10,
        lang: str = "en",
    ) -> "Report":
        """One HTML page about the tree, which works offline. It takes the training data.

        `test` is `(X, y)` or `(X, y, sample_weight)` for rows that the model never saw, which
        the page shows beside the training rows. `folds=0` leaves out cross-validation.
        """
        from id3tree.evaluation.cross_validation import can_cross_validate, cross_validate
        from id3tree.evaluation.held_out import evaluate
        from id3tree.explain.review import Review
        from id3tree.web.report import report

        check_test_rows(test)
        tree = self._tree
        review, tested = Review.of(tree, X, y, sample_weight), test and evaluate(tree, *test)
        validated = (
            cross_validate(tree, review.table, folds)
            if folds and can_cross_validate(tree)
            else None
        )
        with speaking(lang):
            return report(review, path, validated, tested or None)

    def rules(self, *, lang: str = "en") -> "pd.DataFrame":
        """One rule for each leaf or "other" branch, with its rows and confidence.

        With a class of interest they are sorted by its `rate`, and have its interval and `lift`.
        """
        from id3tree.export.rules import rules

        with speaking(lang):
            return rules(self._tree)

    def to_sql(self, dialect: str = "sqlite", output: str = "class", *, label: Any = None) -> str:
        """One SQL expression, in a dialect such as "duckdb" or "postgres".

        Its `output` is the "class", the "node" that `apply` gives, or the "probability" of
        `label`. That is by default `positive_`, or else the second of two classes.
        """
        from id3tree.export.sql import to_sql

        return to_sql(self._tree, dialect, output, label)

    def to_python(self) -> str:
        """A module with `predict`, `predict_proba` and `apply`, each of one row as a dict.

        It needs no third-party package.
        """
        from id3tree.export.python import to_python

        return to_python(self._tree)

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, for `id3tree.load`."""
        from id3tree.export.model_file import save

        save(self._tree, path)
