"""The methods that show, explain and export a fitted tree. Each imports its module when called."""

from typing import TYPE_CHECKING, Any, Literal

from id3tree.files import FilePath
from id3tree.tree import Tree
from id3tree.views.node import Node
from id3tree.views.text import to_text

if TYPE_CHECKING:
    import graphviz
    import pandas as pd

    from id3tree.views.document import Document
    from id3tree.views.picture import Picture
    from id3tree.views.report import Report


class TreeViews:
    @property
    def _tree(self) -> Tree:
        raise NotImplementedError

    @property
    def root_(self) -> Node:
        """The root, from which every node can be reached."""
        return Node(self._tree)

    def to_text(self, *, max_depth: int | None = None) -> str:
        """The tree, one node to a line, with each node's id in brackets."""
        return to_text(self._tree, max_depth)

    def to_graphviz(self, **options: Any) -> "graphviz.Digraph":
        """The picture as a graph. It takes the options of `draw`."""
        from id3tree.views.picture import to_graphviz

        return to_graphviz(self._tree, **options)

    def draw(self, path: FilePath | None = None, **options: Any) -> "Picture":
        """Draw the tree, and write it to a .svg, .png, .pdf or .dot file if given a path.

        The result shows itself in a notebook. The options are `max_depth`, `orientation`,
        `colors`, `title`, `style` and `highlight`.
        """
        from id3tree.views.picture import draw

        return draw(self._tree, path, **options)

    def explain(
        self,
        X: Any,
        y: Any,
        node: int | Literal["all"] = 0,
        *,
        sample_weight: Any = None,
        digits: int = 4,
    ) -> "Document":
        """The arithmetic behind a node, or behind "all" of them. It takes the training data."""
        from id3tree.learning.review import Review
        from id3tree.views.worksheet import worksheet

        return worksheet(Review.of(self._tree, X, y, sample_weight), node, digits)

    def explain_row(self, row: Any, *, digits: int = 4) -> "Document":
        """Why a row gets its answer. The row is a dict, a Series or a table of one row."""
        from id3tree.views.row import explain_row

        return explain_row(self._tree, row, digits)

    def report(
        self, X: Any, y: Any, path: FilePath | None = None, *, sample_weight: Any = None
    ) -> "Report":
        """One HTML page about the tree, which works offline. It takes the training data."""
        from id3tree.learning.review import Review
        from id3tree.views.report import report

        return report(Review.of(self._tree, X, y, sample_weight), path)

    def rules(self) -> "pd.DataFrame":
        """One rule for each leaf or "other" branch, with its rows and confidence."""
        from id3tree.exports.rules import rules

        return rules(self._tree)

    def to_sql(self, dialect: str = "sqlite") -> str:
        """One SQL expression that gives the class."""
        from id3tree.exports.sql import to_sql

        return to_sql(self._tree, dialect)

    def to_python(self) -> str:
        """The source of `predict(row: dict)`, which needs no third-party package."""
        from id3tree.exports.python import to_python

        return to_python(self._tree)

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, for `id3tree.load`."""
        from id3tree.exports.saved import save

        save(self._tree, path)
