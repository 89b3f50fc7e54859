"""Words and numbers in the reader's language. Each language is one gettext catalogue in locale/.

A view is made inside `speaking(lang)`, so the language need not be handed to every function.

>>> with speaking("es"):
...     print(tr("Node {node}", node=3), numeral(1490.25, ",.2f"))
Nodo 3 1.490,25
"""

import gettext
import io
import string
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from numbers import Real
from typing import Any

from id3tree.utils.checks import check_choice


class Language(string.Formatter):
    """Its messages, and how it writes numbers. By default, English."""

    def __init__(
        self,
        code: str = "en",
        messages: gettext.NullTranslations | None = None,
        decimal: str = ".",
        group: str = ",",
        percent: str = "%",
    ) -> None:
        self.code, self.messages = code, messages or gettext.NullTranslations()
        self.decimal = decimal
        self._marks = str.maketrans({".": decimal, ",": group, "%": percent})

    def format_field(self, value: Any, spec: str) -> str:
        text = format(value, spec)
        return self.marked(text) if isinstance(value, Real) else text

    def marked(self, figure: str) -> str:
        """A figure in English, with this language's marks in place of those."""
        return figure if self is ENGLISH else figure.translate(self._marks)


ENGLISH = Language()
_current = ContextVar("language", default=ENGLISH)
current = _current.get


@contextmanager
def speaking(lang: str) -> Iterator[None]:
    check_choice("lang", lang, *languages())
    token = _current.set(ENGLISH if lang == "en" else _load(lang))
    try:
        yield
    finally:
        _current.reset(token)


def tr(message: str, /, **values: Any) -> str:
    """Translate a message, and fill in its braces. The values are never taken for messages."""
    language = current()
    if not values:
        return language.messages.gettext(message)
    if language is ENGLISH:
        return message.format(**values)
    return language.format(language.messages.gettext(message), **values)


def numeral(value: Any, spec: str = ",") -> str:
    return current().marked(format(value, spec))


@cache
def languages() -> list[str]:
    names = (each.name for each in (files("id3tree") / "locale").iterdir())
    return ["en", *sorted(name.removesuffix(".po") for name in names if name.endswith(".po"))]


@cache
def _load(code: str) -> Language:
    """The catalogue is compiled in memory, so that no compiled copy can fall behind it."""
    from babel import Locale, numbers
    from babel.messages import mofile, pofile

    compiled, locale = io.BytesIO(), Locale.parse(code)
    with (files("id3tree") / "locale" / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source, locale))
    return Language(
        code,
        gettext.GNUTranslations(io.BytesIO(compiled.getvalue())),
        numbers.get_decimal_symbol(locale),
        numbers.get_group_symbol(locale),
        locale.percent_formats[None].suffix[0] or "%",
    )
