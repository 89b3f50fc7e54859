"""Each leaf's rate on new rows, and how those rows differ from the training rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from id3tree.data.frame import Frame
from id3tree.data.rows import NEW, read_rows
from id3tree.engine.route import cell
from id3tree.text.branches import rule_texts
from id3tree.text.document import Document
from id3tree.text.words import count, interval_text, literal, percent, rate
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Array, FloatGrid, Floats
from id3tree.utils.language import numeral, tr

Z_95 = 1.959963984540054
# By custom, a population stability index above this is a large shift.
LARGE_SHIFT = 0.25
# A change in a column's share of missing or new values that is worth a sentence.
NOTABLE = 0.1
LEAVES, MOST_SEGMENTS = "(leaves)", 20


def wilson_interval(rates: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """The 95% interval for each rate. It is 0 to 1 where there are no rows.

    >>> np.round(wilson_interval(np.array(0.2), np.array(10.0)), 4).tolist()
    [0.0567, 0.5098]
    """
    rates = np.nan_to_num(rates)
    middle = rates * rows + Z_95**2 / 2
    spread = Z_95 * np.sqrt(rows * rates * (1 - rates) + Z_95**2 / 4)
    low, high = (np.clip((middle + sign * spread) / (rows + Z_95**2), 0, 1) for sign in (-1, 1))
    return low, high


def riskiest_first(rates: Floats, leaves: Array) -> Array:
    return leaves[np.argsort(-rates[leaves].round(12), kind="stable")]


def find_segments(tree: Tree, ended: FloatGrid) -> pd.DataFrame:
    """`ended` counts the new rows that end at each node. Training's rates give the order."""
    rows, positive = ended.sum(axis=1), tree.decision.positive
    if positive is None and len(tree.schema.classes) != 2:
        hits = rows - ended[np.arange(len(tree)), tree.answers]
        trained = 1 - tree.rates
    elif positive is None:
        hits, trained = ended[:, 1], np.where(tree.answers == 1, tree.rates, 1 - tree.rates)
    else:
        hits, trained = ended[:, positive], tree.rates
    is_segment = (tree.is_leaf & (tree.sizes > 0)) | (rows > 1e-9 * rows.sum())
    nodes = riskiest_first(trained, np.array([node for node in tree.walk() if is_segment[node]]))
    rows, hits, texts = rows[nodes], hits[nodes], rule_texts(tree, nodes)
    rates, all_hits = hits / np.where(rows > 0, rows, np.nan), hits.sum() or np.nan
    low, high = wilson_interval(rates, rows)
    figures = {"rows": rows, "rate": rates, "low": low, "high": high}
    figures |= {"lift": rates * rows.sum() / all_hits, "captured": hits.cumsum() / all_hits}
    return pd.DataFrame(
        {"rule": texts, **figures, "training_rate": trained[nodes]}, pd.Index(nodes, name="node")
    )


def write_segments(page: Document, segments: pd.DataFrame, name: str) -> None:
    lines = [
        [
            str(each.Index),
            count(each.rows),
            rate(each.rate),
            interval_text(each.low, each.high),
            numeral(each.lift, ".1f"),
            percent(each.captured),
            rate(each.training_rate),
            each.rule,
        ]
        for each in segments.dropna()[:MOST_SEGMENTS].itertuples()
    ]
    if lines:
        page.table(
            [
                tr("Node"),
                tr("Rows"),
                name,
                tr("95% interval"),
                tr("Lift"),
                tr("Captured"),
                tr("In training"),
                tr("Rule"),
            ],
            lines,
            "rrrrrrrl",
        )
    if len(segments.dropna()) > MOST_SEGMENTS:
        page.say(
            tr(
                "These are the riskiest {some} of {all:,} segments.",
                some=MOST_SEGMENTS,
                all=len(segments),
            )
        )


def find_drift(tree: Tree, frame: Frame, weights: Floats, ended: FloatGrid) -> pd.DataFrame:
    """A first row for the leaves' shares, and then one for each column that the tree tests."""
    now, then = ended.sum(axis=1), tree.sizes * tree.is_leaf
    used = (now > 1e-9 * now.sum()) | (then > 0)
    # An empty leaf counts as half a row, since the index takes a logarithm.
    now, then = (
        np.where(n[used] > 0, n[used], min(0.5, n.sum() / 1000)) / n.sum() for n in (now, then)
    )
    found = [[float((now - then) @ np.log(now / then)), np.nan, np.nan, np.nan]]
    rows = read_rows(frame, tree.schema, tree.tested)
    for place in tree.tested:
        cells, feature = cell(rows, np.arange(frame.n_rows), place), tree.schema.features[place]
        missing, new = (
            np.average(each, weights=weights)
            for each in (np.isnan(cells), (cells == NEW) & feature.is_category)
        )
        # A version 1 model knows only whether a column had missing values.
        is_recorded = feature.notation or not feature.has_missing
        found.append([np.nan, missing, feature.missing_share if is_recorded else np.nan, new])
    names = pd.Index(
        [LEAVES, *(tree.schema.names[f] for f in tree.tested)], name="column", tupleize_cols=False
    )
    drift = pd.DataFrame(found, names, ["psi", "missing", "training_missing", "new"])
    drift.attrs["leaves"] = int(used.sum())
    return drift


def drift_sentences(drift: pd.DataFrame | None, n_rows: float) -> Iterator[str]:
    if drift is None:
        return
    # Chance alone gives an index of about (leaves - 1) / rows.
    if (psi := drift["psi"].iloc[0]) > LARGE_SHIFT + 3 * drift.attrs["leaves"] / n_rows:
        yield tr(
            "These rows fall among the leaves quite unlike the training rows (PSI {psi:.2f}).",
            psi=psi,
        )
    for each in drift.iloc[1:].itertuples():
        if abs(each.missing - each.training_missing) >= NOTABLE + n_rows**-0.5:
            yield tr(
                "{name} is missing in {now} of them, against {then} in training.",
                name=literal(each.Index),
                now=percent(each.missing),
                then=percent(each.training_missing),
            )
        if each.new >= NOTABLE:
            yield tr(
                "{name} has a value that training never saw in {share} of them.",
                name=literal(each.Index),
                share=percent(each.new),
            )
