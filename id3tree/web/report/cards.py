"""What each node's card in the tree says, and its colour."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from id3tree.plots.palette import ink_on, leaf_fill
from id3tree.plots.picture.captions import branch_answer, score_lines
from id3tree.plots.picture.names import short_class, short_column
from id3tree.text.words import class_counts
from id3tree.tree.structure import Tree
from id3tree.utils.language import tr
from id3tree.web.report.nodes import Explorer

# In characters. A card wraps a name onto a second line, so this is two lines' worth.
LONGEST_NAME, LONGEST_ANSWER = 40, 30


class Card(NamedTuple):
    node: int
    answer: str
    condition: str
    counts: str
    prediction: str
    # These are empty at a leaf, and `turn` is None wherever the page has no branches to show.
    question: str
    scores: list[str]
    turn: int | None
    branches_left_out: int


def cards(nodes: Explorer) -> Iterator[Card]:
    """In reading order."""
    tree, turns = nodes.tree, {node: turn for turn, node in enumerate(nodes.opened)}
    for node in filter(nodes.held.__contains__, tree.walk()):
        asks = not tree.is_leaf[node]
        yield Card(
            node,
            branch_answer(nodes.labels[node], LONGEST_ANSWER) if node else "",
            nodes.labels.text(node, 40),
            class_counts(tree, tree.counts[node]) if tree.sizes[node] else tr("no rows"),
            short_class(tree, tree.answers[node], LONGEST_NAME),
            short_column(tree, tree.splits["feature"][node], LONGEST_NAME) if asks else "",
            score_lines(tree, node) if asks else [],
            turns.get(node),
            len(tree.children(node)) - len(nodes.opened.get(node, ())),
        )


def shade(tree: Tree, node: int, colors: Sequence[str]) -> str:
    """The style that colours a node as a leaf."""
    fill = leaf_fill(tree, node, colors)
    return f"--fill:{fill};--on-fill:{ink_on(fill)}"
