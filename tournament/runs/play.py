"""Plays a schedule's pairings, here or on a cluster, and adds up what comes back."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from tournament.engine.mistakes import Mistake
from tournament.engine.ndarrays import Floats, Integers
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.entrants.notices import Rejection
from tournament.messages.faults import Fault
from tournament.messages.message import Message, first_of_each_kind
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.schedule import Schedule
from tournament.runs.seats import Failed
from tournament.runs.tasks import LiveTask, TableTask, Task
from tournament.runs.totals import Totals, add, live_margins
from tournament.support.console import log, progress
from tournament.support.errors import TournamentError
from tournament.support.parallel import for_each, stream

Work = TypeVar("Work", bound=Task)


class BaselineFailed(TournamentError):
    """Without the baseline, no pairing is left."""


class Workers(Protocol):
    def examined(self, entrants: list[tuple[Entrant, Message | None]]) -> list[Verdict | Rejection]:
        """Each entrant comes with the reason, if there is one already, to play it live."""

    def stretches_per_task(self, pairings: int) -> int: ...

    def results(
        self, tasks: Iterator[Task], players: Sequence[Verdict]
    ) -> Generator[Any, None, None]:
        """In the order of the tasks."""


class Threads(NamedTuple):
    options: Options
    pool: Pool

    def examined(self, entrants: list[tuple[Entrant, Message | None]]) -> list[Verdict | Rejection]:
        def one(each: tuple[Entrant, Message | None]) -> Verdict | Rejection:
            return examine(each[0], self.options, self.pool, each[1])

        return for_each(one, entrants, self.options.jobs, "Examining")

    def stretches_per_task(self, pairings: int) -> int:
        return 1

    def results(
        self, tasks: Iterator[Task], players: Sequence[Verdict]
    ) -> Generator[Any, None, None]:
        return stream(
            lambda task: task.run(players, self.options, self.pool), tasks, self.options.jobs
        )


class Outcome(NamedTuple):
    lasted: list[Verdict]
    failed: list[Rejection]
    pairings: dict[str, Integers | Floats]  # The columns of run.json, for those who lasted.
    yardstick: dict[str, Integers | Floats]  # The same, for each against the yardstick.
    mistakes: dict[str, list[Mistake]]  # Those that live entrants made against it.


def play(
    schedule: Schedule,
    workers: Workers,
    totals: Totals | None = None,
    after_task: Callable[[Totals], None] = lambda totals: None,
    *,
    quiet: bool = False,
) -> Outcome:
    totals = totals or Totals.empty(len(schedule.a))
    done, whole = schedule.seconds(totals, np.arange(len(schedule.a))).sum(axis=1)
    with progress("Playing", whole, quiet=quiet) as advance:
        advance(done)
        while len(unfinished := schedule.unfinished(totals)):
            per_task = workers.stretches_per_task(int(schedule.is_live[unfinished].sum()))
            with answered(schedule.tasks(totals, per_task), workers, schedule.players) as results:
                for task, result in results:
                    touched = np.unique(task.pairings)
                    before = schedule.seconds(totals, touched)[0].sum()
                    if isinstance(task, TableTask):
                        add(totals.sums, task.pairings, result)
                    elif not _add_live(totals, task, result):
                        break
                    advance(schedule.seconds(totals, touched)[0].sum() - before)
                    after_task(totals)
    return _outcome(schedule, totals)


def against(
    opponent: Verdict,
    entrants: Sequence[Verdict | Rejection],
    options: Options,
    pool: Pool,
    *,
    quiet: bool = False,
) -> list[dict[str, Any] | Rejection]:
    """Each entrant's pairing, as a row of run.json. A rejection stays one. Names must differ."""
    schedule = Schedule([e for e in entrants if isinstance(e, Verdict)], opponent, None, options)
    outcome = play(schedule, Threads(options, pool), quiet=quiet)
    rows = zip(*(column.tolist() for column in outcome.pairings.values()), strict=True)
    found: dict[str, Any] = {row[0]: dict(zip(outcome.pairings, row, strict=True)) for row in rows}
    for name, row in found.items():
        if row["margin"] and row["draws"]:
            stopped = f"{row['draws']:,} of {row['games']:,} live games"
            log.warning("%s: %s reached the turn limit, and count half.", name, stopped)
    found |= {each.name: each for each in outcome.failed}
    return [each if isinstance(each, Rejection) else found[each.name] for each in entrants]


