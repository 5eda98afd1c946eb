"""Examines the entrants that were found, to settle who plays and how."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from tournament.entrants.entrant import Entrant, Identity, Verdict
from tournament.entrants.examine import required
from tournament.entrants.lineup import Lineup
from tournament.entrants.naming import natural_order, told_apart
from tournament.entrants.notices import Notice, Rejection
from tournament.entrants.typed_names import did_you_mean_name, names_like
from tournament.messages.live import NamedAsLive, TooSlowToTabulate
from tournament.messages.message import Message
from tournament.options.options import Options
from tournament.records.checkpoint import Checkpoint
from tournament.records.reuse import Reuse
from tournament.runs.workers import Candidate, Workers, examined_if_new
from tournament.submissions.sources import Student, spelling
from tournament.support.errors import UsageError, flag

Named = TypeVar("Named", Verdict, Rejection)


class Field(NamedTuple):
    """Those who are to play, and what there is to say of the rest."""

    entrants: list[Verdict]  # In order of name.
    baseline: Verdict | None
    rejected: list[Rejection]  # In order of name.
    notices: list[Notice]
    missing: list[Student]

    @property
    def players(self) -> list[Verdict]:
        return [*self.entrants, self.baseline] if self.baseline else self.entrants

    def after_play(self, lasted: list[Verdict], failed: list[Rejection]) -> "Field":
        return self._replace(entrants=lasted, rejected=_by_name([*self.rejected, *failed]))


class Examiner:
    """Examines each entrant only once, though a run may ask again with the built-ins added."""

    def __init__(
        self,
        options: Options,
        workers: Workers,
        checkpoint: Checkpoint,
        reuse: Reuse | None,
        *,
        is_update: bool,
    ) -> None:
        self._options = options
        self._workers = workers
        self._reuse = reuse
        self._is_update = is_update
        self.named_as_live = options.live  # In an update, those that have left are dropped.
        self._outcomes: dict[tuple[str, Identity], Verdict | Rejection] = {}
        # What an interrupted run decided by timing is not decided again.
        self._too_slow = {spelling(name) for name in checkpoint.live_by_speed}
        self._rejected_before = {rejection.name: rejection for rejection in checkpoint.rejected}

    def field(self, lineup: Lineup, baseline: Entrant | None) -> Field:
        """Examine the lineup and the baseline. Raises an error if the baseline cannot play."""
        everyone = [*lineup.entrants, baseline] if baseline else lineup.entrants
        outcomes = self._examined(told_apart(everyone))
        opponent = required(outcomes.pop()) if baseline else None

        verdicts = [outcome for outcome in outcomes if isinstance(outcome, Verdict)]
        # A file with no strategy is not rejected if it turns out to be somebody's helper.
        settled = lineup.settled(path for verdict in verdicts for path in verdict.helpers)
        entered = {entrant.identity for entrant in settled.entrants}
        rejected = [
            outcome
            for entrant, outcome in zip(lineup.entrants, outcomes, strict=True)
            if isinstance(outcome, Rejection) and entrant.identity in entered
        ]
        return Field(
            _by_name(verdicts), opponent, _by_name(rejected), settled.notices, lineup.missing
        )

    def _examined(self, entrants: list[Entrant]) -> list[Verdict | Rejection]:
        if self._is_update:
            self.named_as_live = _still_entered(self._options.live, entrants)
        named_as_live = _names_meant(self.named_as_live, entrants)
        keys = [(entrant.name, entrant.identity) for entrant in entrants]
        candidates = {}
        for key, entrant in zip(keys, entrants, strict=True):
            if entrant.name in self._rejected_before:
                self._outcomes[key] = self._rejected_before[entrant.name]
            elif key not in self._outcomes:
                candidates[key] = Candidate(entrant, self._live_because(entrant, named_as_live))
        outcomes = examined_if_new(
            list(candidates.values()), self._workers, self._options, self._reuse
        )
        self._outcomes.update(zip(candidates, outcomes, strict=True))
        return [self._outcomes[key] for key in keys]

    def _live_because(self, entrant: Entrant, named_as_live: set[str]) -> Message | None:
        if _names_of(entrant) & self._too_slow:
            return TooSlowToTabulate()
        if _names_of(entrant) & named_as_live:
            return NamedAsLive()
        return None


def _by_name(outcomes: list[Named]) -> list[Named]:
    return sorted(outcomes, key=lambda outcome: natural_order(outcome.name))


def _still_entered(typed: Sequence[str], entrants: list[Entrant]) -> tuple[str, ...]:
    names = {name for entrant in entrants for name in _names_of(entrant)}
    return tuple(each for each in typed if names_like(spelling(each), names))


def _names_meant(named_as_live: Sequence[str], entrants: list[Entrant]) -> set[str]:
    """Return the entrants' names that were given to --live. Raise an error for any other."""
    names = sorted({name for entrant in entrants for name in _names_of(entrant)})
    meant = set()
    for typed in named_as_live:
        alike = names_like(spelling(typed), names)
        if not alike:
            hint = did_you_mean_name(typed, names)
            raise UsageError(f"{flag('live')}: no entrant is named {typed!r}.{hint}")
        meant.update(alike)
    return meant


def _names_of(entrant: Entrant) -> set[str]:
    """Return the names that --live knows it by. A `functools.partial` has its function's too."""
    if entrant.source.settings:
        return {spelling(entrant.name), spelling(entrant.strategy)}
    return {spelling(entrant.name)}
