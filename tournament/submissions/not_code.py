"""Says what a file is that does not enter, if it may have been meant to."""

import re
from pathlib import Path

from tournament.messages.files import (
    CodeAmongText,
    HiddenByItsName,
    MisnamedNotebook,
    NotCode,
    NotTheCodeItself,
    OtherArchive,
    SavedArray,
    TableAsEntrant,
    UnsupportedLanguage,
    WebPage,
    WrongEnding,
)
from tournament.messages.message import Message
from tournament.submissions.file_types import FileType, FileTypes
from tournament.submissions.reading import peek

_A_LINK = "a link"
_NOT_CODE = {
    "a PDF": (".pdf",),
    "a document": (".doc", ".docx", ".odt", ".pages", ".rtf"),
    _A_LINK: (".url", ".webloc", ".lnk"),
}
_OTHER_ARCHIVES = (".rar", ".7z", ".gz", ".tgz", ".tar", ".xz", ".bz2")
# A file that some language claims never gets this far, so adding one needs no change here.
_OTHER_LANGUAGES = {
    "JavaScript": (".js", ".mjs", ".jsx"),
    "TypeScript": (".ts",),
    "C": (".c",),
    "C++": (".cpp", ".cc", ".cxx"),
    "C#": (".cs",),
    "Go": (".go",),
    "Haskell": (".hs",),
    "Julia": (".jl",),
    "Kotlin": (".kt",),
    "Lua": (".lua",),
    "MATLAB": (".m",),
    "OCaml": (".ml",),
    "PHP": (".php",),
    "R": (".r", ".rmd"),
    "Racket": (".rkt", ".scm"),
    "Ruby": (".rb",),
    "Rust": (".rs",),
    "Scala": (".scala",),
    "Scratch": (".sb2", ".sb3"),
    "Swift": (".swift",),
}
_OTHER_ENDINGS = (".zip", ".txt", ".md", ".html", ".htm", ".csv", ".json", ".xlsx", ".pptx")
_PICTURES = (".png", ".jpg", ".jpeg", ".heic", ".gif")
_ARRAYS = (".npy", ".npz")
_TABLES = (".csv", ".xlsx")
_DATA = (*_ARRAYS, ".pkl", ".pickle", ".dat", ".db", ".yaml", ".yml")
# What course systems call a link, and text, that a student typed in.
_TYPED_LINK = "link.html"
_TYPED_TEXT = "text.html"


def why_not_entered(name: str, path: Path, file_types: FileTypes) -> Message | None:
    """Returns None for a file that is plainly no submission, such as a README or a table."""
    name = name.lower()
    if name.startswith(("readme", "._")):
        return None
    if name.startswith(("_", ".")):
        return HiddenByItsName(name[0]) if file_types.defines_strategy(peek(path)) else None
    if _was_left_by_a_compiler(name, path, file_types):
        return None
    return _told_by_ending(name, file_types) or _told_by_text(name, peek(path), file_types)


def why_not_code(name: str, text: str, file_types: FileTypes) -> Message | None:
    """Judges a file that the user named. Returns None if it may be a strategy's source."""
    name = name.lower()
    if file_types.is_code(name) or _has_code(text, file_types.default):
        return None
    if name.endswith(_ARRAYS):
        return SavedArray()
    if told := _told_by_ending(name, file_types):
        return told
    if name.endswith(_TABLES):
        return TableAsEntrant()
    if name.endswith(_DATA + _PICTURES):
        return NotCode(file_types.usual_endings)
    return None


def stems_of(name: str, file_types: FileTypes) -> list[str]:
    """Takes off only an ending that files have, since what follows a dot may be a surname."""
    stem, dot, ending = name.rpartition(".")
    if file_types.is_code(name):
        return [stem, file_types.without_ending(name)]  # It may have two, as in `ann.py.txt`.
    kinds = [_OTHER_ARCHIVES, _OTHER_ENDINGS, _PICTURES, _DATA]
    kinds += [*_NOT_CODE.values(), *_OTHER_LANGUAGES.values()]
    kinds += [file_type.traits.compiled_endings for file_type in file_types.all]
    if any(f"{dot}{ending.lower()}" in endings for endings in kinds):
        return [stem.removesuffix(".tar")]
    return [name]


def _was_left_by_a_compiler(name: str, path: Path, file_types: FileTypes) -> bool:
    return any(
        any(path.parent.glob(f"*{file_type.ending}"))
        for file_type in file_types.all
        if file_type.traits.is_compiled and name.endswith(file_type.traits.compiled_endings[:1])
    )


def _told_by_ending(name: str, file_types: FileTypes) -> Message | None:
    for what, endings in _NOT_CODE.items():
        if name.endswith(endings):
            return NotTheCodeItself(what, file_types.usual_endings)
    for file_type in file_types.all:
        if name.endswith(file_type.traits.compiled_endings):
            return NotTheCodeItself(f"compiled {file_type.language}", file_types.usual_endings)
    if name.endswith(_OTHER_ARCHIVES):
        return OtherArchive()
    for language, endings in _OTHER_LANGUAGES.items():
        if name.endswith(endings):
            return UnsupportedLanguage(language, file_types.languages)
    return None


def _told_by_text(name: str, text: str, file_types: FileTypes) -> Message | None:
    has_code = any(_has_code(text, file_type) for file_type in file_types.all)
    is_typed_text = name.endswith(_TYPED_TEXT)
    if name == _TYPED_LINK or (is_typed_text and "href" in text and not has_code):
        return NotTheCodeItself(_A_LINK, file_types.usual_endings)
    if is_typed_text or (has_code and name.endswith((".html", ".htm"))):
        return WebPage(file_types.default.ending)
    if text.lstrip().startswith("{") and '"cell_type"' in text:
        return MisnamedNotebook()
    for file_type in file_types.all:
        has_the_ending_within = re.search(rf"{re.escape(file_type.ending)}\b", name)
        if (has_code or has_the_ending_within) and file_type.is_source(text):
            return WrongEnding(file_type.language, file_type.ending)
    if has_code:
        return CodeAmongText(file_types.default.ending)
    return None


def _has_code(text: str, file_type: FileType) -> bool:
    patterns = [file_type.definition, file_type.traits.any_function]
    return any(pattern.search(text) for pattern in patterns if pattern)
