"""The largest input that id3tree accepts."""

from id3tree.utils.messages import Message

# A sorted entry packs a position, a class and a rank into 63 bits (see engine/presort.py).
MAX_ROWS = 50_000_000
MAX_CLASSES = 2_000
MAX_COLUMNS = 100_000
MAX_VALUES = 5_000_000
MAX_DEPTH = 100_000
MAX_NODES = 10_000_000
MAX_COUNTS = 500_000_000
MAX_TOTAL_WEIGHT = 1e100
MAX_FILE_BYTES = 4_000_000_000
# Sheets, JSON and sparse ARFF become full rectangles, at about 80 bytes a cell.
MAX_CELLS = 50_000_000
MAX_MODEL_BYTES = 1_000_000_000
MAX_ANSWER_BYTES = 1_000_000


def check(amount: float, limit: float, what: str, advice: str = "") -> None:
    """Refuse an `amount` of `what` that is past its limit. `advice` is a message's template."""
    if amount > limit:
        template = "Too many {what}: {amount:,}, and the limit is {limit:,}. {advice}"
        raise ValueError(
            Message(template, what=what, amount=amount, limit=limit, advice=Message(advice))
        )
