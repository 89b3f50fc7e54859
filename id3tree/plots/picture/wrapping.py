"""Breaks a label into lines without breaking its words."""

import re

# A line may end after a space, or after a Chinese or Japanese character, but not before a "?".
_BETWEEN_WORDS = re.compile(r"(?<=[ \u3040-\u30ff\u4e00-\u9fff])(?![ ?])")
# Failing that, where the words of a name are joined: after a mark, or before a capital.
_AT_JOINTS = re.compile(r"(?<=[^\W_][-_/.])(?=[^\W\d_])|(?<=[a-z]{2})(?=[A-Z][a-z])")
# One or two tiny words, such as "or 3", that end a line and belong with what follows.
_STRANDED = re.compile(r"(?<= )(?:[^\s,]{1,2} ){1,2}$")


def wrapped(words: str, width: int) -> list[str]:
    """Lines of about `width` characters. A word that is longer has a line to itself.

    >>> wrapped("Bank transfer, cheque or 3 more", 26)
    ['Bank transfer, cheque', 'or 3 more']
    >>> wrapped("months_since_the_last_late_payment?", 22)
    ['months_since_the_last_', 'late_payment?']
    """
    lines = [""]
    for word in _BETWEEN_WORDS.split(words):
        # A name that is only a little too long reads better whole.
        for piece in _AT_JOINTS.split(word) if len(word.rstrip()) > 1.25 * width else [word]:
            if lines[-1].strip() and len(lines[-1] + piece.rstrip()) > width:
                stranded = _STRANDED.search(lines[-1])
                end = stranded.start() if stranded else len(lines[-1])
                lines[-1:] = lines[-1][:end], lines[-1][end:]
            lines[-1] += piece
    return [line.rstrip() for line in lines if line.strip()] or [words]
