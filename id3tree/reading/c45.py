"""C4.5's files: NAME.data, with comments after a bar and a stop after each row, and NAME.names."""

import os
import re
from pathlib import Path

from id3tree.reading.grid import Grid
from id3tree.reading.sources import Source

LONGEST_NAMES_FILE = 10_000_000


def without_marks(text: bytes, head: list[str]) -> bytes | None:
    """The text as plain CSV, line for line, if it has C4.5's comments or stops."""
    lines = [line.strip() for line in head if line.strip()]
    rows = [row for line in lines if (row := line.partition("|")[0].strip())]
    if not rows or not all("," in row for row in rows):
        return None
    has_stops = all(row.endswith(".") for row in rows)
    if not (has_stops or lines[0].startswith("|")):
        return None
    return re.sub(rb"(?m)\.?[ \t]*(\|.*)?\r?$" if has_stops else rb"\|.*", b"", text)


def name_columns(grid: Grid, source: Source, notes: list[str]) -> None:
    """Take names and types from the .names file beside the data, if that is in C4.5's form."""
    if not isinstance(source, str | os.PathLike) or Path(source).suffix not in (".data", ".test"):
        return
    file = Path(source).expanduser().with_suffix(".names")
    if not file.is_file() or file.stat().st_size > LONGEST_NAMES_FILE:
        return
    text = re.sub(r"\|.*", "", file.read_text("utf-8", "replace"))
    # The classes come first. An entry may run over several lines, and its stop is optional.
    _, *entries = re.split(r"(?m)^[ \t]*([^:,\n]+):", text)
    names = [name.strip() for name in entries[::2]]
    types = [kind.strip().rstrip(".") for kind in entries[1::2]]
    is_declared = all(
        kind in ("continuous", "ignore") or "," in kind or kind.startswith("discrete")
        for kind in types
    )
    if is_declared and len({*names, "class"}) == len(names) + 1 == len(grid.names):
        grid.names, grid.target, grid.has_header = [*names, "class"], "class", True
        grid.kinds = {
            n: "number" if k == "continuous" else "category"
            for n, k in zip(grid.names, [*types, ""], strict=True)
        }
        grid.left_out = [name for name, kind in zip(names, types, strict=True) if kind == "ignore"]
        notes.append(f"Took the columns' names and types from {file.name!r}.")
