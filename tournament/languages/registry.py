"""The one list of languages."""

import re

from tournament.languages.java.language import Java
from tournament.languages.language import Language
from tournament.languages.python.language import Python
from tournament.pig.entry import Entry
from tournament.submissions.file_types import FileType, FileTypes

LANGUAGES: list[Language] = [Python(), Java()]


def language_of(file_name: str) -> Language:
    """The language that claims this file. The first takes whatever none of them claims."""
    name = file_name.lower().removesuffix(".txt")  # Notepad adds that.
    for language in LANGUAGES:
        if name.endswith(language.endings):
            return language
    return LANGUAGES[0]


def file_types(entry: Entry | None = None) -> FileTypes:
    """What submissions/, which lies below this package, must know of the languages."""
    return FileTypes([_file_type(language, entry) for language in LANGUAGES])


def _file_type(language: Language, entry: Entry | None) -> FileType:
    definition = re.compile(language.definition(entry), re.MULTILINE)
    return FileType(
        language.name, language.endings, language.usual_file, definition, language.traits
    )
