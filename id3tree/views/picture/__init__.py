"""The picture of a tree."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from id3tree.files import FilePath, write_whole
from id3tree.tree import Tree
from id3tree.views.picture.drawing import Drawing
from id3tree.views.picture.figure import PLACED, Figure
from id3tree.views.picture.render import Digraph, png_dpi, render

__all__ = ["FORMATS", "Picture", "draw", "to_graphviz"]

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


def to_graphviz(tree: Tree, **options: Any) -> Digraph:
    """The picture as a graph, whose nodes are named by their ids."""
    return Drawing(tree, **options).figure().graph()


def draw(tree: Tree, path: FilePath | None = None, **options: Any) -> Picture:
    """Draw the tree with the options of `Drawing`, and save it if given a path."""
    picture = Picture(Drawing(tree, **options).figure())
    if path is not None:
        picture.save(path)
    return picture
