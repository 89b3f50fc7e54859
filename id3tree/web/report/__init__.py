"""One HTML page about a tree, which works offline and holds no training rows."""

import html
from dataclasses import dataclass
from typing import Any

from id3tree.evaluation.scores import Evaluation
from id3tree.explain.review import Review
from id3tree.plots.palette import class_colors
from id3tree.plots.picture.captions import score_key
from id3tree.plots.picture.names import short_class
from id3tree.text.footnotes import footnotes
from id3tree.utils.files import FilePath, write_whole
from id3tree.utils.language import tr
from id3tree.web.report import summary
from id3tree.web.report.cards import LONGEST_NAME, cards, shade
from id3tree.web.report.nodes import Explorer
from id3tree.web.report.panels import Panels
from id3tree.web.report.scores import Scores
from id3tree.web.templates import template

__all__ = ["Report", "report"]


@dataclass(frozen=True, repr=False)
class Report:
    """The page. It shows itself in a notebook."""

    html: str

    def save(self, path: FilePath) -> None:
        write_whole(path, self.html)

    def __repr__(self) -> str:
        return "<Report on a tree: show it in a notebook, or call .save('tree.html')>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles, keys and script apart from the notebook's.
        return (
            '<iframe title="Decision tree report" sandbox="allow-scripts" '
            f'style="width: 100%; height: 860px; border: 0" srcdoc="{html.escape(self.html)}">'
            "</iframe>"
        )


def report(
    review: Review,
    path: FilePath | None = None,
    validation: Evaluation | None = None,
    test: Evaluation | None = None,
) -> Report:
    """Make the page, and save it if given a path. It shows only the scores that it is given."""
    tree, nodes = review.tree, Explorer(review)
    page = Report(
        template("page.html.j2").render(
            explorer_context(nodes),
            panels=Panels(nodes),
            scores=Scores(review, validation, test),
            importances=summary.importances(tree),
            firmness=summary.firmness(nodes),
            rules=summary.main_rules(tree),
        )
    )
    if path is not None:
        page.save(path)
    return page


def explorer_context(nodes: Explorer) -> dict[str, Any]:
    """What explorer.html.j2 needs to show the tree."""
    tree = nodes.tree
    names = [short_class(tree, place, LONGEST_NAME) for place in range(len(tree.schema.labels))]
    return {
        "tree": tree,
        "learner": tr("Compact") if tree.origin.sizing else tree.origin.title,
        "colors": class_colors(tree.schema.labels),
        "shade": shade,
        "classes": summary.main_classes(tree),
        "short_classes": names,
        "positive": "" if tree.decision.positive is None else names[tree.decision.positive],
        "nodes": nodes,
        "cards": cards(nodes),
        "score_key": score_key(tree, nodes.opened),
        "footnotes": footnotes(tree),
    }
