"""The colours of the classes, which are the same in every view."""

import colorsys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from id3tree.text.words import counted
from id3tree.tree.structure import Tree

INK, MUTED, LINE, FAINT = "#1c2430", "#566170", "#a9b2bd", "#e3e7ec"

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
SAFE = ("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#3b3b3b")
_GOLDEN_TURN = 0.381966


def class_colors(labels: Sequence[Any], colors: Any = None) -> list[str]:
    """A "#rrggbb" for each class. `colors` is a list in order of class, or a dict of some.

    >>> class_colors(["No", "Yes"], {"Yes": "teal"})
    ['#e69f00', '#008080']
    """
    if colors is None:
        return [_default(place) for place in range(len(labels))]
    if isinstance(colors, Mapping):
        if strangers := [label for label in colors if label not in labels]:
            raise ValueError(f"colors names {strangers[0]!r}, which is not one of the classes.")
        return [
            _as_hex(colors[label]) if label in colors else _default(place)
            for place, label in enumerate(labels)
        ]
    if isinstance(colors, str) or not isinstance(colors, Iterable):
        raise ValueError(f"colors must be a list, or a dict by class; got {colors!r}.")
    given = [_as_hex(color) for color in colors]
    if len(given) < len(labels):
        have, need = counted(len(given), "colour"), counted(len(labels), "class", "classes")
        raise ValueError(f"colors has {have}, for {need}.")
    return given[: len(labels)]


def tint(color: str, strength: float) -> str:
    """The colour thinned with white.

    >>> tint("#000000", 0.2)
    '#cccccc'
    """
    return _hex(1 - strength * (1 - part / 255) for part in bytes.fromhex(color[1:]))


def leaf_fill(tree: Tree, node: int, colors: Sequence[str]) -> str:
    """The colour of a node as a leaf. Write on it with `ink_on`.

    With a class of interest, it is that class's, deeper as its rate nears the highest leaf's.
    Otherwise it is the answer's, deeper as more of the rows agree.
    """
    share, positive = tree.rates[node], tree.decision.positive
    if positive is not None:
        return tint(
            colors[positive], 0.03 + 0.87 * min(1, share / (tree.rates[tree.is_leaf].max() or 1))
        )
    chance = 1 / max(len(colors), 2)
    return tint(colors[tree.answers[node]], 0.04 + 0.46 * max(0, (share - chance) / (1 - chance)))


def ink_on(color: str) -> str:
    """The colour in which to write on this one."""
    red, green, blue = bytes.fromhex(color[1:])
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 130 else "#ffffff"


def _default(place: int) -> str:
    if place < len(SAFE):
        return SAFE[place]
    # No palette is safe past eight. Neighbours differ in lightness as well as hue, and every view
    # names the class beside its colour.
    lightness = (0.76, 0.3, 0.55)[place % 3]
    return _hex(colorsys.hls_to_rgb((0.7 + place * _GOLDEN_TURN) % 1, lightness, 0.6))


def _as_hex(color: Any) -> str:
    from PIL import ImageColor

    try:
        if isinstance(color, str):
            return _hex(part / 255 for part in ImageColor.getrgb(color)[:3])
        red, green, blue, *_ = color
        return _hex((red, green, blue))
    except (TypeError, ValueError):
        raise ValueError(
            f"{color!r} is not a colour. Give a name such as 'teal', a code such as '#0072b2', "
            "or red, green and blue from 0 to 1."
        ) from None


def _hex(parts: Iterable[float]) -> str:
    return "#" + bytes(round(255 * part) for part in parts).hex()
