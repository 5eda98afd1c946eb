"""What can be told of a .java file without compiling it, and which other files it needs."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from tournament.players.java.library import JAVA_LANG, JAVA_UTIL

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

    @property
    def folders(self) -> list[Path]:
        """Its own, and those of the packages that it names."""
        folder = Path(self.path).parent
        is_filed = self.package and list(folder.parts[-len(self.package) :]) == self.package
        root = folder.parents[len(self.package) - 1] if is_filed else folder
        named = re.findall(r"\b((?:[a-z]\w*\.)+)[A-Z*]", self.code)
        return [folder, *(root.joinpath(*each.split(".")) for each in dict.fromkeys(named))]

    def methods(self) -> list[tuple[str, str, tuple[str, ...], int]]:
        """What each returns, its name, its arguments' names and its line."""
        return [
            (
                found[1],
                found[2],
                tuple(re.findall(r"(\w+)\s*(?:,|$)", found[3])),
                1 + self.code.count("\n", 0, found.start(2)),
            )
            for found in _METHOD.finditer(self.code)
            if found[1] not in ("else", "new", "public", "private", "protected", "record")
        ]

    def summary(self, *names: str) -> str:
        """The first paragraph of the documentation comment before the first of these names."""
        comments = [each for each in _NOT_CODE.finditer(self.text) if each[0].startswith("/**")]
        for name in names:
            heading = re.compile(rf"[^;{{}}]*?\b{re.escape(name)}\s*(?:[({{<]|extends|implements)")
            for comment in comments:
                if heading.match(self.code, comment.end()):
                    text = re.sub(r"(?m)^[ \t]*\*+", "", comment[0][3:-2]).strip()
                    return " ".join(re.split(r"\n\s*\n|(?:^|\s)@\w|<p>", text)[0].split())
        return ""


class Shelf:
    """Some files, by the types that they declare."""

    def __init__(self, units: Iterable[Unit], *, is_shared: bool = False) -> None:
        self._declaring: defaultdict[str, list[Unit]] = defaultdict(list)
        self._is_shared = is_shared
        for unit in units:
            for name in unit.types:
                self._declaring[name].append(unit)

    def find(self, name: str, asker: Unit) -> list[Unit]:
        """The likeliest first. A classmate's Math.java hides nothing of Java's."""
        is_javas = name in JAVA_LANG or (name in JAVA_UTIL and "java.util." in asker.code)
        found = [
            unit
            for unit in self._declaring.get(name, ())
            if unit.package == asker.package or ".".join([*unit.package, ""]) in asker.code
            if unit.package or not asker.package
        ]
        named = [unit for unit in found if Path(unit.path).stem == name]
        if self._is_shared and (is_javas or (not named and len(found) > 1)):
            return []
        nearest = [u for u in named or found if Path(u.path).parent == Path(asker.path).parent]
        return nearest or named or found


def needed_by(
    own: Unit,
    first: Sequence[Shelf],
    in_jars: Collection[str],
    beside: Callable[[Unit], Sequence[Shelf]],
) -> list[Unit]:
    """Itself, and then the files that declare the types which it names, and so on."""
    units, declared = [own], set(own.types)
    for unit in units:  # Which grows.
        from_java = re.findall(r"\bimport\s+javax?\.[\w.]*\.(\w+)\s*;", unit.code)
        nested = re.findall(r"\b(?:class|interface|enum|record)\s+([\w$]+)", unit.code)
        last = beside(unit)
        for word in sorted(unit.words - {*from_java, *nested}):
            shelves = [] if word in declared else first if word in in_jars else [*first, *last]
            for found in next(filter(None, (each.find(word, unit) for each in shelves)), [])[:1]:
                units.append(found)
                declared.update(found.types)
    return units
