"""The strategies that come with the package, and those of other installed packages."""

from dataclasses import replace
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from tournament.plugins.hooks import PROJECT
from tournament.submissions.reading import read_file
from tournament.submissions.sources import FileSource, PackageSource, sha256_of, spelling


def _built_in_folder() -> Path:
    """Returns tournament/builtin in a wheel, and the checkout's strategies/ otherwise."""
    package = Path(__file__).parent.parent
    return package / "builtin" if (package / "builtin").is_dir() else package.parent / "strategies"


def built_in_sources() -> list[FileSource]:
    """Reads only the files that are listed, since in a checkout the user's own lie there too."""
    folder = _built_in_folder()
    lines = (folder / "_built_in.txt").read_text(encoding="utf-8").splitlines()
    return [read_file(folder / line, None) for line in lines if line.endswith(".py")]


def installed_entry_points() -> list[EntryPoint]:
    return sorted(entry_points(group=PROJECT), key=lambda point: (point.name, point.value))


def package_sources() -> list[PackageSource]:
    return [_package_source(point) for point in installed_entry_points()]


def _package_source(point: EntryPoint) -> PackageSource:
    """Describes a plugin from its metadata, without importing it."""
    module = point.module.replace(".", "/")
    source = PackageSource(
        name=spelling(point.name),
        file=f"{module}.py",
        sha256=sha256_of(b""),
        entry_point=f"{point.module}:{point.attr or ''}",
    )
    if point.dist is None:
        return source
    for file in (f"{module}/__init__.py", f"{module}.py"):
        path = Path(str(point.dist.locate_file(file)))
        if path.is_file():
            return replace(source, file=file, path=str(path), sha256=sha256_of(path.read_bytes()))
    # Its code lies elsewhere, as an editable install's does, so its version must stand for it.
    release = f"{point.dist.name} {point.dist.version} {point.value}"
    return replace(source, sha256=sha256_of(release.encode()))
