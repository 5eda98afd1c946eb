"""Answers many games in order without waiting for the referee, which then plays them out itself.

A script holds the dice to come, and a table of how the opponent plays. From those, the process
works out for itself each position that the strategy will meet.

It follows a batch's only row, and the whole history of that row's game. In 32-bit integers, it has:

1. a header: the goal, the turn limit, the opponent's bits, the games, the draws for each, and a 0;
2. for each draw, a spare random number;
3. for each draw, its outcome as a roll;
4. the opponent's entries and offsets (see engine/samplers.py), unless they are as last time.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from tournament.languages.python.answering.batch import Batch
from tournament.languages.python.answering.callers import caller_for_position
from tournament.languages.python.contract import Decide
from tournament.pig import questions
from tournament.pig.game import Turn
from tournament.pig.questions import rolls_on
from tournament.pig.rules import MAX_GOAL
from tournament.pig.variants import LOSE_ALL
from tournament.processes.activity import OPPONENT_SCORE, ROW, SCORE, TURN_TOTAL, Activity

_HEADER = 6
_SPARE_BITS = 32
_BITS_NOT_IN_A_COIN = 2  # A coin is the top 30 bits of a spare number, plus 1.

# What to add to a history, by the points that were banked.
_MY_TURNS = [(Turn(True, points),) for points in range(MAX_GOAL)]
_THEIR_TURNS = [(Turn(False, points),) for points in range(MAX_GOAL)]

_Draw = tuple[int, int]  # An outcome, and a spare number.


class _Start(NamedTuple):
    """How a game stands when the script takes it up."""

    score: int = 0
    opponent_score: int = 0
    turns: int = 0
    rolls: int = 0
    history: tuple[Turn, ...] = ()


_NEW_GAME = _Start()


class _Script:
    def __init__(self, numbers: memoryview, earlier: "_Script | None") -> None:
        self.goal, self.turn_limit, bits, self.games, self._draws_per_game = numbers[:5]
        self.shift = _SPARE_BITS - bits  # The top bits of a spare number pick the opponent's entry.
        draws = self.games * self._draws_per_game
        self._spares = numbers[_HEADER : _HEADER + draws].cast("B").cast("I")
        self._outcomes = numbers[_HEADER + draws : _HEADER + 2 * draws]

        opponent = numbers[_HEADER + 2 * draws :].cast("B")
        if earlier and not opponent:
            self.entries: memoryview = earlier.entries
            self.offsets: memoryview = earlier.offsets
        else:
            offset_bytes = 4 * self.goal**2  # There is one for each pair of scores.
            self.entries = opponent[:-offset_bytes].cast("Q")
            self.offsets = opponent[-offset_bytes:].cast("I")

    def draws_of(self, game: int) -> Iterator[_Draw]:
        """Games are counted from the script's first."""
        span = slice(game * self._draws_per_game, (game + 1) * self._draws_per_game)
        return zip(self._outcomes[span], self._spares[span], strict=True)


class ScriptPlayer:
    """`chance_from` reads any answer other than True and False."""

    def __init__(
        self, arguments: list[str], chance_from: Callable[[object], float], activity: Activity
    ) -> None:
        self._arguments = tuple(arguments)
        self._keeps_history = "history" in arguments
        self._chance_from = chance_from
        self._activity = activity
        self._script: _Script | None = None
        self._chances: list[float] = []

    def play(
        self, batch: Batch, constants: Mapping[str, object], decide_in: Callable[[int], Decide]
    ) -> list[float]:
        """The strategy's chances of rolling, until the games end or one game's draws run out."""
        assert batch.script
        script = _Script(batch.script, earlier=self._script)
        self._script = script
        self._ask = caller_for_position(self._arguments)(constants)
        self._chances = []

        first_game = batch.rows[questions.GAME]
        for index in range(script.games):
            start, draws = _NEW_GAME, script.draws_of(index)
            if index == 0:
                start, draws = _taken_up_at(batch, draws)
            game = first_game + index
            if not self._play_game(script, game, start, draws, decide_in(game)):
                break
        return self._chances

    def _play_game(
        self, script: _Script, game: int, start: _Start, draws: Iterator[_Draw], decide: Decide
    ) -> bool:
        """Returns whether the game ended before its draws ran out.

        Live games spend their time here, so it is all one loop, over local variables.
        """
        goal, turn_limit, shift = script.goal, script.turn_limit, script.shift
        entries, offsets = script.entries, script.offsets
        ask, chances, activity = self._ask, self._chances, self._activity
        keeps_history = self._keeps_history

        score, opponent_score, turns, rolls, history = start
        seat = game % 2
        is_my_turn = turns % 2 == seat
        turn_total = 0
        activity[SCORE] = score
        activity[OPPONENT_SCORE] = opponent_score
        activity[ROW] = len(chances)

        for outcome, spare in draws:
            if not is_my_turn:
                # One draw plays the opponent's whole turn. The entry packs a threshold and two
                # results, of 32, 16 and 16 bits.
                entry = entries[offsets[opponent_score * goal + score] + (spare >> shift)]
                turn_total = (entry if spare < entry >> 32 else entry >> 16) & 0xFFFF
                if turn_total <= MAX_GOAL:
                    opponent_score += turn_total
                else:  # It has lost its whole score.
                    opponent_score = turn_total = 0
                activity[SCORE] = score
                activity[OPPONENT_SCORE] = opponent_score
                activity[ROW] = len(chances)
            elif outcome <= 0:
                turn_total = 0
                if outcome == LOSE_ALL:
                    score = 0
            else:
                turn_total += outcome
                if score + turn_total < goal:  # Otherwise it holds, and wins, without being asked.
                    rolls += 1
                    activity[TURN_TOTAL] = turn_total
                    answer = ask(decide, turn_total, score, opponent_score, rolls, history, seat)
                    if answer is True:
                        chances.append(1.0)
                        continue
                    chance = 0.0 if answer is False else self._chance_from(answer)
                    chances.append(chance)
                    if chance and rolls_on(chance, (spare >> _BITS_NOT_IN_A_COIN) + 1):
                        continue
                score += turn_total

            # The turn is over.
            turns += 1
            if score >= goal or opponent_score >= goal or turns >= turn_limit:
                return True
            if keeps_history:
                history += (_MY_TURNS if is_my_turn else _THEIR_TURNS)[turn_total]
            is_my_turn = not is_my_turn
            turn_total = rolls = 0
        return False


def _taken_up_at(batch: Batch, draws: Iterator[_Draw]) -> tuple[_Start, Iterator[_Draw]]:
    """The row's own question is reached as if by one last roll, worth its whole turn total."""
    row = batch.rows
    start = _Start(
        score=row[questions.SCORE],
        opponent_score=row[questions.OPPONENT_SCORE],
        turns=row[questions.NEW_TURNS],
        rolls=row[questions.ROLLS] - 1,
        history=batch.finished_turns(),
    )
    last_roll = (row[questions.TURN_TOTAL], (row[questions.COIN] - 1) << _BITS_NOT_IN_A_COIN)
    return start, chain([last_roll], draws)
