"""The small print under a tree: only what this tree needs."""

from collections.abc import Iterator

import numpy as np

from id3tree.text.words import class_name, literal, percent, series
from id3tree.tree.structure import NewValues, Tree
from id3tree.utils.language import tr


def footnotes(tree: Tree) -> Iterator[str]:
    yield from _on_answers(tree)
    yield from _on_constraints(tree)
    yield from _on_other_values(tree)


def _on_answers(tree: Tree) -> Iterator[str]:
    rule = tree.decision
    if rule.positive is not None and tree.has_one_answer and len(tree) > 1:
        answer, watched = (class_name(tree, c) for c in (tree.answers[-1], rule.positive))
        yield tr(
            "Every leaf answers {answer}; they differ in their rate of {watched}.",
            answer=answer,
            watched=watched,
        )
    elif rule.costs is not None:
        by_class = rule.costs[[0, 1], [1, 0]] - rule.costs.diagonal()[:2]
        if len(rule.costs) == 2 and by_class.min() > 0:
            name, least = (
                class_name(tree, by_class.argmax()),
                percent(by_class.min() / by_class.sum()),
            )
            yield tr(
                "Under the costs, a leaf answers {name} if its probability is over {least}.",
                name=name,
                least=least,
            )
        else:
            yield tr("Each leaf gives the answer of least expected cost.")
    if tree.has_class_weights:
        yield tr("Gains and answers use the class weights; the counts do not.")


def _on_constraints(tree: Tree) -> Iterator[str]:
    watched = 1 if tree.decision.positive is None else tree.decision.positive
    for column, sign in tree.decision.directions:
        label, name = class_name(tree, watched), literal(tree.schema.names[column])
        if column in tree.tested and (sign > 0) == (watched == 1):
            yield tr(
                "The probability of {label} never falls as {name} rises.", label=label, name=name
            )
        elif column in tree.tested:
            yield tr("The probability of {label} never rises with {name}.", label=label, name=name)


def _on_other_values(tree: Tree) -> Iterator[str]:
    """Where the values go that no branch names."""
    tested = [tree.schema.features[feature] for feature in tree.tested]
    has_category = any(feature.is_category for feature in tested)
    has_silent_gap = any(not feature.is_category and not feature.has_missing for feature in tested)
    if has_category and tree.new_values == NewValues.MISSING:
        yield tr("A missing or new value is shared among the branches by their rows.")
    elif tree.shares_rows:
        yield tr("A missing value is shared among the branches by their rows.")
    elif has_silent_gap and not (has_category and tree.new_values == NewValues.HEAVIER):
        if any(feature.has_missing for feature in tested):
            yield tr("A missing number takes the branch with more rows, unless a branch names it.")
        else:
            yield tr("A missing number takes the branch with more rows.")
    if has_category and tree.new_values != NewValues.MISSING:
        yield _on_no_branch(tree)
    if thin := [f"#{node}" for node in np.flatnonzero(tree.notes["n_thin"] * ~tree.is_leaf)]:
        yield tr("At {nodes}, it goes with the rarest values instead.", nodes=series(thin, most=6))


def _on_no_branch(tree: Tree) -> str:
    """Missing values that are shared need no second mention."""
    if tree.new_values == NewValues.STOP and tree.shares_rows:
        return tr("A value with no branch gets that node's own answer.")
    if tree.new_values == NewValues.STOP:
        return tr("A new or missing value with no branch gets that node's own answer.")
    if tree.shares_rows:
        return tr("A value with no branch takes the branch with more rows.")
    return tr("A new or missing value with no branch takes the branch with more rows.")
