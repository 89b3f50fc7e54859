"""Why one row gets its answer."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from id3tree.data.frame import Frame
from id3tree.data.rows import find_columns, one_row
from id3tree.engine.records import SHARED
from id3tree.engine.route import cell
from id3tree.text.branches import Labels
from id3tree.text.document import Document
from id3tree.text.words import (
    class_name,
    count,
    counted,
    literal,
    percent,
    quantity,
    series,
    tied_classes,
)
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Floats, top
from id3tree.utils.checks import check_whole
from id3tree.utils.language import numeral, tr

MOST_CLASSES = 6


def explain_row(tree: Tree, row: Any, digits: int = 4) -> Document:
    check_whole("digits", digits, least=0)
    frame = one_row(row)
    prediction = Prediction.of(tree, frame)
    parts = prediction.parts()
    shares, answer = prediction.probabilities()[0], prediction.answers()[0]
    classes = top(shares, MOST_CLASSES)
    is_shared = len(prediction.shared()) > 0

    labels, steps, remarks, ends = Labels(tree), [], [], []
    for node in (node for node in tree.walk() if parts[node]):
        seen = "" if node == 0 else _cell_text(tree, tree.parents[node], frame, prediction)
        steps.append(
            [
                str(node),
                seen,
                labels.text(node, 6),
                *[numeral(parts[node], f".{digits}f")] * is_shared,
                count(tree.sizes[node]),
                *(numeral(share, f".{digits}f") for share in tree.probabilities[node, classes]),
            ]
        )
        taken = [child for child in tree.children(node) if parts[child]]
        if not taken:
            ends.append(tree.parents[node] if tree.is_other(node) else node)
        if not tree.is_leaf[node] and (remark := _remark(tree, node, taken, frame, prediction)):
            remarks.append(remark)

    page = Document()
    page.heading(tr("Prediction: {answer}", answer=class_name(tree, answer)), 1)
    header = [
        tr("Node"),
        tr("This row"),
        tr("Branch"),
        *[tr("Part of row")] * is_shared,
        tr("Rows"),
    ]
    page.table([*header, *(f"P({class_name(tree, place)})" for place in classes)], steps, "rll")
    for remark in remarks:
        page.say(remark)
    page.say(*_conclusion(tree, shares, answer, digits))
    if is_shared:
        page.say(tr("That is the sum of each end's probability times its part of the row."))
    ids = series([str(end) for end in ends], most=8)
    evidence = counted(tree.sizes[np.unique(ends)].sum(), "training row", "training rows")
    page.say(
        tr("It rests on {rows} at nodes {nodes}.", rows=evidence, nodes=ids)
        if len(ends) > 1
        else tr("It rests on {rows} at node {node}.", rows=evidence, node=ids),
        *_adjustments(tree),
    )
    return page


def _conclusion(tree: Tree, shares: Floats, answer: int, digits: int) -> Iterator[str]:
    name, chance = class_name(tree, answer), numeral(shares[answer], f".{digits}f")
    yield tr("The answer is {answer}, with probability {p}.", answer=name, p=chance)
    if tie := tied_classes(tree, shares):
        yield tr("{classes} tie, and the first class is taken.", classes=tie)


def _adjustments(tree: Tree) -> Iterator[str]:
    """Why the probabilities are not simply the shares of those rows."""
    if tree.has_class_weights:
        yield tr("The probabilities count each row by its class's weight.")
    if tree.decision.costs is not None:
        yield tr("The answer is the one of least expected cost.")
    if tree.decision.directions:
        yield tr("Leaves whose probabilities would break a monotonic constraint are pooled.")
    if tree.decision.shrinkage:
        yield tr(
            "Each node's probabilities include {rows} with its parent's, so that few rows never "
            "make a certainty.",
            rows=counted(tree.decision.shrinkage, "imaginary row", "imaginary rows"),
        )
    elif tree.decision.smoothing:
        yield tr(
            "The probabilities include one imaginary row, spread over the classes, so that few "
            "rows never make a certainty."
        )


def _given(tree: Tree, node: int, frame: Frame) -> Any:
    """The cell that a node tests, as the user gave it, or None if it is empty."""
    places = find_columns(frame, tree.schema, tree.tested)
    column = frame.column(places[tree.tested.index(tree.splits["feature"][node])])
    return None if pd.isna(column)[0] else column[0]


def _cell_text(tree: Tree, node: int, frame: Frame, prediction: Prediction) -> str:
    feature, given = tree.feature(node), _given(tree, node, frame)
    if given is None:
        return tr("{name} is empty", name=literal(feature.name))
    value = cell(prediction.rows, 0, tree.splits["feature"][node])
    return (
        f"{literal(feature.name)} = "
        f"{literal(given) if feature.is_category else quantity(feature, value)}"
    )


def _remark(tree: Tree, node: int, taken: list[int], frame: Frame, prediction: Prediction) -> str:
    """What happened at a test, if the row's value is missing or has no branch of its own."""
    feature, given, split = tree.feature(node), _given(tree, node, frame), tree.splits[node]
    name, code = literal(feature.name), feature.code_of(given) if feature.is_category else None
    at = {"node": node, "name": name, "value": literal(given)}
    if given is None:
        cause = tr("At node {node} the cell for {name} is empty.", **at)
    elif feature.binary and given not in (0, 1):
        return tr(
            "At node {node} {name} is neither 0 nor 1, so it is compared with {threshold}.",
            threshold=quantity(feature, split["threshold"]),
            **at,
        )
    elif feature.is_category and code is None:
        cause = tr("At node {node} {name} is {value}, a value that training never saw.", **at)
    elif feature.is_category and code not in tree.routes_of(node)["value"]:
        cause = tr("At node {node} {name} is {value}, which has no branch of its own here.", **at)
    else:
        return ""
    is_shared = split["missing"] == SHARED and np.isnan(cell(prediction.rows, 0, split["feature"]))
    return f"{cause} {_what_follows(tree, node, taken, is_shared, given is None)}"


def _what_follows(tree: Tree, node: int, taken: list[int], is_shared: bool, is_empty: bool) -> str:
    if is_shared:
        shares = [
            tr("{share} to node {node}", share=percent(tree.fractions[child]), node=child)
            for child in taken
        ]
        return tr(
            "So the row is shared as the training rows were: {shares}.",
            shares=series(shares, most=6),
        )
    if not taken or tree.is_other(taken[0]):
        return tr("So the row gets that node's own answer.")
    if is_empty and tree.feature(node).has_missing:
        return tr("So the row takes the branch that the tree has for missing values.")
    if tree.notes["n_thin"][node]:
        return tr("So the row goes with the rarest values.")
    return tr("So the row takes the branch with more training rows.")
