"""Graphviz's HTML-like labels, in which the user's text stays text."""

import html
from collections.abc import Iterable
from typing import Any

from id3tree.plots.palette import INK
from id3tree.plots.picture.wrapping import wrapped

# Sizes in whole points. Graphviz measures type of 13 points too narrow, so that it overflows.
FIGURE, TITLE, LARGE, BODY, SMALL, TINY = 24, 18, 16, 14, 12, 10


def text(words: str, size: int, color: str = INK, bold: bool = False, wrap: int = 0) -> str:
    """In lines of about `wrap` characters."""
    lines = wrapped(words, wrap) if 0 < wrap < len(words) else [words]
    # Graphviz expands \N and the like even here, and its parser stumbles on a closing bracket.
    body = "<BR/>".join(
        html.escape(line).replace("\\", "\\\\").replace("]", "&#93;") for line in lines
    )
    return f'<FONT POINT-SIZE="{size}" COLOR="{color}">{f"<B>{body}</B>" if bold else body}</FONT>'


def tooltip(lines: Iterable[str]) -> str:
    """A tooltip is a plain string, which Graphviz unescapes twice."""

    def escaped(line: str) -> str:
        # DOT cannot read a very long run of characters, but joins a line that ends in a backslash.
        runs = (line[start : start + 1000] for start in range(0, len(line), 1000))
        return "\\\n".join(html.escape(run).replace("\\", "\\" * 4) for run in runs)

    return "\\n".join(map(escaped, lines))


def cell(content: str = "", **attributes: Any) -> str:
    return _tag("TD", content, attributes)


def table(rows: Iterable[str], **attributes: Any) -> str:
    """Each row is some cells, joined."""
    body = "".join(f"<TR>{row}</TR>" for row in rows)
    return _tag("TABLE", body, {"border": 0, "cellspacing": 0, "cellpadding": 0} | attributes)


def block(color: str, width: int, height: int) -> str:
    """A cell that is a patch of colour."""
    return cell(bgcolor=color, width=width, height=height, fixedsize="true")


def _tag(name: str, content: str, attributes: dict[str, Any]) -> str:
    written = "".join(f' {key.upper()}="{value}"' for key, value in attributes.items())
    return f"<{name}{written}>{content}</{name}>"
