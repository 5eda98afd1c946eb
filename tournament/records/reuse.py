"""Answers a run's questions from an earlier run's findings, where nothing behind them has changed.

A run takes all its usual steps, and only building, examining and playing are looked up. That is
why an update gives what a whole run would. Whatever is in doubt is found out again.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from tournament.engine.shadows import Shadow
from tournament.engine.tabulated import Tabulated
from tournament.entrants.entrant import Entrant, Live, Verdict
from tournament.entrants.loader import build
from tournament.entrants.notices import Rejection
from tournament.languages.language import Built, Reusable
from tournament.languages.observations import Offers
from tournament.languages.registry import language_of
from tournament.messages.faults import Fault, may_not_recur
from tournament.messages.message import Message, Worded, first_of_each_kind, from_json, to_json
from tournament.options.options import Options
from tournament.pig.decisions import Decisions
from tournament.pig.saved_rules import rules_to_json
from tournament.processes.pool import Pool
from tournament.records.dependencies import Dependencies, from_root
from tournament.records.findings import Finding, Findings, Meetings, Played
from tournament.records.hashes import digest_of, hashes_on_classpath
from tournament.records.installation import installation_digest
from tournament.records.totals import Totals
from tournament.submissions.sources import FileSource, Source
from tournament.support.errors import TournamentError

# Given a label for each player, it says what decides each row of the sums.
MeetingsOf = Callable[[list[str | None]], Meetings]


@dataclass
class _Build:
    program: Any  # As plain data.
    offers: Offers


@dataclass
class _Accepted:
    key: str
    warnings: list[Message]
    helpers: list[str]
    why_live: Message | None
    handling: list[bool | int]  # The rest of `Live`.


@dataclass
class _Rejected:
    line: int | None
    words: str
    others: tuple[str, ...]
    code: str | None


@dataclass
class _Outcome:
    """One of these is set."""

    build: _Build | None = None
    build_fault: Fault | None = None
    accepted: _Accepted | None = None
    rejected: _Rejected | None = None


@dataclass
class _Origin:
    """What was noted of a source when it was built."""

    key: str
    seen: list[str] | None


class Reuse:
    """One serves one run. `found` gathers what that run used or learnt, for the next."""

    def __init__(self, earlier: Findings, options: Options) -> None:
        self._earlier = earlier
        self._decisions: dict[str, Decisions] = {}
        self.found = Findings(decisions=self._decisions)
        self._dependencies = Dependencies(is_confined=options.sandbox)
        self._origins: dict[Source, _Origin] = {}
        self._around_all = digest_of(
            installation_digest(), hashes_on_classpath(options.classpath_places)
        )
        self._setting = cache(self._digest_of_setting)

    def _digest_of_setting(self, options: Options) -> str:
        """The options that only choose, name and rank the entrants change no finding."""
        choices = replace(options, file=None, roster=None, spelt_out=()).that_matter()
        return digest_of(self._around_all, rules_to_json(options.rules), choices)

    def build(self, source: Source, family: str | None, options: Options, pool: Pool) -> Built:
        """Do as `loader.build` does."""
        language = language_of(source.path)
        if source.is_built_in or not (
            isinstance(source, FileSource) and isinstance(language, Reusable)
        ):
            return build(source, family, options, pool)
        own_key = digest_of(_identity_of(source), language.ingredients(source, options, pool))
        key = digest_of(self._setting(options), own_key, family)
        if outcome := self._recalled(key, source):
            if outcome.build_fault:
                raise outcome.build_fault
            assert outcome.build
            program = msgspec.convert(outcome.build.program, language.program_type)
            built = Built(program, _with_paths(outcome.build.offers, _from(source)))
        else:
            built = self._built_afresh(key, source, family, options, pool)
        self._origins[source] = _Origin(own_key, _seen_in(built.offers))
        return built

    def _built_afresh(
        self, key: str, source: FileSource, family: str | None, options: Options, pool: Pool
    ) -> Built:
        try:
            program, offers = build(source, family, options, pool)
        except Fault as fault:
            if _is_compiled(source) and fault.line and not may_not_recur(fault.reason):
                self._keep(key, source, [], _Outcome(build_fault=fault))
            raise
        if not any(may_not_recur(fault.reason) for fault in offers.broken.values()):
            portable = _with_paths(offers, lambda path: from_root(path, source))
            outcome = _Outcome(_Build(msgspec.to_builtins(program), portable))
            self._keep(key, source, _seen_in(offers), outcome)
        return Built(program, offers)

    def outcome_of(
        self, entrant: Entrant, live_because: Message | None, options: Options
    ) -> Verdict | Rejection | None:
        """Return what examining it would, if that is known."""
        source = entrant.source
        key = self._examination_key(entrant, live_because, options)
        if not (key and isinstance(source, FileSource)):
            return None
        match self._recalled(key, source):
            case _Outcome(rejected=_Rejected(line, words, others, code)):
                cause = Worded(words, named=others)
                return Rejection(entrant.name, source.file, line, cause, entrant.student, code)
            case _Outcome(accepted=_Accepted() as accepted):
                with suppress(KeyError, TournamentError):  # Its table may be lost or damaged.
                    verdict = self._verdict_from(accepted, key, entrant, options)
                    self._keep_tables(verdict, key, source)
                    return verdict
        return None

    def note_outcome(
        self,
        entrant: Entrant,
        live_because: Message | None,
        options: Options,
        outcome: Verdict | Rejection,
    ) -> None:
        """It has just been examined."""
        source = entrant.source
        key = self._examination_key(entrant, live_because, options)
        if not (key and isinstance(source, FileSource)):
            return
        seen = [] if source.is_built_in else self._origins[source].seen
        if isinstance(outcome, Verdict):
            if seen is not None:
                seen = [*seen, *outcome.helpers, *(outcome.looked_at or ())]
            seen = None if outcome.looked_at is None else seen
            if self._keep(key, source, seen, _Outcome(accepted=_accepted(outcome, source))):
                self._keep_tables(outcome, key, source)
        elif self._is_lasting(outcome, source):
            others = outcome.cause.others()
            rejected = _Rejected(outcome.line, outcome.reason, others, outcome.code)
            self._keep(key, source, seen, _Outcome(rejected=rejected))

    def _is_lasting(self, rejection: Rejection, source: FileSource) -> bool:
        """One that has failed cannot say what it opened, so that must be plain from its code."""
        is_foreseeable = self._dependencies.has_none(source) or _is_compiled(source)
        return is_foreseeable and not may_not_recur(rejection.cause)

    def _examination_key(
        self, entrant: Entrant, live_because: Message | None, options: Options
    ) -> str | None:
        source = entrant.source
        if isinstance(entrant.offer, Fault):  # There is nothing to examine.
            return None
        if source.is_built_in:
            own_key = source.sha256
        elif source in self._origins:
            own_key = self._origins[source].key
        else:
            return None
        return digest_of(self._setting(options), own_key, entrant.to_load, live_because)

    def _verdict_from(
        self, accepted: _Accepted, key: str, entrant: Entrant, options: Options
    ) -> Verdict:
        assert isinstance(entrant.source, FileSource)
        helpers = list(map(_from(entrant.source), accepted.helpers))
        verdict = Verdict(entrant, accepted.key, warnings=accepted.warnings, helpers=helpers)
        verdict.looked_at = _seen_by(self.found.of_entrants[key], entrant.source)
        if accepted.why_live:
            shadow = Shadow(self._earlier.shadows[key], options.rules)
            verdict.live = Live._make([accepted.why_live, shadow, *accepted.handling])
        else:
            decisions = self._decisions.get(accepted.key) or self._earlier.decisions[accepted.key]
            verdict.tabulated = Tabulated(decisions, options.rules)
        return verdict

    def _keep_tables(self, verdict: Verdict, key: str, source: FileSource) -> None:
        """A live entrant also gets the fingerprint under which its games are kept."""
        if verdict.tabulated:
            self._decisions[verdict.key] = verdict.tabulated.decisions
        if verdict.live:
            self.found.shadows[key] = verdict.live.shadow.player
            finding = self.found.of_entrants[key]
            files = self._dependencies.digest(source, _seen_by(finding, source), in_play=True)
            verdict.fingerprint = digest_of(key, files, finding.outcome) if files else None

    def _recalled(self, key: str, source: FileSource) -> _Outcome | None:
        finding = self._earlier.of_entrants.get(key)
        if not finding:
            return None
        if self._dependencies.digest(source, _seen_by(finding, source)) != finding.dependencies:
            return None
        try:
            outcome = msgspec.convert(json.loads(finding.outcome), _Outcome, dec_hook=from_json)
        except ValueError:  # Its message is of a kind that only a player's module defines.
            return None
        self.found.of_entrants[key] = finding
        return outcome

    def _keep(
        self, key: str, source: FileSource, seen: Iterable[str] | None, outcome: _Outcome
    ) -> bool:
        """Returns False if there is no telling what the outcome depends on."""
        seen = None if seen is None else sorted(set(seen))
        dependencies = self._dependencies.digest(source, seen)
        if not dependencies:
            self.found.of_entrants.pop(key, None)
            return False
        portable = None if seen is None else [from_root(path, source) for path in seen]
        text = json.dumps(outcome, default=to_json)
        self.found.of_entrants[key] = Finding(portable, dependencies, text)
        return True

    def fill_in(
        self, totals: Totals, players: Sequence[Verdict], meetings_of: MeetingsOf, options: Options
    ) -> None:
        """Put into empty totals all that these players have played before."""
        labels = self._labels_of(players, options)
        meetings = meetings_of(labels)
        for played in self._earlier.played:
            played.fill_in(meetings, totals)
        for number, label in enumerate(labels):
            if label in self._earlier.mistakes:
                totals.mistakes[number] = self._earlier.mistakes[label]

    def note_totals(
        self, totals: Totals, players: Sequence[Verdict], meetings_of: MeetingsOf, options: Options
    ) -> None:
        """They have finished playing."""
        for number, player in enumerate(players):
            # What is said of it then depends on whom it met first, so it must meet them all again.
            if number in totals.faults or _has_news(player, totals.warnings.get(number, [])):
                player.fingerprint = None
            if number in totals.opened_more:  # Its fingerprint does not cover all that it used.
                player.fingerprint = None
        labels = self._labels_of(players, options)
        unfinished = totals.faults.keys()
        labels = [None if number in unfinished else label for number, label in enumerate(labels)]
        self.found.played.append(Played.of(meetings_of(labels), totals))
        for number, mistakes in sorted(totals.mistakes.items()):
            if label := labels[number]:
                self.found.mistakes[label] = mistakes

    def _labels_of(self, players: Sequence[Verdict], options: Options) -> list[str | None]:
        """A solvable entrant's games follow from its decisions, whatever became of its file."""
        setting = self._setting(options)
        return [
            digest_of(setting, player.key) if player.tabulated else player.fingerprint
            for player in players
        ]


