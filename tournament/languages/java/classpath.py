"""A course's own code, which --classpath names: folders of sources or of classes, and jars."""

import os
import zipfile
from collections.abc import Sequence
from pathlib import Path

from tournament.languages.java.javafile import JavaFile
from tournament.support.errors import UsageError, flag

ClassFiles = dict[str, Path | zipfile.Path]  # By the name of the class, such as "pig/Player".


class Classpath:
    def __init__(self, places: Sequence[str]) -> None:
        self.sources: list[JavaFile] = []
        self.compiled: ClassFiles = {}
        self.places: list[str] = []  # The folders and jars that hold compiled classes.
        for place in places:
            self._add(os.path.abspath(place))
        self.compiled_names = {name.rpartition("/")[2] for name in self.compiled}  # No packages.

    def _add(self, place: str) -> None:
        if os.path.isdir(place):
            self.sources += _sources_in(Path(place))
            classes = _classes_in_folder(Path(place))
        elif zipfile.is_zipfile(place):
            classes = _classes_in_jar(zipfile.Path(place))
        else:
            raise UsageError(f"{flag('classpath')}: {place} is neither a folder nor a jar.")
        if classes:
            self.places.append(place)
            self.compiled = classes | self.compiled  # As in Java, an earlier place comes first.


def _classes_in_folder(folder: Path) -> ClassFiles:
    paths = folder.rglob("*.class")
    return {path.relative_to(folder).as_posix().removesuffix(".class"): path for path in paths}


def _classes_in_jar(jar: zipfile.Path) -> ClassFiles:
    names = [name for name in jar.root.namelist() if name.endswith(".class")]
    return {name.removesuffix(".class"): jar / name for name in names}


def _sources_in(folder: Path) -> list[JavaFile]:
    """Takes only files that are where Java would look, since students' folders may lie within."""
    files = [JavaFile.read(path) for path in sorted(folder.rglob("*.java"))]
    tops = [folder.resolve(), folder.resolve() / "src"]
    return [file for file in files if any(_is_filed_under(top, file) for top in tops)]


def _is_filed_under(top: Path, file: JavaFile) -> bool:
    return file.path.parent in (top, top.joinpath(*file.package))
