"""Keeps what examining an entrant found, and hands it back while that still holds."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from tournament.engine.shadows import Shadow
from tournament.engine.tabulated import Tabulated
from tournament.entrants.entrant import Entrant, Live, Verdict
from tournament.entrants.notices import Rejection
from tournament.languages.looked_at import LookedAt, together
from tournament.languages.registry import is_compiled
from tournament.messages.faults import Fault, may_not_recur
from tournament.messages.message import Message, Worded
from tournament.options.options import Options
from tournament.records.dependencies import from_root, in_full
from tournament.records.hashes import digest_of
from tournament.records.reuse.builds import Builds
from tournament.records.reuse.filing import Filing, looked_at_in
from tournament.submissions.sources import FileSource
from tournament.support.errors import TournamentError


@dataclass
class _Accepted:
    """A verdict, without its decisions or its shadow, which are kept as arrays."""

    key: str
    warnings: list[Message]
    helpers: list[str]
    why_live: Message | None
    how_live: dict[str, Any]  # The other fields of `Live`, by name.


@dataclass
class _Rejected:
    line: int | None
    words: str
    others: tuple[str, ...]
    code: str | None


@dataclass
class _Outcome:
    """Just one of these is set."""

    accepted: _Accepted | None = None
    rejected: _Rejected | None = None


class _Examination(NamedTuple):
    key: str
    source: FileSource
    looked_at_in_building: LookedAt


class Verdicts:
    def __init__(self, filing: Filing, builds: Builds) -> None:
        self._filing = filing
        self._builds = builds

    def recall(
        self, entrant: Entrant, live_because: Message | None, options: Options
    ) -> Verdict | Rejection | None:
        """Return what examining it would, if that is known."""
        examination = self._examination_of(entrant, live_because, options)
        if not examination:
            return None
        match self._filing.recall(examination.key, examination.source, _Outcome):
            case _Outcome(rejected=_Rejected(line, words, others, code)):
                cause, file = Worded(words, named=others), entrant.source.file
                return Rejection(entrant.name, file, line, cause, entrant.student, code)
            case _Outcome(accepted=_Accepted() as accepted):
                with suppress(KeyError, TournamentError):  # Its table may be lost or damaged.
                    verdict = self._verdict_from(accepted, examination, entrant, options)
                    self._keep_how_it_plays(verdict, examination)
                    return verdict
        return None

    def keep(
        self,
        entrant: Entrant,
        live_because: Message | None,
        options: Options,
        outcome: Verdict | Rejection,
    ) -> None:
        """Keep what examining it has just found, if that would be the same another time."""
        examination = self._examination_of(entrant, live_because, options)
        if not examination:
            return
        if isinstance(outcome, Verdict):
            self._keep_verdict(outcome, examination)
        else:
            self._keep_rejection(outcome, examination)

    def _examination_of(
        self, entrant: Entrant, live_because: Message | None, options: Options
    ) -> _Examination | None:
        source = entrant.source
        if isinstance(entrant.offer, Fault):  # There is nothing to examine.
            return None
        provenance = self._builds.provenance_of(source)
        if not provenance or not isinstance(source, FileSource):
            return None
        key = self._filing.key(options, provenance.digest, entrant.to_load, live_because)
        return _Examination(key, source, provenance.looked_at)

    def _keep_verdict(self, verdict: Verdict, examination: _Examination) -> None:
        key, source, in_building = examination
        looked_at = together(in_building, verdict.helpers, verdict.looked_at)
        if self._filing.keep(key, source, looked_at, _Outcome(accepted=_accepted(verdict, source))):
            self._keep_how_it_plays(verdict, examination)

    def _keep_rejection(self, rejection: Rejection, examination: _Examination) -> None:
        key, source, looked_at = examination
        # One that has failed cannot say what it opened, so that must be plain from its code.
        is_plain = self._filing.dependencies.needs_no_files(source) or is_compiled(source)
        if is_plain and not may_not_recur(rejection.cause):
            others = rejection.cause.others()
            rejected = _Rejected(rejection.line, rejection.reason, others, rejection.code)
            self._filing.keep(key, source, looked_at, _Outcome(rejected=rejected))

    def _keep_how_it_plays(self, verdict: Verdict, examination: _Examination) -> None:
        """Keep its decisions or its shadow. A live one gets the fingerprint for its games too."""
        key, source, _ = examination
        filing = self._filing
        if verdict.tabulated:
            filing.decisions[verdict.key] = verdict.tabulated.decisions
        if verdict.live:
            filing.found.shadows[key] = verdict.live.shadow.player
            finding = filing.found.of_entrants[key]
            files = filing.dependencies.digest(source, looked_at_in(finding, source), in_play=True)
            verdict.fingerprint = digest_of(key, files, finding.outcome) if files else None

    def _verdict_from(
        self, accepted: _Accepted, examination: _Examination, entrant: Entrant, options: Options
    ) -> Verdict:
        key, source, _ = examination
        filing = self._filing
        verdict = Verdict(
            entrant,
            accepted.key,
            warnings=accepted.warnings,
            helpers=[in_full(path, source) for path in accepted.helpers],
            looked_at=looked_at_in(filing.found.of_entrants[key], source),
        )
        if accepted.why_live:
            shadow = Shadow(filing.earlier.shadows[key], options.rules)
            verdict.live = Live(accepted.why_live, shadow, **accepted.how_live)
        else:
            # Many may decide alike, and reading the earlier decisions means unpacking them.
            decisions = filing.decisions.get(accepted.key) or filing.earlier.decisions[accepted.key]
            verdict.tabulated = Tabulated(decisions, options.rules)
        return verdict


def _accepted(verdict: Verdict, source: FileSource) -> _Accepted:
    helpers = [from_root(path, source) for path in verdict.helpers]
    if not verdict.live:
        return _Accepted(verdict.key, verdict.warnings, helpers, why_live=None, how_live={})
    how_live = verdict.live._asdict()
    del how_live["why"], how_live["shadow"]
    return _Accepted(verdict.key, verdict.warnings, helpers, verdict.live.why, how_live)
