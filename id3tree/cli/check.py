"""`id3tree check`: marks for one answer, or for a folder of them."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from id3tree.cli import console
from id3tree.cli.learning import learner_settings, make_learner
from id3tree.cli.options import Algorithm, ColumnOptions, FileOptions, LearnerOptions
from id3tree.cli.outputs import check_outputs, check_suffix
from id3tree.cli.spreadsheet import to_csv
from id3tree.cli.training import describe, load_data, make_table
from id3tree.data.table import Table
from id3tree.explain.marking import mark
from id3tree.explain.slips import described
from id3tree.learners import ID3
from id3tree.reading.encoding import decode
from id3tree.text.document import Document
from id3tree.text.words import literal
from id3tree.utils import limits
from id3tree.utils.language import speaking, tr


def run(
    data: str,
    answers: list[str],
    options: LearnerOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    output: str | None,
    lang: str,
    as_json: bool,
) -> None:
    if options.algorithm not in (Algorithm.auto, Algorithm.id3):
        raise ValueError("Answers are marked against ID3, so check takes no other --algorithm.")
    check_suffix("-o", output, (".csv",))
    files = list(_files(answers, [data, output]))
    check_outputs([data, *map(str, files)], output)
    training = load_data(data, columns, layout)
    learner = make_learner(ID3, learner_settings(options, columns, training.y.unique().tolist()))
    assert isinstance(learner, ID3)
    describe(table := make_table(training, columns, learner))

    with speaking(lang):
        is_alone = len(answers) == 1 and not os.path.isdir(answers[0])
        if is_alone and output is None and not as_json:
            console.show(str(mark(learner, table, _text(files[0]))))
            return
        marks = [_marks(learner, table, file) for file in files]
        if output is not None:
            lines = [each | {"remarks": " ".join(each["remarks"])} for each in marks]
            console.deliver(to_csv(pd.DataFrame(lines)), output)
        if as_json:
            console.deliver_json({"answers": marks})
        else:
            console.show(_as_text(marks))


def _files(names: list[str], not_answers: list[str | None]) -> Iterator[Path]:
    """The table and an earlier run's marks may lie among the answers."""
    passed_over = {os.path.realpath(name) for name in not_answers if name}
    for name in names:
        if not (path := Path(name).expanduser()).exists():
            raise ValueError(f"There is no file or folder {name!r}.")
        found = [path]
        if path.is_dir():
            found = [
                each
                for each in sorted(path.rglob("*"))
                if each.is_file()
                and os.path.realpath(each) not in passed_over
                and not any(part.startswith(".") for part in each.relative_to(path).parts)
            ]
        if not found:
            raise ValueError(f"The folder {name!r} holds no answers.")
        yield from found


def _text(file: Path) -> str:
    limits.check(file.stat().st_size, limits.MAX_ANSWER_BYTES, "bytes in an answer")
    if file.suffix.lower() in (".pdf", ".doc", ".docx", ".odt", ".rtf", ".png", ".jpg", ".jpeg"):
        raise ValueError(f"An answer must be plain text, and this is {file.suffix}.")
    return decode(file.read_bytes(), None, []).decode()


def _marks(learner: ID3, table: Table, file: Path) -> dict[str, Any]:
    """An answer that cannot be read is neither right nor wrong, and holds up no other."""
    names = "correct", "has_tree", "node", "slip", "remarks"
    try:
        found = mark(learner, table, _text(file))
    except (ValueError, OSError) as error:
        return {"answer": str(file), **dict.fromkeys(names), "remarks": [str(error)]}
    return {"answer": str(file), **{name: getattr(found, name) for name in names}}


def _as_text(marks: list[dict[str, Any]]) -> str:
    page, results = Document(), {True: tr("correct"), False: tr("wrong"), None: tr("unreadable")}
    rows = [
        [
            literal(each["answer"]),
            results[each["correct"]] + f", {tr('no tree')}" * (each["has_tree"] is False),
            each["node"] or "",
            described(each["slip"]) if each["slip"] else literal((each["remarks"] or ["-"])[0]),
        ]
        for each in marks
    ]
    page.table(
        [tr("File"), tr("Result"), tr("First wrong node"), tr("Likely slip, or remark")],
        rows,
        "llll",
    )
    is_whole = any(each["has_tree"] for each in marks)
    # Where others gave a tree, an answer without one is unfinished.
    n_correct = sum(bool(each["correct"]) and each["has_tree"] == is_whole for each in marks)
    page.say(
        tr(
            "Correct: {some} of {all}.",
            some=n_correct,
            all=len(marks),
        )
    )
    return str(page)