def _identity_of(source: FileSource) -> list[object]:
    """All of a source that its code can tell, or that a message about it can mention."""
    own_folder = from_root(source.own_folder, source) if source.own_folder else None
    return [source.sha256, source.name, source.file, from_root(source.path, source), own_folder]


def _is_compiled(source: Source) -> bool:
    return language_of(source.path).traits.is_compiled


def _from(source: FileSource) -> Callable[[str], str]:
    """Return the opposite of `from_root`."""
    return lambda path: str(Path(source.root, path))


def _seen_in(offers: Offers) -> list[str] | None:
    return None if offers.looked_at is None else [*offers.helpers, *offers.looked_at]


def _seen_by(finding: Finding, source: FileSource) -> list[str] | None:
    return None if finding.seen is None else list(map(_from(source), finding.seen))


def _with_paths(offers: Offers, rewritten: Callable[[str], str]) -> Offers:
    sound = {
        name: replace(
            offer,
            imported_from=offer.imported_from and rewritten(offer.imported_from),
            bases=list(map(rewritten, offer.bases)),
        )
        for name, offer in offers.sound.items()
    }
    helpers = list(map(rewritten, offers.helpers))
    looked_at = offers.looked_at and list(map(rewritten, offers.looked_at))
    return replace(offers, sound=sound, helpers=helpers, looked_at=looked_at)


def _accepted(verdict: Verdict, source: FileSource) -> _Accepted:
    helpers = [from_root(path, source) for path in verdict.helpers]
    if not verdict.live:
        return _Accepted(verdict.key, verdict.warnings, helpers, None, [])
    why, _, *handling = verdict.live
    return _Accepted(verdict.key, verdict.warnings, helpers, why, handling)


def _has_news(player: Verdict, in_play: list[Message]) -> bool:
    """Whether play has brought up a warning that examining did not."""
    known = first_of_each_kind(player.warnings)
    return len(first_of_each_kind([*known, *in_play])) > len(known)
