"""The small print under a tree."""

from collections.abc import Iterator

import numpy as np

from id3tree.text.words import class_name, literal, percent, series
from id3tree.tree.structure import NewValues, Tree

# By where new values go, and by whether missing values are shared and so need no mention.
_NO_BRANCH = {
    (NewValues.STOP, True): "A value with no branch gets that node's own answer.",
    (NewValues.STOP, False): "A new or missing value with no branch gets that node's own answer.",
    (NewValues.HEAVIER, True): "A value with no branch takes the branch with more rows.",
    (
        NewValues.HEAVIER,
        False,
    ): "A new or missing value with no branch takes the branch with more rows.",
}


def footnotes(tree: Tree) -> Iterator[str]:
    """Where the values go that no branch names, and how to read the answers."""
    tested = [tree.schema.features[feature] for feature in tree.tested]
    has_category = any(feature.is_category for feature in tested)
    if has_category and tree.new_values == NewValues.MISSING:
        yield "A missing or new value is shared among the branches by their rows."
    elif tree.shares_rows:
        yield "A missing value is shared among the branches by their rows."
    elif any(not feature.is_category and not feature.has_missing for feature in tested):
        if any(feature.has_missing for feature in tested):
            yield "A missing number takes the branch with more rows, unless a branch names it."
        else:
            yield "A missing number takes the branch with more rows."
    if has_category and tree.new_values != NewValues.MISSING:
        yield _NO_BRANCH[tree.new_values, tree.shares_rows]
    if thin := [str(node) for node in np.flatnonzero(tree.notes["n_thin"] * ~tree.is_leaf)]:
        yield f"At #{series(thin, most=6)}, it goes with the rarest values instead."
    if (costs := tree.decision.costs) is not None:
        if len(costs) == 2 and (by_answer := costs[[0, 1], [1, 0]] - costs.diagonal()).min() > 0:
            dear = int(by_answer.argmax())
            least = percent(by_answer[1 - dear] / by_answer.sum())
            yield (
                f"Under the costs, a leaf answers {class_name(tree, dear)} if its probability is "
                f"over {least}."
            )
        else:
            yield "Each leaf gives the answer of least expected cost."
    for column, sign in tree.decision.directions:
        watched = 1 if tree.decision.positive is None else tree.decision.positive
        label, name = class_name(tree, watched), literal(tree.schema.names[column])
        if column in tree.tested:
            yield (
                f"The probability of {label} never falls as {name} rises."
                if (sign > 0) == (watched == 1)
                else f"The probability of {label} never rises with {name}."
            )
    if tree.has_class_weights:
        yield "Gains and answers use the class weights; the counts do not."
    if tree.origin.sizing and tree.origin.sizing.rare_class:
        yield (
            "A class is rare, so the tree is sized by log loss: read the risks, not just the "
            "answers."
        )
