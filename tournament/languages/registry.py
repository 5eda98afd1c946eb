"""The one list of languages."""

import re

from tournament.languages.java.language import Java
from tournament.languages.language import Language
from tournament.languages.python.language import Python
from tournament.pig.entry import Entry

LANGUAGES: list[Language] = [Python(), Java()]


def language_of(file_name: str) -> Language:
    """The language that claims this file. The first takes whatever none of them claims."""
    name = file_name.lower().removesuffix(".txt")  # Notepad adds that.
    for language in LANGUAGES:
        if name.endswith(language.endings):
            return language
    return LANGUAGES[0]


def definition_of_strategy(entry: Entry | None) -> re.Pattern[str]:
    """A pattern that finds where a text seems to define a strategy, in any language."""
    return re.compile("|".join(language.definition(entry) for language in LANGUAGES), re.MULTILINE)
