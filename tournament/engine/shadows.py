"""Takes the luck out of live games.

A shadow is a table of roughly how a live side plays. The shadows' pairing is solved, and a real
game is then worth that win rate, plus what each real answer gained or lost beside the shadow's.
The dice cancel. The mean is the true win rate however poor the shadows, so long as they were fixed
before the games: better ones only need fewer games.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.exact import turn_values
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.player import LookupPlayer
from tournament.engine.referee import Games
from tournament.engine.tabulate import tabulate
from tournament.engine.turns import RollChances, TurnTable, roll_chances, turn_table
from tournament.pig.questions import OPPONENT_SCORE, SCORE, TURN_TOTAL
from tournament.pig.rules import Rules
from tournament.support.errors import TournamentError

# Each score is cut into so many bands. Every grid has twice those of the last, and corrects it.
GRIDS = (2, 4, 8, 16)
PRIOR = 0.7  # How many answers the coarser estimate is worth.
NEARLY_NEVER = 0.1  # Rounding such chances keeps the tables short.
STOPPED_SCORE = 0.5  # What a game that reached the turn limit is worth.


@dataclass(eq=False)
class Shadow:
    """An estimate of a live player's chance of rolling at every position."""

    player: LookupPlayer
    rules: Rules

    @classmethod
    def learnt(cls, rows: Integers, answers: Floats, rules: Rules) -> Self:
        """Learn a shadow from some positions, and the chances of rolling that were given there."""
        goal = rules.goal
        chances = _mean_by_turn_total(rows, answers, goal).reshape(1, 1, goal)
        for bands in GRIDS:
            chances = _refined(chances, bands, rows, answers)
        is_nearly_sure = np.minimum(chances, 1 - chances) < NEARLY_NEVER
        chances = np.where(is_nearly_sure, chances.round(), chances)

        bands = GRIDS[-1]
        band_of_score = np.arange(goal, dtype=np.uint32) * bands // goal
        row_at = band_of_score[:, None] * bands + band_of_score
        return cls(LookupPlayer(row_at, chances.reshape(-1, goal).astype(np.float32)), rules)

    @cached_property
    def turns(self) -> TurnTable:
        return turn_table(tabulate(self.player, self.rules, everywhere=True), self.rules)

    def __reduce__(self) -> tuple[type["Shadow"], tuple[LookupPlayer, Rules]]:
        # The turn table is quicker to make again than to send.
        return Shadow, (self.player, self.rules)


def _mean_by_turn_total(rows: Integers, answers: Floats, goal: int) -> Floats:
    """Average the answers at each turn total. One that never came up copies the last that did."""
    totals = rows[:, TURN_TOTAL]
    asked = np.bincount(totals, minlength=goal)
    rolled = np.bincount(totals, answers, goal)
    means = np.where(asked > 0, rolled / np.maximum(asked, 1), 1.0)
    last_asked = np.maximum.accumulate(np.where(asked > 0, np.arange(goal), 0))
    return np.asarray(means[last_asked])


def _refined(coarse: Floats, bands: int, rows: Integers, answers: Floats) -> Floats:
    """Estimate chances at [score's band, opponent's band, turn total], from a grid half as fine."""
    goal = coarse.shape[2]
    shape = (bands, bands, goal)
    score_bands = rows[:, SCORE] * bands // goal
    opponent_bands = rows[:, OPPONENT_SCORE] * bands // goal
    cells = np.ravel_multi_index((score_bands, opponent_bands, rows[:, TURN_TOTAL]), shape)
    cell_count = bands * bands * goal
    asked = np.bincount(cells, minlength=cell_count).reshape(shape)
    rolled = np.bincount(cells, answers, cell_count).reshape(shape)
    prior = coarse.repeat(2, axis=0).repeat(2, axis=1)
    return np.asarray((rolled + PRIOR * prior) / (asked + PRIOR))


class Scorer:
    """Scores the games of one pairing for side 0. Unless `is_solved`, that is by who won.

    Each live side has a shadow. If side 1 is solvable, it has its own turn `table` instead.
    """

    def __init__(self, shadows: Sequence[Shadow], table: TurnTable | None, rules: Rules) -> None:
        self._shadows = shadows
        self._roll = roll_chances(rules)
        # Side 0's chance to win as a turn begins, at [mover, mover's score, other's score].
        self._values: Floats | None
        try:
            self._values = turn_values(shadows[0].turns, table or shadows[1].turns, rules)
        except TournamentError:
            self._values = None

    @property
    def is_solved(self) -> bool:
        return self._values is not None

    def gains(self, side: int, rows: Integers, answers: Floats) -> Floats:
        """Return what each answer adds to side 0's chance to win, beside the shadow's answer."""
        gains = np.zeros(len(rows))
        if self._values is not None:
            waiting = self._values[1 - side]
            won = 1.0 if side == 0 else 0.0
            _fill_gains(self._shadows[side].player, self._roll, waiting, won, rows, answers, gains)
        return gains

    def scores(self, games: Games, gains: Floats) -> Floats:
        """Return each game's score, given the sum of the `gains` of its answers."""
        if self._values is None:
            return np.where(games.stopped, STOPPED_SCORE, games.winners == 0)
        scores = self._values[games.first_movers, 0, 0] + gains[: len(games)]
        # A game that was stopped counts half, whatever the shadows would have made of the rest.
        stopped = np.flatnonzero(games.stopped)
        mover = (games.first_movers[stopped] + games.turns[stopped]) % 2
        rest = self._values[mover, games.scores[stopped, mover], games.scores[stopped, 1 - mover]]
        scores[stopped] += STOPPED_SCORE - rest
        return np.asarray(scores)


@kernel
def _fill_gains(
    shadow: LookupPlayer,
    roll: RollChances,
    waiting: Floats,
    won: float,
    rows: Integers,
    answers: Floats,
    gains: Floats,
) -> None:
    """Work out each answer's gain, if the shadow were to play the rest of the game.

    Ending the turn is worth `waiting[opponent's score, mover's score]`, and winning is worth `won`.
    """
    goal = len(waiting)
    worth = np.zeros(goal + 1)  # Of reaching each turn total.
    lose_turn = 1 - roll.chances.sum() - roll.lose_all
    for row in range(len(rows)):
        score, opponent_score = rows[row, SCORE], rows[row, OPPONENT_SCORE]
        asked_total = rows[row, TURN_TOTAL]
        shadow_row = shadow.row_at[score, opponent_score]
        if answers[row] == shadow.chances[shadow_row, asked_total]:
            continue
        losing = lose_turn * waiting[opponent_score, score]
        losing += roll.lose_all * waiting[opponent_score, 0]
        room = goal - score
        worth[room] = won
        for total in range(room - 1, asked_total - 1, -1):
            worth[total] = waiting[opponent_score, score + total]  # If it holds.
            chance = float(shadow.chances[shadow_row, total])
            if chance or total == asked_total:
                edge = _edge_of_rolling(roll, worth, total, room, losing)
                worth[total] += chance * edge
                gains[row] = (answers[row] - chance) * edge  # The last pass is the one that counts.


@inlined
def _edge_of_rolling(
    roll: RollChances, worth: Floats, total: int, room: int, losing: float
) -> float:
    """Return how much more rolling is worth than holding, which is worth `worth[total]`."""
    edge: float = losing - worth[total]
    for face in range(len(roll.points)):
        edge += roll.chances[face] * worth[min(total + roll.points[face], room)]
    return edge
