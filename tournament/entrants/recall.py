"""A typed name, with the entrants of an earlier run that it may mean if it means nothing else."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from tournament.entrants.entrant import Entrant
from tournament.entrants.parameters import split_parameters, with_parameters
from tournament.entrants.typed_names import did_you_mean_name, names_like
from tournament.entrants.unknown import UnknownName, UnknownStrategy
from tournament.messages.analyses import ChangedSinceTheRun
from tournament.support.console import log
from tournament.support.errors import UsageError
from tournament.support.text import listed


class EnteredFile(NamedTuple):
    file: str
    sha256: str  # Empty if the entrant was rejected.


class Meaning(NamedTuple):
    """A name in the standings, and the parameters that were typed after it."""

    name: str
    parameters: Mapping[str, object]


@dataclass(frozen=True)
class Recall:
    """It can stand wherever an entrant is typed."""

    typed: str
    files: Mapping[str, EnteredFile]  # By the name in the run's standings.
    forgotten: tuple[str, ...] = ()  # The run's options that this command has not.

    def __str__(self) -> str:
        return self.typed

    def meanings(self) -> list[Meaning]:
        return meanings_of(self.typed, self.files)

    def entrant(self, error: UsageError, entrants_in: Callable[[str], list[Entrant]]) -> Entrant:
        """Loads it from the file that it was in, now that `error` says it is nothing else."""
        meanings = self.meanings()
        if len(meanings) != 1:
            raise with_advice(error, self.typed, self.files) from None
        [(name, typed_parameters)] = meanings
        if self.forgotten:
            log.warning("the latest run had %s, and this command has not.", listed(self.forgotten))
        file, sha256 = self.files[name]
        strategy, parameters = split_parameters(name)
        offered = entrants_in(file)
        # The standings may have put a folder before a strategy's name, or a student's in its place.
        named = [entrant for entrant in offered if f"/{strategy}".endswith(f"/{entrant.name}")]
        candidates = named or offered
        if len({(entrant.source.file, entrant.strategy) for entrant in candidates}) != 1:
            raise UsageError(f"{name} was in {file}, which now has {len(candidates)} strategies.")
        entrant = candidates[0]
        if sha256 and sha256 != entrant.source.sha256:
            log.warning("%s", ChangedSinceTheRun(file))
        student = entrant.student._replace(name=name) if entrant.student else None
        as_it_ran = replace(with_parameters(entrant, parameters), name=name, enrolled_as=student)
        return with_parameters(as_it_ran, typed_parameters)


def meanings_of(typed: str, names: Collection[str]) -> list[Meaning]:
    # A name in the standings may itself end in parameters, so the whole text is tried first.
    name, parameters = split_parameters(typed)
    whole = [Meaning(entered, {}) for entered in names_like(typed, names)]
    return whole or [Meaning(entered, parameters) for entered in names_like(name, names)]


def with_advice(error: UsageError, typed: str, names: Collection[str]) -> UsageError:
    """Says which of these names were perhaps meant by one that was not found."""
    if meanings := meanings_of(typed, names):
        which = listed([repr(meaning.name) for meaning in meanings], "or")
        return UsageError(f"{typed!r} could be {which}. Type one of those.")
    name, _ = split_parameters(typed)
    suggestion = did_you_mean_name(name, names)
    earlier = error.suggestion if isinstance(error, UnknownName) else ""
    # A name of several words is more likely a student's than a strategy's.
    if not suggestion or (earlier and " " not in name):
        return error
    if isinstance(error, UnknownStrategy):
        return UnknownStrategy(error.typed, suggestion)
    if isinstance(error, UnknownName) and earlier:
        return UnknownName(error.complaint, suggestion)
    return UnknownName(str(error), suggestion)
