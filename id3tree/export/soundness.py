"""Checks a tree that came from a file. The kernels trust every index that they are given."""

from typing import Any, get_args

import numpy as np

from id3tree.data.schema import Kind, Schema
from id3tree.engine.records import (
    COST_COMPLEXITY,
    LEAF,
    NOT_SIGNIFICANT,
    OTHER,
    OUTCOMES,
    OVER_BUDGET,
    PRUNED,
    SHARED,
    STOP,
)
from id3tree.learners.post_pruning import METHODS
from id3tree.tree.structure import NewValues, Tree
from id3tree.utils import limits
from id3tree.utils.arrays import Array

# The years 1 to 9999, in microseconds from 1970.
FIRST_DATE, LAST_DATE = -62_135_596_800e6, 253_402_300_799e6


def require(holds: Any, fault: str) -> None:
    if not np.all(holds):
        raise ValueError(fault)


def check_tree(tree: Tree) -> None:
    """Raise a ValueError that names the first fault. Each step relies on those before it."""
    _check_schema(tree.schema)
    _check_shape(tree)
    _check_tests(tree)
    _check_routes(tree)
    _check_counts(tree)
    _check_notes(tree)


def _within(values: Array, low: Any, stop: Any) -> Array:
    return (low <= values) & (values < stop)


def _check_schema(schema: Schema) -> None:
    limits.check(len(schema.features), limits.MAX_COLUMNS, "columns")
    limits.check(len(schema.classes), limits.MAX_CLASSES, "classes")
    require(0 < len(schema.labels) == len(set(schema.labels)), "the classes are absent or repeat")
    require(0 < len(schema.names) == len(set(schema.names)), "the columns are absent or repeat")
    require(isinstance(schema.target, str | None), "the target's name must be text")
    markers = [*(schema.layout.gap_markers or ()), *schema.layout.positions]
    require(
        set(map(type, markers)) <= {str},
        "the markers of missing values and the positions must be text",
    )
    flags = [schema.named, schema.layout.decimal_comma]
    for feature in schema.features:
        require(feature.kind in get_args(Kind), f"column {feature.name!r} is of no known kind")
        limits.check(len(feature.values), limits.MAX_VALUES, "values in a column")
        n_different = len(feature.codes.keys() - {None}) * feature.is_category
        require(len(feature.values) == n_different, f"column {feature.name!r} has wrong values")
        flags += [
            feature.ordered,
            feature.has_missing,
            feature.ignored,
            feature.utc,
            feature.binary,
        ]
        require(0 <= feature.missing_share <= 1, "a share of missing values is absurd")
        if notation := feature.notation:
            texts = [
                notation.unit,
                notation.date_order,
                *(t for pair in notation.spellings for t in pair),
            ]
            is_sound = set(map(type, texts)) == {str} and notation.century in (
                None,
                *range(0, 9901, 10),
            )
            require(is_sound, f"column {feature.name!r} has a wrong notation")
    require([isinstance(flag, bool) for flag in flags], "a flag is neither true nor false")


def _check_shape(tree: Tree) -> None:
    n_nodes, n_children = len(tree), tree.splits["n_children"]
    limits.check(n_nodes, limits.MAX_NODES, "nodes")
    require((n_children == 0) | _within(n_children, 2, n_nodes), "a node has impossible children")
    require(n_children.sum(dtype=np.int64) == n_nodes - 1, "the nodes do not make one tree")
    require(tree.splits["first_child"] > np.arange(n_nodes), "the nodes make a cycle")
    limits.check(tree.depths[-1], limits.MAX_DEPTH, "levels in the tree")


def _check_tests(tree: Tree) -> None:
    features, leaves = tree.schema.features, tree.splits[tree.is_leaf]
    require((leaves["feature"] == LEAF) & (leaves["n_routes"] == 0), "a leaf has a test")
    tests = tree.splits[~tree.is_leaf]
    require(_within(tests["feature"], 0, len(features)), "a node tests an unknown column")
    require([not features[place].ignored for place in tree.tested], "a node tests an identifier")
    for name, least in (("missing", SHARED), ("other", STOP)):
        require(_within(tests[name], least, tests["n_children"]), f"{name!r} is not a branch")
    must_share = tree.shares_rows or tree.new_values == NewValues.MISSING
    require((tests["missing"] == SHARED) == must_share, "only some tests share their rows")

    kinds = np.array([feature.kind for feature in features])[tests["feature"]]
    require(np.isnan(tests["threshold"][kinds == "category"]), "a category has a threshold")
    cuts = tests[kinds != "category"]
    require((cuts["n_children"] == 2) & (cuts["n_routes"] == 0), "a threshold needs two branches")
    require(cuts["threshold"] > -np.inf, "a threshold is absent")
    require((cuts["threshold"] < np.inf) | (cuts["missing"] == 1), "a threshold divides nothing")
    dates = tests["threshold"][kinds == "date"]
    require(_within(dates, FIRST_DATE, LAST_DATE) | np.isinf(dates), "a date is out of range")


