"""`id3tree gain`: the columns, ranked."""

from typing import Any

import pandas as pd

from id3tree.cli import console
from id3tree.cli.evaluate import records
from id3tree.cli.options import ColumnOptions, FileOptions
from id3tree.cli.outputs import check_outputs, check_suffix
from id3tree.cli.training import describe, load_data, make_table
from id3tree.data.schema import Feature
from id3tree.data.table import Table
from id3tree.explain.key import worksheet
from id3tree.explain.measures import rank_columns
from id3tree.explain.review import Review
from id3tree.impurity import ENTROPY, entropy, impurity
from id3tree.learners import ID3
from id3tree.text.document import Document
from id3tree.text.words import capitalised, impurity_symbol, literal, quantity, score_name, series
from id3tree.utils.language import numeral, speaking, tr

LONGEST_BAR = 24


def run(
    data: str,
    columns: ColumnOptions,
    layout: FileOptions,
    criterion: str,
    is_binary: bool,
    steps: bool,
    plot: str | None,
    lang: str,
    as_json: bool,
) -> None:
    check_outputs([data], plot)
    if plot is not None:
        from id3tree.plots.charts import FORMATS, save_gains

        check_suffix("--plot", plot, FORMATS)
    learner = ID3(
        criterion=criterion,
        splits="binary" if is_binary else "multiway",
        max_depth=1,
        identifiers="keep" if columns.keep_identifiers else "auto",
    )
    describe(table := make_table(load_data(data, columns, layout), columns, learner))
    with console.progress("Ranking"), speaking(lang):
        ranking = rank_columns(table, learner)
    if plot is not None:
        save_gains(ranking, plot, lang)
        console.note(f"Wrote {plot}.")
    with speaking(lang):
        working = str(worksheet(Review(learner.fit(table), table))) if steps else None
        text = _as_text(table, ranking, learner)
    if as_json:
        console.deliver_json(_as_json(table, ranking) | ({"steps": working} if steps else {}))
    else:
        console.show("\n\n".join(filter(None, [text, working])))


def _as_text(table: Table, ranking: pd.DataFrame, learner: ID3) -> str:
    criterion, scores = learner.split_criterion(), ranking.get("score", ranking["gain"])
    # An identifier's gain is an illusion, so it gets no bar.
    lengths = scores.mask(ranking.index.isin(table.schema.ignored), 0)
    beside = {tr("gain"): "gain"} if criterion.ratio else {tr("gain ratio"): "gain_ratio"}
    figures = {score_name(criterion): scores}
    figures |= {name: ranking[key] for name, key in beside.items() if criterion.impurity == ENTROPY}
    first, *others = ((capitalised(n), [numeral(x, ".4f") for x in f]) for n, f in figures.items())
    features = dict(zip(table.schema.names, table.schema.features, strict=True))
    columns = [
        (tr("Column"), [literal(name) for name in ranking.index]),
        first,
        ("", ["█" * round(LONGEST_BAR * each / (lengths.max() or 1)) for each in lengths]),
        *others,
        (tr("Best split"), [_split(features[name], row) for name, row in ranking.iterrows()]),
        (tr("Note"), ranking["note"].tolist()),
    ]
    header, cells = zip(*(each for each in columns if any(each[1]) or not each[0]), strict=True)
    page, before = Document(), impurity(criterion.impurity, table.totals)
    own = {"target": literal(table.schema.target), "value": before}
    page.say(
        tr("The entropy of {target} is {value:.4f} bits.", **own)
        if criterion.impurity == ENTROPY
        else tr("{symbol}({target}) is {value:.4f}.", symbol=impurity_symbol(criterion), **own)
    )
    align = "lrl" + "r" * len(others) + "ll"
    page.table(header, list(zip(*cells, strict=True)), align[: len(header)])
    return str(page)


def _split(feature: Feature, row: pd.Series) -> str:
    if groups := row.get("groups"):
        names = ([tr("missing") if v is None else literal(v) for v in each] for each in groups)
        return " | ".join(series(each, "or", most=4) for each in names)
    if pd.isna(cut := row["threshold"]) or feature.binary:
        return ""
    is_date = feature.kind == "date"
    return f"≤ {literal(cut).removesuffix(' 00:00:00') if is_date else quantity(feature, cut)}"


def _as_json(table: Table, ranking: pd.DataFrame) -> dict[str, Any]:
    return {
        "target": table.schema.target,
        "rows": float(table.weights.sum()),
        "entropy": entropy(table.totals),
        "set_aside": table.schema.ignored,
        "ranking": records(ranking),
    }
