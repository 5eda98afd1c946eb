"""Writes names and ids plainly, so that two spellings of one compare equal."""

import re
import unicodedata

_MAX_WORDS_IN_NAME = 20
# These have no accent that Unicode could take off.
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
_NUMBER_IN_SPREADSHEET = re.compile(r"(\d+|\d{1,3}(?:[,. \xa0\u202f']\d{3})+)([.,]00?)?")


def plain_letters(text: str) -> str:
    """Drops case, accents, spaces and punctuation."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(filter(str.isalnum, decomposed)).translate(_PLAIN_LETTERS)


def plain_id(text: str) -> str:
    """Undoes what a spreadsheet does to an id: it drops zeros, and adds separators and decimals."""
    text = text.strip(" '=\"#").casefold()
    if number := _NUMBER_IN_SPREADSHEET.fullmatch(text):
        return re.sub(r"\D", "", number[1]).lstrip("0") or "0"
    return unicodedata.normalize("NFC", text)


def words_in(name: str) -> list[str]:
    """Splits a name, as a person or a file's name has it. The words keep their accents."""
    words = re.split(r"[\s,._-]+", unicodedata.normalize("NFC", name.casefold()))
    return [word for word in words if plain_letters(word)]


def plain_words(name: str) -> list[str]:
    return [plain_letters(word) for word in words_in(name)]


def orderings_of(name: str) -> set[str]:
    """Gives a name's letters with the family name first or last. That may be of several words."""
    words = [word for word in map(plain_letters, re.split(r"[\s,]+", name)) if word]
    starts = range(min(len(words), _MAX_WORDS_IN_NAME))
    return {"".join(words[start:] + words[:start]) for start in starts}
