"""`id3tree explain`: the worksheet for a node."""

from id3tree.cli import console
from id3tree.cli.learning import learn_and_prune
from id3tree.cli.options import ColumnOptions, FileOptions, LearnerOptions, PruningOptions
from id3tree.cli.outputs import check_outputs, suffix_of
from id3tree.explain.key import worksheet
from id3tree.explain.review import Review
from id3tree.text.document import Document
from id3tree.utils.language import speaking

WRITERS = {"text": Document.__str__, "markdown": Document.to_markdown, "latex": Document.to_latex}
SUFFIXES = {".md": "markdown", ".tex": "latex"}


def run(
    data: str,
    options: LearnerOptions,
    pruning: PruningOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    node: str,
    markup: str | None,
    digits: int,
    lang: str,
    output: str | None,
) -> None:
    if node != "all" and not node.isdecimal():
        raise ValueError(f"--node takes a node's id, or 'all'; got {node!r}.")
    check_outputs([data, pruning.prune_on or data, options.start or data], output)
    markup = markup or SUFFIXES.get(suffix_of(output), "text")

    learned = learn_and_prune(data, options, pruning, columns, layout)
    if learned.id3_leaves:
        console.note(learned.why_compact())
    review = Review(learned.tree, learned.table)
    with console.progress("Working"), speaking(lang):
        text = WRITERS[markup](worksheet(review, node if node == "all" else int(node), digits))
    if markup == "text" and output is None:
        console.show(text)
    else:
        console.deliver(text, output)
