"""The copy of the saved run that shows how things stood when the contest closed."""

from pathlib import Path

from tournament.server.database import Database
from tournament.server.versions import State, Version
from tournament.support.files import replacing
from tournament.support.usual_folders import RUN_FILE

CLOSING_RUN = "closing"  # A name with no date is never taken for the latest run.

# The database notes which closing was copied, and how many versions had arrived in time for it.
_FACT = "closing_run"
_SEPARATOR = ", after "


class ClosingRun:
    def __init__(self, results: Path, database: Database) -> None:
        self._folder = results / CLOSING_RUN
        self._database = database

    def is_kept_for(self, moment: float) -> bool:
        """Say whether there is a copy for this closing. A contest may reopen, and close again."""
        kept_for, _, _ = self._database.fact(_FACT).partition(_SEPARATOR)
        return kept_for == repr(moment)

    def keep(self, latest_run: Path, moment: float, versions: list[Version]) -> None:
        """Copy the latest run, once it has all that arrived before the moment of closing."""
        in_time = [version for version in versions if version.arrived_at <= moment]
        if any(version.state == State.WAITING for version in in_time):
            return
        # An upload that was on time may be stored only after the first copy, so it is made again.
        note = f"{moment!r}{_SEPARATOR}{len(in_time)}"
        if self._database.fact(_FACT) != note:
            self._copy(latest_run)
            self._database.set_fact(_FACT, note)

    def _copy(self, run: Path) -> None:
        self._folder.mkdir(exist_ok=True)
        others = [path for path in run.iterdir() if path.name != RUN_FILE]
        for path in [*others, run / RUN_FILE]:  # That comes last, since it marks a run as finished.
            with replacing(self._folder / path.name) as file:
                file.write(path.read_bytes())
