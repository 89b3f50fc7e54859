"""The comment that says what a table must hold, where the training file had to be converted."""

from id3tree.data.notation import CLOCK
from id3tree.data.schema import Feature, Schema


def leading_comment(features: list[Feature], schema: Schema) -> str:
    """One line for each converted column, or nothing if there is none."""
    needs = [(feature.name, _needs(feature, schema)) for feature in features]
    lines = [_inert(f"   {name}: {', and '.join(some)}") for name, some in needs if some]
    # A comment that runs to the end of its line would swallow the rest if lines were joined.
    return "\n".join(["/* These columns must hold:", *lines, "*/", ""]) if lines else ""


def _needs(feature: Feature, schema: Schema) -> list[str]:
    notation, needs = feature.notation, []
    if notation is None:
        return []
    if notation.unit == CLOCK:
        needs.append("hours as numbers, 13.5 for half past one in the afternoon")
    elif notation.unit == "%":
        needs.append("fractions, 0.15 for 15 percent")
    elif notation.unit:
        needs.append(f"numbers in {notation.unit}, without the unit")
    elif feature.kind == "number" and (schema.layout.decimal_comma or not notation.is_plain):
        needs.append("numbers, not text")
    elif feature.kind == "date" and not notation.is_plain:
        needs.append(f"dates, as in 2024-01-31{', with a time zone' * feature.utc}")
    elif not notation.is_plain:
        needs.append("booleans, or 1 and 0 where there is no such type")
    if notation.has_markers:
        needs.append("NULL where a value is missing, not a marker")
    return needs


def _inert(text: str) -> str:
    """Text that cannot end or open a comment, name a variable, or mislead a script's splitter.

    >>> _inert("a */ ${b}")
    'a <U+002A>/ $<U+007B>b}'
    """
    return "".join(
        each if each.isprintable() and each not in "*{'\"`\\?%;" else f"<U+{ord(each):04X}>"
        for each in text
    )
