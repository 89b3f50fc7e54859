"""LaTeX that compiles with pdfLaTeX, XeLaTeX and LuaLaTeX, whatever the user's text holds."""

import re
from collections.abc import Sequence

_SYMBOLS = {
    "≤": r"\le",
    "≥": r"\ge",
    "≈": r"\approx",
    "↓": r"\downarrow",
    "×": r"\times",
    "−": "-",
    "·": r"\cdot",
    "→": r"\rightarrow",
    "…": r"\ldots",
    "Σ": r"\sum",
    "₂": "{}_2",
    "²": "{}^2",
    "χ": r"\chi",
    "√": r"\surd",
    "±": r"\pm",
    "✓": r"\surd",
    "<": "<",
    ">": ">",
    "|": "|",
}
_TEXT = str.maketrans(
    {symbol: rf"\ensuremath{{{command}}}" for symbol, command in _SYMBOLS.items()}
    | {special: "\\" + special for special in "&%$#{}"}
    # The typewriter font has these as themselves, with no need for a font package.
    | {special: rf"\texttt{{\char{ord(special)}}}" for special in '\\^~"_'}
    | {"`": r"\`{}", "[": "{[}", "]": "{]}", "*": "{*}", "\xa0": "~"}
)
_MATH = str.maketrans(
    {symbol: f"{command} " for symbol, command in _SYMBOLS.items()} | {",": "{,}"}
)
_NUMBER = r"[\d.,]+(?:e[-+]\d+)?"

# About this many characters fit across the page, and in small type across one of two columns.
LINE, COLUMN = 88, 58
# A table is cut into parts of this many rows, between which a page may end. longtable would do
# that too, but its columns line up only on a second run.
TABLE_ROWS = 30


def escape(text: str) -> str:
    return re.sub(r"-(?=-)|'(?=')", r"\g<0>{}", text.translate(_TEXT))


def formula(name: str, steps: Sequence[str], is_rounded: bool) -> str:
    """Inline math, so that a long sum can break across lines."""
    math = (" ≈ " if is_rounded else " = ").join([" = ".join(steps[:-1]), steps[-1]])
    math = math.replace("log₂", r"\log_2").replace("max", r"\max")
    math = re.sub(r"\^\((.*?)\)", r"^{\1}", math)
    math = re.sub(f"({_NUMBER})/({_NUMBER})", r"\\frac{\1}{\2}", math).translate(_MATH)
    return rf"{{\raggedright\leftskip=3em\parindent=-2em {escape(name)} $= {math}$\par}}"


def heading(text: str, level: int) -> str:
    if level > 2:
        return rf"\medskip\noindent\textbf{{{escape(text)}}}\nopagebreak"
    return rf"\{'sub' * (level - 1)}section*{{{escape(text)}}}"


def listing(lines: Sequence[str]) -> str:
    """The lines that join a printed tree's branches become its indents."""
    rows = []
    for line in lines:
        text = line.lstrip(" │├└─╌")
        rows.append(rf"\hspace*{{{(len(line) - len(text)) / 2}em}}{escape(text)}")
    return "{\\raggedright\\noindent\n" + "\\\\\n".join(rows) + "\\par}"


def in_columns(parts: Sequence[str]) -> list[str]:
    return [r"\begin{multicols}{2}\raggedright", *parts, r"\end{multicols}"] if parts else []


def in_small_type(body: str) -> str:
    return f"{{\\footnotesize\\parskip=3pt\\tabcolsep=4pt\\columnsep=16pt\n{body}\n\\par}}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]], align: str) -> str:
    widths = [max(map(len, column)) + 2 for column in zip(header, *rows, strict=True)]
    columns = list(align)
    if sum(widths) > LINE:
        # Long text wraps within its column's part of the page.
        capped = [min(width, 30) for width in widths]
        for place, side in enumerate(align):
            ragged = r"\raggedright" if side == "l" else r"\raggedleft"
            part = capped[place] / sum(capped)
            columns[place] = (
                rf">{{{ragged}\arraybackslash}}p{{\dimexpr{part:.3f}\linewidth-2\tabcolsep}}"
            )
    head, *body = (" & ".join(map(escape, row)) + r" \\" for row in (header, *rows))
    start = rf"\noindent\begin{{tabular}}{{{''.join(columns)}}}"
    most = TABLE_ROWS if sum(widths) <= LINE else max(1, TABLE_ROWS * 30 // (2 * max(widths) + 30))
    parts = (body[first : first + most] for first in range(0, len(body) or 1, most))
    return "\n\n".join(
        "\n".join([start, r"\toprule", head, r"\midrule", *part, r"\bottomrule\end{tabular}"])
        for part in parts
    )


def document(body: str) -> str:
    # pdfLaTeX stops at a character that it has no glyph for, so those show as their code points.
    stand_ins = [
        rf"\DeclareUnicodeCharacter{{{ord(char):04X}}}{{\texttt{{[U+{ord(char):04X}]}}}}"
        for char in sorted(set(body))
        if not char.isascii() and not _is_built_in(char)
    ]
    return "\n".join(
        [
            r"\documentclass{article}",
            r"\usepackage[margin=2cm]{geometry}",
            r"\usepackage{array,booktabs,iftex,multicol}",
            *([r"\ifPDFTeX", *stand_ins, r"\fi"] if stand_ins else []),
            r"\setlength{\parindent}{0pt}",
            r"\setlength{\parskip}{6pt}",
            r"\begin{document}",
            body,
            r"\end{document}",
            "",
        ]
    )


def _is_built_in(char: str) -> bool:
    """The accented letters and the signs that LaTeX's default fonts can set."""
    is_latin_1_letter = "À" <= char <= "ÿ" and char not in "ÐÞðþ"
    return is_latin_1_letter or char in "¡¿£§°±µ€–—’“”ĆćČčĎďĚěĞğİŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž"
