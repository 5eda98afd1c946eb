"""Brings a run up to date, by examining and playing only what has changed.

A server keeps one `Contest` for as long as it runs, and may call it from any thread:

    contest = Contest(folder, options)   # `options.roster` names the class, and so the missing.
    work = OwnWork(row.student, "submissions/17/strategy.py")   # The path starts from `folder`.
    outcome = contest.examine(work)      # A Verdict if it can play, and otherwise a Rejection.
    run = contest.update(previous, [work, ...])   # One piece for each student, or none at all.
    saved_in = contest.save(run)         # A new folder within `folder / "results"`.

`previous` is the last `run`, or None at first. After a restart it is `contest.latest()`. An update
does not examine again what `examine` or an earlier update has seen. `records.aliases.aliases(run)`
gives aliases that last from one update to the next, and the standings have `previous_rank`.

Every path in `options` must be absolute, and its seed must be the same after a restart. To load a
piece for any other purpose, enter `ClassWork(folder, (work,))` wherever an entrant can be typed.
"""

import shutil
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from tournament.entrants.entrant import Verdict
from tournament.entrants.find import find
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.checkpoint import Checkpoint
from tournament.records.findings import Findings, findings_of, together
from tournament.records.folders import RUN_FILE, latest_finished, new_run_folder
from tournament.records.loading import load
from tournament.records.results import Results
from tournament.records.reuse import Reuse
from tournament.records.saving import save
from tournament.runs.tournament import run_tournament
from tournament.runs.workers import Candidate, Threads, examined_if_new
from tournament.submissions.own_work import ClassWork, OwnWork

RESULTS_FOLDER = "results"
MAX_REMEMBERED = 500  # Of the pieces that were examined last.


class Contest:
    """A class whose work comes in piece by piece. Its `folder` holds the work and the runs."""

    def __init__(self, folder: Path, options: Options) -> None:
        self._folder = folder
        self._options = options
        self._of_latest_run = Findings()
        self._of_pieces: deque[Findings] = deque(maxlen=MAX_REMEMBERED)

    def examine(self, work: OwnWork) -> Verdict | Rejection:
        """Say whether a piece of work can play. One that can may still fail in a later game."""
        options, reuse = self._options, self._reuse()
        with Pool(options.limits) as pool:
            lineup = find([ClassWork(self._folder, (work,))], options, pool, build=reuse.build)
            candidates = [Candidate(entrant) for entrant in lineup.entrants]
            [outcome] = examined_if_new(candidates, Threads(options, pool), options, reuse)
        self._of_pieces.append(reuse.found)
        return outcome

    def update(self, previous: Results | None, work: Sequence[OwnWork]) -> Results:
        """Return what a whole run of this work would. If too few can play, the built-ins join."""
        reuse = self._reuse()
        everyone = ClassWork(self._folder, tuple(work))
        run = run_tournament([everyone], None, self._options, Checkpoint(reuse, previous))
        self._of_latest_run = reuse.found
        return run

    def _reuse(self) -> Reuse:
        return Reuse(together([self._of_latest_run, *self._of_pieces.copy()]), self._options)

    def save(self, run: Results) -> Path:
        """Save a run as the latest, and return its folder. Earlier ones may then be deleted."""
        folder = new_run_folder(self._folder / RESULTS_FOLDER)
        try:
            save(run, folder, self._of_latest_run)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return folder

    def latest(self) -> Results | None:
        """Load the run that was saved last, if any was."""
        folder = latest_finished(self._folder / RESULTS_FOLDER)
        if not folder:
            return None
        run = load(folder / RUN_FILE)
        if not self._of_latest_run.of_entrants:  # This is a restart.
            self._of_latest_run = findings_of(run, folder)
        return run
