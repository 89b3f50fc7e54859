"""What the report says about the tree as a whole: its classes, columns, splits and rules."""

from typing import Any

from id3tree.evaluation.stability import stability
from id3tree.export.rules import rules
from id3tree.text.words import largest, literal
from id3tree.tree.structure import Tree
from id3tree.web.report.nodes import Explorer

MOST_CLASSES, MOST_COLUMNS, MOST_RULES, MOST_RESAMPLED = 30, 30, 1_000, 30


def main_classes(tree: Tree) -> list[int]:
    """The classes that the legend has room for."""
    return largest(tree.counts[0], MOST_CLASSES).tolist()


def importances(tree: Tree) -> list[tuple[str, float]]:
    leading = sorted(tree.tested, key=lambda feature: -tree.importances[feature])[:MOST_COLUMNS]
    return [(literal(tree.schema.features[f].name), tree.importances[f]) for f in leading]


def firmness(nodes: Explorer) -> dict[int, Any]:
    """The `feature`, `share` and `rival` of the largest splits, since resampling is slow."""
    wanted = [node for node in nodes.opened if not nodes.is_few(node)][:MOST_RESAMPLED]
    found = stability(nodes.tree, nodes.review.table, wanted)
    return {each.Index: each for each in found.loc[wanted].itertuples()}


def main_rules(tree: Tree) -> dict[int, Any]:
    """The rules with the most rows, by node, in the order of `rules`."""
    table = rules(tree)
    kept = table.index.isin(table.nlargest(MOST_RULES, "rows").index)
    return {each.Index: each for each in table[kept].itertuples()}
