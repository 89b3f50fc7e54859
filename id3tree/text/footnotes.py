"""The small print under a tree."""

from collections.abc import Iterator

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
    if tree.has_class_weights:
        yield "Gains and answers use the class weights; the counts do not."
    if tree.origin.sizing and tree.origin.sizing.rare_class:
        yield (
            "A class is rare, so the tree is sized by log loss: read the risks, not just the "
            "answers."
        )
