"""The files that the page offers. They go to the browser, so no path is ever named."""

from id3tree.evaluation.cross_validation import can_cross_validate, cross_validate
from id3tree.evaluation.scores import Evaluation
from id3tree.explain.review import Review
from id3tree.export import model_file
from id3tree.export.sql import to_sql
from id3tree.plots.picture import Drawing, draw
from id3tree.web.report import report


def download(review: Review, what: str, dialect: str, test: Evaluation | None) -> tuple[str, str]:
    """A file's name, and its text."""
    tree = review.tree
    match what:
        case "model":
            return "tree.json", model_file.to_bytes(tree).decode()
        case "picture":
            return "tree.svg", draw(Drawing(tree, None)).svg
        case "report":
            validation = cross_validate(tree, review.table) if can_cross_validate(tree) else None
            return "tree.html", report(review, None, validation, test).html
        case "sql" if tree.has_one_answer and tree.decision.positive is not None:
            return "probability.sql", to_sql(tree, dialect, "probability")
        case "sql":
            return "tree.sql", to_sql(tree, dialect)
    raise ValueError(f"There is no download named {what!r}.")
