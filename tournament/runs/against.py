"""Measures entrants against one opponent, for the commands that need no standings."""

from collections.abc import Callable, Sequence
from typing import TypedDict, TypeVar, cast

import numpy as np

from tournament.engine.optimal import Solution
from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.totals import add_sums
from tournament.runs.live import LiveBlocks, LivePairing, Summary, Watched
from tournament.runs.live_games import Failed
from tournament.runs.pairing_rates import Columns, play_pairings
from tournament.runs.pairing_schedule import PairingSchedule
from tournament.runs.stopping import stopping_of
from tournament.runs.sums import PAIRING_SUMS
from tournament.runs.workers import Threads
from tournament.support.console import log
from tournament.support.errors import TournamentError
from tournament.support.parallel import for_each


class WinRate(TypedDict):
    win_rate: float
    margin: float


class PairingRow(WinRate):
    """One of the `pairings` in run.json."""

    a: str
    b: str
    games: int
    wins: int
    draws: int
    games_first: int
    wins_first: int
    draws_first: int
    exact_first: float
    exact_second: float
    live_first: float
    live_second: float
    stopped: int  # The draws that were not ties. run.json leaves this out.


Measure = TypeVar("Measure", bound=WinRate)


def against(
    opponent: Verdict,
    entrants: Sequence[Verdict | Rejection],
    options: Options,
    pool: Pool,
    *,
    quiet: bool = False,
) -> list[PairingRow | Rejection]:
    """Play each entrant's pairing with the opponent. A rejection stays one. Names must differ."""
    schedule = PairingSchedule(_verdicts_among(entrants), opponent, None, options)
    outcome = play_pairings(schedule, Threads(options, pool), quiet=quiet)
    rows = _rows_of(outcome.pairings)
    for row in rows:
        if row["margin"] and row["stopped"]:
            stopped = f"{row['stopped']:,} of {row['games']:,} live games"
            log.warning("%s: %s reached the turn limit, and count half.", row["a"], stopped)
    return _for_each_entrant(entrants, {row["a"]: row for row in rows}, outcome.failed)


def against_copies(
    opponent: Verdict, entrants: Sequence[Verdict | Rejection], options: Options, pool: Pool
) -> list[WinRate | Rejection]:
    """Do as `against` does for three or more players, with the opponent in every other seat."""
    # This loads pandas, for which a check between two players should not wait.
    from tournament.runs.table_schedule import play_tables

    outcome = play_tables(_verdicts_among(entrants), opponent, options, Threads(options, pool))
    tables = outcome.rates.tables().to_dict("records") if outcome.rates else []
    win_rates = {
        table["names"][0]: WinRate(win_rate=table["win_rates"][0], margin=table["margins"][0])
        for table in tables
    }
    return _for_each_entrant(entrants, win_rates, outcome.failed)


def play_live(
    verdict: Verdict,
    opponent: Verdict,
    summarise: Callable[[Watched], Summary],
    options: Options,
    pool: Pool,
    *,
    judged_by: Solution | None = None,
) -> tuple[np.void, list[Summary]]:
    """Play one live entrant's pairing, and return its sums and a summary of each block."""
    stopping = stopping_of(options)
    pairing = LivePairing(
        sides=(verdict, opponent),
        opponents=(1, 1),
        options=options,
        stopping=stopping,
        is_judged=judged_by is not None,
        best_play=judged_by,
    )
    sums = np.zeros(1, PAIRING_SUMS)
    summaries = []

    def play_batch(blocks: range) -> LiveBlocks[Summary]:
        try:
            return pairing.play(pool, blocks, sums[0], summarise)
        except Failed as failed:
            at_fault = pairing.sides[failed.side].entrant
            raise TournamentError(str(at_fault.rejection(failed.fault))) from None

    while not sums[0]["finished"]:
        batches = stopping.next_blocks(pairing.live, int(sums[0]["blocks"]))
        for played in for_each(play_batch, batches, options.jobs, "Playing"):
            add_sums(sums, 0, played.sums[0])
            summaries += played.summaries
    return sums[0], summaries


def _verdicts_among(entrants: Sequence[Verdict | Rejection]) -> list[Verdict]:
    return [entrant for entrant in entrants if isinstance(entrant, Verdict)]


def _rows_of(columns: Columns) -> list[PairingRow]:
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [cast(PairingRow, dict(zip(columns, row, strict=True))) for row in rows]


def _for_each_entrant(
    entrants: Sequence[Verdict | Rejection], measures: dict[str, Measure], failed: list[Rejection]
) -> list[Measure | Rejection]:
    """Put the measures and the rejections in the order of the entrants."""
    by_name: dict[str, Measure | Rejection] = {rejection.name: rejection for rejection in failed}
    by_name.update(measures)
    return [
        entrant if isinstance(entrant, Rejection) else by_name[entrant.name] for entrant in entrants
    ]
