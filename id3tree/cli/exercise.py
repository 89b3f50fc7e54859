"""`id3tree exercise`: questions for the students, and keys apart from them."""

from pathlib import Path

import pandas as pd

from id3tree.cli import console
from id3tree.cli.explain import WRITERS
from id3tree.cli.spreadsheet import to_csv
from id3tree.explain.exercises import Exercise
from id3tree.text import latex
from id3tree.text.document import Document

SUFFIXES = {"text": ".txt", "markdown": ".md", "latex": ".tex"}


def run(problems: list[Exercise], markup: str, prints_keys: bool, output: str | None) -> None:
    sheets = {
        "questions": _joined([each.question for each in problems], markup),
        "keys": _joined([each.key for each in problems], markup),
    }
    if output is None:
        write = console.show if markup == "text" else console.deliver
        write(sheets["keys" if prints_keys else "questions"])
        if not prints_keys:
            console.note("Add --keys to print the keys, or -o FOLDER to write both.")
        return
    if (folder := Path(output).expanduser()).is_file() or folder.suffix in SUFFIXES.values():
        raise ValueError(f"-o names a folder for the questions and the keys; got {output!r}.")
    folder.mkdir(exist_ok=True)
    files = {name + SUFFIXES[markup]: text for name, text in sheets.items()}
    for number, each in enumerate(problems, 1):
        files[f"table-{number}.csv"] = to_csv(pd.concat([each.X, each.y], axis=1))
    for name, text in files.items():
        console.deliver(text, str(folder / name))


def _joined(pages: list[Document], markup: str) -> str:
    """In LaTeX, each starts a page."""
    if markup == "latex":
        return latex.document(
            "\n\\newpage\n".join(page.latex_body(in_columns=True) for page in pages)
        )
    return "\n\n\n".join(map(WRITERS[markup], pages))
