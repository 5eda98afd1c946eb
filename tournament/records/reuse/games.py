"""Keeps the sums of finished pairings and groups, under labels that say how their players play."""

from collections.abc import Callable, Sequence

from tournament.entrants.entrant import Verdict
from tournament.messages.message import first_of_each_kind
from tournament.options.options import Options
from tournament.records.findings import Meetings, PlayedMeetings
from tournament.records.reuse.filing import Filing
from tournament.records.totals import Totals

# Given a label for each player, it says what decides each row of the sums.
MeetingsOf = Callable[[list[str | None]], Meetings]


class FinishedGames:
    def __init__(self, filing: Filing) -> None:
        self._filing = filing

    def fill_in(
        self, totals: Totals, players: Sequence[Verdict], meetings_of: MeetingsOf, options: Options
    ) -> None:
        """Put into empty totals all that these players have played before."""
        earlier = self._filing.earlier
        labels = [self._label_of(player, options) for player in players]
        meetings = meetings_of(labels)
        for played in earlier.played:
            played.fill_in(meetings, totals)
        for number, label in enumerate(labels):
            if label in earlier.mistakes:
                totals.mistakes[number] = earlier.mistakes[label]

    def keep(
        self, totals: Totals, players: Sequence[Verdict], meetings_of: MeetingsOf, options: Options
    ) -> None:
        """Keep the totals of players who have finished playing, as far as they can be reused."""
        labels: list[str | None] = []
        for number, player in enumerate(players):
            if _must_play_again(number, player, totals):
                player.fingerprint = None
            labels.append(None if number in totals.faults else self._label_of(player, options))
        found = self._filing.found
        found.played.append(PlayedMeetings.of(meetings_of(labels), totals))
        for number, mistakes in sorted(totals.mistakes.items()):
            if label := labels[number]:
                found.mistakes[label] = mistakes

    def _label_of(self, player: Verdict, options: Options) -> str | None:
        """A solvable entrant's games follow from its decisions, whatever became of its file."""
        return self._filing.key(options, player.key) if player.tabulated else player.fingerprint


def _must_play_again(number: int, player: Verdict, totals: Totals) -> bool:
    """Say whether play has shown something about a player that examining it did not."""
    if number in totals.opened_more:  # Its fingerprint does not cover all that it used.
        return True
    # What is said of a fault or a warning depends on whom it met first, so it must meet them all.
    known = first_of_each_kind(player.warnings)
    with_those_in_play = first_of_each_kind([*known, *totals.warnings.get(number, [])])
    return number in totals.faults or len(with_those_in_play) > len(known)
