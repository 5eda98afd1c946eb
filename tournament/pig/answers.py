"""The words that a strategy or a person may answer with."""

# Each word's chance of rolling.
WORDS = {
    "roll": 1.0,
    "r": 1.0,
    "continue": 1.0,
    "hold": 0.0,
    "h": 0.0,
    "stop": 0.0,
    "s": 0.0,
    "bank": 0.0,
}


def meaning_of_word(word: str) -> float | None:
    """Return 1 for a word that means roll, 0 for one that means hold, and None for any other."""
    return WORDS.get(word.strip().lower())
