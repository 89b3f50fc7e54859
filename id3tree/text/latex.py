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
    "<": "<",
    ">": ">",
    "|": "|",
}
_TEXT = str.maketrans(
    {symbol: rf"\ensuremath{{{command}}}" for symbol, command in _SYMBOLS.items()}
    | {special: "\\" + special for special in "&%$#{}"}
    # The typewriter font has these as themselves, with no need for a font package.
    | {special: rf"\texttt{{\char{ord(special)}}}" for special in '\\^~"_'}
    | {"`": r"\`{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)
_MATH = str.maketrans(
    {symbol: f"{command} " for symbol, command in _SYMBOLS.items()} | {",": "{,}"}
)
_NUMBER = r"[\d.,]+(?:e[-+]\d+)?"

# About this many characters fit across the page.
LINE = 88


def escape(text: str) -> str:
    return re.sub(r"-(?=-)|'(?=')", r"\g<0>{}", text.translate(_TEXT))


def formula(name: str, steps: Sequence[str], is_rounded: bool) -> str:
    """Inline math, so that a long sum can break across lines."""
    math = (" ≈ " if is_rounded else " = ").join([" = ".join(steps[:-1]), steps[-1]])
    math = math.replace("log₂", r"\log_2")
    math = re.sub(f"({_NUMBER})/({_NUMBER})", r"\\frac{\1}{\2}", math).translate(_MATH)
    return rf"\begin{{quote}}\raggedright {escape(name)} $= {math}$\end{{quote}}"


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
    start = rf"\begin{{longtable}}{{{''.join(columns)}}}"
    return "\n".join(
        [start, r"\toprule", head, r"\midrule\endhead", *body, r"\bottomrule", r"\end{longtable}"]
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
            r"\usepackage{array,booktabs,iftex,longtable}",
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
