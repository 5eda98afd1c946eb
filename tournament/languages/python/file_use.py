"""Tells from a file's text alone, before it runs, what it could do to other files."""

import re
from pathlib import Path

from tournament.processes.layouts import ABOVE, ALL_BELOW, names_in
from tournament.submissions.reading import read_file
from tournament.submissions.references import files_opened, references_in
from tournament.submissions.sources import FileSource

# Nothing in these opens a file, or starts a program.
_PLAIN_MODULES = {
    *("__future__", "abc", "array", "bisect", "cmath", "collections", "copy", "dataclasses"),
    *("datetime", "decimal", "enum", "fractions", "functools", "heapq", "itertools", "math"),
    *("numbers", "operator", "random", "re", "secrets", "statistics", "string", "textwrap"),
    *("time", "typing"),
}
# With any of these, code can open a file, or reach a module that it does not import.
_WAYS_OUT = {
    *("open", "eval", "exec", "breakpoint", "builtins", "os", "sys", "_os", "_sys"),
    *("__builtins__", "__globals__", "__import__", "__loader__", "__spec__", "__subclasses__"),
}
_SEARCHES = re.compile(r"\b(f?walk|rglob)\s*\(|\bfollow_symlinks\b")
_GOES_UP = re.compile(r"\b(pardir|parents?|dirname)\b")


def may_change_files(source: FileSource) -> bool:
    """It may, unless it plainly cannot. A word in a comment is enough, and costs only a copy."""
    if source.is_built_in:
        return False
    references = references_in(source.text.replace("\\\n", " "))
    imported = {module.partition("/")[0] for module in references.modules}
    words = {word for hyphenated in references.words for word in hyphenated.split("-")}
    return not (imported <= _PLAIN_MODULES and words.isdisjoint(_WAYS_OUT))


def file_names(source: FileSource) -> frozenset[str]:
    """What is named by its own strings, and by those of the modules beside it that it imports."""
    references = references_in(source.text)
    texts = [source.text]
    for file in files_opened(references, Path(source.path).parent, ".py"):
        if file.suffix == ".py":
            texts.append(read_file(file, None).text)
    strings = {string for text in texts for string in references_in(text).quoted}
    if any(map(_SEARCHES.search, texts)):
        strings.add(ALL_BELOW)
    if any(map(_GOES_UP.search, texts)):
        strings.add(ABOVE)
    return names_in(strings)
