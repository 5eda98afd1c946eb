"""The one list of languages."""

import re

from tournament.languages.java.language import Java
from tournament.languages.language import Language
from tournament.languages.python.language import Python
from tournament.pig.entry import Entry
from tournament.submissions.file_types import FileType, FileTypes
from tournament.submissions.sources import PackageSource, Source, text_of

LANGUAGES: list[Language] = [Python(), Java()]


def language_of(file_name: str) -> Language:
    """The language that claims this file. The first takes whatever none of them claims."""
    by_name = {language.name: language for language in LANGUAGES}
    return by_name[file_types().of(file_name).language]


def is_compiled(source: Source) -> bool:
    return language_of(source.path).traits.is_compiled


def may_have_hooks(source: Source) -> bool:
    """Whether it may offer strategies through hooks, under any names. This does not run it."""
    if isinstance(source, PackageSource):
        return not source.problem
    in_its_text = language_of(source.path).traits.may_have_hooks
    return in_its_text is not None and in_its_text(text_of(source))


def file_types(entry: Entry | None = None) -> FileTypes:
    """What submissions/, which lies below this package, must know of the languages."""
    return FileTypes([_file_type(language, entry) for language in LANGUAGES])


def _file_type(language: Language, entry: Entry | None) -> FileType:
    definition = re.compile(language.definition(entry), re.MULTILINE)
    return FileType(
        language.name, language.endings, language.usual_file, definition, language.traits
    )
