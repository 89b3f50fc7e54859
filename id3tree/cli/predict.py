"""`id3tree predict`: a table, with a saved model's answers added."""

from typing import Any

import numpy as np
import pandas as pd

from id3tree.cli import console
from id3tree.cli.options import FileOptions
from id3tree.cli.outputs import check_outputs, suffix_of
from id3tree.cli.spreadsheet import to_csv
from id3tree.cli.training import read_like
from id3tree.data.frame import Frame, listed
from id3tree.data.rows import NEW, read_rows
from id3tree.engine.route import cell
from id3tree.export import model_file
from id3tree.reading.grid import unused_name
from id3tree.text.branches import rule_texts
from id3tree.text.words import literal, rows_text
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import NewValues, Tree
from id3tree.utils.arrays import Array
from id3tree.utils.language import speaking, tr


def run(
    model: str, data: str, layout: FileOptions, output: str | None, why: bool, lang: str
) -> None:
    check_outputs([model, data], output)
    if suffix_of(output) in (".xlsx", ".xls", ".parquet", ".arff", ".tsv", ".json"):
        raise ValueError(f"Predictions are written as CSV, and {output!r} names another format.")
    tree = model_file.load(model)
    reading = read_like(tree, data, layout)

    with console.progress("Predicting"), speaking(lang):
        prediction = Prediction.of(tree, reading.table)
        prediction.warn_of_lost_columns()
        answers = tree.schema.classes.take(prediction.answers())
        names = [f"probability_{label}" for label in tree.schema.labels]
        columns = [("prediction", answers), *zip(names, prediction.probabilities().T, strict=True)]
        if why:
            columns += [("node", prediction.ends), ("rule", _reasons(prediction))]
        text = to_csv(_beside(reading.cells, columns))
    _count_new_values(tree, reading.table)
    console.deliver(text, output)


def _beside(cells: pd.DataFrame, columns: list[tuple[str, Any]]) -> pd.DataFrame:
    """The input's columns keep their names, and a new one whose name is taken gives way."""
    taken, added = set(cells.columns), {}
    for wanted, values in columns:
        if (name := unused_name(wanted, taken)) != wanted:
            console.note(f"There is a column {wanted!r} already, so the new one is {name!r}.")
        taken.add(name)
        added[name] = values
    return pd.concat([cells, pd.DataFrame(added, index=cells.index)], axis=1)


def _reasons(prediction: Prediction) -> Array:
    """Each row's rule. A row that ends at a test, and not in a leaf, is told why."""
    tree, reached = prediction.tree, np.unique(prediction.ends).tolist()
    stopped, shared = np.empty((2, len(tree)), object)
    for node, rule in zip(reached, rule_texts(tree, reached), strict=True):
        stopped[node] = rule
        if not tree.is_leaf[node]:
            own = {"name": literal(tree.feature(node).name), "node": node}
            stopped[node] = tr("{name} has no branch for this row, so node {node} answers", **own)
            shared[node] = (
                tr("{name} is missing or new, so the row is shared among the branches", **own)
                if tree.new_values == NewValues.MISSING
                else tr("{name} is missing, so the row is shared among the branches", **own)
            )
            for texts in (stopped, shared) if node else ():
                texts[node] = tr("{rule}; then {reason}", rule=rule, reason=texts[node])
    reasons, rows = stopped[prediction.ends], prediction.shared()
    reasons[rows] = shared[prediction.ends[rows]]
    return reasons


def _count_new_values(tree: Tree, table: pd.DataFrame) -> None:
    features = tree.schema.features
    places = [place for place in tree.tested if features[place].is_category]
    rows = read_rows(Frame(table), tree.schema, places)
    is_new = {features[p].name: cell(rows, np.arange(len(table)), p) == NEW for p in places}
    if names := [name for name, found in is_new.items() if found.any()]:
        n_rows = int(np.any(list(is_new.values()), axis=0).sum())
        console.note(
            f"{rows_text(n_rows)} of {len(table):,} had a value that the model never saw, "
            f"in {listed(names)}."
        )
