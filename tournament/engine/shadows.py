"""Takes the luck out of live games.

A shadow is a table of roughly how a live side plays. The shadows' pairing is solved, and a real
game is then worth that win rate, plus what each real answer gained or lost beside the shadow's.
The dice cancel. The mean is the true win rate however poor the shadows, so long as they were fixed
before the games: better ones only need fewer games.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.exact import turn_values
from tournament.engine.lanes import NOBODY
from tournament.engine.last_turns import with_final_scores
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.player import LookupPlayer, ending_as_built_ins_do
from tournament.engine.referee import Games
from tournament.engine.tabulate import tabulate
from tournament.engine.turns import RollChances, TurnTable, roll_chances, seats_matter, turn_table
from tournament.pig.questions import OPPONENT_SCORE, SCORE, SEAT, TURN_TOTAL
from tournament.pig.rules import Rules, total_limit
from tournament.support.errors import TournamentError

# Each score is cut into so many bands. Every grid has twice those of the last, and corrects it.
GRIDS = (2, 4, 8, 16)
PRIOR = 0.7  # How many answers the coarser estimate is worth.
NEARLY_NEVER = 0.1  # Rounding such chances keeps the tables short.
SHARED_SCORE = 0.5  # What a game is worth that was tied, or reached the turn limit.


@dataclass(eq=False)
class Shadow:
    """An estimate of a live player's chance of rolling at every position."""

    player: LookupPlayer
    rules: Rules

    @classmethod
    def learnt(cls, rows: Integers, answers: Floats, rules: Rules) -> Self:
        """Learn a shadow from some positions, and the chances of rolling that were given there."""
        goal = rules.goal
        highest = np.maximum(rows[:, SCORE] + rows[:, TURN_TOTAL], rows[:, OPPONENT_SCORE])
        rows, answers = rows[highest < goal], answers[highest < goal]
        chances = _mean_by_turn_total(rows, answers, goal).reshape(1, 1, goal)
        for bands in GRIDS:
            chances = _refined(chances, bands, rows, answers)
        is_nearly_sure = np.minimum(chances, 1 - chances) < NEARLY_NEVER
        chances = np.where(is_nearly_sure, chances.round(), chances)

        bands = GRIDS[-1]
        band_of_score = np.arange(goal, dtype=np.uint32) * bands // goal
        row_at = band_of_score[:, None] * bands + band_of_score
        player = LookupPlayer(row_at, chances.reshape(-1, goal).astype(np.float32))
        return cls(ending_as_built_ins_do(player, rules), rules)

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
        # Side 0's chance to win once a turn has ended, by the side and then the seat whose turn it
        # was, at [its opponent's score, its new score].
        self._waiting: list[list[Floats]] = []
        with suppress(TournamentError):
            self._waiting = _values_after_turns(shadows[0].turns, table or shadows[1].turns, rules)

    @property
    def is_solved(self) -> bool:
        return bool(self._waiting)

    def gains(self, side: int, rows: Integers, answers: Floats) -> Floats:
        """Return what each answer adds to side 0's chance to win, beside the shadow's answer."""
        gains = np.zeros(len(rows))
        if self.is_solved:
            shadow = self._shadows[side].player
            first, second = self._waiting[side]
            won = 1.0 if side == 0 else 0.0
            _fill_gains(shadow, self._roll, (first, second), won, rows, answers, gains)
        return gains

    def scores(self, games: Games, gains: Floats) -> Floats:
        """Return each game's score, given the sum of the `gains` of its answers."""
        if not self.is_solved:
            return np.where(games.winners == NOBODY, SHARED_SCORE, games.winners == 0)
        # A game starts as if the second seat had just ended a turn.
        at_start = np.array([self._waiting[1 - first_mover][1][0, 0] for first_mover in (0, 1)])
        scores = at_start[games.first_movers] + gains[: len(games)]
        # A game that was stopped counts half, whatever the shadows would have made of the rest.
        for game in np.flatnonzero(games.stopped):
            mover = games.first_movers[game]  # The turn limit comes at the end of a round.
            score, other_score = games.scores[game, [mover, 1 - mover]]
            scores[game] += SHARED_SCORE - self._waiting[1 - mover][1][score, other_score]
        return np.asarray(scores)


def _values_after_turns(a: TurnTable, b: TurnTable, rules: Rules) -> list[list[Floats]]:
    """Solve a pairing, and lay its values out as `Scorer` keeps them."""

    def after_turns(a_seat: int) -> tuple[Floats, Floats]:
        a_moves, b_moves = turn_values(a, b, rules, a_seat)[:, :, : total_limit(rules)]
        after_b = 1 - with_final_scores(1 - a_moves, rules)  # Those scores are B's shares.
        after_b[: rules.goal] = a_moves  # This is free of rounding.
        return with_final_scores(b_moves, rules), after_b

    a_first, b_second = after_turns(0)
    a_second, b_first = after_turns(1) if seats_matter(a, b, rules) else (a_first, b_second)
    return [[a_first, a_second], [b_first, b_second]]


@kernel
def _fill_gains(
    shadow: LookupPlayer,
    roll: RollChances,
    waiting_by_seat: tuple[Floats, Floats],
    won: float,
    rows: Integers,
    answers: Floats,
    gains: Floats,
) -> None:
    """Work out each answer's gain, if the shadow were to play the rest of the game.

    Ending the turn is worth `waiting[opponent's score, mover's score]`, and winning is worth `won`.
    """
    limit = waiting_by_seat[0].shape[1]
    worth = np.zeros(limit + 1)  # Of reaching each turn total.
    lose_turn = 1 - roll.chances.sum() - roll.lose_all
    for row in range(len(rows)):
        score, opponent_score = rows[row, SCORE], rows[row, OPPONENT_SCORE]
        asked_total, seat = rows[row, TURN_TOTAL], rows[row, SEAT]
        shadow_row = shadow.row_at[seat * shadow.seat_offset + score, opponent_score]
        if answers[row] == shadow.chances[shadow_row, asked_total]:
            continue
        waiting = waiting_by_seat[seat]
        losing = lose_turn * waiting[opponent_score, score]
        losing += roll.lose_all * waiting[opponent_score, 0]
        room = limit - score
        worth[room] = waiting[opponent_score, score] if roll.has_ceiling else won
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
