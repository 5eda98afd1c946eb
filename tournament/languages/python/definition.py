"""Finds where a text seems to define a strategy in Python, without parsing it."""

from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.entry import Entry


def definition_pattern(entry: Entry | None) -> str:
    """It is to be used with re.MULTILINE."""
    names = f"{FUNCTION_NAME}|{entry.function}" if entry else FUNCTION_NAME
    as_function = rf"^[^#\n]*?def\s+({names}|tournament_strategies)\b"
    by_assignment = rf"^[ \t]*({names})\s*(:[^=\n]*)?=(?!=)"
    by_import = rf"^[ \t]*from .* as ({names})\b"
    return f"{as_function}|{by_assignment}|{by_import}"
