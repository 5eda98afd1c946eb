"""Assembles the field of a run: who plays, who cannot, and what there is to know."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tournament.entrants.admission import admit, required
from tournament.entrants.entrant import Candidate, Entrant, Notice, Rejection
from tournament.entrants.naming import natural_order, told_apart
from tournament.entrants.roster import Roster
from tournament.entrants.venue import Venue
from tournament.plugins.sources import Source
from tournament.support.errors import UsageError, did_you_mean


class Verdicts(NamedTuple):
    """What an interrupted run had decided. Timing played a part, so it is not decided again."""

    rejected: Mapping[str, Rejection]
    live_by_speed: tuple[str, ...]


@dataclass
class Field:
    entrants: list[Entrant]  # In natural order of name, whatever order they were given in.
    baseline: Entrant | None
    rejected: Sequence[Rejection] = ()
    notices: Sequence[Notice] = ()

    @property
    def players(self) -> list[Entrant]:
        return [*self.entrants, self.baseline] if self.baseline else self.entrants


class Registration:
    """Creating one finds the files and refuses unknown names; `field` then examines them."""

    def __init__(
        self,
        venue: Venue,
        entrants: Sequence[object],
        baseline: object | None,
        only: Collection[str] | None,
        earlier: Verdicts,
    ) -> None:
        self._venue, self._earlier = venue, earlier
        self._roster = Roster(venue, entrants, only=only)
        self._baseline: Candidate | None = None
        if baseline is not None:
            roster = Roster(venue, [baseline], self._roster.catalogue)
            self._baseline = roster.only_candidate("--baseline")
        self._outcomes: dict[tuple[object, ...], Entrant | Rejection] = {}

    @property
    def sources(self) -> list[Source]:
        return self._roster.sources + ([self._baseline.source] if self._baseline else [])

    def field(self, *, with_built_ins: bool = False) -> Field:
        roster, baseline = self._roster, self._baseline
        candidates = roster.candidates()
        if baseline:
            candidates = [each for each in candidates if each.identity != baseline.identity]
            if not candidates:
                raise UsageError(f"{baseline.name} is the baseline, so nobody is left to play it.")
            candidates.append(baseline)
        elif with_built_ins or len(candidates) == 1:
            candidates += roster.built_ins_besides(candidates)
        candidates = told_apart([each for each in candidates if not roster.is_helper(each)])
        self._check_live_names([each.name for each in candidates])
        admitted_baseline = required(self._admit([candidates.pop()], 1)[0]) if baseline else None
        candidates.sort(key=lambda each: natural_order(each.name))
        outcomes = self._admit(candidates, 1 if baseline else len(candidates) - 1)
        entrants = [each for each in outcomes if isinstance(each, Entrant)]
        roster.note_helpers(outcomes)
        rejected = [
            outcome
            for candidate, outcome in zip(candidates, outcomes, strict=True)
            if isinstance(outcome, Rejection) and not roster.is_helper(candidate)
        ]
        return Field(entrants, admitted_baseline, rejected, roster.notices())

    def _admit(self, candidates: list[Candidate], opponents: int) -> list[Entrant | Rejection]:
        """Examine each candidate once, even if the field is assembled again."""
        new = [each for each in candidates if (each.name, *each.identity) not in self._outcomes]

        def examine(candidate: Candidate) -> Entrant | Rejection:
            if candidate.name in self._earlier.rejected:
                return self._earlier.rejected[candidate.name]
            is_slow = candidate.name in self._earlier.live_by_speed
            return admit(candidate, self._venue, max(1, opponents), known_slow=is_slow)

        for each, outcome in zip(new, self._venue.map(examine, new, "Examining"), strict=True):
            self._outcomes[each.name, *each.identity] = outcome
        return [self._outcomes[each.name, *each.identity] for each in candidates]

    def _check_live_names(self, names: list[str]) -> None:
        for name in self._venue.settings.live:
            if name not in names:
                raise UsageError(
                    f"--live: no entrant is named {name!r}.{did_you_mean(name, names)}"
                )
