"""`id3tree evaluate`: a saved model's scores on rows that it never saw."""

from typing import Any

import pandas as pd

from id3tree.cli import console
from id3tree.cli.options import ColumnOptions, FileOptions
from id3tree.cli.training import load_test_data
from id3tree.evaluation.held_out import evaluate
from id3tree.evaluation.scores import Evaluation
from id3tree.export import model_file
from id3tree.utils.language import speaking

SCORES = ("accuracy", "baseline", "log_loss", "auc", "lift", "cost", "baseline_cost")


def run(
    model: str, data: str, layout: FileOptions, columns: ColumnOptions, lang: str, as_json: bool
) -> None:
    tree = model_file.load(model)
    rows = load_test_data(tree, data, columns, layout)
    with speaking(lang):
        found = evaluate(tree, *rows)
    if as_json:
        console.deliver_json(as_dict(found))
    else:
        console.show(str(found))


def scores_of(found: Evaluation | None) -> dict[str, Any]:
    return {name: found and getattr(found, name) for name in SCORES}


def as_dict(found: Evaluation) -> dict[str, Any]:
    tables = {name: records(getattr(found, name)) for name in ("by_class", "segments", "drift")}
    confusion = found.confusion.to_numpy().tolist()
    return {"rows": found.n_rows, **scores_of(found), "confusion": confusion, **tables}


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """For JSON, which has no NaN."""
    table = table.reset_index().astype(object)
    return table.where(table.notna(), None).to_dict("records")
