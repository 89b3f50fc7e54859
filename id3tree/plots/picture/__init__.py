"""The picture of a tree."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from id3tree.plots.picture.drawing import Drawing
from id3tree.plots.picture.figure import PLACED, Figure
from id3tree.plots.picture.render import png_dpi, render
from id3tree.utils.files import FilePath, write_whole

__all__ = ["FORMATS", "Drawing", "Picture", "draw"]

FORMATS = (".svg", ".png", ".pdf", ".dot")


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawn tree. It shows itself in a notebook."""

    _figure: Figure

    @cached_property
    def dot(self) -> str:
        """The source, with nothing placed, so that it can be edited and given to any Graphviz."""
        return self._figure.graph().source

    @cached_property
    def svg(self) -> str:
        return render(self._placed, "svg", PLACED).decode()

    @cached_property
    def _placed(self) -> str:
        return self._figure.placed().source

    def save(self, path: FilePath) -> None:
        """Write a .svg, .png, .pdf or .dot file."""
        match Path(path).suffix.lower():
            case ".dot":
                write_whole(path, self.dot)
            case ".svg":
                write_whole(path, self.svg)
            case ".pdf":
                write_whole(path, render(self._placed, "pdf", PLACED))
            case ".png":
                write_whole(path, render(self._placed, "png", PLACED, png_dpi(self.svg)))
            case _:
                raise ValueError(
                    f"A picture's name must end in one of {', '.join(FORMATS)}; got {str(path)!r}."
                )

    def __repr__(self) -> str:
        return "<Picture of a tree: show it in a notebook, or call .save('tree.svg')>"

    def _repr_svg_(self) -> str:
        return self.svg


def draw(drawing: Drawing, path: FilePath | None = None) -> Picture:
    picture = Picture(drawing.figure())
    if path is not None:
        picture.save(path)
    return picture
