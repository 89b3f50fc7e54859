"""A page of headings, sentences, formulas and tables that can be written in four formats."""

import html
import re
import textwrap
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from id3tree.text import latex

TEXT_WIDTH = 100
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_{}\[\]<>|&$~#@!]|^[-+=]|(?<=^\d)[.)]|:(?=//)")
_NOTEBOOK_STYLE = """<style>
.id3tree-sheet { max-width: 52em }
.id3tree-sheet table { border-collapse: collapse; margin: .5em 0 }
.id3tree-sheet td, .id3tree-sheet th { padding: .2em .7em; text-align: right }
.id3tree-sheet .words { text-align: left }
.id3tree-sheet .formula { margin-left: 1.5em; font-family: serif; font-size: 1.1em }
</style>"""


@dataclass(frozen=True)
class Heading:
    text: str
    level: int


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Formula:
    """`name = step = step …`. The steps are arithmetic, and hold none of the user's text."""

    name: str
    steps: Sequence[str]
    # Whether the figures in the steps, being rounded, would give another result than the last.
    is_rounded: bool = False

    def __str__(self) -> str:
        *working, result = self.steps
        return " = ".join([self.name, *working]) + (" ≈ " if self.is_rounded else " = ") + result


@dataclass(frozen=True)
class TextTable:
    """A table. `align` has an "l" or an "r" for each column."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str


@dataclass(frozen=True)
class Listing:
    """Lines whose spaces matter, such as a printed tree."""

    lines: Sequence[str]


Block = Heading | Paragraph | Formula | TextTable | Listing


@dataclass(repr=False)
class Document:
    """Print it, show it in a notebook, or take it as Markdown, LaTeX or HTML."""

    blocks: list[Block] = field(default_factory=list)
    # Whether LaTeX should set it in small type and two columns, to save pages.
    is_dense: bool = False

    def heading(self, text: str, level: int = 2) -> None:
        self.blocks.append(Heading(text, level))

    def say(self, *sentences: str) -> None:
        self.blocks.append(Paragraph(" ".join(filter(None, sentences))))

    def formula(self, name: str, *steps: str, is_rounded: bool = False) -> None:
        self.blocks.append(Formula(name, steps, is_rounded))

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]], align: str = "l") -> None:
        self.blocks.append(TextTable(header, rows, align.ljust(len(header), "r")))

    def listing(self, lines: Iterable[str]) -> None:
        self.blocks.append(Listing(list(lines)))

    def __str__(self) -> str:
        return self._joined(_as_text)

    __repr__ = __str__

    def to_markdown(self) -> str:
        return self._joined(_as_markdown)

    def to_latex(self, *, standalone: bool = True) -> str:
        """A whole document, or only its body, which needs the packages array and booktabs."""
        body = self.latex_body(in_columns=standalone)
        return latex.document(body) if standalone else body

    def latex_body(self, in_columns: bool) -> str:
        """Columns need the package multicol. They start after the last wide table."""
        wide = [i + 1 for i, block in enumerate(self.blocks) if _widest(block) > latex.COLUMN]
        start = max(wide, default=0) if self.is_dense and in_columns else len(self.blocks)
        parts = [_as_latex(block, self.is_dense) for block in self.blocks]
        body = "\n\n".join([*parts[:start], *latex.in_columns(parts[start:])])
        return latex.in_small_type(body) if self.is_dense else body

    def to_html(self) -> str:
        """A fragment, with no styles."""
        return "".join(map(_as_html, self.blocks))

    def _repr_html_(self) -> str:
        # The two "ignore" classes keep MathJax from reading dollars in the user's text as math.
        classes = "id3tree-sheet tex2jax_ignore mathjax_ignore"
        return f'{_NOTEBOOK_STYLE}<div class="{classes}">{self.to_html()}</div>'

    def _joined(self, write: Callable[[Block], str]) -> str:
        parts = []
        for previous, block in zip([None, *self.blocks], self.blocks, strict=False):
            is_run = (
                write is _as_text and isinstance(previous, Formula) and isinstance(block, Formula)
            )
            parts += ["\n" if is_run else "\n\n", write(block)]
        return "".join(parts[1:])


class Printable(ABC):
    """A result that prints, and shows in a notebook, as its document."""

    @abstractmethod
    def to_document(self) -> Document: ...

    def __str__(self) -> str:
        return str(self.to_document())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return self.to_document()._repr_html_()


def _as_text(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{text}\n{'=-'[level > 1] * min(_width(text), TEXT_WIDTH)}"
        case Paragraph(text):
            return textwrap.fill(text, TEXT_WIDTH, break_long_words=False, break_on_hyphens=False)
        case Formula():
            return textwrap.fill(
                str(block),
                TEXT_WIDTH,
                initial_indent="  ",
                subsequent_indent=" " * 6,
                break_long_words=False,
                break_on_hyphens=False,
            )
        case TextTable():
            return "\n".join(_text_rows(block))
        case Listing(lines):
            return "\n".join(f"  {line}" for line in lines)


def _widest(block: Block) -> int:
    """In characters, of the lines that cannot be broken."""
    if isinstance(block, TextTable | Listing):
        return max(map(_width, _as_text(block).split("\n")))
    return 0


def _text_rows(table: TextTable) -> Iterator[str]:
    widths = [max(map(_width, column)) for column in zip(table.header, *table.rows, strict=True)]
    for row in (table.header, ["─" * width for width in widths], *table.rows):
        margins = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = zip(row, margins, table.align, strict=True)
        yield ("  " + "  ".join(c + m if side == "l" else m + c for c, m, side in cells)).rstrip()


def _width(text: str) -> int:
    """Columns in a terminal, where a CJK character takes two."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def _as_markdown(block: Block) -> str:
    def escape(text: str) -> str:
        return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text)

    match block:
        case Heading(text, level):
            return f"{'#' * (level + 1)} {escape(text)}"
        case Paragraph(text):
            return escape(text)
        case Formula():
            return f"> {escape(str(block))}"
        case TextTable(header, rows, align):
            lines = [[escape(cell) for cell in row] for row in (header, *rows)]
            lines.insert(1, [":--" if side == "l" else "--:" for side in align])
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Listing(lines):
            return "\n".join(f"    {line}" for line in lines)


def _as_html(block: Block) -> str:
    def row(tag: str, cells: Sequence[str], align: str) -> str:
        starts = (f'<{tag} class="words">' if side == "l" else f"<{tag}>" for side in align)
        return (
            "<tr>"
            + "".join(f"{s}{html.escape(c)}</{tag}>" for s, c in zip(starts, cells, strict=True))
            + "</tr>"
        )

    match block:
        case Heading(text, level):
            return f"<h{level + 1}>{html.escape(text)}</h{level + 1}>"
        case Paragraph(text):
            return f"<p>{html.escape(text)}</p>"
        case Formula():
            return f'<p class="formula">{html.escape(str(block))}</p>'
        case TextTable(header, rows, align):
            body = "".join(row("td", cells, align) for cells in rows)
            return f"<table><thead>{row('th', header, align)}</thead><tbody>{body}</tbody></table>"
        case Listing(lines):
            return "<pre>" + html.escape("\n".join(lines)) + "</pre>"


def _as_latex(block: Block, is_dense: bool) -> str:
    match block:
        case Heading(text, level):
            return latex.heading(text, level + 2 * is_dense)
        case Paragraph(text):
            return latex.escape(text)
        case Formula(name, steps, is_rounded):
            return latex.formula(name, steps, is_rounded)
        case TextTable(header, rows, align):
            return latex.table(header, rows, align)
        case Listing(lines):
            return latex.listing(lines)
