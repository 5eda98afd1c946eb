"""The strategies that come with the package, and those of other installed packages."""

from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from tournament.plugins.hooks import PROJECT
from tournament.submissions.sources import FileSource, PackageSource, read_file, sha256_of, spelling


def _built_in_folder() -> Path:
    """tournament/builtin in a wheel; the checkout's strategies/ in an editable install."""
    package = Path(__file__).parent.parent
    return package / "builtin" if (package / "builtin").is_dir() else package.parent / "strategies"


def built_in_sources() -> list[FileSource]:
    """Only the listed files: in a checkout, the user's own lie beside them."""
    folder = _built_in_folder()
    lines = (folder / "_built_in.txt").read_text(encoding="utf-8").splitlines()
    return [read_file(folder / line, None) for line in lines if line.endswith(".py")]


def installed_entry_points() -> list[EntryPoint]:
    return sorted(entry_points(group=PROJECT), key=lambda point: (point.name, point.value))


def package_sources() -> list[PackageSource]:
    return [_package_source(point) for point in installed_entry_points()]


def _package_source(point: EntryPoint) -> PackageSource:
    """Describe a plugin from its metadata, without importing it."""
    module = point.module.replace(".", "/")
    file, path, data = f"{module}.py", "", b""
    if point.dist:
        data = f"{point.dist.name} {point.dist.version} {point.value}".encode()
        for candidate in (f"{module}.py", f"{module}/__init__.py"):
            if (located := Path(str(point.dist.locate_file(candidate)))).is_file():
                file, path, data = candidate, str(located), located.read_bytes()
    return PackageSource(
        name=spelling(point.name),
        file=file,
        sha256=sha256_of(data),
        path=path,
        entry_point=f"{point.module}:{point.attr or ''}",
    )
