"""Lays out and paints DOT with the Graphviz inside pygraphviz, so that nobody installs `dot`."""

import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import graphviz

from id3tree.plots.picture.fonts import with_a_spare_font
from id3tree.utils.files import FilePath, write_whole
from id3tree.utils.messages import Message

INSTALL = "sudo apt install libexpat1 libglib2.0-0 libx11-6 libxext6 libxrender1"

BEST_DPI, LEAST_DPI = 192, 60
# Cairo paints no longer side than this, and more pixels than these take over 400 MB.
LONGEST_SIDE, MOST_PIXELS = 32_000, 100e6

# Graphviz keeps global state, and so does the redirection of stderr.
_one_at_a_time = threading.Lock()


class Digraph(graphviz.Digraph):
    """A graph whose `pipe`, `render`, `view` and notebook display need no system Graphviz."""

    def pipe(self, format: str | None = None, *_: Any, **options: Any) -> Any:
        data = render(self.source, format or self.format, options.get("engine") or self.engine)
        return data.decode(options["encoding"]) if options.get("encoding") else data

    def _render(self, engine: str, format: str, source: FilePath, **options: Any) -> str:
        path = str(options.get("outfile") or f"{source}.{format}")
        if options.get("raise_if_result_exists") and Path(path).exists():
            raise graphviz.FileExistsError(f"output file exists: {path!r}")
        write_whole(path, render(self.source, format, engine))
        return path


def render(dot: str, format: str, engine: str, dpi: float | None = None) -> bytes:
    try:
        import pygraphviz
    except ImportError as error:
        raise ImportError(
            f"Drawing needs pygraphviz, which did not load ({error}). On Debian or Ubuntu, this "
            f"installs all that it needs: {INSTALL}"
        ) from error

    with _one_at_a_time, with_a_spare_font(), _caught_stderr() as messages:
        graph = pygraphviz.AGraph(string=dot)
        if dpi:
            graph.graph_attr["dpi"] = dpi
        data = graph.draw(format=format, prog=engine)
        messages.seek(0)
        errors = re.findall("^Error: (.*)", messages.read().decode(errors="replace"), re.MULTILINE)
    if errors:
        raise ValueError(f"Graphviz could not draw the graph: {errors[0]}")
    return data


def png_dpi(svg: str) -> float:
    """The finest resolution at which a picture still fits in a bitmap."""
    width, height = (int(points) / 72 for points in re.findall(r'"(\d+)pt"', svg)[:2])
    dpi = min(BEST_DPI, LONGEST_SIDE / max(width, height), (MOST_PIXELS / width / height) ** 0.5)
    if dpi < LEAST_DPI:
        raise ValueError(
            Message(
                "At {width:,.0f} × {height:,.0f} inches, this picture is too large for a legible "
                "PNG. Save it as .svg, or set a lower {option.max_depth}.",
                width=width,
                height=height,
            )
        )
    return dpi


@contextmanager
def _caught_stderr() -> Iterator[IO[bytes]]:
    """Graphviz reports a bad label only on C's stderr, where Fontconfig also prints noise."""
    with tempfile.TemporaryFile() as caught:
        original = os.dup(2)
        os.dup2(caught.fileno(), 2)
        try:
            yield caught
        finally:
            os.dup2(original, 2)
            os.close(original)
