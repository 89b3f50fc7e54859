"""Finds one of a table's names or values in text that a person typed."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from id3tree.text.words import literal


def _loosely(text: str) -> str:
    plain = unicodedata.normalize("NFD", text.strip().casefold())
    return "".join(each for each in plain if not "\u0300" <= each <= "\u036f")


class Spellings:
    """As written or in quotes. Case and accents count only where they tell two items apart.

    >>> Spellings(["no", "sí"]).find("SI"), Spellings(["año", "ano"]).find("ANO")
    (1, None)
    """

    def __init__(self, items: Sequence[Any]) -> None:
        self._exact: dict[str, int] = {}
        self._loose: dict[str, int | None] = {}
        for quote in ('"', "'", ""):
            for place, item in enumerate(items):
                form = f"{quote}{literal(item)}{quote}"
                self._exact[form] = place
                is_alone = self._loose.get(_loosely(form), place) == place
                self._loose[_loosely(form)] = place if is_alone else None
        self._longest = max(map(len, self._exact), default=0)

    def find(self, text: str) -> int | None:
        return self._exact.get(text, self._loose.get(_loosely(text)))

    def longest(self, text: str, ending: re.Pattern[str]) -> tuple[int | None, int]:
        """The item that opens the text before an `ending`, or None, and where it ends."""
        for end in range(min(len(text), self._longest), 0, -1):
            if ending.match(text, end) and (place := self.find(text[:end])) is not None:
                return place, end
        found = ending.search(text, 1)
        return None, found.start() if found else len(text)
