"""Reads what the Java compiler says when it refuses."""

import re
from typing import NamedTuple

from tournament.languages.java.bytecode.library import JAVA_UTIL

_ERROR = re.compile(r"^(?P<file>.+\.java):(?P<line>\d+): error: (?P<text>.*?)\r?$", re.MULTILINE)
_SYMBOL = re.compile(r"^ +symbol: +(.*?)\r?$", re.MULTILINE)
_WELL_KNOWN = {
    "java.util": JAVA_UTIL,
    "java.util.concurrent": {"ThreadLocalRandom"},
    "java.io": {"BufferedReader", "File", "FileNotFoundException", "FileReader", "IOException"},
    "java.nio.file": {"Files", "Path", "Paths"},
}


class CompileError(NamedTuple):
    file: str
    line: int
    text: str
    symbol: str  # What it could not find, such as "variable limit", if that is the error.

    @property
    def is_missing_class(self) -> bool:
        lacks_package = re.search("package .* does not exist", self.text)
        return self.symbol.startswith("class") or bool(lacks_package)

    @property
    def import_left_out(self) -> str | None:
        """The full name of what it could not find, if that is one of Java's well-known classes."""
        name = self.symbol.rpartition(" ")[2]
        for package, classes in _WELL_KNOWN.items():
            if name in classes:
                return f"{package}.{name}"
        return None


class Refused(Exception):
    """javac has failed, and this is all that it printed."""

    def __init__(self, output: str) -> None:
        super().__init__(output)
        self.output = output

    def first_error(self) -> CompileError | None:
        error = _ERROR.search(self.output)
        if not error:
            return None
        symbol = _SYMBOL.search(self.output)
        file = error["file"].replace("\\", "/")
        return CompileError(file, int(error["line"]), error["text"], symbol[1] if symbol else "")