@contextmanager
def answered(
    tasks: Iterator[Work], workers: Workers, players: Sequence[Verdict]
) -> Iterator[Iterator[tuple[Work, Any]]]:
    """Each task with its result, strictly in order, so that timing cannot change the outcome."""
    sent: deque[Work] = deque()

    def sending() -> Iterator[Work]:
        for task in tasks:
            sent.append(task)
            yield task

    with closing(workers.results(sending(), players)) as results:
        yield ((sent.popleft(), result) for result in results)


def _add_live(totals: Totals, task: LiveTask, results: list[Any]) -> bool:
    """False if a stretch was dropped for a fault that, in the end, did not count."""
    for stretch, result in zip(task.stretches, results, strict=True):
        if not totals.faults.keys().isdisjoint(stretch.players):
            continue
        if result is None:
            return False
        if isinstance(result, Failed):
            side, fault = result.args
            totals.faults[stretch.players[side]] = fault.line, fault.reason
            continue
        add(totals.sums, stretch.pairing, result.sums)
        if stretch.is_judged:
            [totals.mistakes[stretch.players[0]]] = result.summaries
        for player, warnings in zip(stretch.players, result.warnings, strict=False):
            if warnings:
                totals.warnings[player] = first_of_each_kind(
                    [*totals.warnings.get(player, []), *warnings]
                )
    return True


def note_warnings(players: Sequence[Verdict], totals: Totals) -> None:
    for number, warnings in totals.warnings.items():
        later = sorted(warnings, key=lambda warning: warning.kind)
        players[number].warnings = first_of_each_kind([*players[number].warnings, *later])


def rejections_in(totals: Totals, players: Sequence[Verdict], ranked: int) -> dict[int, Rejection]:
    failed = {}
    for number, (line, reason) in totals.faults.items():
        failed[number] = players[number].entrant.rejection(Fault(reason, line))
        if number >= ranked:
            raise BaselineFailed(str(failed[number]))
    return failed


def _outcome(schedule: Schedule, totals: Totals) -> Outcome:
    players = schedule.players
    note_warnings(players, totals)
    failed = rejections_in(totals, players, schedule.ranked)
    kept = np.flatnonzero(~np.isin(schedule.sides, list(failed)).any(axis=1))
    return Outcome(
        [each for number, each in enumerate(players[: schedule.ranked]) if number not in failed],
        list(failed.values()),
        _columns(schedule, totals, kept[kept < schedule.listed]),
        _columns(schedule, totals, kept[kept >= schedule.listed]),
        {players[n].name: totals.mistakes[n] for n in sorted(totals.mistakes) if n not in failed},
    )


def _columns(
    schedule: Schedule, totals: Totals, pairings: Integers
) -> dict[str, Integers | Floats]:
    """From a's side."""
    sums, live = totals.sums[pairings], schedule.is_live[pairings]
    per_seat, swapped = sums["games"], schedule.swapped[pairings, None]
    losses = per_seat[:, None] - sums["wins"] - sums["draws"]
    wins = np.where(swapped, losses[:, ::-1], sums["wins"])
    draws = np.where(swapped, sums["draws"][:, ::-1], sums["draws"])
    rates, margin = sums["scores"].copy(), np.zeros(len(sums))
    rates[live] = (rates[live] / per_seat[live, None]).clip(0, 1)
    rates = np.where(swapped, 1 - rates[:, ::-1], rates)
    dependence = np.array(
        [each.live.dependence if each.live else 0 for each in schedule.players], int
    )
    margin[live] = live_margins(sums[live], dependence[schedule.sides[pairings[live]]].max(axis=1))
    exact, estimated = (np.where(kind[:, None], rates, np.nan) for kind in (~live, live))
    names = np.array([each.name for each in schedule.players], object)
    return {
        "a": names[schedule.a[pairings]],
        "b": names[schedule.b[pairings]],
        "win_rate": rates.mean(axis=1),
        "margin": margin,
        "games": 2 * per_seat,
        "wins": wins.sum(axis=1),
        "draws": draws.sum(axis=1),
        "games_first": per_seat,
        "wins_first": wins[:, 0],
        "draws_first": draws[:, 0],
        "exact_first": exact[:, 0],
        "exact_second": exact[:, 1],
        "live_first": estimated[:, 0],
        "live_second": estimated[:, 1],
    }
