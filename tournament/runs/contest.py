"""Keeps a server's run up to date, by examining and playing only what has changed.

A server keeps one `Contest` for as long as it runs, and may call it from any thread:

    contest = Contest(folder, options)   # `options.roster` names the class, and so the missing.
    work = OwnWork(row.student, "submissions/17/strategy.py")   # The path starts from `folder`.
    outcome = contest.examine(work)      # A Verdict if it can play, and otherwise a Rejection.
    contest.play_ahead(work)             # If it may be slow. The update then has less to play.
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
from typing import NamedTuple

from tournament.entrants.entrant import Verdict
from tournament.entrants.find import find
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.findings import Findings, findings_of, together
from tournament.records.folders import latest_finished, new_run_folder
from tournament.records.loading import load
from tournament.records.results import Results, students_in
from tournament.records.reuse import Reuse
from tournament.records.saving import save
from tournament.runs.kept_copies import KeptCopies
from tournament.runs.tournament import run_class_work
from tournament.runs.workers import Candidate, Threads, examined_if_new
from tournament.submissions.own_work import ClassWork, OwnWork
from tournament.support.usual_folders import RUN_FILE

RESULTS_FOLDER = "results"
MAX_REMEMBERED = 500  # Of the pieces that were examined last.


class _PlayedAhead(NamedTuple):
    work: OwnWork
    findings: Findings


class Contest:
    """A class whose work comes in piece by piece. Its `folder` holds the work and the runs."""

    def __init__(self, folder: Path, options: Options) -> None:
        self._folder = folder
        self._options = options
        self._of_latest_run = Findings()
        self._of_pieces: deque[Findings] = deque(maxlen=MAX_REMEMBERED)
        self._copies = KeptCopies()
        self._latest: Results | None = None
        self._played_ahead: dict[str, _PlayedAhead] = {}  # By the student's key.

    def examine(self, work: OwnWork) -> Verdict | Rejection:
        """Say whether a piece of work can play. One that can may still fail in a later game."""
        options, reuse, alone = self._options, self._reuse(), self._class_of([work])
        with Pool(options.limits) as pool:
            lineup = find([alone], options, pool, build=reuse.builds.build)
            candidates = [Candidate(entrant) for entrant in lineup.entrants]
            [outcome] = examined_if_new(candidates, Threads(options, pool), options, reuse)
        self._of_pieces.append(reuse.found)
        if isinstance(outcome, Verdict):
            self._copies.note_examined(work, alone.copies)
        return outcome

    def play_ahead(self, work: OwnWork) -> Rejection | None:
        """Play a piece against the others of the last update. Returns why it fails, if it does."""
        latest, key = self._latest, work.student.key
        entered = (latest.own_work or []) if latest else []
        others = [each for each in entered if each.student.key != key and not each.problem]
        if not others:
            return None
        run, findings = self._play(latest, self._class_of([*others, work]))
        students = students_in(run)
        for rejection in run.rejections:
            if rejection.name in students and students[rejection.name].key == key:
                return rejection
        self._played_ahead[key] = _PlayedAhead(work, findings)
        return None

    def update(self, previous: Results | None, work: Sequence[OwnWork]) -> Results:
        """Return what a whole run of this work would. If too few can play, the built-ins join."""
        everyone = self._class_of(work)
        run, self._of_latest_run = self._play(previous, everyone)
        self._copies.note_entered(everyone.copies)
        self._latest = run
        for key, ahead in self._played_ahead.copy().items():
            if ahead.work in work:
                del self._played_ahead[key]
        return run

    def _class_of(self, work: Sequence[OwnWork]) -> ClassWork:
        return ClassWork(self._folder, tuple(work), self._copies.of(work))

    def _play(self, previous: Results | None, everyone: ClassWork) -> tuple[Results, Findings]:
        reuse = self._reuse()
        run = run_class_work(everyone, self._options, reuse, previous)
        return run, reuse.found

    def _reuse(self) -> Reuse:
        """Gather all that is known. Each collection is copied, as another thread may change it."""
        ahead = [each.findings for each in self._played_ahead.copy().values()]
        known = together([*ahead, self._of_latest_run, *self._of_pieces.copy()])
        return Reuse(known, self._options)

    def save(self, run: Results) -> Path:
        """Save a run as the latest, and return its folder. Earlier ones may then be deleted."""
        folder = new_run_folder(self._folder / RESULTS_FOLDER)
        try:
            save(run, folder, self._of_latest_run)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return folder

    def close(self) -> None:
        """Remove its temporary files."""
        self._copies.clear()

    def latest(self) -> Results | None:
        """Load the run that was saved last, if any was."""
        folder = latest_finished(self._folder / RESULTS_FOLDER)
        if not folder:
            return None
        run = load(folder / RUN_FILE)
        if not self._of_latest_run.of_entrants:  # This is a restart.
            self._of_latest_run = findings_of(run, folder)
        return run
