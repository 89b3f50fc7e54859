"""Orange's .tab files, which have a row of types and a row of roles under the names."""

import re

from id3tree.data.schema import Kind
from id3tree.reading.cells import tidy
from id3tree.reading.grid import Grid
from id3tree.reading.header import Row

_KINDS: dict[str, Kind] = {"discrete": "category", "string": "category", "continuous": "number"}
_KINDS |= {word[0]: kind for word, kind in _KINDS.items()}
_TYPE = re.compile(r"[cdst]?|continuous|discrete|string|text|time|\S+( \S+)+")
_ROLES = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*)( |$))*")


def is_orange(head: list[Row]) -> bool:
    if len(head) < 3 or len(head[1].cells) != len(head[0].cells):
        return False
    types, roles = ([cell.strip() for cell in row.cells] for row in head[1:3])
    # Data made of single letters could pass for types, but would fill the next row too.
    is_declared = "class" in roles or (head[2].filled < len(types) and set(types) & _KINDS.keys())
    return bool(
        is_declared and all(map(_TYPE.fullmatch, types)) and all(map(_ROLES.fullmatch, roles))
    )


def declare(grid: Grid, head: list[Row]) -> None:
    names, types, roles = (row.cells for row in head[:3])
    for name, kind, role in zip(
        map(tidy, names), map(str.strip, types), [*roles, *[""] * len(names)], strict=False
    ):
        if name not in grid.names:
            continue
        if kind in _KINDS or " " in kind:  # A discrete column may list its values.
            grid.kinds[name] = _KINDS.get(kind, "category")
        letters = {word[0] for word in role.split() if "=" not in word}
        if "c" in letters:
            grid.target = name
        elif "w" in letters:
            grid.count = name
        elif letters:
            grid.left_out.append(name)
