"""A tree as a list of rules."""

import numpy as np
import pandas as pd

from id3tree.text.branches import rule_text
from id3tree.tree.conditions import paths
from id3tree.tree.structure import Tree


def rules(tree: Tree) -> pd.DataFrame:
    """One rule for each leaf or "other" branch, in reading order and indexed by node id."""
    texts = {node: rule_text(path) for node, path in paths(tree) if tree.is_leaf[node]}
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
            "probability": tree.probabilities[leaves, answers],
        },
        index=pd.Index(leaves, name="node"),
    )
