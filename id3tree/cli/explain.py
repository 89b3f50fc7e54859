"""`id3tree explain`: the worksheet for a node."""

from id3tree.cli import console
from id3tree.cli.options import ColumnOptions, FileOptions, LearnerOptions
from id3tree.cli.outputs import check_outputs, suffix_of
from id3tree.cli.training import grow, load_table, make_learner
from id3tree.explain.review import Review
from id3tree.explain.worksheet import worksheet
from id3tree.text.document import Document

WRITERS = {"text": Document.__str__, "markdown": Document.to_markdown, "latex": Document.to_latex}
SUFFIXES = {".md": "markdown", ".tex": "latex"}


def run(
    data: str,
    options: LearnerOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    node: str,
    markup: str | None,
    digits: int,
    output: str | None,
) -> None:
    learner = make_learner(options, columns)
    if node != "all" and not node.isdecimal():
        raise ValueError(f"--node takes a node's id, or 'all'; got {node!r}.")
    check_outputs([data], output)
    markup = markup or SUFFIXES.get(suffix_of(output), "text")

    table = load_table(data, columns, layout, learner)
    review = Review(grow(table, learner), table)
    with console.progress("Working"):
        text = WRITERS[markup](worksheet(review, node if node == "all" else int(node), digits))
    if markup == "text" and output is None:
        console.show(text)
    else:
        console.deliver(text, output)
