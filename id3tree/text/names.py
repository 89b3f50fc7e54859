"""Shortens names so that they can still be told apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from id3tree.text.words import shortened


def shortened_apart(names: Sequence[str], most: int) -> list[str]:
    """Each name in about `most` characters. Names that would look alike keep where they differ.

    >>> shortened_apart([f"customer calls in {month} 2024" for month in ("May", "June")], 14)
    ['customer…May 2024', 'customer…June 2024']
    """
    alike = defaultdict(set)
    for name in names:
        alike[shortened(name, most)].add(name)
    found: dict[str, str] = {}
    for short, group in alike.items():
        found |= (
            _where_they_differ(sorted(group), most)
            if len(group) > 1
            else dict.fromkeys(group, short)
        )
    uses = Counter(found.values())
    return [found[name] if uses[found[name]] == 1 else name for name in names]


def _where_they_differ(group: list[str], most: int) -> dict[str, str]:
    pairs = enumerate(zip(group[0], group[-1], strict=False))
    n_shared = next((place for place, (a, b) in pairs if a != b), len(group[0]))
    # From the start of the word in which they part.
    start = len(re.sub(r"[^\W_]{0,12}$", "", group[0][:n_shared]))
    head = group[0][: min(start, most * 3 // 5)].rstrip()
    for room in (most // 2 + 2, most, 2 * most):
        rests = {name: shortened(name[start:], room) for name in group}
        if len(set(rests.values())) == len(group):
            return {
                name: min(f"{head}…{rest}", name, key=len) if start else rest
                for name, rest in rests.items()
            }
    return {name: name for name in group}
