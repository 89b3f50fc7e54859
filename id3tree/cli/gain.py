"""`id3tree gain`: the columns, ranked."""

from typing import Any

import pandas as pd

from id3tree.cli import console
from id3tree.cli.evaluate import records
from id3tree.cli.options import ColumnOptions, FileOptions
from id3tree.cli.outputs import check_outputs, check_suffix
from id3tree.cli.training import describe, load_data, make_table
from id3tree.data.table import Table
from id3tree.explain.measures import rank_columns
from id3tree.explain.review import Review
from id3tree.explain.worksheet import worksheet
from id3tree.impurity import entropy
from id3tree.learners import ID3
from id3tree.text.document import Document
from id3tree.text.words import literal

LONGEST_BAR = 24


def run(
    data: str,
    columns: ColumnOptions,
    layout: FileOptions,
    steps: bool,
    plot: str | None,
    as_json: bool,
) -> None:
    check_outputs([data], plot)
    if plot is not None:
        from id3tree.plots.charts import FORMATS, save_gains

        check_suffix("--plot", plot, FORMATS)
    learner = ID3(max_depth=1, identifiers="keep" if columns.keep_identifiers else "auto")
    describe(table := make_table(load_data(data, columns, layout), columns, learner))
    with console.progress("Ranking"):
        ranking = rank_columns(table, learner)
    if plot is not None:
        save_gains(ranking, plot)
        console.note(f"Wrote {plot}.")
    working = str(worksheet(Review(learner.fit(table), table))) if steps else None
    if as_json:
        console.deliver_json(_as_json(table, ranking) | ({"steps": working} if steps else {}))
    else:
        console.show("\n\n".join(filter(None, [_as_text(table, ranking), working])))


def _as_text(table: Table, ranking: pd.DataFrame) -> str:
    # An identifier's gain is an illusion, so it gets no bar.
    gains = ranking["gain"].mask(ranking.index.isin(table.schema.ignored), 0)
    binary = {feature.name for feature in table.schema.features if feature.binary}
    cells = {
        "Column": [literal(name) for name in ranking.index],
        "Gain": [f"{gain:.4f}" for gain in ranking["gain"]],
        "": ["█" * round(LONGEST_BAR * gain / (gains.max() or 1)) for gain in gains],
        "Gain ratio": [f"{ratio:.4f}" for ratio in ranking["gain_ratio"]],
        "Split": [
            "" if pd.isna(cut) or name in binary else f"≤ {_cut(cut)}"
            for name, cut in ranking["threshold"].items()
        ],
        "Note": ranking["note"].tolist(),
    }
    header = [name for name, column in cells.items() if any(column) or not name]
    page = Document()
    page.say(f"The entropy of {literal(table.schema.target)} is {entropy(table.totals):.4f} bits.")
    rows = list(zip(*(cells[name] for name in header), strict=True))
    page.table(header, rows, "lrlrll"[: len(header)])
    return str(page)


def _cut(threshold: Any) -> str:
    return literal(threshold).removesuffix(" 00:00:00")


def _as_json(table: Table, ranking: pd.DataFrame) -> dict[str, Any]:
    return {
        "target": table.schema.target,
        "rows": float(table.weights.sum()),
        "entropy": entropy(table.totals),
        "set_aside": table.schema.ignored,
        "ranking": records(ranking),
    }
