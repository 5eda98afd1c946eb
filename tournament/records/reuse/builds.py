"""Builds a source only if no earlier build of it still holds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import msgspec

from tournament.entrants.loader import build
from tournament.languages.language import Built, Reusable
from tournament.languages.observations import Offers
from tournament.languages.registry import language_of
from tournament.messages.faults import Fault, may_not_recur
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.dependencies import from_root, in_full
from tournament.records.hashes import digest_of
from tournament.records.reuse.filing import Filing
from tournament.submissions.sources import FileSource, Source


@dataclass
class _Outcome:
    """It has either a fault, or a program with its offers."""

    fault: Fault | None = None
    program: Any = None  # As plain data, since each language has its own type.
    offers: Offers | None = None


class Origin(NamedTuple):
    """What went into a source's program."""

    digest: str  # Of the source, and of all else that its language read to build it.
    seen: list[str] | None  # The files that it opened or tried to, if that was watched.


class Builds:
    def __init__(self, filing: Filing) -> None:
        self._filing = filing
        self._origins: dict[Source, Origin] = {}

    def build(self, source: Source, family: str | None, options: Options, pool: Pool) -> Built:
        """Return or raise what `loader.build` would."""
        language = language_of(source.path)
        if (
            source.is_built_in
            or not isinstance(source, FileSource)
            or not isinstance(language, Reusable)
        ):
            return build(source, family, options, pool)

        digest = digest_of(_identity_of(source), language.ingredients(source, options, pool))
        key = self._filing.key(options, digest, family)
        match self._filing.recall(key, source, _Outcome):
            case _Outcome(fault=Fault() as fault):
                raise fault
            case _Outcome(program=program, offers=Offers() as offers):
                offers = _with_paths(offers, partial(in_full, source=source))
                built = Built(msgspec.convert(program, language.program_type), offers)
            case _:
                built = self._built_afresh(key, source, family, options, pool)
        self._origins[source] = Origin(digest, _seen_in(built.offers))
        return built

    def origin_of(self, source: Source) -> Origin | None:
        """Return what went into a source, unless nothing that follows from it can be reused."""
        if source.is_built_in:
            return Origin(source.sha256, seen=[])
        return self._origins.get(source)

    def _built_afresh(
        self, key: str, source: FileSource, family: str | None, options: Options, pool: Pool
    ) -> Built:
        try:
            program, offers = build(source, family, options, pool)
        except Fault as fault:
            # Only a compiler's complaint about a line is sure to follow from the code alone.
            if is_compiled(source) and fault.line and not may_not_recur(fault.reason):
                self._filing.keep(key, source, [], _Outcome(fault=fault))
            raise
        if not any(may_not_recur(fault.reason) for fault in offers.broken.values()):
            portable = _with_paths(offers, partial(from_root, source=source))
            outcome = _Outcome(program=msgspec.to_builtins(program), offers=portable)
            self._filing.keep(key, source, _seen_in(offers), outcome)
        return Built(program, offers)


def is_compiled(source: Source) -> bool:
    return language_of(source.path).traits.is_compiled


def _identity_of(source: FileSource) -> list[str | None]:
    """List all of a source that its code can tell, or that a message about it can mention."""
    own_folder = from_root(source.own_folder, source) if source.own_folder else None
    return [source.sha256, source.name, source.file, from_root(source.path, source), own_folder]


def _seen_in(offers: Offers) -> list[str] | None:
    return None if offers.looked_at is None else [*offers.helpers, *offers.looked_at]


def _with_paths(offers: Offers, rewritten: Callable[[str], str]) -> Offers:
    """Return the offers with every path in them rewritten."""
    sound = {
        name: replace(
            offer,
            imported_from=rewritten(offer.imported_from) if offer.imported_from else None,
            bases=list(map(rewritten, offer.bases)),
        )
        for name, offer in offers.sound.items()
    }
    helpers = list(map(rewritten, offers.helpers))
    looked_at = None if offers.looked_at is None else list(map(rewritten, offers.looked_at))
    return replace(offers, sound=sound, helpers=helpers, looked_at=looked_at)
