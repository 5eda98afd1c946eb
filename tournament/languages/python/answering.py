"""Calls a loaded strategy for each position of a batch."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import islice, repeat
from operator import itemgetter
from random import Random
from typing import Any

from tournament.languages.python.contract import BrokenContract, Contract, MeaninglessAnswer
from tournament.languages.python.meaning import chance_of_rolling
from tournament.languages.python.script import STATE, Script
from tournament.languages.python.watch import Watch
from tournament.pig import questions as asked
from tournament.pig.game import Position, Turn, turn_of
from tournament.pig.rules import Rules
from tournament.processes.protocol import (
    DECIDING,
    MAKING,
    OPPONENT_SCORE,
    ROW,
    STAGE,
    TURN_TOTAL,
    Pulse,
)


class _Functions(dict[int, Callable[..., object]]):
    """What to call in each game. A class gets an instance for each, made in the games' order."""

    def __init__(self, make: Callable[[], Callable[..., object]], in_order: bool) -> None:
        self._make, self._in_order, self._made = make, in_order, 0

    def __missing__(self, game: int) -> Callable[..., object]:
        for number in range(self._made, game + 1):
            if self._in_order:
                self.clear()
            self[number] = self._make()
        self._made = game + 1
        return self[game]


class Answerer:
    def __init__(
        self, contract: Contract, parameters: Mapping[str, object], rules: Rules, pulse: Pulse
    ) -> None:
        self.contract, self._parameters, self._pulse = contract, parameters, pulse
        self._constants: dict[str, object] = {"goal": rules.goal, "rules": rules}
        self._rows, self._opponents = memoryview(b""), rules.players - 1
        self._none_at: Position | None = None
        self._has_answered, self._nones = False, 0
        self._watch: Watch | None = None
        self._script: Script | None = None
        self.spare: object = None  # An instance that was made early, and is the next game's.

    def begin(self, rng: Random, in_order: bool, watch: Watch | None) -> None:
        self._constants["rng"], self._watch, self._none_at = rng, watch, None
        self._functions = _Functions(self._new_game, in_order)
        self._histories: defaultdict[int, tuple[Turn, ...]] = defaultdict(tuple)

    def make_instance(self) -> object:
        stage, self._pulse[STAGE] = self._pulse[STAGE], MAKING
        instance = self.contract.instantiate(self._parameters)
        self._pulse[STAGE] = stage
        return instance

    def _new_game(self) -> Callable[..., object]:
        if self._watch:
            self._watch.between_games()  # So that the last game's changes are its own.
        instance, self.spare = self.make_instance() if self.spare is None else self.spare, None
        if self._watch and self.contract.is_class:
            self._watch.new_game(instance)
        function = self.contract.bind(instance, self._parameters)
        if self._watch and self.contract.assigned and not self.contract.may_intercept:
            owner = instance if self.contract.is_class else self.contract.function.__self__
            function = _leaving_no_trace(function, owner, self.contract.assigned)
        return self._watch.watching(function) if self._watch else function

    def answer(self, questions: bytes) -> bytes:
        numbers, pulse = memoryview(questions).cast("i"), self._pulse
        end = 2 + numbers[0] * asked.COLUMNS
        self._rows, news, besides = (
            numbers[2:end],
            numbers[end : end + numbers[1]],
            numbers[end + numbers[1] :],
        )
        pulse[STAGE], pulse[ROW] = DECIDING, 0
        if besides and self._opponents == 1:  # With more, it is their scores.
            self._script = Script(besides, self._script)
            nones, chances = self._nones, array("d", self._play_ahead(self._script, news))
            self._has_answered |= len(chances) > self._nones - nones
            return chances.tobytes()
        self._script, rows, functions = None, self._rows, self._functions
        columns = [self._column(name, news, besides) for name in self.contract.arguments]
        calls = enumerate(zip(*columns, strict=False) if columns else repeat((), numbers[0]))
        games = rows[asked.GAME :: asked.COLUMNS].tolist() if self.contract.is_class else [0]
        if rows[asked.COIN]:
            function, chances = functions[games[0]], array("d")
            for pulse[ROW], given in calls:
                chances.append(self._meaning(function(*given)))
                if not asked.rolls_on(chances[-1], rows[pulse[ROW] * asked.COLUMNS + asked.COIN]):
                    break
            return chances.tobytes()
        if self.contract.is_class:
            in_games = zip(calls, games, strict=True)
            answers = [functions[game](*given) for (pulse[ROW], given), game in in_games]
        else:
            function = functions[0]
            answers = [function(*given) for pulse[ROW], given in calls]
        return self._chances(answers).tobytes()

    def _play_ahead(self, script: Script, news: memoryview) -> list[float]:
        known = {"history": tuple(map(_turn, news)), **self._constants}
        return script.answers(
            self._rows,
            [known.get(name) for name in STATE],
            lambda game: self._functions[game * self.contract.is_class],
            _picking(self.contract.arguments),
            self._meaning,
            self._pulse,
            "history" in self.contract.arguments,
        )

    def _column(self, name: str, news: memoryview, others: memoryview) -> Iterable[object]:
        if name in asked.BY_NAME:
            return self._rows[asked.BY_NAME[name] :: asked.COLUMNS].tolist()
        if name == "opponent_scores":
            scores = others or self._rows[asked.OPPONENT_SCORE :: asked.COLUMNS]
            return zip(*[iter(scores.tolist())] * self._opponents, strict=True)
        if name == "history":
            return self._history(map(_turn, news))
        value = self._constants[name]
        return repeat(value, len(self._rows) // asked.COLUMNS)

    def _history(self, turns: Iterator[Turn]) -> Iterator[tuple[Turn, ...]]:
        """Lazily, since the rows after a hold never happen."""
        games, counts = (
            self._rows[n :: asked.COLUMNS].tolist() for n in (asked.GAME, asked.NEW_TURNS)
        )
        histories = self._histories
        for game, count in zip(games, counts, strict=True):
            if count:
                histories[game] += tuple(islice(turns, count))
            yield histories[game]

    def _chances(self, answers: list[Any]) -> "array[float]":
        """Most answers repeat, so each distinct one is read once."""
        try:
            meanings = {answer: chance_of_rolling(answer) for answer in set(answers)}
        except (TypeError, BrokenContract):
            return array(
                "d", [self._meaning(answer) for self._pulse[ROW], answer in enumerate(answers)]
            )
        if None in meanings:
            self._pulse[ROW] = answers.index(None)
            self._meaning(None)
        self._has_answered |= len(meanings) > (None in meanings)
        are_chances = all(type(answer) is bool for answer in meanings)
        return array("d", answers if are_chances else list(map(meanings.__getitem__, answers)))

    def _meaning(self, answer: object) -> float:
        if answer is None:
            self._none_at, self._nones = self._none_at or self.position(), self._nones + 1
            return 0.0
        self._has_answered = True
        if answer is True or answer is False:
            return float(answer)
        try:
            return chance_of_rolling(answer)
        except BrokenContract as error:
            raise MeaninglessAnswer(f"{self.contract.name} {error} at {self.position()}.") from None

    def position(self) -> Position | None:
        if not self._rows or self._pulse[STAGE] == MAKING:
            return None
        if self._script:
            return Position(*self._pulse[TURN_TOTAL : OPPONENT_SCORE + 1])
        row = self._rows[self._pulse[ROW] * asked.COLUMNS :]
        return Position(*row[asked.TURN_TOTAL : asked.OPPONENT_SCORE + 1])

    def only_none(self) -> BrokenContract | None:
        if self._has_answered or not self._none_at:
            return None
        return BrokenContract(
            f"{self.contract.name} only ever returns None, as at {self._none_at}. "
            "Is a `return` missing?"
        )

    def warnings(self) -> dict[str, str]:
        warnings = {doubt: doubt for doubt in self.contract.doubts}
        if self._none_at:
            warnings["none"] = f"returned None at {self._none_at}, which counts as holding."
        if self.contract.is_instance and self._watch and self._watch.memory:
            warnings["one object"] = (
                "is one object, so its memory lasts from game to game. "
                "Enter its class to get a new one for each game."
            )
        return warnings


def _picking(names: list[str]) -> Callable[[list[Any]], Any]:
    """A function from a script's state to the values of these arguments."""
    if "opponent_scores" in names:
        places = [(*STATE, "opponent_scores").index(name) for name in names]
        other = STATE.index("opponent_score")
        return lambda state: [state[n] if n < len(STATE) else (state[other],) for n in places]
    places = [STATE.index(name) for name in names]
    start = places[0] if places else 0
    # Given one place, itemgetter would not return a sequence.
    return itemgetter(*places) if places[1:] else itemgetter(slice(start, start + len(places)))


def _leaving_no_trace(
    function: Callable[..., object], owner: object, assigned: list[str]
) -> Callable[..., object]:
    """The next call would overwrite these attributes anyway, so they are not to be watched."""

    def restoring(*given: object) -> object:
        attributes = getattr(owner, "__dict__", None)
        had = [name for name in assigned if attributes is None or name in attributes]
        before = {name: getattr(owner, name) for name in had if hasattr(owner, name)}
        answer = function(*given)
        for name in assigned:
            if name in before:
                setattr(owner, name, before[name])
            elif hasattr(owner, name):
                delattr(owner, name)
        return answer

    return restoring


@cache
def _turn(news: int) -> Turn:
    points, player = divmod(news, asked.SEATS)
    return turn_of(player, points)
