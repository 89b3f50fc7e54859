"""`Feature.code_of` in SQL: which cells of text spell which of a column's values."""

import re
from collections.abc import Collection
from functools import cache

from id3tree.data.schema import Feature
from id3tree.data.spelling import is_word
from id3tree.export.dialect import Phrases, among, any_of
from id3tree.export.flow import portable

# Python lowers this letter to two characters, and most databases to a plain i.
DOTTED_I = "İ"
# Unicode has no letter with two cases beyond this.
LAST_CASED = 0x1F000


class SqlSpellings:
    """Writes the tests of one column of text.

    A cell is compared in up to three forms: lowered for words, trimmed for short codes, and as it
    is for the spellings that training told apart or merged by a wider rule.
    """

    def __init__(self, feature: Feature, column: str, say: Phrases) -> None:
        self._say, db = say, say.db
        keep_case = bool(feature.notation and feature.notation.keep_case)
        self._loose = feature.loose_codes
        self._words = {key for key in self._loose if is_word(key) and not keep_case}
        self._keys = {code: key for key, code in self._loose.items()}

        text = db.text.format(column)
        self.trimmed = db.binary.format(db.trim.format(text))
        self._lowered = db.binary.format(self._lower(db.trim.format(text), feature))
        # Something after the text makes its trailing spaces count.
        end = "|" * db.ignores_trailing_spaces
        self._whole = db.binary.format(f"({text} + '{end}')" if end else text)

        values = [portable(value) for value in feature.exact_codes]
        literals = say.literals([f"{value}{end}" for value in values] if end else values)
        # The exact spellings that a code's own key would miss, and those that it would steal.
        self._missed: dict[int, list[str]] = {}
        self._stolen: dict[int, list[tuple[int, str]]] = {}
        takers: dict[str, list[int]] = {}
        for key in self._words:
            takers.setdefault(self._folded(key), []).append(self._loose[key])
        for value, literal, code in zip(
            values, literals, feature.exact_codes.values(), strict=True
        ):
            bare, own = str(value).strip(" "), self._keys.get(code)
            if own != (_lower_ascii(bare) if own in self._words else bare):
                self._missed.setdefault(code, []).append(literal)
            for taker in {*takers.get(self._folded(bare.lower()), ()), self._loose.get(bare, code)}:
                if taker != code:
                    self._stolen.setdefault(taker, []).append((code, literal))

    def test(self, codes: Collection[int], negated: bool) -> str:
        """Whether a cell spells one of these values or, if negated, is known and spells none."""
        order, text = sorted(codes), self._say.text
        keys = [self._keys[code] for code in order if code in self._keys]
        words = [key for key in keys if key in self._words]
        # SQLite's LOWER knows only ASCII, but its patterns know all letters.
        patterns = {word: _pattern(word) for word in words if self._say.name == "sqlite"}
        lists = [
            (self._lowered, [text(self._folded(w)) for w in words if not patterns.get(w)]),
            (self.trimmed, [text(key) for key in keys if key not in self._words]),
            (self._whole, [each for code in order for each in self._missed.get(code, ())]),
        ]
        lists = [(subject, values) for subject, values in lists if values]
        globs = [f"{self._lowered} GLOB {text(each)}" for each in patterns.values() if each]
        stolen = [each for c in order for own, each in self._stolen.get(c, ()) if own not in codes]
        if len(lists) == 1 and not globs and not stolen:
            return among(*lists[0], negated)
        found = any_of([*(among(*each) for each in lists), *globs])
        if stolen:
            found = f"({found} AND {among(self._whole, stolen, negated=True)})"
        return "NOT " * negated + found

    def _lower(self, subject: str, feature: Feature) -> str:
        text, letters = self._say.text, set("".join(self._words))
        if any(DOTTED_I.lower() in str(each).lower() for each in feature.exact_codes):
            subject = f"REPLACE({subject}, {text(DOTTED_I)}, {text(DOTTED_I.lower())})"
        pairs = [(big, small) for small in sorted(letters) for big in _capitals().get(small, "")]
        if pairs and self._say.db.lower_needs_help:
            bigs, smalls = ("".join(each) for each in zip(*pairs, strict=True))
            subject = f"TRANSLATE({subject}, {text(bigs)}, {text(smalls)})"
        if letters & set("ςσ") and self._say.name != "sqlite":
            return f"REPLACE(LOWER({subject}), {text('ς')}, {text('σ')})"
        return f"LOWER({subject})"

    def _folded(self, word: str) -> str:
        """Databases disagree on which of its two small forms Σ has at the end of a word."""
        return word if self._say.name == "sqlite" else word.replace("ς", "σ")


def _lower_ascii(text: str) -> str:
    """The least that any database's LOWER does."""
    return text.lower() if text.isascii() else re.sub("[A-Z]", lambda m: m[0].lower(), text)


def _pattern(word: str) -> str:
    """A GLOB pattern for the word with its other letters in either case, if it has any.

    >>> _pattern("café?"), _pattern("tea")
    ('caf[éÉ][?]', '')
    """
    capitals = [
        "".join(
            big
            for big in _capitals().get(letter, "")
            if (word[:i] + big + word[i + 1 :]).lower() == word
        )
        for i, letter in enumerate(word)
    ]
    parts = (
        f"[{letter}{bigs}]" if bigs or letter in "*?[" else letter
        for letter, bigs in zip(word, capitals, strict=True)
    )
    return "".join(parts) if any(capitals) else ""


@cache
def _capitals() -> dict[str, str]:
    """The letters that are lowered to each small letter outside ASCII."""
    found = {"ς": "Σ"}
    for big in map(chr, range(128, LAST_CASED)):
        if (small := big.lower()) != big and not small.isascii():
            found[small] = found.get(small, "") + big
    return found
