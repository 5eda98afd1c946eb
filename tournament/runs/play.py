"""The driver: it hands a schedule's batches to the workers, and adds up what comes back.

Results are added strictly in the order of the batches, so that timing cannot change the totals.
"""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import count, islice
from typing import NamedTuple

from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.messages.message import first_of_each_kind
from tournament.records.checkpoint import NO_CHECKPOINT, Checkpoint
from tournament.records.reuse import Reuse
from tournament.records.totals import Totals
from tournament.runs.schedule import Batch, Schedule, Stage
from tournament.runs.tasks import BatchResult, Failure, Skipped, Task
from tournament.runs.workers import Workers
from tournament.support.console import progress
from tournament.support.errors import TournamentError

BEFORE_THIS_STAGE = -1  # Lower than the number of any batch.


class BaselineFailed(TournamentError):
    """Without the baseline, nobody has anyone to play."""


class Survivors(NamedTuple):
    """The entrants that lasted to the end of play, and those that did not."""

    lasted: list[Verdict]
    failed: list[Rejection]


def play(
    schedule: Schedule,
    workers: Workers,
    checkpoint: Checkpoint = NO_CHECKPOINT,
    reuse: Reuse | None = None,
    *,
    quiet: bool = False,
) -> Totals:
    """Play all that the schedule needs, apart from what `checkpoint` or `reuse` has already."""
    totals = checkpoint.totals_of(schedule.players)
    if totals is None:
        totals = schedule.empty_totals()
        if reuse:
            reuse.games.fill_in(totals, schedule.players, schedule.meetings, schedule.options)
    while stage := schedule.next_stage(totals):
        tasks = _tasks(stage, schedule, workers.batches_per_task(stage.live_meetings), totals)
        with (
            progress("Playing", stage.seconds, quiet=quiet) as advance,
            closing(_results(tasks, workers, schedule.players)) as results,
        ):
            for batch, result in results:
                if not _count(batch, result, totals):
                    break
                if totals.faults and not schedule.survives_a_fault:
                    return totals
                advance(batch.seconds)
                checkpoint.keep(totals)
    if reuse:
        reuse.games.keep(totals, schedule.players, schedule.meetings, schedule.options)
    return totals


def _tasks(stage: Stage, schedule: Schedule, per_task: int, totals: Totals) -> Iterator[Task]:
    """Number the batches and pack them. This is lazy, so it sees faults as they come in."""
    failed_in = dict.fromkeys(totals.faults, BEFORE_THIS_STAGE)
    numbers = count()
    live = (batch for batch in stage.live if not _has_a_failed_player(batch, totals))
    while batches := list(islice(live, per_task)):
        yield Task({next(numbers): batch for batch in batches}, schedule.options, failed_in)
    for batch in stage.solvable:
        yield Task({next(numbers): batch}, schedule.options, failed_in)


def _results(
    tasks: Iterator[Task], workers: Workers, players: list[Verdict]
) -> Generator[tuple[Batch, BatchResult], None, None]:
    """Have the tasks run, and yield each batch with its result."""
    waiting: deque[Task] = deque()

    def remembered(task: Task) -> Task:
        waiting.append(task)
        return task

    with closing(workers.results(map(remembered, tasks), players)) as results_by_task:
        for results in results_by_task:
            yield from zip(waiting.popleft().batches.values(), results, strict=True)


def _count(batch: Batch, result: BatchResult, totals: Totals) -> bool:
    """Add a batch's result to the totals. Returns False if the stage must be planned again.

    That happens when a player fails against one that had already failed. Such a fault does not
    count, yet it made the workers skip batches that are still needed.
    """
    if _has_a_failed_player(batch, totals):
        return True
    if isinstance(result, Skipped):
        return False
    if isinstance(result, Failure):
        totals.faults[result.player] = result.fault
    else:
        totals.add(batch.rows, result)
    return True


def _has_a_failed_player(batch: Batch, totals: Totals) -> bool:
    return any(player in totals.faults for player in batch.players)


def survivors(schedule: Schedule, totals: Totals) -> Survivors:
    """Say which entrants lasted. Raises BaselineFailed if the baseline did not."""
    failed = []
    for number, fault in totals.faults.items():
        rejection = schedule.players[number].entrant.rejection(fault)
        if number >= schedule.entrant_count:
            raise BaselineFailed(str(rejection))
        failed.append(rejection)
    entrants = schedule.players[: schedule.entrant_count]
    lasted = [verdict for number, verdict in enumerate(entrants) if number not in totals.faults]
    return Survivors(lasted, failed)


def note_warnings(schedule: Schedule, totals: Totals) -> None:
    """Add to each player's verdict the warnings that first came up in play."""
    for number, warnings in totals.warnings.items():
        verdict = schedule.players[number]
        in_play = sorted(warnings, key=lambda warning: warning.kind)
        verdict.warnings = first_of_each_kind([*verdict.warnings, *in_play])
