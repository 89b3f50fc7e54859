"""`id3tree edit`: the workbench, in a browser."""

import asyncio
import html
import io
import tempfile
import threading
import webbrowser
from dataclasses import replace
from pathlib import Path

from id3tree.cli import console
from id3tree.cli.learning import learn
from id3tree.cli.options import Algorithm, ColumnOptions, FileOptions, LearnerOptions
from id3tree.cli.training import load_test_data, read_file
from id3tree.utils.checks import check_choice
from id3tree.utils.language import languages
from id3tree.web.workbench.opening import Opening
from id3tree.web.workbench.server import serve
from id3tree.web.workbench.session import Session


def run(
    data: str | None,
    options: LearnerOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    test: str | None,
    port: int,
    opens_browser: bool,
    lang: str,
) -> None:
    check_choice("lang", lang, *languages())

    def session(source: str | io.BytesIO, how: LearnerOptions, roles: ColumnOptions) -> Session:
        tree, table, *_ = learn(source, how, roles, layout)
        return Session(
            tree, table, load_test_data(tree, test, roles, layout) if test else None, lang
        )

    def columns_of(content: bytes) -> tuple[list[str], str]:
        reading = read_file(io.BytesIO(content), layout)
        names = list(map(str, reading.table.columns))
        return names, str(columns.target or reading.grid.target or names[-1])

    def start(content: bytes, target: str, algorithm: str) -> Session:
        how = replace(options, algorithm=Algorithm(algorithm))
        return session(io.BytesIO(content), how, replace(columns, target=target))

    opening = Opening(
        columns_of, start, None if data is None else session(data, options, columns), lang
    )
    with tempfile.TemporaryDirectory() as folder:
        try:
            asyncio.run(
                serve(opening, port, lambda url: _announce(url, Path(folder), opens_browser))
            )
        finally:
            _print_unsaved(opening.session)


def _announce(address: str, private: Path, opens_browser: bool) -> None:
    console.note(f"The workbench is at {address}")
    console.note("Ctrl-C stops it.")
    if opens_browser:
        # Other users can read a browser's arguments, so the token travels in a private file.
        door = private / "workbench.html"
        door.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">')
        threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()


def _print_unsaved(session: Session | None) -> None:
    if session and session.tree is not session.saved and session.tree.is_fixed[0]:
        console.note("This outline was not saved. Put it in a file, and give that to --start.")
        console.show(session.tree.origin.options["start"])
