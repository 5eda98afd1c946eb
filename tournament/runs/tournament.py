"""One tournament from start to finish: find the entrants, examine them, play, and rank."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from tournament.entrants import loader
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import optimal_play
from tournament.entrants.find import find, find_baseline, with_built_ins
from tournament.entrants.lineup import Lineup
from tournament.entrants.notices import Notice
from tournament.messages.run_warnings import OptimalPlayUnsolved
from tournament.options.options import Options
from tournament.pig.rules import for_two
from tournament.processes.pool import Pool
from tournament.records.checkpoint import NO_CHECKPOINT, Checkpoint
from tournament.records.dependencies import Dependencies
from tournament.records.folder_checkpoint import FolderCheckpoint
from tournament.records.results import Results
from tournament.records.reuse import Reuse
from tournament.records.saving import save
from tournament.records.succession import following
from tournament.runs.admission import Examiner, Field
from tournament.runs.for_two import against_optimal
from tournament.runs.latest_names import by_latest_names
from tournament.runs.outcome import VS_OPTIMAL, Outcome, command_to_repeat, results_of
from tournament.runs.pairing_rates import PairingsOutcome, play_pairings
from tournament.runs.pairing_schedule import PairingSchedule
from tournament.runs.play import BaselineFailed
from tournament.runs.table_rates import TableRates
from tournament.runs.table_schedule import play_tables
from tournament.runs.workers import Threads, Workers
from tournament.submissions.own_work import ClassWork
from tournament.support.errors import TournamentError, UsageError, flag


class EntrantsFailed(TournamentError):
    """A failure that comes with a line for each entrant concerned."""

    def __init__(self, message: str, reasons: Sequence[object] = ()) -> None:
        super().__init__(message)
        for reason in reasons:
            self.add_note(str(reason))


class OnlyOneLeft(EntrantsFailed):
    """One entrant can play, and there is no baseline for it to meet."""

    def __init__(self) -> None:
        super().__init__("Only one entrant can play.")


def run_tournament(
    typed: Sequence[object],
    baseline: object | None,
    options: Options,
    checkpoint: Checkpoint = NO_CHECKPOINT,
    reuse: Reuse | None = None,
    previous: Results | None = None,
) -> Results:
    """Play what the user typed.

    Progress is kept in `checkpoint`, and what earlier runs found out is taken from `reuse`. If this
    is an update, `previous` is the run that it follows.
    """
    with Pool(options.limits) as pool, _workers(options, pool) as workers:
        steps = _Steps(options, pool, workers, checkpoint, reuse, previous)
        lineup, found_baseline = steps.find(typed, baseline)
        if not found_baseline:
            lineup = _filling_a_table(lineup, options, pool)
        try:
            outcome = steps.play(steps.examine(lineup, found_baseline))
        except OnlyOneLeft:
            # A lone strategy plays the built-ins, even if it is alone because the others failed.
            outcome = steps.play(steps.examine(with_built_ins(lineup, options, pool), None))
        return steps.rank(outcome, typed, baseline)


def run_class_work(
    work: ClassWork, options: Options, reuse: Reuse, previous: Results | None
) -> Results:
    """Play what a server has been handed. It needs standings however few can play."""
    with Pool(options.limits) as pool, _workers(options, pool) as workers:
        steps = _Steps(options, pool, workers, NO_CHECKPOINT, reuse, previous)
        lineup, _ = steps.find([work], None)
        try:
            outcome = steps.play(steps.examine(lineup, None))
        except EntrantsFailed:
            outcome = steps.play(steps.examine(with_built_ins(lineup, options, pool), None))
        results = steps.rank(outcome, [piece.file for piece in work.pieces], None)
    return replace(results, own_work=list(work.pieces))


def run_and_save(checkpoint: FolderCheckpoint, jobs: int | None, cluster: str | None) -> Results:
    """Play, or finish, the run that `checkpoint` describes. Where it plays may change each time.

    Its paths start from the working folder, which must be `checkpoint.working_folder`.
    """
    entrants, named_baseline, options = checkpoint.request()
    options = replace(options, jobs=jobs, cluster=cluster)
    with checkpoint:
        previous, findings = checkpoint.updated_run()
        names = [*entrants, named_baseline]
        [*typed, baseline], options = by_latest_names(names, checkpoint.folder.parent, options)
        reuse = Reuse(findings, options)
        try:
            results = run_tournament(typed, baseline, options, checkpoint, reuse, previous)
        except (EntrantsFailed, BaselineFailed):  # Resuming would only fail in the same way.
            checkpoint.discard()
            raise
        results = replace(results, working_folder=checkpoint.working_folder_to_save)
        save(results, checkpoint.folder, reuse.found)
    return results


def _workers(options: Options, pool: Pool) -> AbstractContextManager[Workers]:
    if options.cluster:
        from tournament.runs.cluster import connected

        return connected(options, pool)
    return nullcontext(Threads(options, pool))


class _Steps:
    """The steps of a run, and what they share."""

    def __init__(
        self,
        options: Options,
        pool: Pool,
        workers: Workers,
        checkpoint: Checkpoint,
        reuse: Reuse | None,
        previous: Results | None,
    ) -> None:
        self._options = options
        self._pool = pool
        self._workers = workers
        self._checkpoint = checkpoint
        self._reuse = reuse
        self._previous = previous
        self._dependencies = reuse.dependencies if reuse else Dependencies(options)
        self._examiner = Examiner(
            options, workers, checkpoint, reuse, is_update=previous is not None
        )

    def find(
        self, typed: Sequence[object], baseline: object | None
    ) -> tuple[Lineup, Entrant | None]:
        """Find the entrants, and the baseline if one was named."""
        options, pool, checkpoint = self._options, self._pool, self._checkpoint
        build = self._reuse.builds.build if self._reuse else loader.build
        lineup = find(typed, options, pool, began_with=checkpoint.files_entered, build=build)
        if baseline is None:
            checkpoint.note_sources(lineup.sources, self._dependencies)
            return lineup, None
        found_baseline = find_baseline(baseline, lineup, options, pool, build)
        checkpoint.note_sources([*lineup.sources, found_baseline.source], self._dependencies)
        return _without(found_baseline, lineup), found_baseline

    def examine(self, lineup: Lineup, baseline: Entrant | None) -> Field:
        field = self._examiner.field(lineup, baseline)
        _check_enough(field, self._options)
        return field

    def play(self, field: Field) -> Outcome:
        field, optimal = self._with_optimal_play(field)
        helpers = self._dependencies.helpers.hashes(field.players)
        self._checkpoint.note_field(field.players, field.rejected, helpers, self._dependencies)
        if self._options.rules.players == 2:
            field, pairings = self._play_pairings(field, optimal)
            return Outcome(field, optimal, pairings, tables=None, helpers=helpers)
        field, tables = self._play_tables(field)
        pairings = against_optimal(field.entrants, optimal, self._options, self._pool, self._reuse)
        return Outcome(field, optimal, pairings, tables, helpers)

    def rank(self, outcome: Outcome, typed: Sequence[object], baseline: object | None) -> Results:
        as_played = replace(self._options, live=self._examiner.named_as_live)
        command = command_to_repeat(typed, baseline, outcome.field, as_played)
        results = results_of(outcome, command, self._options, self._pool)
        return following(self._previous, results) if self._previous else results

    def _with_optimal_play(self, field: Field) -> tuple[Field, Verdict | None]:
        """Solve the game for two. If that cannot be done, the field gets a warning instead."""
        try:
            return field, optimal_play(for_two(self._options.rules))
        except TournamentError as error:
            if self._options.rank_by == "vs-optimal":
                raise UsageError(f"{flag('rank-by')} vs-optimal: {error}") from None
            unsolved = Notice(VS_OPTIMAL, None, OptimalPlayUnsolved(str(error)))
            return field._replace(notices=[unsolved, *field.notices]), None

    def _play_pairings(
        self, field: Field, optimal: Verdict | None
    ) -> tuple[Field, PairingsOutcome]:
        schedule = PairingSchedule(field.entrants, field.baseline, optimal, self._options)
        pairings = play_pairings(schedule, self._workers, self._checkpoint, self._reuse)
        field = field.after_play(pairings.lasted, pairings.failed)
        _check_enough(field, self._options)
        return field, pairings

    def _play_tables(self, field: Field) -> tuple[Field, TableRates | None]:
        options = self._options
        tables = play_tables(
            field.entrants, field.baseline, options, self._workers, self._checkpoint, self._reuse
        )
        field = field.after_play(tables.lasted, tables.failed)
        _check_enough(field, options)
        return field, tables.rates


def _without(baseline: Entrant, lineup: Lineup) -> Lineup:
    """The baseline is not ranked. But if nobody else has entered, it plays itself."""
    others = [entrant for entrant in lineup.entrants if entrant.identity != baseline.identity]
    return lineup._replace(entrants=others) if others else lineup


def _filling_a_table(lineup: Lineup, options: Options, pool: Pool) -> Lineup:
    """Add the built-ins to a lone entrant. Raise an error if there are several, but too few."""
    if len(lineup.entrants) == 1:
        return with_built_ins(lineup, options, pool)
    if 1 < len(lineup.entrants) < options.rules.players:
        raise UsageError(_too_few(len(lineup.entrants), options))
    return lineup


def _check_enough(field: Field, options: Options) -> None:
    """Raise an error unless enough entrants are left for a game."""
    if not field.entrants:
        raise EntrantsFailed("No entrant can play.", [*field.rejected, *field.notices])
    if field.baseline:
        return
    if len(field.entrants) == 1:
        raise OnlyOneLeft
    if len(field.entrants) < options.rules.players:
        raise EntrantsFailed(_too_few(len(field.entrants), options), field.rejected)


def _too_few(entrants: int, options: Options) -> str:
    seats = options.rules.players
    return (
        f"A table of {seats} players needs {seats} entrants, and only {entrants} can play. "
        f"Enter more, lower {flag('players')}, or fill the other seats with {flag('baseline')}."
    )
