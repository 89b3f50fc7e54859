"""One HTML page about a tree, which works offline and holds no training rows."""

import html
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import jinja2

from id3tree.evaluation.cross_validation import Validation, cross_validate
from id3tree.explain.review import Review
from id3tree.plots.palette import class_colors, tint
from id3tree.plots.picture.captions import score_key
from id3tree.text import words
from id3tree.text.footnotes import footnotes
from id3tree.utils.files import FilePath, write_whole
from id3tree.web.report import summary
from id3tree.web.report.nodes import Explorer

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
    review: Review, path: FilePath | None = None, validation: Validation | None = None
) -> Report:
    """Make the page, and save it if given a path. Without `validation`, it cross-validates."""
    tree, nodes = review.tree, Explorer(review)
    if validation is None and not tree.was_pruned_afterwards:
        validation = cross_validate(review.table, review.builder.learner)
    page = Report(
        _template().render(
            tree=tree,
            learner=tree.origin.title,
            colors=class_colors(tree.schema.labels),
            classes=summary.main_classes(tree),
            nodes=nodes,
            notes=[*score_key(tree, nodes.opened), *footnotes(tree)],
            training_accuracy=summary.training_accuracy(review),
            validation=validation,
            importances=summary.importances(tree),
            rules=summary.main_rules(tree),
        )
    )
    if path is not None:
        page.save(path)
    return page


@cache
def _template() -> jinja2.Template:
    def read(name: str) -> str:
        return files(__name__).joinpath(name).read_text(encoding="utf-8")

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(read),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["read"] = read
    filters = words.bits, words.count, words.counted, words.literal, words.percent, tint
    environment.filters |= {each.__name__: each for each in filters}
    return environment.get_template("page.html.j2")
