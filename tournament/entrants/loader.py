"""Has each source built by its language, and makes entrants of the strategies that it offers."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tournament.entrants.entrant import Entrant
from tournament.languages.language import Built
from tournament.languages.observations import Offer, Offers
from tournament.languages.registry import file_types, language_of
from tournament.messages.faults import Fault
from tournament.messages.finding import OffersNoStrategy
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.submissions.sources import FileSource, Source, text_of
from tournament.support.parallel import for_each

Build = Callable[[Source, str | None, Options, Pool], Built]


def build(source: Source, family: str | None, options: Options, pool: Pool) -> Built:
    """Has the source built by the language that claims its file."""
    language = language_of(source.path if isinstance(source, FileSource) else "")
    return language.build(source, family, options, pool)


class Loader:
    """Loads each source once, and remembers which other files it used."""

    def __init__(self, options: Options, pool: Pool, build: Build = build) -> None:
        self._build = build
        self._options = options
        self._pool = pool
        self._entrants: dict[Source, list[Entrant]] = {}
        self.file_types = file_types(options.entry)
        self.imports: dict[str, list[str]] = {}  # What each file imported or read, by its path.
        self.helpers: set[str] = set()  # The files that some strategy imported or read.

    def entrants_in(self, sources: Sequence[Source]) -> list[Entrant]:
        """Loads any new sources side by side. One that fails to load is one entrant."""
        new = [source for source in dict.fromkeys(sources) if source not in self._entrants]
        if new:
            loaded = for_each(self.load, new, self._options.jobs, "Loading")
            self._entrants.update(zip(new, loaded, strict=True))
        return [entrant for source in sources for entrant in self._entrants[source]]

    def load(self, source: Source, family: str | None = None) -> list[Entrant]:
        """With a `family`, the source is asked only for the strategy of that name."""
        name = family or source.name
        if source.problem:
            return [Entrant(name + source.settings, source, name, Fault(source.problem))]
        try:
            program, offers = self._build(source, family, self._options, self._pool)
        except Fault as fault:
            return [Entrant(name + source.settings, source, name, fault)]
        offers = self._as_without_the_sandbox(source, offers)
        by_name: dict[str, Offer | Fault] = {**offers.sound, **offers.broken}
        if source.student and not by_name and not family:  # A student must not vanish.
            by_name[name] = Fault(OffersNoStrategy())
        entrants = [
            Entrant(strategy + source.settings, source, strategy, offer, family, program=program)
            for strategy, offer in by_name.items()
        ]
        self.imports[source.path] = offers.helpers
        if not all(entrant.is_empty for entrant in entrants):
            self.helpers.update(offers.helpers)
        return entrants

    def hidden_from(self, source: Source) -> list[Path]:
        """Returns the files that a source names, and that the sandbox hides from it."""
        if not self._options.sandbox or not isinstance(source, FileSource) or source.problem:
            return []
        return source.submission.hidden_files() if source.submission else []

    def _as_without_the_sandbox(self, source: Source, offers: Offers) -> Offers:
        """Returns its offers, but as an empty file's if all that it does is import hidden code.

        Such a file is no entrant. In the sandbox its import fails, so it would seem a broken one.
        """
        if offers.sound or self.file_types.defines_strategy(text_of(source)):
            return offers
        ending = self.file_types.of(source.path).ending
        hidden_code = [str(path) for path in self.hidden_from(source) if path.suffix == ending]
        if not hidden_code:
            return offers
        empty = {name: fault.as_if_the_file_were_empty() for name, fault in offers.broken.items()}
        return Offers(broken=empty, helpers=[*offers.helpers, *hidden_code])
