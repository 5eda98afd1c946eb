"""Answers many games in order without waiting for the referee, which then plays them out itself.

A script follows one row and its game's whole history. It has, as 32-bit integers: the goal, the
turn limit, the opponent's bits, the games, the draws for each, and a 0; those draws' spare halves;
and their outcomes as rolls. The opponent's entries and offsets (see engine/samplers.py) follow,
unless they are the same as last time.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from tournament.pig.game import Turn
from tournament.pig.questions import rolls_on
from tournament.pig.rules import MAX_GOAL
from tournament.processes.protocol import OPPONENT_SCORE, ROW, SCORE, TURN_TOTAL, Pulse

# The order in which a strategy's possible arguments are kept.
STATE = ("turn_total", "score", "opponent_score", "rolls", "history", "goal", "rules", "rng")
_THEIRS, _MINE = ([(Turn(mine, n),) for n in range(MAX_GOAL)] for mine in (False, True))


class Script:
    def __init__(self, body: memoryview, earlier: "Script | None") -> None:
        self._goal, self._limit, self._bits, self._games, self._width = body[:5]
        size = self._games * self._width
        self._spares = body[6 : 6 + size].cast("B").cast("I")
        self._outcomes = body[6 + size : 6 + 2 * size]
        self._table: Any = body[6 + 2 * size :].cast("B") or (earlier and earlier._table)

    def answers(
        self,
        row: Sequence[int],
        state: list[Any],
        function_in: Callable[[int], Callable[..., object]],
        arguments: Callable[[list[Any]], Any],
        meaning: Callable[[object], float],
        pulse: Pulse,
        keeps_history: bool,
    ) -> list[float]:
        """Its chances of rolling, until the games or one game's draws run out."""
        goal, limit, shift, width = self._goal, self._limit, 32 - self._bits, self._width
        entries, offsets = (
            self._table[: -4 * goal**2].cast("Q"),
            self._table[-4 * goal**2 :].cast("I"),
        )
        first, pending, score, other, rolls, turns, coin = row
        chances: list[float] = []
        # The row's own question is reached as if by one roll that made its whole turn total.
        lead_in, state[3], note = [(pending, (coin - 1) << 2)], rolls - 1, chances.append
        for game in range(first, first + self._games):
            span = slice((game - first) * width, (game - first + 1) * width)
            draws = chain(lead_in, zip(self._outcomes[span], self._spares[span], strict=True))
            function = function_in(game)
            while score < goal > other and turns < limit:
                total, is_mine = 0, not game + turns & 1
                if is_mine:
                    pulse[SCORE] = state[1] = score
                    pulse[OPPONENT_SCORE] = state[2] = other
                    pulse[ROW], room = len(chances), goal - score
                for outcome, spare in draws:
                    if not is_mine:
                        entry = entries[offsets[other * goal + score] + (spare >> shift)]
                        total = (entry if spare < entry >> 32 else entry >> 16) & 0xFFFF
                        other, total = (other + total, total) if total <= MAX_GOAL else (0, 0)
                        break
                    if outcome <= 0:
                        score, total = 0 if outcome else score, 0
                        break
                    if (total := total + outcome) < room:
                        pulse[TURN_TOTAL] = state[0] = total
                        state[3] += 1
                        if (answer := function(*arguments(state))) is True:
                            note(1.0)
                            continue
                        note(chance := 0.0 if answer is False else meaning(answer))
                        if chance and rolls_on(chance, (spare >> 2) + 1):
                            continue
                    score += total
                    break
                else:
                    return chances
                if keeps_history and total < goal:
                    state[4] += (_MINE if is_mine else _THEIRS)[total]
                turns, state[3] = turns + 1, 0
            score, other, turns, state[4], lead_in = 0, 0, 0, (), []
        return chances
