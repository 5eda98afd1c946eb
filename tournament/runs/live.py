"""Plays some blocks of one live pairing, and scores its games with the dice's luck taken out.

A block's seed is made from the run's seed, the two entrants' keys and the block's number.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from tournament.engine.margins import INDEPENDENT
from tournament.engine.ndarrays import Floats, Integers, Records
from tournament.engine.optimal import Solution, solve
from tournament.engine.referee import Games
from tournament.engine.regrets import regrets_of_answers
from tournament.engine.shadows import Scorer
from tournament.entrants.entrant import Live, Verdict
from tournament.entrants.patience import patience_of
from tournament.messages.message import Message
from tournament.options.options import Options
from tournament.pig.questions import COLUMNS, GAME
from tournament.processes.pool import Pool
from tournament.records.totals import add_sums
from tournament.runs.live_games import live_among, live_games
from tournament.runs.stopping import Stopping
from tournament.runs.sums import PAIRING_SUMS
from tournament.support.seeds import derive_seed

ROWS_AT_ONCE = 2**16  # Answers wait to be scored until there are so many.

Summary = TypeVar("Summary")


class Watched(NamedTuple):
    """One block, for whoever wants more than its score."""

    ended: Games
    rows: Integers  # The positions at which side 0 made a mistake, if the pairing is judged.
    regrets: Floats  # For each of those, as regrets_of_answers gives them.


class LiveBlocks(NamedTuple, Generic[Summary]):
    """What came of some blocks."""

    sums: Records  # One row.
    warnings: dict[int, list[Message]]  # By side.
    opened_more: list[int]  # As LiveGames has it.
    summaries: list[Summary]  # One for each block, if any were asked for.


@dataclass(frozen=True)
class LivePairing:
    sides: tuple[Verdict, Verdict]  # Side 0 is live.
    opponents: tuple[int, int]  # How many each meets in all, among whom its patience is shared.
    options: Options
    stopping: Stopping
    is_judged: bool = False  # Whether side 0's answers are compared with optimal play.
    best_play: Solution | None = None  # What they are compared with instead.

    @property
    def live(self) -> list[Live]:
        return live_among(self.sides)

    def play(
        self,
        pool: Pool,
        blocks: range,
        earlier: np.void,
        summarise: Callable[[Watched], Summary] | None = None,
    ) -> LiveBlocks[Summary]:
        """Play `blocks`, or as few of them as finish a pairing that has these `earlier` sums."""
        length = self.stopping.length(self.live)
        scorer = self._scorer()
        optimal = (self.best_play or solve(self.options.rules)) if self.is_judged else None
        sums = np.zeros(1, PAIRING_SUMS)
        with_earlier = np.array([earlier])
        summaries = []
        decisions = self._decisions()
        with live_games(self.sides, decisions, length.block_size, self.options, pool) as games:
            for block in blocks:
                ledger = _Ledger(scorer, length.games_in(block), optimal)
                # Mistakes are added up across games, so their rounding depends on the order.
                ended = games.play(
                    length.games_in(block), self._seed(block), ledger.hear, may_reorder=not optimal
                )
                block_sums = _sums_of(ended, ledger.scores(ended), scorer)
                add_sums(sums, 0, block_sums)
                add_sums(with_earlier, 0, block_sums)
                if summarise:
                    summaries.append(summarise(ledger.watched(ended)))
                if self.stopping.is_reached(self.live, block, with_earlier[0]):
                    sums["finished"] = 1
                    break
        return LiveBlocks(sums, games.warnings, games.opened_more, summaries)

    def _scorer(self) -> Scorer:
        shadows = [live.shadow for live in self.live]
        opponent = self.sides[1].tabulated
        return Scorer(shadows, opponent.turns if opponent else None, self.options.rules)

    def _decisions(self) -> list[float]:
        """Estimate how many each live side makes in the whole run."""
        patience = patience_of(self.options)
        return [
            patience.live_decisions(opponents, has_few_games=live.dependence == INDEPENDENT)
            for live, opponents in zip(self.live, self.opponents, strict=False)
        ]

    def _seed(self, block: int) -> int:
        one, other = self.sides
        return derive_seed(self.options.seed, one.key, other.key, block)


def _sums_of(ended: Games, scores: Floats, scorer: Scorer) -> Records:
    """Add up one block. Its games come in pairs, in which side 0 moves first and then second."""
    first, second = scores[::2], scores[1::2]
    pair_means = (first + second) / 2
    sums = np.zeros((), PAIRING_SUMS)
    sums["blocks"] = 1
    sums["games"] = len(pair_means)
    sums["wins"] = (ended.winners == 0).reshape(-1, 2).sum(axis=0)
    sums["stopped"] = ended.stopped.reshape(-1, 2).sum(axis=0)
    sums["tied"] = ended.tied.reshape(-1, 2).sum(axis=0)
    sums["scores"] = [_sum(first), _sum(second)]
    sums["squares"] = _sum(pair_means**2)
    sums["load_squares"] = _sum(pair_means) ** 2 / len(pair_means)
    sums["counted"] = 0 if scorer.is_solved else 1
    return sums


def _sum(figures: Floats) -> float:
    """Unlike NumPy's sum, this rounds alike on every processor."""
    return math.fsum(figures.tolist())


class _Answers(NamedTuple):
    rows: Integers  # The positions that were asked about.
    chances: Floats  # Of rolling, at each.


class _Ledger:
    """Adds up, for each game of a block, what the answers gained. It scores many at a time."""

    def __init__(self, scorer: Scorer, games: int, optimal: Solution | None) -> None:
        self._scorer = scorer
        self._optimal = optimal
        self._gains = np.zeros((2, games))  # At [side, game].
        self._waiting: tuple[list[_Answers], list[_Answers]] = ([], [])  # By side.
        self._rows_waiting = 0
        self._mistaken_rows: list[Integers] = [np.zeros((0, COLUMNS), np.int32)]
        self._regrets: list[Floats] = [np.zeros(0)]

    def hear(self, side: int, rows: Integers, chances: Floats) -> None:
        self._waiting[side].append(_Answers(rows.copy(), chances))  # The referee reuses its rows.
        self._rows_waiting += len(rows)
        if self._rows_waiting > ROWS_AT_ONCE:
            self._settle()

    def scores(self, ended: Games) -> Floats:
        """Score each game for side 0, once the block has ended."""
        self._settle()
        return self._scorer.scores(ended, self._gains[0] + self._gains[1])

    def watched(self, ended: Games) -> Watched:
        self._settle()
        return Watched(ended, np.concatenate(self._mistaken_rows), np.concatenate(self._regrets))

    def _settle(self) -> None:
        for side, waiting in enumerate(self._waiting):
            if waiting:
                rows = np.concatenate([answers.rows for answers in waiting])
                chances = np.concatenate([answers.chances for answers in waiting])
                self._score(side, rows, chances)
                waiting.clear()
        self._rows_waiting = 0

    def _score(self, side: int, rows: Integers, chances: Floats) -> None:
        np.add.at(self._gains[side], rows[:, GAME], self._scorer.gains(side, rows, chances))
        if self._optimal and side == 0:
            regrets = regrets_of_answers(self._optimal, rows, chances)
            is_mistake = regrets != 0
            self._mistaken_rows.append(rows[is_mistake])
            self._regrets.append(regrets[is_mistake])
