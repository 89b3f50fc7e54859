"""The picture of a tree."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from id3tree.plots.picture.drawing import Drawing
from id3tree.plots.picture.figure import PLACED
from id3tree.plots.picture.render import Digraph, png_dpi, render
from id3tree.utils.files import FilePath, write_whole

__all__ = ["FORMATS", "Drawing", "Picture", "draw"]

FORMATS = (".svg", ".png", ".pdf", ".dot")


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawn tree. It shows itself in a notebook."""

    # These make the graph with nothing placed, and with everything placed.
    _graph: Callable[[], Digraph]
    _placed_graph: Callable[[], Digraph]

    @cached_property
    def dot(self) -> str:
        """The source, with nothing placed, so that it can be edited and given to any Graphviz."""
        return self._graph().source

    @cached_property
    def svg(self) -> str:
        return render(self._placed, "svg", PLACED).decode()

    @cached_property
    def _placed(self) -> str:
        return self._placed_graph().source

    def save(self, path: FilePath) -> None:
        """Write a .svg, .png, .pdf or .dot file."""
        if (suffix := Path(path).suffix.lower()) not in FORMATS:
            raise ValueError(
                f"A picture's name must end in one of {', '.join(FORMATS)}; got {str(path)!r}."
            )
        write_whole(path, self.to_bytes(suffix[1:]))

    def to_bytes(self, format: str) -> bytes:
        """The content of a file: "svg", "png", "pdf" or "dot"."""
        if format in ("svg", "dot"):
            return (self.svg if format == "svg" else self.dot).encode()
        return render(self._placed, format, PLACED, png_dpi(self.svg) if format == "png" else None)

    def __repr__(self) -> str:
        return "<Picture of a tree: show it in a notebook, or call .save('tree.svg')>"

    def _repr_svg_(self) -> str:
        return self.svg


def draw(drawing: Drawing, path: FilePath | None = None) -> Picture:
    figure = drawing.figure()
    picture = Picture(figure.graph, figure.placed)
    if path is not None:
        picture.save(path)
    return picture
