"""Keeps an unfinished run on disk, so that `--resume` can finish it with the same result."""

import contextlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from time import monotonic
from typing import Self

from filelock import FileLock, Timeout

from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.records import unfinished
from tournament.records.checkpoint import Checkpoint
from tournament.records.dependencies import Dependencies
from tournament.records.findings import Findings, findings_of
from tournament.records.folders import new_run_folder
from tournament.records.hashes import Hashes
from tournament.records.loading import load
from tournament.records.results import Results
from tournament.records.totals import Totals
from tournament.records.unchanged import (
    change_to_what_is_used,
    check_course_code,
    check_files,
    course_code_hashes,
    not_fully_checked,
    source_hashes,
)
from tournament.records.unfinished import RunPlan, RunRequest
from tournament.submissions.sources import Source, sha256_of
from tournament.support.console import log
from tournament.support.errors import TournamentError
from tournament.support.files import InUse
from tournament.support.text import listed
from tournament.support.usual_folders import PLAN_FILE, RUN_FILE

LOCK_FILE = "unfinished.lock"
MIN_INTERVAL = 1.0  # Seconds between one saving of the totals and the next.
PLAY_PER_SAVING = 50  # However many have entered, saving takes a fiftieth of the time at most.


class FolderCheckpoint(Checkpoint):
    """The checkpoint of a saved run. A `with` block locks its folder against other processes."""

    def __init__(self, results: Path, plan: RunPlan, folder: Path | None = None) -> None:
        self.files_entered = plan.files
        self.rejected = tuple(plan.rejected)
        self.live_by_speed = tuple(plan.live_by_speed)
        self._results = results
        self._plan = plan
        self._folder = folder
        self._is_new = folder is None
        self._unrecorded: set[str] = set()  # Live players whose files the plan did not yet list.
        self._previous: Results | None = None  # The run that it updates, once that is loaded.
        self._lock: FileLock | None = None
        self._players = ""  # A digest of those who are playing, once any are.
        self._due = monotonic() + MIN_INTERVAL

    @classmethod
    def new(
        cls, results: Path, entrants: Sequence[str], baseline: str | None, options: Options
    ) -> Self:
        """Plan a run, which will get a folder of its own in `results`."""
        request = RunRequest(entrants, baseline, options)
        return cls(results, unfinished.new_plan(request, _seen_from(results, Path.cwd())))

    @classmethod
    def updating(
        cls, folder: Path, previous: Results, request: RunRequest, working_folder: Path
    ) -> Self:
        """Plan an update of the run in this folder."""
        plan = unfinished.new_plan(request, _seen_from(folder.parent, working_folder))
        plan.updates = folder.name
        checkpoint = cls(folder.parent.resolve(), plan)
        checkpoint._previous = previous
        return checkpoint

    @classmethod
    def reopen(cls, folder: Path) -> Self:
        """Open the unfinished run in this folder."""
        return cls(folder.resolve().parent, unfinished.read_plan(folder), folder.absolute())

    @property
    def folder(self) -> Path:
        assert self._folder, "a new run has no folder until its `with` block"
        return self._folder

    @property
    def has_begun(self) -> bool:
        """Whether there is anything on disk to resume."""
        return self._folder is not None and (self._folder / PLAN_FILE).exists()

    @property
    def working_folder(self) -> str:
        """The folder in which the run began, and from which its paths start."""
        if self._is_new and not self._plan.updates:
            return os.curdir
        folder = os.path.normpath(self._results / self._plan.working_folder)
        if not os.path.isdir(folder):
            raise TournamentError(f"Cannot resume: the run began in {folder}, which has gone.")
        return folder

    @property
    def working_folder_to_save(self) -> str:
        """The folder in which the run began, as seen from the folder of saved runs."""
        return Path(self._plan.working_folder).as_posix()

    def request(self) -> RunRequest:
        """Return the entrants, baseline and options with which the run began."""
        return self._plan.request()

    def updated_run(self) -> tuple[Results | None, Findings]:
        """Return the run that this one brings up to date, if any, and what that found out."""
        if not self._plan.updates:
            return None, Findings()
        folder = self._results / self._plan.updates
        previous = self._previous or load(folder / RUN_FILE, with_games=False)
        return previous, findings_of(previous, folder)

    def __enter__(self) -> Self:
        if self._is_new:
            self._folder = new_run_folder(self._results).absolute()
        self._take_lock()
        try:
            self._save_plan()
        except TournamentError as error:
            self._close_after(error)
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error:
            self._close_after(error)
        else:
            self._release_lock()
            self._remove_unfinished_files()

    def _close_after(self, error: BaseException) -> None:
        """Leave the run to be resumed, unless it is a new one that never got going."""
        self._release_lock()
        was_refused = isinstance(error, TournamentError) and not self._players
        if self._is_new and (was_refused or not self.has_begun):
            self.discard()

    def discard(self) -> None:
        """Remove a run that could never be finished."""
        self._release_lock()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._folder = None

    def _remove_unfinished_files(self) -> None:
        half_written = self.folder.glob(".*.part")  # By a process that was killed.
        for path in (*self.folder.glob("unfinished.*"), *half_written):
            with contextlib.suppress(OSError):
                path.unlink()

    def _take_lock(self) -> None:
        self._lock = FileLock(self.folder / LOCK_FILE, thread_local=False)
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise TournamentError(f"The run in {self.folder} is still going on.") from None
        except NotImplementedError:  # Some network file systems have no locks.
            self._lock = None

    def _release_lock(self) -> None:
        if self._lock:
            self._lock.release()

    def note_sources(self, sources: Sequence[Source], dependencies: Dependencies) -> None:
        if self._plan.files is None:
            self._plan.files = source_hashes(sources)
            self._plan.option_files = dependencies.option_files()
            self._save_plan()
        else:
            check_files(self._plan, sources, dependencies)

    def note_field(
        self,
        players: Sequence[Verdict],
        rejected: Sequence[Rejection],
        helpers: dict[str, Hashes],
        dependencies: Dependencies,
    ) -> None:
        check_course_code(self._plan, players)
        used = {player.name: dependencies.used_by(player) for player in players if player.live}
        if change := change_to_what_is_used(self._plan, used):
            # Its earlier games must not be added to those in which it may play otherwise.
            log.warning("%s So all games are played again.", change)
            unfinished.discard_totals(self.folder)
        self._unrecorded = used.keys() - self._plan.used.keys()
        self._plan.used = used
        self._plan.course_code = course_code_hashes(players)
        self._plan.helpers = helpers
        self._plan.rejected = [*self.rejected, *rejected]
        self._plan.live_by_speed = [player.name for player in players if player.is_live_by_speed]
        self._save_plan()

    def note_rejection(self, rejection: Rejection) -> None:
        self._plan.rejected.append(rejection)
        self._save_plan()

    def totals_of(self, players: Sequence[Verdict]) -> Totals | None:
        # A live player's key is left out, since one that reads the clock has another each time.
        described = [(player.name, player.key if player.tabulated else None) for player in players]
        self._players = sha256_of(repr(described).encode())
        totals = unfinished.read_totals(self._players, self.folder)
        if totals and (names := not_fully_checked(players, totals, self._unrecorded)):
            log.warning(
                "Assuming that nothing used by %s has changed, since not all of it can be checked.",
                listed(names),
            )
        return totals

    def keep(self, totals: Totals) -> None:
        started = monotonic()
        if started < self._due:
            return
        with contextlib.suppress(InUse):  # The earlier totals will do until next time.
            unfinished.write_totals(totals, self._players, self.folder)
        finished = monotonic()
        self._due = finished + max(MIN_INTERVAL, PLAY_PER_SAVING * (finished - started))

    def _save_plan(self) -> None:
        unfinished.write_plan(self._plan, self.folder)


def _seen_from(results: Path, working_folder: Path) -> str:
    """Write the path from the results to the working folder.

    It is relative if the results lie within that, so that the two may be moved together.
    """
    results, working_folder = results.resolve(), working_folder.resolve()
    if results.is_relative_to(working_folder):
        return os.path.relpath(working_folder, results)
    return str(working_folder)
