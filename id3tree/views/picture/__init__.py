"""The picture of a tree."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from id3tree.files import FilePath, write_whole
from id3tree.tree import Tree
from id3tree.views.picture.graph import to_graphviz
from id3tree.views.picture.render import png_dpi, render

__all__ = ["FORMATS", "Picture", "draw", "to_graphviz"]

FORMATS = (".svg", ".png", ".pdf", ".dot")


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawn tree. It shows itself in a notebook."""

    dot: str

    @cached_property
    def svg(self) -> str:
        return render(self.dot, "svg").decode()

    def save(self, path: FilePath) -> None:
        """Write a .svg, .png, .pdf or .dot file."""
        match Path(path).suffix.lower():
            case ".dot":
                write_whole(path, self.dot)
            case ".svg":
                write_whole(path, self.svg)
            case ".pdf":
                write_whole(path, render(self.dot, "pdf"))
            case ".png":
                write_whole(path, render(self.dot, "png", dpi=png_dpi(self.svg)))
            case _:
                raise ValueError(
                    f"A picture's name must end in one of {', '.join(FORMATS)}; got {str(path)!r}."
                )

    def __repr__(self) -> str:
        return "<Picture of a tree: show it in a notebook, or call .save('tree.svg')>"

    def _repr_svg_(self) -> str:
        return self.svg


def draw(tree: Tree, path: FilePath | None = None, **options: Any) -> Picture:
    """Draw the tree with the options of `to_graphviz`, and save it if given a path."""
    picture = Picture(to_graphviz(tree, **options).source)
    if path is not None:
        picture.save(path)
    return picture
