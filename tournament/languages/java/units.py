"""What can be told of a .java file without compiling it."""

import re
from functools import cached_property
from itertools import islice
from pathlib import Path

from tournament.submissions.sources import read_file

MAX_CODE = 2**21  # Characters in one file.
MAX_DESCRIBED = 200  # Methods and comments that are looked at, for advice and a description.

_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:\\.|[^\\])*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?'
    r"|'(?:\\.|[^'\\\n])*'?",
    re.DOTALL,
)
_OUTLINE = re.compile(r"[{}]|\bpublic\b|(?<!\.)\b(?:class|interface|enum|record)\s+([\w$]+)")
_METHOD = re.compile(r"\b(\w+)\s+(\w+)\s*\(([^()]*)\)\s*(?:throws [\w\s,.]+)?\{")


class Unit:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self.code = _NOT_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
        package = re.search(r"\bpackage\s+([\w.$]+)\s*;", self.code)
        self.package = package[1].split(".") if package else []
        self.types: list[str] = []  # Those at the top level, with the public one first.
        depth, is_public = 0, False
        for found in _OUTLINE.finditer(self.code):
            depth += (found[0] == "{") - (found[0] == "}")
            if found[1] and not depth:
                self.types.insert(0 if is_public else len(self.types), found[1])
            is_public = found[0] == "public"

    @property
    def file(self) -> str:
        """What javac insists that it is called, whatever a student or a website has named it."""
        return "/".join([*filter(None, self.package), f"{[*self.types, 'Unnamed'][0]}.java"])

    @property
    def is_abstract(self) -> bool:
        kinds = re.findall(r"(\babstract\s+(?:public\s+)?)?\b(?:class|enum|record)\s+\w", self.code)
        return all(kinds)

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"[\w$]+", self.code))

    @cached_property
    def types_used(self) -> set[str]:
        """The words that stand where a type could, unless it declares them or they are Java's."""
        code = re.sub(
            r"((?<![\w$])[A-Z][\w$]*+)\.[\w$]+", r"\1.", self.code
        )  # Mode.Greedy is no type.
        used = re.findall(
            r"(?<![\w$])([\w$]++)(?=\s*+(?:[.\[<>)]|::)|\s+[\w$])|[<@]\s*([\w$]+)", code
        )
        lists = re.findall(r"\b(?:new|extends|implements|throws|instanceof)\s+([\w$.,\s]+)", code)
        lists += re.findall(r"\bimport\s+([^;]+)", code)
        words = {*map("".join, used), *re.findall(r"[\w$]+", " ".join(lists))}
        words -= {*re.findall(r"\bimport\s+javax?\.[\w.]*\.(\w+)\s*;", code)}
        return words - {*re.findall(r"\b(?:class|interface|enum|record)\s+([\w$]+)", code)}

    @property
    def folders(self) -> list[Path]:
        """Its own, and those of the packages that it names."""
        folder = Path(self.path).parent
        is_filed = self.package and list(folder.parts[-len(self.package) :]) == self.package
        root = folder.parents[len(self.package) - 1] if is_filed else folder
        named = re.findall(r"(?<![\w.])((?:[a-z]\w*+\.){1,20}+)[A-Z*]", self.code)
        return [folder, *(root.joinpath(*each.split(".")) for each in dict.fromkeys(named))]

    def methods(self) -> list[tuple[str, str, tuple[str, ...], int]]:
        """What each returns, its name, its arguments' names and its line."""
        return [
            (
                found[1],
                found[2],
                tuple(re.findall(r"\b(\w++)\s*(?:,|$)", found[3])),
                1 + self.code.count("\n", 0, found.start(2)),
            )
            for found in islice(_METHOD.finditer(self.code), MAX_DESCRIBED)
            if found[1] not in ("else", "new", "public", "private", "protected", "record")
        ]

    def summary(self, *names: str) -> str:
        """The first paragraph of the documentation comment before the first of these names."""
        comments = [each for each in _NOT_CODE.finditer(self.text) if each[0].startswith("/**")]
        for name in names:
            heading = re.compile(rf"[^;{{}}]*?\b{re.escape(name)}\s*(?:[({{<]|extends|implements)")
            for comment in comments[:MAX_DESCRIBED]:
                if heading.match(self.code, comment.end()):
                    text = re.sub(r"(?m)^[ \t]*\*+", "", comment[0][3:-2]).strip()
                    return " ".join(re.split(r"\n\s*\n|(?:^|\s)@\w|<p>", text)[0].split())
        return ""


def unit_at(path: Path) -> Unit:
    source = read_file(path, None)
    return Unit(source.path, source.text if len(source.text) <= MAX_CODE else "")
