"""What can be told of a .java file without compiling it, by searching its text."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tournament.submissions.reading import read_file

MAX_CHARACTERS = 2**21
MAX_SEARCHED = 200  # Methods, or comments, that are looked at for advice and for a description.

_COMMENT_OR_LITERAL = re.compile(
    r"""
      //[^\n]*                              # A comment to the end of the line
    | /\*.*?(?:\*/|\Z)                      # A block comment
    | "{3}(?:\\.|[^\\])*?(?:"{3}|\Z)        # A text block
    | "(?:\\.|[^"\\\n])*"?                  # A string
    | '(?:\\.|[^'\\\n])*'?                  # A character
    """,
    re.DOTALL | re.VERBOSE,
)
_WORD = re.compile(r"[\w$]+")
_PACKAGE = re.compile(r"\bpackage\s+([\w.$]+)\s*;")
_DECLARATION = r"\b(?:class|interface|enum|record)\s+(?P<name>[\w$]+)"
_BRACE_OR_DECLARATION = re.compile(rf"[{{}}]|\bpublic\b|(?<!\.){_DECLARATION}")
_CLASS = re.compile(r"(?P<abstract>\babstract\s+(?:public\s+)?)?\b(?:class|enum|record)\s+\w")
_METHOD = re.compile(
    r"\b(?P<returns>\w+)\s+(?P<name>\w+)\s*\((?P<arguments>[^()]*)\)\s*(?:throws [\w\s,.]+)?\{"
)
_ARGUMENT_NAME = re.compile(r"\b(\w++)\s*(?:,|$)")
# After one of these, what looks like a method is a statement, a constructor or a record.
_NOT_RETURN_TYPES = ("else", "new", "public", "private", "protected", "record")

_MEMBER_OF_TYPE = re.compile(r"(?<![\w$])(?P<type>[A-Z][\w$]*+)\.[\w$]+")
_TYPE = re.compile(
    r"""
      (?<![\w$])([\w$]++)(?=\s*+(?:[.\[<>)]|::)|\s+[\w$])  # As in Bot.x, Bot[], (Bot) and Bot bot
    | [<@]\s*([\w$]+)                                      # As in List<Bot> and @Bot
    """,
    re.VERBOSE,
)
_LIST_OF_TYPES = re.compile(r"\b(?:new|extends|implements|throws|instanceof)\s+([\w$.,\s]+)")
_IMPORT = re.compile(r"\bimport\s+([^;]+)")
_IMPORT_FROM_JAVA = re.compile(r"\bimport\s+javax?\.[\w.]*\.(\w+)\s*;")
_PACKAGE_BEFORE_TYPE = re.compile(r"(?<![\w.])((?:[a-z]\w*+\.){1,20}+)[A-Z*]")
_BUILT_ON_OR_CALLED = re.compile(r"\b(?:new|extends)\s+([\w$]+)|\b(\w++)\.\w++\(")


@dataclass(frozen=True)
class Heading:
    """The first line of a method."""

    returns: str
    name: str
    arguments: tuple[str, ...]
    line: int
    # Where these are in the text: the last word of its type, its ")", and what follows its "{".
    starts_at: int = field(default=0, compare=False)
    closes_at: int = field(default=0, compare=False)
    body_at: int = field(default=0, compare=False)


class _Declared(NamedTuple):
    """A type that is declared within no other."""

    name: str
    public_at: int | None  # Where in the text the word "public" stands, if it has that.


class JavaFile:
    def __init__(self, path: str, text: str) -> None:
        self.path = Path(path)
        self.text = text
        # The text with its comments and literals blanked out, so that nothing else moves.
        self.code = _COMMENT_OR_LITERAL.sub(_blanks, text)
        package = _PACKAGE.search(self.code)
        self.package = package[1].split(".") if package else []
        # The type that the file is to be named after comes first.
        self._declared = sorted(_top_level_types(self.code), key=self._claim_to_name_it)
        self.types = [found.name for found in self._declared]

    @classmethod
    def read(cls, path: Path) -> "JavaFile":
        """Reads a file, which counts as empty if it is too large or cannot be read."""
        source = read_file(path, None)
        return cls(source.path, source.text if len(source.text) <= MAX_CHARACTERS else "")

    @property
    def proper_name(self) -> str:
        """What javac insists that it is called, whatever a student or a website has named it."""
        folders = [part for part in self.package if part]
        stem = self.types[0] if self.types else "Unnamed"
        return "/".join([*folders, f"{stem}.java"])

    @property
    def text_for_javac(self) -> str:
        """javac allows one public type in a file, so any others lose that word."""
        letters = list(self.text)
        for found in self._declared[1:]:
            if found.public_at is not None:
                letters[found.public_at : found.public_at + len("public")] = " " * len("public")
        return "".join(letters)

    @property
    def is_abstract(self) -> bool:
        """Whether it declares nothing but interfaces and abstract classes."""
        return all(declared["abstract"] for declared in _CLASS.finditer(self.code))

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(self.code))

    @cached_property
    def types_used(self) -> set[str]:
        """The words that stand where a type could, less those that it declares or has from Java."""
        code = _MEMBER_OF_TYPE.sub(r"\g<type>.", self.code)  # In Mode.Greedy, Greedy is no type.
        used = {before or after for before, after in _TYPE.findall(code)}
        for names in _LIST_OF_TYPES.findall(code) + _IMPORT.findall(code):
            used.update(_WORD.findall(names))
        return used.difference(_IMPORT_FROM_JAVA.findall(code), re.findall(_DECLARATION, code))

    @property
    def types_built_on_or_called(self) -> set[str]:
        """The words that stand as Bot does in `new Bot`, `extends Bot` or `Bot.limit()`."""
        return {built or called for built, called in _BUILT_ON_OR_CALLED.findall(self.code)}

    @property
    def folders(self) -> list[Path]:
        """Its own folder, and then those where the packages that it names would be."""
        top = self._top_of_packages()
        packages = dict.fromkeys(_PACKAGE_BEFORE_TYPE.findall(self.code))
        return [self.path.parent, *(top.joinpath(*package.split(".")) for package in packages)]

    def headings(self) -> list[Heading]:
        headings = []
        for method in islice(_METHOD.finditer(self.code), MAX_SEARCHED):
            if method["returns"] not in _NOT_RETURN_TYPES:
                arguments = tuple(_ARGUMENT_NAME.findall(method["arguments"]))
                line = 1 + self.code.count("\n", 0, method.start("name"))
                places = method.start(), method.end("arguments"), method.end()
                headings.append(
                    Heading(method["returns"], method["name"], arguments, line, *places)
                )
        return headings

    def summary(self, *names: str) -> str:
        """Returns the start of the Javadoc of the first of these methods or classes to have one."""
        skipped = _COMMENT_OR_LITERAL.finditer(self.text)
        javadocs = [comment for comment in skipped if comment[0].startswith("/**")]
        for name in names:
            heading = re.compile(rf"[^;{{}}]*?\b{re.escape(name)}\s*(?:[({{<]|extends|implements)")
            for javadoc in javadocs[:MAX_SEARCHED]:
                if heading.match(self.code, javadoc.end()):
                    return _first_paragraph(javadoc[0])
        return ""

    def _claim_to_name_it(self, declared: _Declared) -> int:
        """The lower, the better."""
        if declared.public_at is None:
            return 2
        return 0 if declared.name == self.path.stem else 1

    def _top_of_packages(self) -> Path:
        """Returns "src" for src/pig/Bot.java in the package pig. A misfiled one has its folder."""
        folder = self.path.parent
        depth = len(self.package)
        if depth and list(folder.parts[-depth:]) == self.package:
            return folder.parents[depth - 1]
        return folder


def _blanks(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def _top_level_types(code: str) -> list[_Declared]:
    types = []
    depth = 0
    public_at = None
    for token in _BRACE_OR_DECLARATION.finditer(code):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1
        elif token["name"] and depth == 0:
            types.append(_Declared(token["name"], public_at))
        public_at = token.start() if token[0] == "public" else None
    return types


def _first_paragraph(javadoc: str) -> str:
    inside = javadoc[len("/**") : -len("*/")]
    text = re.sub(r"(?m)^[ \t]*\*+", "", inside).strip()
    paragraph = re.split(r"\n\s*\n|(?:^|\s)@\w|<p>", text)[0]  # A tag such as @param ends it too.
    return " ".join(paragraph.split())
