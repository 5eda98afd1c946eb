"""Which other .java files an entrant needs: its own, its course's, or those beside it."""

import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from tournament.languages.java.library import JAVA_LANG, JAVA_UTIL
from tournament.languages.java.units import Unit, unit_at
from tournament.processes.protocol import Fault
from tournament.submissions.sources import FileSource, is_java
from tournament.support.errors import UsageError, flag

MAX_FILES = 300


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
        found = [
            unit
            for unit in self._declaring.get(name, ())
            if unit.package == asker.package or ".".join([*unit.package, ""]) in asker.code
            if unit.package or not asker.package
        ]
        named = [unit for unit in found if Path(unit.path).stem == name]
        is_javas = name in JAVA_LANG or (name in JAVA_UTIL and "java.util." in asker.code)
        if self._is_shared and (is_javas or (not named and len(found) > 1)):
            return []
        nearest = [u for u in named or found if Path(u.path).parent == Path(asker.path).parent]
        return nearest or named or found


class Classpath:
    """A course's own code, as folders of sources or classes, and jars."""

    def __init__(self, typed: str | None) -> None:
        self.places: list[str] = []  # Those that have classes.
        self.compiled: dict[str, Path | zipfile.Path] = {}
        sources: list[Unit] = []
        for place in map(os.path.abspath, filter(None, (typed or "").split(os.pathsep))):
            classes: dict[str, Path | zipfile.Path]
            if os.path.isdir(place):
                sources += _sources_in(Path(place))
                found = Path(place).rglob("*.class")
                classes = {path.relative_to(place).as_posix()[:-6]: path for path in found}
            elif zipfile.is_zipfile(place):
                jar = zipfile.Path(place)
                classes = {n[:-6]: jar / n for n in jar.root.namelist() if n.endswith(".class")}
            else:
                raise UsageError(f"{flag('classpath')}: {place} is neither a folder nor a jar.")
            self.places += [place] if classes else []
            self.compiled = classes | self.compiled
        self.shelf = Shelf(sources)
        self.names = {name.rpartition("/")[2] for name in self.compiled}


def _sources_in(place: Path) -> Iterator[Unit]:
    """Only where their packages put them, since the class's own folders may lie within too."""
    for unit in map(unit_at, sorted(place.rglob("*.java"))):
        folder, tops = Path(unit.path).parent, [place.resolve() / t for t in ("", "src")]
        if any(folder in (top, top.joinpath(*unit.package)) for top in tops):
            yield unit


class Helpers:
    def __init__(self, classpath: Classpath, strategy: re.Pattern[str], is_confined: bool) -> None:
        self._classpath, self._strategy, self._is_confined = classpath, strategy, is_confined
        self._unit_at, self._in_folder = cache(unit_at), cache(self._sorted_out)

    def needed_by(self, source: FileSource) -> list[Unit]:
        """Itself, and then the files that declare the types which it names, and so on."""
        units = [Unit(source.path, source.text)]
        own = Shelf(self._units(Path(source.submission).rglob("*") if source.submission else ()))
        declared = set(units[0].types)
        for unit in units:  # Which grows.
            before, after = self._beside(unit, source)
            for name in sorted(unit.types_used):
                shelves = [own, *before, self._classpath.shelf]
                shelves += [] if name in self._classpath.names else after
                found = next(filter(None, (each.find(name, unit) for each in shelves)), None)
                if found and name not in declared:
                    units.append(found[0])
                    declared.update(found[0].types)
            if len(units) > MAX_FILES:
                raise Fault(f"it needs more than {MAX_FILES} Java files.")
        return units

    def _beside(self, unit: Unit, source: FileSource) -> tuple[list[Shelf], list[Shelf]]:
        """To try before the classpath, and after it. A folder with no other strategy is its own."""
        before, after = list[Shelf](), list[Shelf]()
        for folder in (each.resolve() for each in unit.folders if os.path.isdir(each)):
            if folder.is_relative_to(source.root) or not (source.submission or self._is_confined):
                helpers, strategies = self._in_folder(folder)
                is_its_own = all(each.path == source.path for each in strategies.values())
                (before if is_its_own else after).append(helpers)
                # Another strategy is taken only to be built on or consulted, by its file's name.
                wanted = re.findall(r"\b(?:new|extends)\s+([\w$]+)|\b(\w++)\.\w++\(", unit.code)
                named = [strategies[n] for n in map("".join, wanted) if n in strategies]
                after += [] if self._is_confined else [Shelf({*named}, is_shared=True)]
        return before, after

    def _sorted_out(self, folder: Path) -> tuple[Shelf, dict[str, Unit]]:
        """Its helpers, and its strategies by their files' names."""
        helpers, strategies = [], {}
        for unit in self._units(folder.iterdir()):
            name = Path(unit.path).stem
            if unit.is_abstract or name.startswith("_") or not self._strategy.search(unit.code):
                helpers.append(unit)
            else:
                strategies[name] = unit
        return Shelf(helpers, is_shared=True), strategies

    def _units(self, paths: Iterable[Path]) -> list[Unit]:
        found = sorted(p for p in paths if is_java(p.name) and not p.name.startswith("."))
        return [self._unit_at(p) for p in found if not (self._is_confined and p.is_symlink())]
