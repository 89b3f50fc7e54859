"""The answer key for a whole tree: the data, the tree, and each node's working in brief."""

from typing import Any

import numpy as np

from id3tree.data.table import Table
from id3tree.engine.records import OTHER, PURE
from id3tree.explain.review import Review
from id3tree.explain.worksheet import node_sheet
from id3tree.text.branches import Labels
from id3tree.text.document import Document
from id3tree.text.printout import tree_lines
from id3tree.text.rows import row_columns, row_names
from id3tree.text.words import class_name
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_whole
from id3tree.utils.language import tr

# A table that is any larger was not meant to be worked by hand, and is left out.
MOST_ROWS, MOST_COLUMNS = 50, 12


def worksheet(review: Review, node: Any = 0, digits: int = 4) -> Document:
    """The sheet for one node, or the key for "all"."""
    check_whole("digits", digits, least=0)
    if isinstance(node, str) and node == "all":
        return answer_key(review, digits)
    return node_sheet(review, review.visit(node), digits=digits)


def answer_key(review: Review, digits: int) -> Document:
    tree, page, labels = review.tree, Document(is_dense=True), Labels(review.tree)
    is_listed = len(review.table) <= MOST_ROWS and len(review.builder.usable) <= MOST_COLUMNS
    if is_listed:
        page.heading(tr("The data"), 1)
        write_rows(page, review.table)
    page.heading(tr("The tree"), 1)
    page.listing(tree_lines(tree, is_bare=True))
    for visit in review.visits():
        if visit.node == 0 or tree.notes["outcome"][visit.node] not in (PURE, OTHER):
            sheet = node_sheet(
                review, visit, None, digits, labels=labels, is_brief=True, lists_rows=is_listed
            )
            page.blocks += sheet.blocks
            _plain_leaves(page, tree, visit.node, labels)
    return page


def write_rows(page: Document, table: Table) -> None:
    rows = np.arange(len(table))
    used = [place for place, feature in enumerate(table.schema.features) if not feature.ignored]
    header, columns = zip(*row_columns(table, rows, table.weights, used), strict=True)
    lines = list(zip(row_names(table, rows), *columns, strict=True))
    page.table([tr("Row"), *header], lines, "l" * (1 + len(header)))


def _plain_leaves(page: Document, tree: Tree, node: int, labels: Labels) -> None:
    """The node's children that need no working."""

    def with_outcome(outcome: int) -> str:
        return "; ".join(
            f"{labels.text(child, 6)} → {class_name(tree, tree.answers[child])}"
            for child in tree.children(node)
            if tree.notes["outcome"][child] == outcome
        )

    pure, other = with_outcome(PURE), with_outcome(OTHER)
    if pure or other:
        page.say(
            pure and tr("All of one class: {leaves}.", leaves=pure),
            other
            and tr("With no branch of its own, and so this node's answer: {leaves}.", leaves=other),
        )
