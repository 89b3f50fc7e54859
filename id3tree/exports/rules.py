"""A tree as a list of rules."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from id3tree.tree import Tree
from id3tree.views.conditions import Condition, branch_conditions


def rules(tree: Tree) -> pd.DataFrame:
    """One rule for each leaf or "other" branch, in reading order and indexed by node id."""
    texts = {node: wording(path) for node, path in paths(tree) if tree.is_leaf[node]}
    leaves = np.array(list(texts))
    answers = tree.answers[leaves]
    # A branch that no training row took is as sure as the node whose answer it repeats.
    evidence = np.where(tree.sizes[leaves] > 0, leaves, np.take(tree.parents, leaves))
    return pd.DataFrame(
        {
            "rule": list(texts.values()),
            "prediction": tree.schema.classes[answers],
            "rows": tree.sizes[leaves],
            "confidence": tree.counts[evidence, answers] / tree.sizes[evidence],
            "probability": tree.shares[leaves, answers],
        },
        index=pd.Index(leaves, name="node"),
    )


def paths(tree: Tree) -> Iterator[tuple[int, list[Condition]]]:
    """Each node in reading order, with one condition for each column that is tested above it."""
    waiting: dict[int, dict[int, Condition]] = {0: {}}
    for node in tree.walk():
        path = waiting.pop(node)
        yield node, list(path.values())
        if not tree.is_leaf[node]:
            column = int(tree.splits["feature"][node])
            for child, step in zip(tree.children(node), branch_conditions(tree, node), strict=True):
                waiting[child] = path | {column: path[column] & step if column in path else step}


def wording(path: list[Condition]) -> str:
    """Brackets keep an "or" to its own column, and a spreadsheet from running "-2 < x ≤ 3"."""
    texts = (condition.text() for condition in path)
    bracketed = (
        f"({text})" if text.startswith("-") or (len(path) > 1 and " or " in text) else text
        for text in texts
    )
    return " and ".join(bracketed) or "all rows"
