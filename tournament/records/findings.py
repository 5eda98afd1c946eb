"""What a run found out that a later one need not: how its entrants built, decided and played.

Each finding is filed under a digest of all that it came from, so one that is out of date is never
asked for. reuse/ makes the digests. Only the code that saved findings will find any, so their
layout is free to change. They are plain data, kept in decisions.npz.
"""

import json
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np

from tournament.engine.mistakes import Mistake
from tournament.engine.ndarrays import Integers, Records
from tournament.engine.player import LookupPlayer
from tournament.languages.looked_at import LookedAt
from tournament.pig.decisions import Decisions
from tournament.records.archive import SIGNS_OF_DAMAGE
from tournament.records.folders import DECISIONS_FILE
from tournament.records.totals import Totals
from tournament.support.console import log
from tournament.support.version import __version__

if TYPE_CHECKING:  # It would have `check` load pandas.
    from tournament.records.results import Results

_NOTES = "findings.notes"
_NO_CODE = -1


class Finding(msgspec.Struct):
    """What came of building one source, or of examining one entrant."""

    looked_at: LookedAt = msgspec.field(name="seen")  # From the entrant's root.
    dependencies: str  # A digest of all that it may use, as it was then.
    outcome: str  # As JSON.


class Meetings(NamedTuple):
    """Says what decides each row of a run's sums, as a pair of labels."""

    labels: Sequence[str | None]  # A row with None among its labels cannot be reused.
    pairs: Integers  # The number of a label, at [row, 0 or 1].

    def codes(self, known: Sequence[str]) -> Integers:
        """Give each row one number, made of the places of its two labels among the `known`.

        A row gets _NO_CODE unless both are known. Numbers let millions be looked up at once.
        """
        place_of: dict[str | None, int] = {label: place for place, label in enumerate(known)}
        places = np.array([place_of.get(label, _NO_CODE) for label in self.labels], np.int64)
        first, second = places[self.pairs[:, 0]], places[self.pairs[:, 1]]
        is_known = (first != _NO_CODE) & (second != _NO_CODE)
        return np.where(is_known, first * len(known) + second, _NO_CODE)


@dataclass
class PlayedMeetings:
    """The sums of some pairings or groups that were played to the end."""

    labels: list[str]
    codes: Integers  # Of each row of the sums, as `Meetings.codes` makes them. In ascending order.
    sums: Records

    @classmethod
    def of(cls, meetings: Meetings, totals: Totals) -> "PlayedMeetings":
        labels = sorted({label for label in meetings.labels if label})
        codes, rows = np.unique(meetings.codes(labels), return_index=True)
        has_code = codes != _NO_CODE
        return cls(labels, codes[has_code], totals.sums[rows[has_code]])

    def fill_in(self, meetings: Meetings, totals: Totals) -> None:
        """Copy into the totals the sums of any of these meetings that have been played."""
        is_of_this_kind = self.sums.dtype == totals.sums.dtype  # Pairings and groups differ.
        if not len(self.codes) or not is_of_this_kind:
            return
        wanted = meetings.codes(self.labels)
        places = np.searchsorted(self.codes, wanted).clip(max=len(self.codes) - 1)
        is_here = self.codes[places] == wanted
        totals.sums[is_here] = self.sums[places[is_here]]


@dataclass
class Findings:
    """All that one run found out."""

    of_entrants: dict[str, Finding] = field(default_factory=dict)
    decisions: Mapping[str, Decisions] = field(default_factory=dict)  # By their digests.
    shadows: dict[str, LookupPlayer] = field(default_factory=dict)  # By the finding's digest.
    played: list[PlayedMeetings] = field(default_factory=list)
    mistakes: dict[str, list[Mistake]] = field(default_factory=dict)  # By the player's label.


def together(several: Sequence[Findings]) -> Findings:
    """Merge several runs' findings. Where two have the same key, the later one's counts."""
    whole = Findings(decisions=ChainMap(*(each.decisions for each in several)))  # type: ignore[arg-type]
    for each in several:
        whole.of_entrants |= each.of_entrants
        whole.shadows |= each.shadows
        whole.played += each.played
        whole.mistakes |= each.mistakes
    return whole


class _Notes(msgspec.Struct):
    """The parts of `Findings` that are saved as JSON. The rest are arrays."""

    of_entrants: dict[str, Finding]
    seat_offsets: dict[str, int]  # Of the shadows.
    labels: list[list[str]]  # Of what was played.
    mistakes: dict[str, list[Mistake]]


def as_arrays(findings: Findings) -> dict[str, Any]:
    """Return the arrays to save, by name. The decisions are left out, as the run saves those."""
    shadows = dict(sorted(findings.shadows.items()))
    notes = _Notes(
        dict(sorted(findings.of_entrants.items())),
        {key: shadow.seat_offset for key, shadow in shadows.items()},
        [played.labels for played in findings.played],
        findings.mistakes,
    )
    text = json.dumps(msgspec.to_builtins(notes))
    arrays: dict[str, Any] = {_NOTES: np.frombuffer(text.encode(), np.uint8)}
    for key, shadow in shadows.items():
        arrays[f"findings.{key}.row_at"] = shadow.row_at
        arrays[f"findings.{key}.chances"] = shadow.chances
    for number, played in enumerate(findings.played):
        arrays[f"findings.{number}.codes"] = played.codes
        arrays[f"findings.{number}.sums"] = played.sums
    return arrays


def findings_of(run: "Results", folder: Path) -> Findings:
    """Read the findings of a run from its folder. Another version's or damaged ones are empty."""
    path = folder / DECISIONS_FILE
    if run.version != __version__:
        return Findings()
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return _from_arrays(arrays, run.decisions) if _NOTES in arrays else Findings()
    except SIGNS_OF_DAMAGE:
        log.warning("%s cannot be read, so everything is played again.", path)
        return Findings()


def _from_arrays(arrays: Mapping[str, Any], decisions: Mapping[str, Decisions]) -> Findings:
    notes = msgspec.convert(json.loads(arrays[_NOTES].tobytes()), _Notes)
    shadows = {
        key: LookupPlayer(arrays[f"findings.{key}.row_at"], arrays[f"findings.{key}.chances"], seat)
        for key, seat in notes.seat_offsets.items()
    }
    played = [
        PlayedMeetings(
            labels, arrays[f"findings.{number}.codes"], arrays[f"findings.{number}.sums"]
        )
        for number, labels in enumerate(notes.labels)
    ]
    return Findings(notes.of_entrants, decisions, shadows, played, notes.mistakes)
