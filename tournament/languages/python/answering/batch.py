"""Reads a batch of questions. processes/protocol.py and pig/questions.py give its layout."""

from collections.abc import Iterator
from functools import cache

from tournament.pig import questions
from tournament.pig.game import Position, Turn, turn_of

_HEADER = 2  # The count of rows, and that of finished turns.


class Batch:
    def __init__(self, request: bytes, opponents: int) -> None:
        numbers = memoryview(request).cast("i")
        self.size = numbers[0]
        end_of_rows = _HEADER + self.size * questions.COLUMNS
        end_of_turns = end_of_rows + numbers[1]
        self.rows = numbers[_HEADER:end_of_rows]
        self._turns = numbers[end_of_rows:end_of_turns]
        self._rest = numbers[end_of_turns:]  # A script; or with more opponents, their scores.
        self._opponents = opponents

    @property
    def script(self) -> memoryview | None:
        return self._rest if self._rest and self._opponents == 1 else None

    @property
    def is_one_turn(self) -> bool:
        """Whether each row arises only if the strategy rolls at the one before."""
        return self.rows[questions.COIN] != 0

    def column(self, index: int) -> list[int]:
        return self.rows[index :: questions.COLUMNS].tolist()

    def position(self, row: int) -> Position:
        start = row * questions.COLUMNS
        return Position(
            self.rows[start + questions.TURN_TOTAL],
            self.rows[start + questions.SCORE],
            self.rows[start + questions.OPPONENT_SCORE],
        )

    def opponent_scores(self) -> Iterator[tuple[int, ...]]:
        """Those of each row."""
        count = self._opponents
        scores = self._rest.tolist() if self._rest else self.column(questions.OPPONENT_SCORE)
        return zip(*(scores[opponent::count] for opponent in range(count)), strict=True)

    def finished_turns(self) -> tuple[Turn, ...]:
        """Those that the strategy has yet to hear of: the first row's, then the next, and so on."""
        return tuple(map(_turn_from, self._turns))


@cache
def _turn_from(number: int) -> Turn:
    points, player = divmod(number, questions.SEATS)
    return turn_of(player, points)
