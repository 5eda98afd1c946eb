"""What a run tells whoever keeps track of it. folder_checkpoint.py keeps that on disk."""

from collections.abc import Collection, Sequence

from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.records.dependencies import Dependencies
from tournament.records.hashes import Hashes
from tournament.records.totals import Totals
from tournament.submissions.sources import Source


class Checkpoint:
    """A run tells its checkpoint of each step. A subclass keeps them; this base ignores them."""

    # What an interrupted run had decided, if this one goes on from it.
    files_entered: Collection[str] | None = None
    rejected: Sequence[Rejection] = ()
    live_by_speed: Sequence[str] = ()

    def note_sources(self, sources: Sequence[Source], dependencies: Dependencies) -> None:
        """The entrants have been found. Raises an error if an interrupted run had other files."""

    def note_field(
        self,
        players: Sequence[Verdict],
        rejected: Sequence[Rejection],
        helpers: dict[str, Hashes],
        dependencies: Dependencies,
    ) -> None:
        """The entrants have been examined, and their `helpers` hashed."""

    def note_rejection(self, rejection: Rejection) -> None:
        """An entrant has failed in play, and the rest are to start again without it."""

    def totals_of(self, players: Sequence[Verdict]) -> Totals | None:
        """These players are about to play. Returns their totals, if any were kept."""
        return None

    def keep(self, totals: Totals) -> None:
        """The totals of those who are playing have grown."""


NO_CHECKPOINT = Checkpoint()  # For a run that cannot be resumed.
