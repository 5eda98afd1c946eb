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
from tournament.pig.decisions import Decisions
from tournament.records.archive import SIGNS_OF_DAMAGE
from tournament.records.folders import DECISIONS_FILE
from tournament.records.totals import Totals
from tournament.support.console import log
from tournament.support.version import __version__

if TYPE_CHECKING:  # It would have `check` load pandas.
    from tournament.records.results import Results

_NOTES = "findings.notes"


class Finding(msgspec.Struct):
    seen: list[str] | None  # The files that the entrant opened, from its root, if that is known.
    dependencies: str  # Their digest.
    outcome: str  # As JSON.


class Meetings(NamedTuple):
    """Says what decides each row of a run's sums, as a pair of labels."""

    labels: Sequence[str | None]  # A row with None among its labels cannot be reused.
    pairs: Integers  # The number of a label, at [row, 0 or 1].

    def codes(self, numbers: Mapping[str, int]) -> Integers:
        """Make one number of each row, from the `numbers` of its labels, or -1 if one has none."""
        of_label = np.array([numbers.get(label or "", -1) for label in self.labels], np.int64)
        first, second = of_label[self.pairs[:, 0]], of_label[self.pairs[:, 1]]
        return np.where((first < 0) | (second < 0), -1, first * len(numbers) + second)


@dataclass
class PlayedMeetings:
    """The sums of some pairings or groups that were played to the end."""

    labels: list[str]
    codes: Integers  # In ascending order.
    sums: Records

    @classmethod
    def of(cls, meetings: Meetings, totals: Totals) -> "PlayedMeetings":
        labels = sorted({label for label in meetings.labels if label})
        codes, rows = np.unique(meetings.codes(_numbered(labels)), return_index=True)
        return cls(labels, codes[codes >= 0], totals.sums[rows[codes >= 0]])

    def fill_in(self, meetings: Meetings, totals: Totals) -> None:
        """Copy into the totals those of the meetings that are here."""
        if not len(self.codes) or self.sums.dtype != totals.sums.dtype:
            return
        wanted = meetings.codes(_numbered(self.labels))
        places = np.searchsorted(self.codes, wanted).clip(max=len(self.codes) - 1)
        is_here = self.codes[places] == wanted
        totals.sums[is_here] = self.sums[places[is_here]]


def _numbered(labels: list[str]) -> dict[str, int]:
    return {label: number for number, label in enumerate(labels)}


@dataclass
class Findings:
    of_entrants: dict[str, Finding] = field(default_factory=dict)
    decisions: Mapping[str, Decisions] = field(default_factory=dict)  # By their digests.
    shadows: dict[str, LookupPlayer] = field(default_factory=dict)  # By the finding's digest.
    played: list[PlayedMeetings] = field(default_factory=list)
    mistakes: dict[str, list[Mistake]] = field(default_factory=dict)  # By the player's label.


def together(several: Sequence[Findings]) -> Findings:
    """Where two have the same finding, the later one's counts."""
    whole = Findings(decisions=ChainMap(*(each.decisions for each in several)))  # type: ignore[arg-type]
    for each in several:
        whole.of_entrants |= each.of_entrants
        whole.shadows |= each.shadows
        whole.played += each.played
        whole.mistakes |= each.mistakes
    return whole


class _Notes(msgspec.Struct):
    """All but the arrays."""

    of_entrants: dict[str, Finding]
    seat_offsets: dict[str, int]  # Of the shadows.
    labels: list[list[str]]  # Of what was played.
    mistakes: dict[str, list[Mistake]]


def as_arrays(findings: Findings) -> dict[str, Any]:
    """Leave out the decisions, which the run saves."""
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
    """Read those of the run that was saved there. If it has none, all is found out again."""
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
