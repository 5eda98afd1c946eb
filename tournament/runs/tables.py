"""Plays tables of three or more, here or on a cluster, and adds up what comes back."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.messages.message import first_of_each_kind
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.draw import Draw
from tournament.runs.play import Threads, Workers, answered, note_warnings, rejections_in
from tournament.runs.sittings import block_seconds, sums_at, tasks_of
from tournament.runs.table_rates import TableRates
from tournament.runs.totals import Totals, add
from tournament.support.console import progress


class TablesOutcome(NamedTuple):
    lasted: list[Verdict]
    failed: list[Rejection]
    rates: TableRates | None  # None if too few lasted to fill a table.


def play_tables(
    entrants: Sequence[Verdict],
    baseline: Verdict | None,
    workers: Workers,
    options: Options,
    resume: Callable[[Sequence[Verdict], list[Rejection]], Totals | None] = lambda *given: None,
    after_task: Callable[[Totals], None] = lambda totals: None,
) -> TablesOutcome:
    """If an entrant fails, the draw is made again without it, as if it had never entered."""
    lasted, seats = list(entrants), options.rules.players
    failed: list[Rejection] = []
    while len(lasted) >= (1 if baseline else seats):
        draw = Draw(lasted, baseline, options)
        totals = resume(draw.players, failed) or Totals(np.zeros(0, sums_at(seats)))
        if rates := _played(draw, totals, workers, after_task):
            note_warnings(draw.players, totals)
            return TablesOutcome(lasted, failed, rates)
        [(player, rejection)] = rejections_in(totals, draw.players, draw.ranked).items()
        lasted.remove(draw.players[player])
        failed.append(rejection)
    return TablesOutcome(lasted, failed, None)


def against_copies(
    opponent: Verdict, entrants: Sequence[Verdict | Rejection], options: Options, pool: Pool
) -> list[dict[str, Any] | Rejection]:
    """Each entrant's win rate and margin. A rejection stays one. Names must differ."""
    verdicts = [each for each in entrants if isinstance(each, Verdict)]
    _, failed, rates = play_tables(verdicts, opponent, Threads(options, pool), options)
    found: dict[str, Any] = {each.name: each for each in failed}
    for names, _, win_rates, margins in rates.tables().to_numpy() if rates else ():
        found[names[0]] = {"win_rate": win_rates[0], "margin": margins[0]}
    return [each if isinstance(each, Rejection) else found[each.name] for each in entrants]


def _played(
    draw: Draw, totals: Totals, workers: Workers, after_task: Callable[[Totals], None]
) -> TableRates | None:
    """None at the first fault. A sample grows, by what its totals show, until it is enough."""
    if len(totals.sums) > len(draw.sittings):
        draw.sample(len(totals.sums) // draw.ranked)
    while True:
        more = np.zeros(len(draw.sittings) - len(totals.sums), totals.sums.dtype)
        totals.sums = np.append(totals.sums, more)
        _play(draw, totals, workers, after_task)
        if totals.faults:
            return None
        rates = TableRates(draw, totals.sums)
        if not draw.is_sample or (rounds := rates.rounds_needed()) * draw.ranked == len(
            draw.tables
        ):
            return rates
        draw.sample(rounds)


def _play(
    draw: Draw, totals: Totals, workers: Workers, after_task: Callable[[Totals], None]
) -> None:
    seconds, done = block_seconds(draw), totals.sums["blocks"].copy()
    with (
        progress("Playing", float(seconds @ draw.blocks)) as advance,
        answered(tasks_of(draw, done), workers, draw.players) as results,
    ):
        advance(float(seconds @ done))
        for task, found in results:
            if found.failed:
                player, fault = found.failed
                totals.faults[player] = fault.line, fault.reason
                return
            sittings = np.array([piece.sitting for piece in task.pieces])
            add(totals.sums, sittings, found.sums)
            for player, warnings in found.warnings.items():
                totals.warnings[player] = first_of_each_kind(
                    [*totals.warnings.get(player, []), *warnings]
                )
            advance(float(seconds[sittings] @ found.sums["blocks"]))
            after_task(totals)
