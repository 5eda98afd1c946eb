"""Plays some blocks of one live pairing.

A block has a fixed size, and a seed made from the run's seed, the two entrants' keys and the
block's number. Whether to play another depends only on those before it. So nothing else about a
run can change a pairing's result.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tournament.engine.margins import INDEPENDENT, SHARE_LUCK
from tournament.engine.ndarrays import Floats, Integers, Records
from tournament.engine.optimal import Solution, solve
from tournament.engine.referee import OPENING, Games
from tournament.engine.regrets import regrets_of_answers
from tournament.engine.shadows import Scorer
from tournament.entrants.entrant import Live, Verdict
from tournament.entrants.patience import Patience
from tournament.languages.players import again_if_it_writes
from tournament.messages.message import Message
from tournament.options.options import Options
from tournament.pig.questions import COLUMNS, GAME
from tournament.processes.pool import Pool
from tournament.runs.seats import BLOCK, seated
from tournament.runs.totals import SUMS, add, live_margins
from tournament.support.seeds import derive_seed

# Where loads differ by luck, it is more loads that narrow the margin, not longer ones.
LUCKY_BLOCK, LUCKY_LOADS = 250, 40
STRETCH = 10  # Blocks that are played in one go, if it is known how many are needed.
ENDLESS_BLOCKS = 4  # If more than these have all ended early, a margin is out of reach.
ROWS_AT_ONCE = 2**16


class Watched(NamedTuple):
    """One block, for whoever wants more than its score."""

    ended: Games
    rows: Integers  # Where side 0 made a mistake, if the pairing is judged.
    regrets: Floats  # As regrets_of_answers gives them.


Summarise = Callable[[Watched], Any]


class Stopping(NamedTuple):
    """When a live pairing has been played enough."""

    games: int | None
    margin: float | None  # As a fraction. With both, whichever comes first.

    def blocks(self, live: Sequence[Live]) -> tuple[int, int]:
        """The games in a block, and the most that are played in all."""
        is_lucky = dependence_of(live) == SHARE_LUCK and not any(each.remembers for each in live)
        size = LUCKY_BLOCK if is_lucky else BLOCK
        # Even counting wins would reach the margin in as many blocks of 1,000 as this.
        games = self.games or size * max(
            LUCKY_LOADS, math.ceil(round(1 / (self.margin or 1) ** 2 / BLOCK, 6))
        )
        if is_lucky and self.games:
            size = min(BLOCK, 2 * math.ceil(games / LUCKY_LOADS / 2))
        return size, games

    def stretches(self, live: Sequence[Live], done: int) -> list[range]:
        """The blocks that are known to be needed next, in runs that each start a process."""
        size, games = self.blocks(live)
        last, length = -(-games // size), LUCKY_LOADS if self.margin else STRETCH
        starts = range(done, last, length)
        return [range(n, min(n + length, last)) for n in starts[: 1 if self.margin else 10**4]]


def dependence_of(live: Sequence[Live]) -> int:
    return max((each.dependence for each in live), default=INDEPENDENT)


class Played(NamedTuple):
    sums: Records  # One SUMS record.
    warnings: list[list[Message]]  # For each live side.
    summaries: list[Any]


@dataclass(frozen=True)
class LivePairing:
    sides: tuple[Verdict, Verdict]  # Side 0 is live.
    opponents: tuple[int, int]  # How many each meets in all, among whom its patience is shared.
    patience: Patience
    stopping: Stopping
    seed: int
    is_judged: bool = False  # Whether side 0's answers are compared with optimal play.

    @property
    def live(self) -> list[Live]:
        return [each.live for each in self.sides if each.live]

    @again_if_it_writes
    def play(
        self,
        options: Options,
        pool: Pool,
        blocks: range,
        earlier: Records,
        summarise: Summarise | None = None,
    ) -> Played:
        """Play `blocks`, or as few of them as bring the `earlier` sums within the margin."""
        rules, live, tables = self.patience.rules, self.live, self.sides[1].tabulated
        scorer = Scorer([each.shadow for each in live], tables.turns if tables else None, rules)
        (size, most), margin = self.stopping.blocks(live), self.stopping.margin
        sums = np.concatenate([np.zeros(1, SUMS), [earlier]])  # This stretch, and all so far.
        summaries, judge = [], solve(rules) if self.is_judged else None
        decisions = [
            self.patience.live_decisions(met, has_few_games=each.dependence == INDEPENDENT)
            for each, met in zip(live, self.opponents, strict=False)
        ]
        with seated(self.sides, options, pool, decisions, size) as table:
            for block in blocks:
                games = min(size, most - block * size)
                ledger = _Ledger(scorer, games, judge)
                seed = derive_seed(self.seed, *(each.key for each in self.sides), block)
                ended = table.play(games, seed, ledger.hear)
                found = _sums_of(ended, scorer.scores(ended, ledger.settle()), scorer)
                if summarise:
                    mistakes = map(np.concatenate, zip(*ledger.mistakes, strict=True))
                    summaries.append(summarise(Watched(ended, *mistakes)))
                add(sums, np.arange(2), found)
                is_endless = block >= ENDLESS_BLOCKS and sums[1]["games"] <= (block + 1) * OPENING
                if (block + 1) * size >= most or (
                    margin and (is_endless or live_margins(sums[1], dependence_of(live)) <= margin)
                ):
                    sums[0]["finished"] = 1
                    break
        return Played(sums[0], list(table.warnings.values()), summaries)


def _sums_of(ended: Games, scores: Floats, scorer: Scorer) -> Records:
    sums, seats = np.zeros((), SUMS), (scores[::2], scores[1::2])
    sums["blocks"], sums["games"], sums["counted"] = 1, len(ended) // 2, not scorer.is_solved
    sums["wins"] = (ended.winners == 0).reshape(-1, 2).sum(axis=0)
    sums["draws"] = ended.stopped.reshape(-1, 2).sum(axis=0)
    # Unlike NumPy's sums, these round alike on every processor.
    means = (seats[0] + seats[1]) / 2
    sums["scores"] = [math.fsum(seat.tolist()) for seat in seats]
    sums["squares"] = math.fsum((means**2).tolist())
    sums["load_squares"] = math.fsum(means.tolist()) ** 2 / len(means)
    return sums


class _Ledger:
    """Adds up, for each game, what the answers gained. It scores many at a time, for speed."""

    def __init__(self, scorer: Scorer, games: int, judge: Solution | None) -> None:
        self._scorer, self._judge = scorer, judge
        self._gains, self._waiting = np.zeros((2, games)), 0
        self._heard: list[list[tuple[Integers, Floats]]] = [[], []]
        self.mistakes = [(np.zeros((0, COLUMNS), np.int32), np.zeros(0))]

    def hear(self, side: int, rows: Integers, answers: Floats) -> None:
        self._heard[side].append((rows.copy(), answers))
        self._waiting += len(rows)
        if self._waiting > ROWS_AT_ONCE:
            self.settle()

    def settle(self) -> Floats:
        for side, heard in enumerate(self._heard):
            if heard:
                rows, answers = map(np.concatenate, zip(*heard, strict=True))
                gains = self._scorer.gains(side, rows, answers)
                np.add.at(self._gains[side], rows[:, GAME], gains)
                if self._judge and not side:
                    regrets = regrets_of_answers(self._judge, rows, answers)
                    self.mistakes.append((rows[regrets != 0], regrets[regrets != 0]))
        self._heard, self._waiting = [[], []], 0
        return np.asarray(self._gains[0] + self._gains[1])
