"""Hashes what a run depends on besides its entrants' own files, for `--update` and `--resume`.

The two ask different questions about an entrant:

- An update asks about all that it *may* use, and examines it again on any doubt. That is `digest`.
- A resumed run would lose every game on a doubt, so it asks what the entrant *has* used. That is
  `used_by`. It also refuses, by name, if one of the `helpers` has changed.
"""

import os
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from pathlib import Path

from tournament.entrants.entrant import Verdict
from tournament.languages.looked_at import UNWATCHED, LookedAt
from tournament.languages.registry import file_types, is_compiled
from tournament.options.options import Options
from tournament.records.hashes import FileHashes, Hashes, digest_of
from tournament.records.helpers import Helpers
from tournament.records.installation import ImportPath, installation_digest, stamp_of_package
from tournament.records.mentions import MAX_FILES, CannotTell, Mentions
from tournament.submissions.ignored import IGNORED_FOLDERS
from tournament.submissions.references import References
from tournament.submissions.sources import MEGABYTE, FileSource, PackageSource
from tournament.support.errors import TournamentError

MAX_BYTES = 200 * MEGABYTE  # As with MAX_FILES, more is not worth hashing.

_DIGEST_OF_NO_FILES = digest_of()

_REASONS_NOT_TO_TELL = (CannotTell, OSError, ValueError, TournamentError)


class Dependencies:
    """One serves a whole run, and hashes each file once, when it is first asked about."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._files = FileHashes()
        self._mentions = Mentions()
        self._stamp_of_package = cache(stamp_of_package)
        self.helpers = Helpers(self._files, is_confined=options.sandbox)

    @cached_property
    def digest_for_all(self) -> str:
        """A digest of what any entrant may depend on: what is installed, and the classpath."""
        return digest_of(installation_digest(self._import_path), self._on_classpath)

    def option_files(self) -> Hashes:
        """Hash the files that the options name."""
        named = [file for file in (self._options.roster, *self._options.plugins) if file]
        return {file: self._files.of(Path(file)) for file in named} | self._on_classpath

    @cached_property
    def _on_classpath(self) -> Hashes:
        """Only archives and compiled code count, since its folders may hold students' sources."""
        hashes: Hashes = {}
        for place in map(Path, self._options.classpath_places):
            for path in [place, *_compiled_code_in(place)]:
                if digest := self._files.of(path):
                    hashes[path.as_posix()] = digest
        return hashes

    @cached_property
    def _import_path(self) -> ImportPath:
        return ImportPath()

    @cached_property
    def _importable(self) -> str:
        return digest_of(self._import_path.modules)

    def needs_no_files(self, source: FileSource) -> bool:
        """Say whether its code shows that it can use no file but its own."""
        return self._mentions.needs_no_files(source)

    def digest(
        self, source: FileSource, looked_at: LookedAt, *, in_play: bool = False
    ) -> str | None:
        """Sum up all that an entrant may use. Return None if there is no telling what that is.

        `in_play`, it meets positions that nobody has watched it in, so it may open any data nearby.
        """
        if self.needs_no_files(source):
            return _DIGEST_OF_NO_FILES
        try:
            if self._options.sandbox:
                # Even if it was unwatched, it can have read only what the sandbox shows it.
                return self._digest_if_confined(source, looked_at or ())
            if looked_at is UNWATCHED:
                return None
            return self._digest_if_free(source, looked_at, in_play)
        except _REASONS_NOT_TO_TELL:
            return None

    def _digest_if_confined(self, source: FileSource, looked_at: Collection[str]) -> str:
        files = {*source.visible, *self._ours_to_open(source, looked_at)}
        references = self._mentions.references(source, source.visible)
        return digest_of(self._hashes_of(files, source), self._imports(source, references))

    def _digest_if_free(self, source: FileSource, looked_at: Collection[str], in_play: bool) -> str:
        files = self._mentions.files(source, map(Path, looked_at))
        references = self._mentions.references(source, files)
        if in_play:
            files.update(self._mentions.data_around(source))
        variables = _variables_named_in(references)
        return digest_of(
            self._hashes_of(files, source), self._imports(source, references), variables
        )

    def used_by(self, player: Verdict) -> Hashes:
        """Hash what a player used when it was examined, under names that a message can show.

        A file that it tried in vain is left out, and so is new to the list once it is there.
        """
        source = player.entrant.source
        if isinstance(source, PackageSource):
            package = source.entry_point.partition(":")[0].partition(".")[0]
            return {"An installed package": digest_of(self._stamp_of_package(package))}
        if not isinstance(source, FileSource) or self.needs_no_files(source):
            return {}
        try:
            files = self._files_used_by(player, source)
            references = self._mentions.references(source, files)
            used = self._hashes_of(files, source)
            used["An installed package"] = digest_of(self._packages(references))
        except _REASONS_NOT_TO_TELL:
            return {}
        if not self._options.sandbox:
            variables = _variables_named_in(references)
            variables.pop("_", None)  # A common string, which shells set anew for each command.
            used["An environment variable"] = digest_of(variables)
        return used

    def _files_used_by(self, player: Verdict, source: FileSource) -> set[Path]:
        tried = self._ours_to_open(source, [*player.helpers, *(player.looked_at or ())])
        files = set(filter(os.path.isfile, tried))
        if not self._options.sandbox:
            return files
        # What compiled code opens is not watched. But confined, it has only what it is shown.
        is_unwatched = player.looked_at is UNWATCHED or is_compiled(source)
        if is_unwatched or self._mentions.looks_around(source, files):
            return files | source.visible
        return files

    def _ours_to_open(self, source: FileSource, looked_at: Iterable[str]) -> set[Path]:
        """A confined entrant could report any path, so only those under its root are taken."""
        if not self._options.sandbox:
            return set(map(Path, looked_at))
        paths = {Path(os.path.normpath(path)) for path in looked_at}
        return {path for path in paths if path.is_relative_to(source.root)}

    def _hashes_of(self, files: set[Path], source: FileSource) -> Hashes:
        files = files - {Path(source.path)}
        if len(files) > MAX_FILES or sum(map(_size_of, files)) > MAX_BYTES:
            raise CannotTell
        return dict(sorted((from_root(path, source), self._files.of(path)) for path in files))

    def _imports(self, source: FileSource, references: list[References]) -> str:
        """Sum up the packages that it imports. They may try to import any module in their turn."""
        if is_compiled(source):
            return digest_of(self._packages(references))
        return digest_of(self._packages(references), self._importable)

    def _packages(self, references: list[References]) -> list[str]:
        modules = {module for each in references for module in each.modules}
        return sorted(filter(None, map(self._stamp_of_package, modules)))


def from_root(path: Path | str, source: FileSource) -> str:
    """Write a path as it will be next time too, when a zip is unpacked somewhere else."""
    path = Path(path)
    return str(path.relative_to(source.root) if path.is_relative_to(source.root) else path)


def in_full(path: str, source: FileSource) -> str:
    """Undo `from_root`."""
    return str(Path(source.root, path))


def _variables_named_in(references: list[References]) -> dict[str, str]:
    """Return the variables of the environment whose names the code has in quotes."""
    quoted = {text for each in references for text in each.quoted}
    return {name: value for name, value in sorted(os.environ.items()) if name in quoted}


def _compiled_code_in(folder: Path) -> list[Path]:
    endings = [ending for kind in file_types().all for ending in kind.traits.compiled_endings]
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix in endings and path.parent.name not in IGNORED_FOLDERS
    )


def _size_of(path: Path) -> int:
    return path.stat().st_size if os.path.isfile(path) else 0
