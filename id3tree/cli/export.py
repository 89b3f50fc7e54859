"""`id3tree export`: a saved model in another form."""

from pathlib import Path
from tempfile import TemporaryDirectory

from id3tree.cli import console
from id3tree.cli.outputs import check_outputs, suffix_of
from id3tree.cli.spreadsheet import to_csv
from id3tree.export import model_file
from id3tree.export.python import to_python
from id3tree.export.rules import rules
from id3tree.plots.picture import Drawing, draw
from id3tree.plots.picture.extent import Depth
from id3tree.text.words import counted, literal, percent
from id3tree.tree.structure import Tree

SUFFIXES = {".sql": "sql", ".py": "python", ".txt": "rules", ".csv": "rules"}
SUFFIXES |= {f".{name}": name for name in ("svg", "png", "pdf", "dot")}


def run(model: str, to: str | None, output: str | None, dialect: str, depth: Depth) -> None:
    check_outputs([model], output)
    suffix = suffix_of(output)
    implied = SUFFIXES.get(suffix)
    if (to := to or implied) is None:
        raise ValueError(f"Say what to write: --to {'|'.join(dict.fromkeys(SUFFIXES.values()))}.")
    if implied not in (None, to) and suffix != ".txt":
        raise ValueError(f"--to {to} does not go with a file named {output!r}.")

    tree = model_file.load(model)
    match to:
        case "sql":
            from id3tree.export.sql import to_sql

            console.deliver(to_sql(tree, dialect), output)
        case "python":
            console.deliver(to_python(tree), output)
        case "rules" if suffix == ".csv":
            console.deliver(to_csv(rules(tree).reset_index()), output)
        case "rules" if output is None:
            console.show(_rule_list(tree))
        case "rules":
            console.deliver(_rule_list(tree), output)
        case _:
            console.deliver(_picture(tree, to, depth), output)


def _rule_list(tree: Tree) -> str:
    return "\n".join(
        f"IF {rule.rule} THEN {literal(rule.prediction)}  "
        f"({counted(rule.rows, 'row')}, confidence {percent(rule.confidence)})  [{rule.Index}]"
        for rule in rules(tree).itertuples()
    )


def _picture(tree: Tree, to: str, depth: Depth) -> str | bytes:
    with console.progress("Drawing"):
        picture = draw(Drawing(tree, depth))
        if to in ("svg", "dot"):
            return picture.svg if to == "svg" else picture.dot
        with TemporaryDirectory() as folder:
            picture.save(file := Path(folder, f"tree.{to}"))
            return file.read_bytes()
