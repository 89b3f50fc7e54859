"""The colours of the classes, which are the same in every view."""

import colorsys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from id3tree.tree.structure import Tree

INK, MUTED, LINE = "#1c2430", "#566170", "#a9b2bd"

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
        have = f"{len(given)} colour{'s' * (len(given) != 1)}"
        raise ValueError(f"colors has {have}, for {len(labels)} classes.")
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
        return rate_fill(colors[positive], share / (highest_rate(tree) or 1))
    # Costs and class weights can make a leaf answer with a class that few of its rows have.
    least = min(1 / max(len(colors), 2), tree.rates[tree.is_leaf].min())
    return tint(colors[tree.answers[node]], 0.08 + 0.52 * max(0, (share - least) / (1 - least)))


def highest_rate(tree: Tree) -> float:
    """The rate that gets the deepest shade, so that a rare class uses the whole scale too."""
    return float(tree.rates[tree.is_leaf].max())


def rate_fill(color: str, part: float) -> str:
    """The shade for a rate that is this part of the highest."""
    return tint(color, 0.03 + 0.97 * min(1, part))


def ink_on(color: str) -> str:
    """The colour in which to write on this one: dark or white, whichever has more contrast."""
    behind = _luminance(color)
    return INK if behind / _luminance(INK) >= _luminance("#ffffff") / behind else "#ffffff"


def _luminance(color: str) -> float:
    """WCAG's relative luminance, plus the 0.05 that its contrast ratio adds for glare."""
    parts = (part / 255 for part in bytes.fromhex(color[1:]))
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05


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
