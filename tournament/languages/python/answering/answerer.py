"""Calls a loaded strategy for each position of a batch, and gives its chances of rolling."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import accumulate, compress, repeat
from random import Random
from typing import cast

from tournament.languages.python.answering.batch import Batch
from tournament.languages.python.answering.callers import caller_for_rows
from tournament.languages.python.answering.games import Games, GameStarter
from tournament.languages.python.answering.meaning import MeaninglessAnswer, chance_of_rolling
from tournament.languages.python.answering.script import ScriptPlayer
from tournament.languages.python.contract import Contract, Decide
from tournament.languages.python.inspection.watch import Watch
from tournament.pig import questions
from tournament.pig.game import Position, Turn
from tournament.pig.rules import Rules
from tournament.processes.activity import (
    DECIDING,
    MAKING,
    OPPONENT_SCORE,
    ROW,
    SCORE,
    STAGE,
    TURN_TOTAL,
    Activity,
)


class Answerer:
    """Serves one load of a strategy. Each block of games starts with `begin`."""

    def __init__(
        self, contract: Contract, parameters: Mapping[str, object], rules: Rules, activity: Activity
    ) -> None:
        self.contract = contract
        self.starter = GameStarter(contract, parameters, activity)
        self.first_none: Position | None = None  # Where it first returned None in this block.
        self._opponents = rules.players - 1
        self._constants: dict[str, object] = {"goal": rules.goal, "rules": rules}
        self._activity = activity
        self._script_player = ScriptPlayer(contract.arguments, self._chance_from, activity)
        self._batch: Batch | None = None
        self._answers = 0
        self._nones = 0

    def begin(self, rng: Random, in_order: bool, watch: Watch | None) -> None:
        """If `in_order`, each game ends before the next one starts."""
        self.first_none = None
        self._constants["rng"] = rng
        self._games = Games(partial(self.starter.start, watch), one_at_a_time=in_order)
        self._histories: defaultdict[int, tuple[Turn, ...]] = defaultdict(tuple)

    def answer(self, request: bytes) -> bytes:
        batch = Batch(request, self._opponents)
        self._batch = batch
        self._activity[STAGE] = DECIDING
        self._activity[ROW] = 0
        if batch.script:
            chances = self._script_player.play(batch, self._constants, self._decide_in)
        elif batch.is_one_turn:
            chances = self._answer_until_it_holds(batch)
        else:
            chances = self._answer_every_row(batch)
        self._answers += len(chances)
        return array("d", chances).tobytes()

    def position(self) -> Position | None:
        """What it is deciding, or was when it failed."""
        activity = self._activity
        if self._batch is None or activity[STAGE] == MAKING:
            return None
        if self._batch.script:
            return Position(activity[TURN_TOTAL], activity[SCORE], activity[OPPONENT_SCORE])
        return self._batch.position(activity[ROW])

    @property
    def has_only_returned_none(self) -> bool:
        return self._nones == self._answers

    def _decide_in(self, game: int) -> Decide:
        """A function is the same in every game."""
        return self._games[game if self.contract.is_class else 0]

    def _answer_until_it_holds(self, batch: Batch) -> list[float]:
        decide = self._decide_in(batch.rows[questions.GAME])
        rows = zip(batch.column(questions.COIN), *self._columns(batch), strict=False)
        chances = []
        for row, (coin, *arguments) in enumerate(rows):
            self._activity[ROW] = row
            chance = self._chance_from(decide(*arguments))
            chances.append(chance)
            if not questions.rolls_on(chance, coin):
                break
        return chances

    def _answer_every_row(self, batch: Batch) -> list[float]:
        if self.contract.is_class:
            games: Mapping[int, Decide] = self._games
            numbers: Iterable[int] = batch.column(questions.GAME)
        else:
            games, numbers = {0: self._decide_in(0)}, repeat(0)
        rows = zip(range(batch.size), numbers, *self._columns(batch), strict=False)
        answer_all = caller_for_rows(len(self.contract.arguments))
        return self._chances_from(answer_all(games, rows, self._activity))

    def _columns(self, batch: Batch) -> list[Iterable[object]]:
        return [self._values_of(argument, batch) for argument in self.contract.arguments]

    def _values_of(self, argument: str, batch: Batch) -> Iterable[object]:
        """The value of one of the strategy's arguments, in each row."""
        if argument in questions.BY_NAME:
            return batch.column(questions.BY_NAME[argument])
        if argument == "opponent_scores":
            return batch.opponent_scores()
        if argument == "history":
            return self._history_in_each_row(batch)
        return repeat(self._constants[argument], batch.size)

    def _history_in_each_row(self, batch: Batch) -> Iterator[tuple[Turn, ...]]:
        """A game's new turns all come with its first row."""
        histories = self._histories
        turns = batch.finished_turns()
        games, counts = batch.column(questions.GAME), batch.column(questions.NEW_TURNS)
        start = 0
        for game, end in zip(
            compress(games, counts), accumulate(filter(None, counts)), strict=True
        ):
            histories[game] += turns[start:end]
            start = end
        return map(histories.__getitem__, games)

    def _chances_from(self, answers: list[object]) -> list[float]:
        """Most answers repeat, so each distinct one is read once."""
        try:
            meanings = {answer: chance_of_rolling(answer) for answer in set(answers)}
        except (TypeError, MeaninglessAnswer):  # One cannot go in a set, or its row must be found.
            return self._chances_one_by_one(answers)
        if None in meanings:
            self._activity[ROW] = answers.index(None)
            self._note_nones(answers.count(None))
        if all(type(answer) is bool for answer in meanings):
            return cast(list[float], answers)  # True is 1 and False is 0 already.
        return list(map(meanings.__getitem__, answers))

    def _chances_one_by_one(self, answers: list[object]) -> list[float]:
        chances = []
        for row, answer in enumerate(answers):
            self._activity[ROW] = row
            chances.append(self._chance_from(answer))
        return chances

    def _chance_from(self, answer: object) -> float:
        if answer is True or answer is False:
            return float(answer)
        if answer is None:
            self._note_nones(1)
        return chance_of_rolling(answer)

    def _note_nones(self, count: int) -> None:
        self._nones += count
        if self.first_none is None:
            self.first_none = self.position()
