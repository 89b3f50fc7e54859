"""A tree as text."""

from collections.abc import Iterator

from id3tree.engine.records import GIVEN
from id3tree.text.branches import Labels
from id3tree.text.footnotes import footnotes
from id3tree.text.words import (
    bits,
    class_counts,
    class_name,
    given_remark,
    leaves_text,
    literal,
    rate,
    score_name,
)
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_whole
from id3tree.utils.language import tr

# Past this depth a line states its depth, or a long chain would fill the page with margin.
DEEPEST_INDENT = 30
MOST_VALUES = 12


def to_text(tree: Tree, max_depth: int | None = None) -> str:
    check_whole("max_depth", max_depth, least=0)
    lines, notes = list(tree_lines(tree, max_depth)), list(footnotes(tree))
    return "\n".join([*lines, "", *notes] if notes else lines)


def tree_lines(tree: Tree, max_depth: int | None = None, is_bare: bool = False) -> Iterator[str]:
    """A bare tree has only its branches and answers, as a student would write it."""
    labels, margins = Labels(tree), {-1: ""}
    for node in tree.walk(max_depth):
        parent, depth = tree.parents[node], tree.depths[node]
        margin = stem = ""
        if node:
            is_last = node == tree.children(parent)[-1]
            stem = ("└" if is_last else "├") + ("╌ " if tree.is_other(node) else "─ ")
            margin = margins[parent] + ("   " if is_last else "│  ")
        margins[node] = margin[: 3 * DEEPEST_INDENT]
        if depth > DEEPEST_INDENT:
            stem = f"({tr('depth {depth}', depth=depth)}) {stem}"
        if is_bare:
            summary = f" → {class_name(tree, tree.answers[node])}" if tree.is_leaf[node] else ""
        else:
            summary = _summary(tree, node, is_cut=depth == max_depth)
        yield f"{margins[parent]}{stem}{labels.text(node, MOST_VALUES)}{summary}"


def _summary(tree: Tree, node: int, is_cut: bool) -> str:
    counts = class_counts(tree, tree.counts[node]) if tree.sizes[node] else tr("no rows")
    lead = ""
    if tree.decision.positive is not None:
        lead = f": {rate(tree.rates[node])} {class_name(tree, tree.decision.positive)}"
    if tree.is_leaf[node]:
        # An answer that is the same at every leaf would only hide the rates.
        answer = (
            "" if lead and tree.has_one_answer else f" → {class_name(tree, tree.answers[node])}"
        )
        return f"{lead}{answer}  ({counts})  [{node}]"
    note = tree.notes[node]
    score = f"{tr('gain')} {bits(note['gain'])}"
    if not tree.origin.criterion.by_gain:
        score += f", {score_name(tree.origin.criterion)} {bits(note['score'])}"
    if note["outcome"] == GIVEN:
        score += f", {given_remark(tree, node)}"
    if is_cut:
        score += " … " + tr("{leaves} not shown", leaves=leaves_text(tree.leaves_below[node]))
    question = tr("{name}?", name=literal(tree.feature(node).name))
    return f"{lead}  ({counts})  [{node}]  {question} {score}"
