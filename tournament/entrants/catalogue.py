"""The strategies that are known by name: in ./strategies, in installed packages, and built in."""

from collections.abc import Sequence
from functools import cached_property

from tournament.entrants.entrant import Entrant
from tournament.entrants.loader import Build, Loader, build
from tournament.entrants.notices import Notice
from tournament.entrants.unknown import UnknownStrategy
from tournament.languages.registry import may_have_hooks
from tournament.messages.faults import Fault
from tournament.messages.finding import ReplacesBuiltIn
from tournament.options.options import Options
from tournament.plugins.installed import built_in_sources, package_sources
from tournament.processes.pool import Pool
from tournament.submissions.roster import Roster
from tournament.submissions.search import Contents, Search
from tournament.submissions.sources import Source, spelling, text_of
from tournament.support.errors import did_you_mean
from tournament.support.usual_folders import strategies_folder


class Catalogue:
    """Finds strategies by name. `only` is the pattern of --file, which narrows its searches."""

    def __init__(
        self,
        options: Options,
        pool: Pool,
        only: str | None = None,
        roster: Roster | None = None,
        build: Build = build,
    ) -> None:
        self.loader = Loader(options, pool, build)
        self.search = Search(
            file_types=self.loader.file_types,
            scratch_folder=pool.scratch_folder,
            only=only,
            roster=roster,
            private=options.limits.private,
            follow_links=not options.sandbox,
        )

    @cached_property
    def _built_in_sources(self) -> Sequence[Source]:
        return built_in_sources()

    @cached_property
    def _package_sources(self) -> Sequence[Source]:
        return package_sources()

    @cached_property
    def local(self) -> Contents:
        """What is in ./strategies, less any untouched copies of built-ins, as in a checkout."""
        folder = strategies_folder()
        if not folder.is_dir():
            return Contents()
        contents = self.search.all_in(folder, folder.as_posix())
        built_in = {(source.name, text_of(source)) for source in self._built_in_sources}
        sources = [s for s in contents.sources if (s.name, text_of(s)) not in built_in]
        return Contents(sources, contents.skipped)

    def built_ins(self) -> list[Entrant]:
        return self.loader.entrants_in(self._built_in_sources)

    def named(self, wanted: str) -> list[Entrant]:
        """Returns the strategy of this name, or all those in the file of this name."""
        places = [self.local.sources, self._package_sources, self._built_in_sources]
        return self._named(wanted, places)

    def built_in_named(self, wanted: str) -> list[Entrant]:
        return self._named(wanted, [self._built_in_sources])

    def built_ins_besides(self, entrants: Sequence[Entrant]) -> tuple[list[Entrant], list[Notice]]:
        """Returns the built-ins that these do not replace, and a notice for each changed one."""
        replacements = self._local_by_name(entrants)
        entered = {(entrant.source.sha256, entrant.name) for entrant in entrants}
        kept, notices = [], []
        for built_in in self.built_ins():
            replacement = replacements.get(built_in.name) or replacements.get(built_in.source.name)
            if replacement is None:
                if (built_in.source.sha256, built_in.name) not in entered:
                    kept.append(built_in)
            elif replacement.source.sha256 != built_in.source.sha256:
                notices.append(replacement.notice(ReplacesBuiltIn(built_in.name)))
        return kept, notices

    def _local_by_name(self, entrants: Sequence[Entrant]) -> dict[str, Entrant]:
        """Indexes those from ./strategies by their own names, and by their files'."""
        local_sources = set(self.local.sources)
        return {
            name: entrant
            for entrant in entrants
            if entrant.source in local_sources
            for name in (entrant.source.name, entrant.name)
        }

    def _named(self, wanted: str, places: list[Sequence[Source]]) -> list[Entrant]:
        name = spelling(wanted)
        other_names: list[str] = []
        for sources in places:
            # Only what could answer is loaded, so that an unrelated broken file costs nothing.
            with_hooks = [source for source in sources if may_have_hooks(source)]
            files = [source for source in sources if source.name in (name, name.rpartition(".")[0])]
            offered = self._load_in_turn([*files, *with_hooks])
            entrants = (
                [entrant for entrant in offered if entrant.name == name]
                or [entrant for entrant in offered if entrant.source.name == name]
                or self._from_a_family(name, with_hooks)
            )
            if entrants:
                return entrants
            other_names += [entrant.name for entrant in offered]
            other_names += [source.name for source in sources if source not in with_hooks]
        suggestion = did_you_mean(name, other_names)
        raise UnknownStrategy(wanted, suggestion)

    def _load_in_turn(self, sources: list[Source]) -> list[Entrant]:
        """Loads them one at a time, so that no progress bar appears for a mere look-up."""
        return [e for source in dict.fromkeys(sources) for e in self.loader.entrants_in([source])]

    def _from_a_family(self, name: str, with_hooks: list[Source]) -> list[Entrant]:
        """Asks each sound source whether the name is one of a family, as hold-at-37 is."""
        if not name:
            return []
        for source in with_hooks:
            is_broken = any(isinstance(e.offer, Fault) for e in self.loader.entrants_in([source]))
            if not is_broken and (entrants := self.loader.load(source, name)):
                return entrants
        return []
