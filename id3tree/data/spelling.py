"""The one rule by which new text matches a category's value. The exports follow it too."""

# In codes shorter than this, case often has a meaning: AA, Aa and aa are three genotypes.
SHORTEST_WORD = 3


def spelling_key(text: str, keep_case: bool = False) -> str:
    """What two spellings of one value have in common.

    >>> [spelling_key(text) for text in (" YES", "No", "Aa ")]
    ['yes', 'no', 'Aa']
    """
    text = text.strip(" ")
    return text.lower() if is_word(text) and not keep_case else text


def is_word(text: str) -> bool:
    return len(text) >= SHORTEST_WORD or text.lower() == "no"