def _check_routes(tree: Tree) -> None:
    splits, values = tree.splits, tree.routes["value"]
    require(splits["n_routes"].sum(dtype=np.int64) == len(values), "the routes do not add up")
    owners = np.repeat(np.arange(len(tree)), splits["n_routes"])
    n_values = np.array([len(feature.values) for feature in tree.schema.features])
    require(_within(values, 0, n_values[splits["feature"][owners]]), "a route has an unknown value")
    n_branches = splits["n_children"][owners]
    require(_within(tree.routes["branch"], 0, n_branches), "a route has an unknown branch")
    require((np.diff(values) > 0) | (np.diff(owners) > 0), "a node's routes are out of order")


def _check_counts(tree: Tree) -> None:
    counts, n_classes, most = tree.counts, len(tree.schema.classes), 2 * limits.MAX_TOTAL_WEIGHT
    require(counts.shape == (len(tree), n_classes), "each node needs a count for each class")
    require(_within(counts, 0, most), "a count is negative or absurd")
    require(tree.sizes[0] > 0 and tree.sizes[~tree.is_leaf].all(), "a node has no rows")
    below = np.bincount(tree.parents[1:], tree.sizes[1:], len(tree))
    adds_up = np.isclose(below, tree.sizes, rtol=1e-6, atol=1e-9 * tree.sizes[0])
    require(adds_up | tree.is_leaf, "a node's branches do not add up to its rows")
    weights = tree.decision.class_weight
    require(weights.shape == (n_classes,), "each class needs a weight")
    require(_within(weights, 0, most) & weights.any(), "a class weight is negative or absurd")
    require(0 < tree.decision.unit <= 1, "'unit' must be above 0 and at most 1")
    rule = tree.decision
    require(_within(np.array([rule.smoothing, rule.shrinkage]), 0, most), "the smoothing is absurd")
    require(
        rule.positive is None or (type(rule.positive) is int and 0 <= rule.positive < n_classes),
        "'positive' is not a class",
    )
    if rule.costs is not None:
        require(rule.costs.shape == (n_classes, n_classes), "each pair of classes needs a cost")
        require(_within(rule.costs, 0, most) & rule.costs.any(), "a cost is negative or absurd")
    require(not rule.directions or tree.splits["n_children"] <= 2, "directions need two-way splits")
    for column, sign in rule.directions:
        is_sign = type(column) is type(sign) is int and abs(sign) == 1 and n_classes == 2
        require(is_sign, "a direction is wrong")


def _check_notes(tree: Tree) -> None:
    notes = tree.notes
    require(len(notes) == len(tree), "each node needs a note")
    for name in ("rival", "removed"):
        require(_within(notes[name], -1, len(tree.schema.features)), f"{name!r} is not a column")
    require(np.isfinite(notes["gain"]), "a gain is absent")
    others = np.flatnonzero(notes["outcome"] == OTHER)
    require((others > 0) & tree.is_leaf[others], "an 'other' branch must end in a leaf")
    for outcome, option in ((PRUNED, "confidence"), (OVER_BUDGET, "max_leaf_nodes")):
        require(
            option in tree.origin.options or notes["outcome"] != outcome, f"{option!r} is absent"
        )
    for method, alpha, is_validated in tree.origin.prunings:
        is_sound = method in METHODS and 0 <= alpha < np.inf and isinstance(is_validated, bool)
        require(is_sound, "a pruning is of no known kind")
    for outcome in (COST_COMPLEXITY, NOT_SIGNIFICANT):
        methods = [each.method for each in tree.origin.prunings]
        require(OUTCOMES[outcome] in methods or notes["outcome"] != outcome, "a pruning is absent")
    if sizing := tree.origin.sizing:
        require(sizing.objective in ("accuracy", "cost", "log_loss"), "the objective is unknown")
        figures = [isinstance(figure, int | float) for figure in sizing[1:]]
        require(figures, "the sizing's figures must be numbers")
