"""Results go to standard output or a file. Notes and progress go to standard error."""

import codecs
import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from id3tree.utils.files import write_whole
from id3tree.utils.messages import Message

# Stand-ins for our own symbols, where the terminal's encoding lacks them.
_IN_ASCII = dict(zip("│├└─╌█×·−–’₂", "|+`--#**--'2", strict=True))
_IN_ASCII |= {
    "→": "->",
    "≤": "<=",
    "≥": ">=",
    "…": "...",
    "Σ": "sum",
    "≈": "~",
    "↓": "v",
    "±": "+-",
    "χ": "chi",
    "√": "sqrt",
    "²": "^2",
    "\xa0": " ",
}

# The flags that are not simply an option's Python name with dashes.
_FLAGS = {
    "categorical_features": "--categorical",
    "class_weight": "--balanced",
    "costs": "--cost",
    "splits": "--binary",
    "min_samples_leaf": "--min-leaf",
    "monotonic_cst": "--increasing or --decreasing",
    "output": "--output-value",
    "day_first": "--day-first or --month-first",
    "max_leaf_nodes": "--max-leaves",
    "sample_weight": "--count",
}


def prepare() -> None:
    codecs.register_error("id3tree", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="id3tree")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(each, ascii(each)[1:-1]) for each in lacking), error.end


def note(message: str) -> None:
    if isinstance(message, Message):
        message = message.spelt(lambda name: _FLAGS.get(name, "--" + name.replace("_", "-")))
    print(_harmless(" ".join(message.splitlines())), file=sys.stderr)


def show(text: str) -> None:
    """Print text for people to read, in the terminal's encoding."""
    print(text, flush=True)


def deliver(content: str | bytes, path: str | None = None) -> None:
    """Write a result for programs to read. It is UTF-8, as a stand-in would change the data."""
    if isinstance(content, str) and not content.endswith("\n"):
        content += "\n"
    if path is not None and _is_terminal(path):
        write_whole(path, _for_terminal(content) + "\n")
    elif path is not None:
        write_whole(path, content)
        note(f"Wrote {path}.")
    elif not sys.stdout.isatty():
        # A large write may be cut short without an error, when the reader goes away.
        rest = memoryview(content.encode() if isinstance(content, str) else content)
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.flush()
    else:
        show(_for_terminal(content))


def _is_terminal(path: str) -> bool:
    if not Path(path).is_char_device():
        return False
    with open(path, "ab") as device:
        return device.isatty()


def _for_terminal(content: str | bytes) -> str:
    if isinstance(content, bytes):
        raise ValueError("A terminal cannot show this format. Name a file with -o.")
    return "\n".join(map(_harmless, content.split("\n")[:-1]))


def deliver_json(result: dict[str, Any]) -> None:
    deliver(json.dumps(result, indent=2, allow_nan=False, default=str))


def _harmless(line: str) -> str:
    """Without the characters that a terminal would take as commands."""
    from id3tree.text.words import literal

    return literal(line) if line else line


@contextmanager
def progress(task: str, n_steps: int | None = None) -> Iterator[Callable[[], object]]:
    """Show a bar on a terminal while the block runs. Call the result after each step."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        builder = bar.add_task(task, total=n_steps)
        yield lambda: bar.advance(builder)
