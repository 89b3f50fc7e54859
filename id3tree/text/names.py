"""Shortens names so that they can still be told apart."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence

from id3tree.text.words import shortened


def shortened_apart(names: Sequence[str], most: int) -> list[str]:
    """Each name in about `most` characters. Names that would look alike keep where they differ.

    >>> shortened_apart(["customer service calls in May 2024", "customer service calls in June 2024"], 14)
    ['customer…May 2024', 'customer…June 2024']
    """
    alike = defaultdict(set)
    for name in names:
        alike[shortened(name, most)].add(name)
    found = {}
    for short, group in alike.items():
        found |= (
            _where_they_differ(sorted(group), most)
            if len(group) > 1
            else dict.fromkeys(group, short)
        )
    return [found[name] for name in names]


def _where_they_differ(group: list[str], most: int) -> dict[str, str]:
    # From the start of the word in which they part.
    start = len(re.sub(r"[^\W_]{0,12}$", "", os.path.commonprefix(group)))
    head = group[0][: min(start, most * 3 // 5)].rstrip()
    for room in (most // 2 + 2, most, 2 * most):
        rests = {name: shortened(name[start:], room) for name in group}
        if len(set(rests.values())) == len(group):
            return {
                name: min(f"{head}…{rest}", name, key=len) if start else rest
                for name, rest in rests.items()
            }
    return {name: name for name in group}
