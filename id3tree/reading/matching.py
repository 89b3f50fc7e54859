"""Finds a model's columns in a new file: by name, or by position where training had no header."""

from collections.abc import Hashable, Sequence

from id3tree.data.frame import listed
from id3tree.data.schema import Schema
from id3tree.reading.cells import loosely, tidy
from id3tree.reading.header import Row, is_figure


def header_like(schema: Schema, head: list[Row], first: Row, is_header: bool) -> tuple[Row, bool]:
    """A model knows better than a guess does where the names are, or that there are none."""
    names = {loosely(name) for name in schema.names}
    named = max(head, key=lambda row: len(names.intersection(map(loosely, row.cells))))
    n_named = len(names.intersection(map(loosely, named.cells)))
    if n_named > 1 or (
        n_named and len(named.cells) == len(first.cells) and named.number <= first.number
    ):
        return named, True
    if schema.named and not schema.layout.positions:
        return first, is_header
    cells = [tidy(cell) for cell in first.cells]
    is_known = any(
        each.code_of(cell) is not None for each in schema.features for cell in cells if each.values
    )
    return first, is_header and len(head) > 1 and not is_known and not any(map(is_figure, cells))


def match_names(names: Sequence[Hashable], schema: Schema, notes: list[str]) -> list[Hashable]:
    """The file's names, with the model's own in place of those that stand for them."""
    wanted = [*schema.names, *([] if schema.target is None else [schema.target])]
    exact = {str(name): name for name in wanted}
    found = {name: exact.pop(str(name)) for name in names if str(name) in exact}
    absent = {loosely(name): own for name, own in exact.items()}
    for name in names:
        if name not in found and loosely(name) in absent:
            found[name] = absent.pop(loosely(name))
            notes.append(f"Read column {name!r} as the model's {found[name]!r}.")
    return [found.get(name, name) for name in names]


def names_by_position(n_columns: int, schema: Schema) -> list[Hashable]:
    """The training file's columns: all of them, all but the class, or only those of the model."""
    trained: Sequence[Hashable] = schema.layout.positions or [
        *schema.names,
        schema.target or "class",
    ]
    for names in (trained, [name for name in trained if name != schema.target], schema.names):
        if len(names) == n_columns:
            return list(names)
    raise ValueError(
        f"The file has {n_columns:,} column(s) and the model finds them by position. It needs the "
        f"{len(schema.names):,} that it was trained on, {listed(schema.names)}, with or without "
        "the class."
    )
