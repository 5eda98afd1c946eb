"""The strategies known by name: those in ./strategies, in installed packages, and built in."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from tournament.entrants.entrant import Candidate, Notice
from tournament.entrants.venue import Venue
from tournament.pig.strategy import FUNCTION_NAME
from tournament.players.messages import Fault, Recipe, Survey
from tournament.plugins.folders import LOCAL_FOLDER, Found, search
from tournament.plugins.installed import built_in_sources, package_sources
from tournament.plugins.sources import FileSource, Source, spelling
from tournament.support.errors import UsageError, did_you_mean


class Catalogue:
    """Asks sources what they offer, in child processes, once each."""

    def __init__(self, venue: Venue) -> None:
        self.venue = venue
        self.helpers: set[str] = set()  # Files that some source has imported or read.
        self._offers: dict[Source, list[Candidate]] = {}

    def search(self, folder: Path, shown: str) -> Found:
        entry = self.venue.settings.entry
        return search(folder, shown, [FUNCTION_NAME, *([entry.function] if entry else [])])

    @cached_property
    def local(self) -> Found:
        """./strategies, less any untouched copies of built-ins, as in a checkout."""
        folder = Path(LOCAL_FOLDER)
        found = self.search(folder, LOCAL_FOLDER) if folder.is_dir() else Found([], [])
        built_in = {(source.name, source.text) for source in self.built_in}
        own = [source for source in found.sources if (source.name, source.text) not in built_in]
        return found._replace(sources=own)

    @cached_property
    def built_in(self) -> list[FileSource]:
        return built_in_sources()

    @cached_property
    def installed(self) -> Sequence[Source]:
        return package_sources()

    def candidates(self, sources: Sequence[Source]) -> list[Candidate]:
        new = [source for source in dict.fromkeys(sources) if source not in self._offers]
        self._offers.update(zip(new, self.venue.map(self._survey, new, "Loading"), strict=True))
        return [candidate for source in sources for candidate in self._offers[source]]

    def _survey(self, source: Source, named: str | None = None) -> list[Candidate]:
        rules, entry = self.venue.settings.rules, self.venue.settings.entry
        try:
            survey: Survey = self.venue.sandbox.run(
                "survey", source, rules, entry, named, owners=[source]
            )
        except Fault as fault:
            name = named or source.name
            return [Candidate(name, Recipe(source, name), fault)]
        self.helpers.update(survey.helpers)
        return [
            Candidate(name, Recipe(source, name, named, entry=entry), offer)
            for name, offer in survey.offers.items()
        ]

    def named(self, wanted: str, *, built_in: bool = False) -> list[Candidate]:
        """The strategy of this name, or all those in the file of this name."""
        name = spelling(wanted)
        known: list[str] = []
        tiers = [] if built_in else [self.local.sources, self.installed]
        for tier in (*tiers, self.built_in):
            # Load no more than could answer, so that an unrelated broken file costs nothing.
            hooked = [s for s in tier if not isinstance(s, FileSource) or "hookimpl" in s.text]
            files = [s for s in tier if s.name in (name, name.rpartition(".")[0])]
            offered = [c for s in dict.fromkeys([*files, *hooked]) for c in self.candidates([s])]
            found = [each for each in offered if each.name == name]
            found = found or [each for each in offered if each.source.name == name]
            broken = [each.source for each in offered if isinstance(each.offer, Fault)]
            for source in hooked:
                if not found and name and source not in broken:
                    found = self._survey(source, name)
            if found:
                return found
            known += [each.name for each in offered] + [s.name for s in tier if s not in hooked]
        hint = did_you_mean(name, known) or " `tournament list` shows the names."
        raise UsageError(f"There is no strategy, file or folder named {wanted!r}.{hint}")

    def remaining_built_ins(self, own: Sequence[Candidate]) -> tuple[list[Candidate], list[Notice]]:
        """The built-ins that `own` do not replace, and a note for each replacement that differs."""
        local = [each for each in own if each.source in self.local.sources]
        replacements = {name: each for each in local for name in (each.source.name, each.name)}
        copies = {(each.source.sha256, each.name) for each in own}
        kept, notes = [], []
        for built_in in self.candidates(self.built_in):
            other = replacements.get(built_in.name) or replacements.get(built_in.source.name)
            if other and other.source.sha256 != built_in.source.sha256:
                notes.append(other.notice(f"replaces the built-in {built_in.name}."))
            elif not other and (built_in.source.sha256, built_in.name) not in copies:
                kept.append(built_in)
        return kept, notes
