"""`id3tree export`: a saved model in another form."""

from typing import NamedTuple

from id3tree.cli import console
from id3tree.cli.outputs import check_outputs, suffix_of
from id3tree.cli.spreadsheet import to_csv
from id3tree.cli.training import class_named
from id3tree.export import model_file
from id3tree.export.python import to_python
from id3tree.export.rules import rules
from id3tree.plots.picture import Drawing, draw
from id3tree.plots.picture.extent import Depth
from id3tree.text.footnotes import footnotes
from id3tree.text.words import (
    class_name,
    interval_text,
    literal,
    percent,
    rate,
    rows_text,
)
from id3tree.tree.structure import Tree
from id3tree.utils.language import numeral, speaking, tr

SUFFIXES = {".sql": "sql", ".py": "python", ".txt": "rules", ".csv": "rules"}
SUFFIXES |= {f".{name}": name for name in ("svg", "png", "pdf", "dot")}


class Sql(NamedTuple):
    dialect: str
    output: str
    label: str | None


def run(
    model: str, to: str | None, output: str | None, sql: Sql, depth: Depth, style: str, lang: str
) -> None:
    check_outputs([model], output)
    suffix = suffix_of(output)
    implied = SUFFIXES.get(suffix)
    if (to := to or implied) is None:
        raise ValueError(f"Say what to write: --to {'|'.join(dict.fromkeys(SUFFIXES.values()))}.")
    if implied not in (None, to) and suffix != ".txt":
        raise ValueError(f"--to {to} does not go with a file named {output!r}.")

    if to != "sql" and (sql.output != "class" or sql.label):
        raise ValueError("--output-value and --label go only with SQL.")

    tree = model_file.load(model)
    match to:
        case "sql":
            from id3tree.export.sql import to_sql

            label = sql.label and class_named(sql.label, tree.schema.labels)
            console.deliver(to_sql(tree, sql.dialect, sql.output, label), output)
        case "python":
            console.deliver(to_python(tree), output)
        case "rules":
            with speaking(lang):
                text = to_csv(rules(tree).reset_index()) if suffix == ".csv" else _rule_list(tree)
            if output is None:
                console.show(text)
            else:
                console.deliver(text, output)
        case _:
            with speaking(lang):
                console.deliver(_picture(tree, to, depth, style), output)


def _rule_list(tree: Tree) -> str:
    lines = []
    for rule in rules(tree).itertuples():
        rows, answer = rows_text(rule.rows), literal(rule.prediction)
        if tree.decision.positive is None:
            then = f"{answer}  ({rows}, {tr('Confidence').lower()} {percent(rule.confidence)})"
        else:
            then = (
                f"{rate(rule.rate)} {class_name(tree, tree.decision.positive)}"
                + f" → {answer}" * (not tree.has_one_answer)
            )
            interval = f"{tr('95% interval')} {interval_text(rule.low, rule.high)}"
            then += f"  ({rows}, {interval}, {tr('Lift').lower()} {numeral(rule.lift, '.1f')})"
        lines.append(tr("IF {rule} THEN {then}", rule=rule.rule, then=then) + f"  [{rule.Index}]")
    notes = list(footnotes(tree))
    return "\n".join([*lines, "", *notes] if notes else lines)


def _picture(tree: Tree, to: str, depth: Depth, style: str) -> str | bytes:
    with console.progress("Drawing"):
        picture = draw(Drawing(tree, depth, style=style))
        if to in ("svg", "dot"):
            return picture.svg if to == "svg" else picture.dot
        return picture.to_bytes(to)
