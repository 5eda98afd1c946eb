"""Finer points about Java's files, for the code that sorts out what was handed in."""

import re

from tournament.submissions.file_types import Traits

_START_OF_CLASS = re.compile(r"\bclass\s+\w[^:\n]{0,200}\n?\{")
# It reads the environment, and does not name the variable on the spot, as in getenv("LIMIT").
_LOOKS_AROUND = re.compile(r'\bgetenv\b(?!\(\s*"\w+"\s*\))')


def is_java(file_name: str) -> bool:
    return file_name.lower().endswith((".java", ".java.txt"))


def _declares_a_class(text: str) -> bool:
    return bool(_START_OF_CLASS.search(text))


TRAITS = Traits(
    is_compiled=True,
    has_interfaces=True,
    compiled_endings=(".class", ".jar"),
    is_source=_declares_a_class,
    looks_around=_LOOKS_AROUND,
    to_add_a_parameter=(
        "To add it, give the class a second constructor that takes `int {name}`, "
        "and use {name} in place of a number."
    ),
)
