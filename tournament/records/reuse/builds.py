"""Builds a source only if no earlier build of it still holds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import msgspec

from tournament.entrants.loader import build
from tournament.languages.language import Built, Reusable
from tournament.languages.looked_at import LookedAt, each_rewritten, together
from tournament.languages.observations import Offers
from tournament.languages.registry import is_compiled, language_of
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


class Provenance(NamedTuple):
    """What went into a source's program."""

    digest: str  # Of the source, and of all else that its language read to build it.
    looked_at: LookedAt  # Its helpers are among them.


class Builds:
    def __init__(self, filing: Filing) -> None:
        self._filing = filing
        self._provenances: dict[Source, Provenance] = {}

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
        self._provenances[source] = Provenance(digest, _all_looked_at(built.offers))
        return built

    def provenance_of(self, source: Source) -> Provenance | None:
        """Return what went into a source, unless nothing that follows from it can be reused."""
        if source.is_built_in:
            return Provenance(source.sha256, looked_at=[])
        return self._provenances.get(source)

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
            self._filing.keep(key, source, _all_looked_at(offers), outcome)
        return Built(program, offers)


def _identity_of(source: FileSource) -> list[str | None]:
    """List all of a source that its code can tell, or that a message about it can mention."""
    own_folder = from_root(source.own_folder, source) if source.own_folder else None
    return [source.sha256, source.name, source.file, from_root(source.path, source), own_folder]


def _all_looked_at(offers: Offers) -> LookedAt:
    return together(offers.helpers, offers.looked_at)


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
    looked_at = each_rewritten(offers.looked_at, rewritten)
    return replace(offers, sound=sound, helpers=helpers, looked_at=looked_at)
