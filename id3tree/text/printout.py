"""A tree as text."""

from id3tree.engine.records import GIVEN
from id3tree.text.branches import Labels
from id3tree.text.footnotes import footnotes
from id3tree.text.words import (
    bits,
    class_counts,
    class_name,
    counted,
    given_remark,
    literal,
    rate,
    score_name,
)
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_whole

# Past this depth a line states its depth, or a long chain would fill the page with margin.
DEEPEST_INDENT = 30
MOST_VALUES = 12


def to_text(tree: Tree, max_depth: int | None = None) -> str:
    check_whole("max_depth", max_depth, least=0)
    labels, lines = Labels(tree), []
    margins = {-1: ""}
    for node in tree.walk(max_depth):
        parent, depth = tree.parents[node], tree.depths[node]
        margin = stem = ""
        if node:
            is_last = node == tree.children(parent)[-1]
            stem = ("└" if is_last else "├") + ("╌ " if tree.is_other(node) else "─ ")
            margin = margins[parent] + ("   " if is_last else "│  ")
        margins[node] = margin[: 3 * DEEPEST_INDENT]
        if depth > DEEPEST_INDENT:
            stem = f"(depth {depth}) {stem}"
        summary = _summary(tree, node, is_cut=depth == max_depth)
        lines.append(f"{margins[parent]}{stem}{labels.text(node, MOST_VALUES)}{summary}")
    notes = list(footnotes(tree))
    return "\n".join([*lines, "", *notes] if notes else lines)


def _summary(tree: Tree, node: int, is_cut: bool) -> str:
    counts = class_counts(tree, tree.counts[node]) if tree.sizes[node] else "no rows"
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
    score = f"gain {bits(note['gain'])}"
    if not tree.origin.criterion.by_gain:
        score += f", {score_name(tree.origin.criterion)} {bits(note['score'])}"
    if note["outcome"] == GIVEN:
        score += f", {given_remark(tree, node)}"
    more = f" … {counted(tree.leaves_below[node], 'leaf', 'leaves')} not shown" if is_cut else ""
    return f"{lead}  ({counts})  [{node}]  {literal(tree.feature(node).name)}? {score}{more}"
