"""How values, counts and gains are written, in every view."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np

from id3tree.data.schema import Feature
from id3tree.engine.records import TIE
from id3tree.engine.state import Criterion
from id3tree.impurity import ENTROPY, ERROR, GINI
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Array, Floats, top
from id3tree.utils.language import current, numeral, tr

# Characters that would move the cursor, reorder the line or be invalid in XML.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_EPOCH = dt.datetime(1970, 1, 1)


def literal(value: Any) -> str:
    r"""A name or a value as one line of harmless text.

    >>> print(literal("two\nlines"), literal(3.0), literal(""))
    two\nlines 3 ""
    """
    if isinstance(value, float | np.floating):
        return number(float(value))
    text = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(value))
    return text if text.strip() else f'"{text}"'


def shortened(text: str, most: int) -> str:
    """Keep both ends, since long names often differ only at the last.

    >>> shortened("temperature at noon on day 12", 20)
    'temperature a…day 12'
    """
    tail = most // 3
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"


def number(value: float) -> str:
    """Every digit that it takes to get the same number back."""
    return repr(float(value)).removesuffix(".0")


def as_date(microseconds: float, utc: bool = False) -> dt.datetime:
    date = _EPOCH + dt.timedelta(microseconds=microseconds)
    return date.replace(tzinfo=dt.UTC) if utc else date


def quantity(feature: Feature, value: float) -> str:
    """A threshold or a cell of a column of numbers or dates."""
    if feature.kind != "date":
        return current().marked(number(float(value)))
    text = as_date(value).isoformat(" ").removesuffix(" 00:00:00")
    return f"{text} UTC" if feature.utc else text


def count(weight: float) -> str:
    """A number of rows, which weights and missing values can make fractional.

    >>> count(2201.0), count(5.384615), count(0.00025)
    ('2,201', '5.38', '0.00025')
    """
    if 0 < weight < 0.1:
        return numeral(weight, ".2g")
    return current().marked(f"{weight:,.2f}".rstrip("0").removesuffix("."))


def counted(amount: float, noun: str, plural: str) -> str:
    text = count(amount)
    # A fraction takes the form that two does.
    n = round(amount) if abs(amount - round(amount)) < 0.005 else 2
    return f"{text} {current().messages.ngettext(noun, plural, n)}"


def rows_text(amount: float) -> str:
    return counted(amount, "row", "rows")


def leaves_text(amount: float) -> str:
    return counted(amount, "leaf", "leaves")


def percent(share: float) -> str:
    """Never 0% or 100% for a share that is not quite."""
    if 0 < share < 0.005 or 0.995 <= share < 1 - 1e-12:
        return current().marked("<1%" if share < 0.5 else ">99%")
    return numeral(share, ".0%")


def tenths(share: float) -> str:
    """To one decimal, and never 0.0% or 100.0% for a share that is not quite.

    >>> tenths(0.6767), tenths(0.9997), tenths(1.0)
    ('67.7%', '>99.9%', '100%')
    """
    if 0 < share < 0.0005 or 0.9995 <= share < 1 - 1e-12:
        return current().marked("<0.1%" if share < 0.5 else ">99.9%")
    return numeral(share, ".1%" if 0 < share < 1 - 1e-12 else ".0%")


def rate(share: float) -> str:
    """A class's rate, with a decimal where it is small.

    >>> rate(0.482), rate(0.0214)
    ('48%', '2.1%')
    """
    return tenths(share) if share < 0.0995 else percent(share)


def interval_text(low: float, high: float) -> str:
    return tr("{low} to {high}", low=rate(low), high=rate(high))


def bits(gain: float) -> str:
    """Three places, or two digits of a gain that is too small for them.

    >>> bits(0.14239), bits(0.00641), bits(0.0)
    ('0.142', '0.0064', '0')
    """
    if abs(gain) >= 0.01:
        return numeral(gain, ".3f")
    return numeral(gain, "#.2g") if abs(gain) >= 1e-4 else f"<{numeral(1e-4)}" if gain else "0"


def series(items: Sequence[str], last: str = "and", most: int | None = None) -> str:
    """
    >>> series(["a", "b", "c"], "or"), series(list("abcdef"), most=3)
    ('a, b or c', 'a, b, c and 3 more')
    """
    if most is not None and len(items) > most + 1:
        items = [*items[:most], more_text(len(items) - most)]
    if len(items) < 2:
        return "".join(items)
    word = tr("and") if last == "and" else tr("or") if last == "or" else tr("nor")
    return f"{', '.join(items[:-1])} {word} {items[-1]}"


def more_text(amount: SupportsIndex) -> str:
    return tr("{n:,} more", n=amount)


def question_text(name: str) -> str:
    return tr("{name}?", name=name.removesuffix("?").removeprefix("¿"))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def class_name(tree: Tree, place: SupportsIndex) -> str:
    return literal(tree.schema.labels[place])


def largest(counts: Floats, most: int) -> Array:
    """The places of the counts above zero, less the smallest if there are many."""
    present = np.flatnonzero(counts)
    return present if len(present) <= most + 1 else top(counts, most)


def class_counts(tree: Tree, counts: Any, most: int = 6) -> str:
    """Such as "No 1,490, Yes 711". Of many classes, it names the largest that are present."""
    present = np.arange(len(counts)) if len(counts) <= 3 else np.flatnonzero(counts)
    shown = present if len(counts) <= 3 else largest(counts, most - 1)
    parts = [f"{class_name(tree, place)}: {count(counts[place])}" for place in shown]
    if len(shown) < len(present):
        rest = counts.sum() - counts[shown].sum()
        parts.append(tr("{n} more classes: {rows}", n=len(present) - len(shown), rows=count(rest)))
    return ", ".join(parts)


def tied_classes(tree: Tree, shares: Floats) -> str:
    """The classes that are equally the best answer, if there are several."""
    shares = tree.decision.utilities(shares)
    tied = [class_name(tree, place) for place in np.flatnonzero(shares >= shares.max() - TIE)]
    return series(tied, most=6) if len(tied) > 1 else ""


def given_remark(tree: Tree, node: int, most: int = 40) -> str:
    """Marks a split as the user's, beside the one that the learner ranks first."""
    note, chosen = tree.notes[node], tree.splits["feature"][node]
    if note["rival"] < 0 or (note["rival"] == chosen and note["rival_gain"] <= note["gain"] + TIE):
        return tr("set by hand")
    name = shortened(literal(tree.schema.names[note["rival"]]), most)
    rival = tr("its best split") if note["rival"] == chosen else name
    return tr("set by hand over {rival} {gain}", rival=rival, gain=bits(note["rival_gain"]))


def score_name(criterion: Criterion) -> str:
    """What columns are ranked by."""
    if criterion.ratio:
        return tr("gain ratio")
    return tr("net gain") if criterion.penalised else gain_name(criterion)


def gain_name(criterion: Criterion) -> str:
    """The name for the fall in its impurity."""
    if criterion.impurity == ENTROPY:
        return tr("gain")
    return tr("Gini gain") if criterion.impurity == GINI else tr("error reduction")


def impurity_symbol(criterion: Criterion) -> str:
    return {ENTROPY: "H", GINI: "Gini", ERROR: tr("Error")}[criterion.impurity]
