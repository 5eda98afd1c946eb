"""The strategies known by name: those in ./strategies, in installed packages, and built in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tournament.entrants.entrant import Entrant
from tournament.entrants.notices import Notice
from tournament.entrants.unknown import UnknownName
from tournament.languages.observations import Offer
from tournament.languages.registry import definition_of_strategy, language_of
from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.options.options import Options
from tournament.plugins.installed import built_in_sources, package_sources
from tournament.processes.pool import Pool
from tournament.submissions.roster import Roster
from tournament.submissions.search import LOCAL_FOLDER, Contents, Search
from tournament.submissions.sources import FileSource, Source, may_offer_by_name, spelling
from tournament.submissions.visibility import Views
from tournament.support.errors import did_you_mean
from tournament.support.parallel import for_each


class Names:
    """Asks sources what they offer, once each."""

    def __init__(
        self, options: Options, pool: Pool, file: str | None = None, roster: Roster | None = None
    ) -> None:
        self._options, self._pool, self._jobs = options, pool, options.jobs
        self._offered: dict[Source, list[Entrant]] = {}
        self.helpers: set[str] = set()  # Files that some source has imported or read.
        self.imports: dict[str, list[str]] = {}  # The same, for each source, even an empty one.
        self.built_in = built_in_sources()
        definition = definition_of_strategy(options.entry)
        self._views = pool.once(Views, lambda: Views(definition, options.limits.private))
        self.search = Search(pool.scratch_folder, definition, file)
        self.search = replace(
            self.search, follows_links=not options.sandbox, owners=self._views.owners
        )
        if roster:
            self.search = replace(self.search, student_in=roster.student_in)

    @cached_property
    def local(self) -> Contents:
        """./strategies, less any untouched copies of built-ins, as in a checkout."""
        folder = Path(LOCAL_FOLDER)
        found = self.search(folder, LOCAL_FOLDER) if folder.is_dir() else Contents([], [])
        built_in = {(source.name, source.text) for source in self.built_in}
        own = [
            source
            for source in found.sources
            if (source.name, getattr(source, "text", "")) not in built_in
        ]
        return found._replace(sources=own)

    def offered_by(self, sources: Sequence[Source]) -> list[Entrant]:
        """A source that fails to load is one entrant."""
        if new := [source for source in dict.fromkeys(sources) if source not in self._offered]:
            offered = for_each(self._ask, new, self._jobs, "Loading")
            self._offered.update(zip(new, offered, strict=True))
        return [entrant for source in sources for entrant in self._offered[source]]

    def _ask(self, source: Source, family: str | None = None) -> list[Entrant]:
        if self._options.sandbox and isinstance(source, FileSource) and not source.is_built_in:
            source = replace(source, visible=frozenset(self._views.files(source)))
        try:
            if source.problem:
                raise Fault(Worded(source.problem))
            language = language_of(source.path if isinstance(source, FileSource) else "")
            program, offers = language.build(source, family, self._options, self._pool)
        except Fault as fault:
            name = family or source.name
            return [Entrant(name + source.settings, source, name, fault)]
        offered: dict[str, Offer | Fault] = {**offers.sound, **offers.broken}
        if source.student and not offered and not family:
            offered[source.name] = Fault(Worded("it offers no strategy."))
        # One that only imports a classmate's file is no entrant, with the sandbox or without.
        hidden = [str(path) for path in self.hidden_from(source) if path.suffix == ".py"]
        if (
            hidden
            and not offers.sound
            and not self.search.strategy.search(getattr(source, "text", ""))
        ):
            offered = {
                name: replace(fault, line=None, functions={})
                for name, fault in offers.broken.items()
            }
            offers.helpers += hidden
        entrants = [
            Entrant(n + source.settings, source, n, o, family, program=program)
            for n, o in offered.items()
        ]
        self.imports[source.path] = offers.helpers
        self.helpers.update(() if all(each.is_empty for each in entrants) else offers.helpers)
        return entrants

    def hidden_from(self, source: Source) -> list[Path]:
        if self._options.sandbox and isinstance(source, FileSource) and not source.is_built_in:
            return self._views.missed_by(source)
        return []

    def named(self, wanted: str, *, built_in: bool = False) -> list[Entrant]:
        """The strategy of this name, or all those in the file of this name."""
        name = spelling(wanted)
        known: list[str] = []
        tiers: list[Sequence[Source]] = [] if built_in else [self.local.sources, package_sources()]
        for tier in (*tiers, self.built_in):
            # Load no more than could answer, so that an unrelated broken file costs nothing.
            hooked = list(filter(may_offer_by_name, tier))
            files = [s for s in tier if s.name in (name, name.rpartition(".")[0])]
            offered = [e for s in dict.fromkeys([*files, *hooked]) for e in self.offered_by([s])]
            found = [each for each in offered if each.name == name]
            found = found or [each for each in offered if each.source.name == name]
            broken = [each.source for each in offered if isinstance(each.offer, Fault)]
            for source in hooked:
                if not found and name and source not in broken:
                    found = self._ask(source, name)
            if found:
                return found
            known += [each.name for each in offered] + [s.name for s in tier if s not in hooked]
        suggestion = did_you_mean(name, known)
        hint = suggestion or " `tournament list` shows the names."
        message = f"There is no strategy, file or folder named {wanted!r}.{hint}"
        raise UnknownName(message, suggestion)

    def built_ins_besides(self, own: Sequence[Entrant]) -> tuple[list[Entrant], list[Notice]]:
        """The built-ins that `own` do not replace, and a note for each replacement that differs."""
        local_sources = set(self.local.sources)
        local = [each for each in own if each.source in local_sources]
        replacements = {name: each for each in local for name in (each.source.name, each.name)}
        copies = {(each.source.sha256, each.name) for each in own}
        kept, notes = [], []
        for built_in in self.offered_by(self.built_in):
            other = replacements.get(built_in.name) or replacements.get(built_in.source.name)
            if other and other.source.sha256 != built_in.source.sha256:
                notes.append(other.notice(Worded(f"replaces the built-in {built_in.name}.")))
            elif not other and (built_in.source.sha256, built_in.name) not in copies:
                kept.append(built_in)
        return kept, notes
