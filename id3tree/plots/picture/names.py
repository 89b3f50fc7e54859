"""The short names of a tree's classes, columns and values, no two of which look alike."""

from dataclasses import replace
from functools import lru_cache

from id3tree.data.schema import Feature
from id3tree.text.names import shortened_apart
from id3tree.text.words import literal
from id3tree.tree.structure import Tree


def short_class(tree: Tree, place: int, most: int) -> str:
    names = tuple(map(literal, tree.schema.labels))
    return _apart(names, most)[names[place]]


def short_column(tree: Tree, place: int, most: int) -> str:
    names = tuple(map(str, tree.schema.names))
    return _apart(names, most)[names[place]]


def with_short_values(feature: Feature, most: int) -> Feature:
    """A copy for labels, in which each value that is text has about `most` characters."""
    short = _apart(tuple(value for value in feature.values if isinstance(value, str)), most)
    # A value that is kept whole is left for its label to spell.
    cut = {value: name for value, name in short.items() if len(value) > most}
    return replace(feature, values=tuple(cut.get(value, value) for value in feature.values))


# Each name depends on all the others, and every node asks again.
@lru_cache(maxsize=16)
def _apart(names: tuple[str, ...], most: int) -> dict[str, str]:
    return dict(zip(names, shortened_apart([*map(literal, names)], most), strict=True))
