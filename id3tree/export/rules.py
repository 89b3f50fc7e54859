"""A tree as a list of rules."""

import numpy as np
import pandas as pd

from id3tree.evaluation.segments import riskiest_first, wilson_interval
from id3tree.text.branches import rule_texts
from id3tree.tree.structure import Tree


def rules(tree: Tree) -> pd.DataFrame:
    """One rule for each leaf or "other" branch, indexed by node id.

    They come in reading order or, with a class of interest, from its highest rate down.
    """
    leaves = np.array([node for node in tree.walk() if tree.is_leaf[node]])
    risks = {}
    if tree.decision.positive is not None:
        leaves = riskiest_first(tree.rates, leaves)
        rates = tree.rates[leaves]
        low, high = wilson_interval(rates, tree.sizes[leaves] / tree.decision.unit)
        risks = {"rate": rates, "low": low, "high": high, "lift": rates / (tree.rates[0] or 1)}
    answers = tree.answers[leaves]
    # A branch that no training row took is as sure as the node whose answer it repeats.
    evidence = np.where(tree.sizes[leaves] > 0, leaves, np.take(tree.parents, leaves))
    return pd.DataFrame(
        {
            "rule": rule_texts(tree, leaves),
            **risks,
            "prediction": tree.schema.classes[answers],
            "rows": tree.sizes[leaves],
            "confidence": tree.counts[evidence, answers] / tree.sizes[evidence],
            "probability": tree.probabilities[leaves, answers],
        },
        index=pd.Index(leaves, name="node"),
    )
