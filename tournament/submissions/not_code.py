"""Says what a file is that does not enter, if it may have been meant to."""

import ast
import re
import warnings
from pathlib import Path

from tournament.support.decoding import decode

_PEEK_BYTES = 2**18
_THE_FILE = "Hand in the .py or .java file itself"
_LANGUAGES = {
    "JavaScript": "js mjs jsx",
    "TypeScript": "ts",
    "C": "c",
    "C++": "cpp cc cxx",
    "C#": "cs",
    "Go": "go",
    "Haskell": "hs",
    "Julia": "jl",
    "Kotlin": "kt",
    "Lua": "lua",
    "MATLAB": "m",
    "OCaml": "ml",
    "PHP": "php",
    "R": "r rmd",
    "Racket": "rkt scm",
    "Ruby": "rb",
    "Rust": "rs",
    "Scala": "scala",
    "Scratch": "sb2 sb3",
    "Swift": "swift",
}
_KINDS = {
    f"it is a PDF. {_THE_FILE}": "pdf",
    f"it is a document. {_THE_FILE}": "doc docx odt pages rtf",
    f"it is a link. {_THE_FILE}": "url webloc lnk",
    f"it is compiled Python. {_THE_FILE}": "pyc",
    f"it is compiled Java. {_THE_FILE}": "class jar",
    "it is an archive, but not a .zip. Unpack it, or make it a .zip": "rar 7z gz tgz tar xz bz2",
    **{
        f"it is {language}, which is not supported. Write the strategy in Python or Java": endings
        for language, endings in _LANGUAGES.items()
    },
}
_BY_ENDING = {ending: why for why, endings in _KINDS.items() for ending in endings.split()}


def why_not_entered(name: str, path: Path, strategy: re.Pattern[str]) -> str:
    """Nothing, for a file that is plainly no submission."""
    name = name.lower()
    if name.startswith(("readme", "._")):
        return ""
    if name.startswith(("_", ".")):
        return f"its name starts with {name[0]!r}. Rename it" if strategy.search(peek(path)) else ""
    if name.endswith(".class") and any(path.parent.glob("*.java")):  # Left there by javac.
        return ""
    if "." in name and (why := _BY_ENDING.get(name.rpartition(".")[2])):
        return why
    text = peek(path)
    has_code = strategy.search(text) or re.search(r"^def \w+\(.*\):", text, re.MULTILINE)
    if name == "link.html" or (name.endswith("text.html") and "href" in text and not has_code):
        return f"it is a link. {_THE_FILE}"
    if name.endswith(("text.html", ".html", ".htm") if has_code else "text.html"):
        return "it is a web page, or text typed into one. Copy the code into a .py file"
    if re.match(r"\s*\{", text) and '"cell_type"' in text:
        return "it is a notebook with the wrong ending. Rename it to end in .ipynb"
    if has_code and re.search(r"\bclass\s+\w[^:\n]{0,200}\n?\{", text):
        return "it is Java, but its name does not end in .java. Rename it"
    if has_code and not _is_python(text):
        return "it has code among other text. Copy the code into a .py file"
    if has_code or (re.search(r"\.py\b", name) and _is_python(text)):
        return "it is Python, but its name does not end in .py. Rename it"
    return ""


def peek(path: Path) -> str:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return decode(file.read(_PEEK_BYTES))
    except OSError:
        pass
    return ""


def _is_python(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
