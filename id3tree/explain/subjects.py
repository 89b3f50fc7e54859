"""Everyday subjects for exercises."""

from typing import NamedTuple

from id3tree.utils.language import tr

SUBJECTS = ("picnic", "flat", "exam", "car")
MOST_COLUMNS = 8


class Subject(NamedTuple):
    story: str
    target: str
    # Each column's values run from the one that most favours "yes" to the one that least does.
    columns: dict[str, list[str]]


def subject_named(name: str) -> Subject:
    """A column is one message, so that a translation can make its values agree with its name."""
    story, target, *columns = {
        "picnic": [
            tr("A family has noted on which days it went on a picnic."),
            tr("picnic"),
            tr("sky: sunny, cloudy, rainy"),
            tr("wind: calm, breezy, strong"),
            tr("air: warm, mild, cold"),
            tr("day: weekend, weekday"),
            tr("ground: dry, damp, muddy"),
            tr("friends: free, busy"),
            tr("pollen: low, medium, high"),
            tr("traffic: light, heavy"),
        ],
        "flat": [
            tr("A student has noted which flats were worth a visit."),
            tr("visit"),
            tr("rent: low, medium, high"),
            tr("size: large, medium, small"),
            tr("campus: near, far"),
            tr("street: quiet, busy, noisy"),
            tr("rooms: bright, dark"),
            tr("kitchen: new, old, none"),
            tr("furniture: full, partial, none"),
            tr("lease: short, long"),
        ],
        "exam": [
            tr("A tutor has noted which students passed an exam."),
            tr("passed"),
            tr("lectures: all, some, few"),
            tr("homework: done, partial, skipped"),
            tr("sleep: good, poor"),
            tr("revision: early, late, none"),
            tr("notes: tidy, messy"),
            tr("quiz: high, middling, low"),
            tr("job: none, weekends, daily"),
            tr("nerves: calm, anxious"),
        ],
        "car": [
            tr("A dealer has noted which used cars were sold within a month."),
            tr("sold"),
            tr("price: low, fair, high"),
            tr("age: new, recent, old"),
            tr("mileage: low, high"),
            tr("paint: shiny, dull, rusty"),
            tr("owners: one, two, many"),
            tr("history: full, missing"),
            tr("tyres: new, used, bald"),
            tr("warranty: included, none"),
        ],
    }[name]
    pairs = (column.split(": ") for column in columns)
    return Subject(story, target, {column: values.split(", ") for column, values in pairs})
