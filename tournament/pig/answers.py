"""The words that a strategy or a person may answer with."""

WORDS = {
    **dict.fromkeys(["roll", "r", "continue"], 1.0),
    **dict.fromkeys(["hold", "h", "stop", "s", "bank"], 0.0),
}


def meaning_of_word(word: str) -> float | None:
    """1 for a word that means roll, 0 for one that means hold, None for any other."""
    return WORDS.get(word.strip().lower())
