"""Takes the luck out of live games.

A shadow is a table of roughly how a live side plays. The shadows' pairing is solved, and a real
game is then worth that win rate, plus what each real answer gained or lost beside the shadow's.
The dice cancel. The mean is the true win rate however poor the shadows, so long as they were fixed
before the games: better ones only need fewer games.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from tournament.engine import referee
from tournament.engine.compiling import Floats, Integers, kernel
from tournament.engine.exact import turn_values
from tournament.engine.player import TablePlayer
from tournament.engine.tabulate import tabulate
from tournament.engine.turns import RollTable, TurnTable, roll_table, turn_table
from tournament.pig.questions import OPPONENT_SCORE, SCORE, TURN_TOTAL
from tournament.pig.rules import Rules
from tournament.support.errors import TournamentError

GRIDS = (1, 2, 4, 8, 16)  # Each cuts the two scores more finely, and corrects the one before.
PRIOR = 0.7  # How many answers the coarser estimate is worth.
NEARLY_NEVER = 0.1  # Rounding such chances keeps the tables short.


@dataclass(eq=False)
class Shadow:
    player: TablePlayer
    rules: Rules

    @classmethod
    def learnt(cls, rows: Integers, answers: Floats, rules: Rules) -> Self:
        """From some positions, and the chances of rolling that a player gave there."""
        goal = rules.goal
        totals, scores = rows[:, TURN_TOTAL], rows[:, [SCORE, OPPONENT_SCORE]]
        seen = np.bincount(totals, minlength=goal)
        latest_seen = np.maximum.accumulate(np.arange(goal) * (seen > 0))
        overall = (np.bincount(totals, answers, goal) + (seen == 0)) / np.maximum(seen, 1)
        chances = overall[latest_seen].reshape(1, 1, goal)
        for grid in GRIDS[1:]:
            cells = np.ravel_multi_index((*(scores * grid // goal).T, totals), (grid, grid, goal))
            rolled, seen = (
                np.bincount(cells, weights, grid**2 * goal).reshape(grid, grid, goal)
                for weights in (answers, None)
            )
            chances = (rolled + PRIOR * chances.repeat(2, 0).repeat(2, 1)) / (seen + PRIOR)
        is_sure = np.minimum(chances, 1 - chances) < NEARLY_NEVER
        chances = np.where(is_sure, chances.round(), chances).reshape(-1, goal)
        part = np.arange(goal, dtype=np.uint32) * grid // goal
        return cls(TablePlayer(part[:, None] * grid + part, chances.astype(np.float32)), rules)

    @cached_property
    def turns(self) -> TurnTable:
        return turn_table(tabulate(self.player, self.rules, everywhere=True), self.rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shadow, (self.player, self.rules)


class Scorer:
    """Scores the games of one pairing for side 0. Unless `is_solved`, that is by who won."""

    def __init__(self, shadows: Sequence[Shadow], table: TurnTable | None, rules: Rules) -> None:
        self._shadows, self._rules, self._roll = shadows, rules, roll_table(rules)
        try:
            self._values = turn_values(shadows[0].turns, table or shadows[1].turns, rules)
        except TournamentError:
            self._values = np.zeros((0, 0, 0))
        self.is_solved = bool(self._values.size)

    def gains(self, side: int, rows: Integers, answers: Floats) -> Floats:
        """What each answer adds to side 0's chance to win, beside the shadow's answer."""
        gains = np.zeros(len(rows))
        if self.is_solved:
            shadow = self._shadows[side].player
            _gains(shadow, self._roll, self._values[1 - side], 1.0 - side, rows, answers, gains)
        return gains

    def scores(self, ended: Integers, gains: Floats) -> Floats:
        """Each game's score, given how it `ended` and the sum of its `gains`."""
        stopped, scores = referee.stopped(ended, self._rules), ended[:, referee.SCORES :]
        if not self.is_solved:
            return np.where(stopped, 0.5, scores[:, 0] >= self._rules.goal)
        first = ended[:, referee.GAME] % 2
        worth = self._values[first, 0, 0] + gains[: len(ended)]
        # A game that was stopped counts half, whatever the shadows would have made of the rest.
        games = np.flatnonzero(stopped)
        mover = (first + ended[:, referee.TURNS])[games] % 2
        worth[games] += 0.5 - self._values[mover, scores[games, mover], scores[games, 1 - mover]]
        return np.asarray(worth)


@kernel
def _gains(
    shadow: TablePlayer,
    roll: RollTable,
    waiting: Floats,
    won: float,
    rows: Integers,
    answers: Floats,
    gains: Floats,
) -> None:
    """`waiting[other's score, mover's]` is what ending the turn is worth, and `won` winning it."""
    goal = len(waiting)
    worth, lose_turn = np.zeros(goal + 1), 1 - roll.chances.sum() - roll.lose_all
    for row in range(len(rows)):
        at, own, other = rows[row, TURN_TOTAL], rows[row, SCORE], rows[row, OPPONENT_SCORE]
        plan, room = shadow.rows[own, other], goal - own
        if answers[row] == shadow.chances[plan, at]:
            continue
        losing = lose_turn * waiting[other, own] + roll.lose_all * waiting[other, 0]
        worth[room] = won
        for total in range(room - 1, at - 1, -1):
            worth[total], chance = waiting[other, own + total], float(shadow.chances[plan, total])
            if chance or total == at:
                edge = losing - worth[total]
                for face in range(len(roll.points)):
                    edge += roll.chances[face] * worth[min(total + roll.points[face], room)]
                worth[total] += chance * edge
                gains[row] = (answers[row] - chance) * edge
