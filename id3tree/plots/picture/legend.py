"""What the picture's colours mean."""

from collections.abc import Sequence

import numpy as np

from id3tree.plots.palette import MUTED, highest_rate, rate_fill
from id3tree.plots.picture.markup import LARGE, SMALL, block, cell, table, text
from id3tree.plots.picture.names import short_class
from id3tree.text.words import literal, rate, shortened
from id3tree.tree.structure import Tree
from id3tree.utils.language import tr

MOST_IN_LEGEND = 40
# The scale of rates is this many patches, each so wide and high in points.
STEPS, STEP_WIDTH, STEP_HEIGHT = 10, 18, 16
# The room for the figure at either end of it.
END_WIDTH, END_HEIGHT = 72, 24


def class_legend(tree: Tree, colors: list[str], classes: Sequence[int], wrap: int) -> list[str]:
    """The colours of these classes, in lines about as wide as `wrap` characters of small print."""
    named = sorted(sorted(classes, key=lambda place: -tree.counts[0, place])[:MOST_IN_LEGEND])
    names = {place: short_class(tree, place, 30) for place in named}
    entries = [text(f"{_target(tree)}:", LARGE, bold=True)]
    entries += [text("■ ", LARGE, colors[c]) + text(name, LARGE) for c, name in names.items()]
    if more := len(classes) - len(named):
        entries.append(text(tr("and {n:,} more", n=more), LARGE, MUTED))
    per_line = max(3, int(wrap * SMALL / LARGE) // (max(map(len, names.values())) + 7))
    space = text("    ", LARGE)
    return [space.join(entries[i : i + per_line]) for i in range(0, len(entries), per_line)]


def rate_legend(tree: Tree, colors: list[str], positive: int, wrap: int) -> list[str]:
    """What the rates are rates of, and the scale by which they are shaded."""
    name, highest = short_class(tree, positive, 30), highest_rate(tree)
    heading = tr("Share of rows where {target} is {name}", target=_target(tree), name=name)
    patches = (
        block(rate_fill(colors[positive], part), STEP_WIDTH, STEP_HEIGHT)
        for part in np.linspace(0, 1, STEPS)
    )
    low = cell(text(f"{rate(0)}  ", LARGE), align="right", width=END_WIDTH)
    high = cell(text(f"  {rate(highest)}", LARGE), align="left", width=END_WIDTH)
    # A table of no fixed size is stretched, which would part the patches.
    width = STEPS * STEP_WIDTH + 2 * END_WIDTH
    scale = table([low + "".join(patches) + high], width=width, height=END_HEIGHT, fixedsize="true")
    return [text(heading, LARGE, bold=True, wrap=wrap * SMALL // LARGE), scale]


def _target(tree: Tree) -> str:
    return shortened(literal(tree.schema.target or tr("Class")), 40)
