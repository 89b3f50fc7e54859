"""Changes one node of a fitted tree, and records the user's decisions in the option `start`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from id3tree.data.frame import place_of
from id3tree.data.schema import Schema
from id3tree.engine.records import BLANK_NOTE, BLANK_SPLIT, GIVEN, GIVEN_LEAF, OTHER
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.planting import Planter
from id3tree.learners.post_pruning import pruned_by
from id3tree.text.read_outline import as_threshold
from id3tree.text.write_outline import outline_of
from id3tree.tree.outline import Step
from id3tree.tree.structure import Tree
from id3tree.tree.visits import Visit


def as_step(schema: Schema, column: Any, threshold: Any, groups: Any) -> Step:
    """The split that `model.split` was asked for."""
    step = Step(feature=(place := place_of(column, schema.names)))
    feature = schema.features[place]
    if feature.is_category and threshold is not None:
        raise ValueError(f"{column!r} holds categories, which take `groups` and not `threshold`.")
    if not feature.is_category and groups is not None:
        raise ValueError(f"{column!r} holds {feature.kind}s, which take `threshold`, not `groups`.")
    if threshold is not None:
        step.threshold, step.branches = as_threshold(threshold, feature), [Step(side=0)]
    if groups is not None and not (_is_list(groups) and (groups := list(groups))):
        raise ValueError('`groups` must list the values for each branch, as in [["a", "b"], "c"].')
    for group in groups or ():
        step.branches.append(branch := Step())
        for value in group if _is_list(group) else [group]:
            if value is None:
                branch.takes_missing = True
            elif (code := feature.code_of(value)) is None:
                raise ValueError(f"{column!r} has no value {value!r}.")
            else:
                branch.codes.append(code)
    return step


def _is_list(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def steered(tree: Tree, builder: TreeBuilder, visit: Visit, step: Step, grow: bool = True) -> Tree:
    """The tree with `step` at this node. The learner grows what lies below, and the rest stays."""
    _check_can_change(tree, visit.node)
    builder.origin, builder.decision = tree.origin, tree.decision
    planted = Planter(builder, tree).plant(step, visit)
    # A node's id does not depend on what lies below it. For now, all the rest counts as given.
    is_new = np.arange(len(planted)) == visit.node
    is_new[planted.children(visit.node)] = True
    is_held = (planted.notes["outcome"] != OTHER) & ~(is_new & planted.is_leaf & grow)
    held = planted.notes.copy()
    held["outcome"][is_held] = np.where(planted.is_leaf, GIVEN_LEAF, GIVEN)[is_held]
    builder.start = replace(planted, notes=held)
    grown = builder.learner.regrow(builder, tree)
    for pruning in tree.origin.prunings:
        grown = pruned_by(pruning, grown)

    notes, stack = grown.notes.copy(), [(0, 0)]
    while stack:
        old, new = stack.pop()
        if old != visit.node:
            notes[new] = planted.notes[old]
            stack += zip(planted.children(old), grown.children(new), strict=True)
    return _recorded(replace(grown, notes=notes))


def cut(tree: Tree, node: int) -> Tree:
    _check_can_change(tree, node)
    splits, notes = tree.splits.copy(), tree.notes.copy()
    splits[node], notes[node] = BLANK_SPLIT, BLANK_NOTE
    notes["outcome"][node] = GIVEN_LEAF
    return _recorded(replace(tree, splits=splits, notes=notes).renumbered())


def _check_can_change(tree: Tree, node: int) -> None:
    if tree.is_other(node):
        raise ValueError(
            f'Node {node} ends an "other" branch, which repeats the answer of node '
            f"{tree.parents[node]}. Split that node with `groups` to give its values a branch."
        )


def _recorded(tree: Tree) -> Tree:
    options = tree.origin.options | {"start": outline_of(tree)}
    return replace(tree, origin=tree.origin._replace(options=options)).without_untested_values()
