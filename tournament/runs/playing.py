"""Plays a field's pairings, here or on a cluster, and adds up what comes back."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from tournament.engine.compiling import Integers
from tournament.entrants import pace
from tournament.entrants.entrant import Rejection
from tournament.entrants.naming import natural_order
from tournament.entrants.venue import Venue
from tournament.players.messages import Fault
from tournament.runs.field import Field
from tournament.runs.pairings import pairing_columns
from tournament.runs.schedule import Schedule
from tournament.runs.tally import Tally, first_of_each_kind
from tournament.runs.tasks import LiveTask, TableTask, Task, Workplace
from tournament.support.console import Advance, progress
from tournament.support.errors import TournamentError

# Runs tasks in parallel and yields their results in the same order.
Executor = Callable[[Iterator[Task]], Generator[Any, None, None]]


class BaselineFailed(TournamentError):
    """Without the baseline, no pairing is left."""


def play(
    field: Field,
    venue: Venue,
    execute: Executor | None = None,
    tally: Tally | None = None,
    after_task: Callable[[Tally], None] = lambda tally: None,
) -> tuple[Field, dict[str, Integers]]:
    """Returns the field without those who failed in play, and the others' pairings."""
    schedule = Schedule(field, venue.settings)
    tally = tally or Tally.empty(len(schedule))
    execute = execute or partial(_on_this_machine, venue)
    with progress("Playing", schedule.seconds(), quiet=venue.quiet) as advance:
        while not _play_on(schedule, tally, execute, after_task, advance):
            advance(-schedule.seconds())
    for number, warnings in tally.warnings.items():
        player = field.players[number]
        player.warnings = first_of_each_kind(player.warnings + warnings)
    failed = {
        number: Rejection(each.name, each.candidate.source.file, *tally.faults[number])
        for number, each in enumerate(field.players)
        if number in tally.faults
    }
    if len(field.entrants) in failed:
        raise BaselineFailed(str(failed[len(field.entrants)]))
    lasted = [each for number, each in enumerate(field.entrants) if number not in failed]
    rejected = sorted(
        [*field.rejected, *failed.values()], key=lambda each: natural_order(each.name)
    )
    return replace(field, entrants=lasted, rejected=rejected), pairing_columns(schedule, tally)


def _on_this_machine(venue: Venue, tasks: Iterator[Task]) -> Generator[Any, None, None]:
    workplace = Workplace(venue.sandbox)
    return venue.stream(lambda task: task.run(workplace), tasks)


def _play_on(
    schedule: Schedule,
    tally: Tally,
    execute: Executor,
    after_task: Callable[[Tally], None],
    advance: Advance,
) -> bool:
    """Add results strictly in order, so that timing cannot change the outcome.

    Returns False if a task was dropped for a fault that, in the end, did not count.
    """
    sent: deque[tuple[int, Task, float]] = deque()  # With the progress that each stands for.
    already_done = tally.tasks_done

    def is_needed(task: Task) -> bool:
        return isinstance(task, TableTask) or not any(p in tally.faults for p in task.players)

    def to_send() -> Iterator[Task]:
        seconds = 0.0
        for number, task in enumerate(schedule.tasks()):
            seconds += schedule.seconds(task)
            if number >= already_done and is_needed(task):
                sent.append((number, task, seconds))
                seconds = 0.0
                yield task

    with closing(execute(to_send())) as results:
        for result in results:
            number, task, seconds = sent.popleft()
            if isinstance(task, TableTask):
                tally.add_tables(task, result)
            elif is_needed(task):
                if result is None:
                    return False
                _add_live(schedule, tally, task, result)
            tally.tasks_done = number + 1
            advance(seconds)
            after_task(tally)
    return True


def _add_live(schedule: Schedule, tally: Tally, task: LiveTask, result: Any) -> None:
    if isinstance(result, Fault):
        player = task.players[result.owner]
        fault = pace.explain_slowness(result, schedule.decisions_of(player))
        tally.faults[player] = fault.line, fault.reason
    else:
        tally.add_live(task, result)
