"""Finds where a text seems to define a strategy in Java, without parsing it."""

from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.entry import Entry

_PARAMETERS = r"\s*\([^()]*\)"
_SPACE_OR_COMMENTS = r"(\s|//.{0,200}\n|/\*.{0,200}?\*/)*+"
_THROWS = r"(throws [\w\s,.]+)?"


def definition_pattern(entry: Entry | None) -> str:
    """A type, the method's name in any case and with or without underscores, and a body."""
    names = [FUNCTION_NAME, entry.function] if entry else [FUNCTION_NAME]
    spellings = "|".join("_?".join(name.replace("_", "")) for name in names)
    return rf"\w\s+(?i:{spellings}){_PARAMETERS}{_SPACE_OR_COMMENTS}{_THROWS}\{{"
