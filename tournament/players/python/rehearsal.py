"""A few real games under the plain referee, the same for every entrant and every run."""

import hashlib
from collections.abc import Callable
from random import Random

from tournament.pig.dice import Roll, outcomes_in_bulk
from tournament.pig.game import Player, Position, play_game
from tournament.pig.rules import turn_limit
from tournament.players.messages import REHEARSED_DECISIONS
from tournament.players.python.subject import Subject

MAX_GAMES = 200

Listener = Callable[[Position, object], bool]


class _Enough(Exception):
    pass


class _Sparring(Player):
    """Holds erratically, which leads games into many kinds of position."""

    def __init__(self) -> None:
        self._random = Random(0).random

    def wants_to_roll(self, position: Position) -> bool:
        return self._random() < 0.78


class _Overheard(Player):
    def __init__(self, subject: Subject, listener: Listener, decisions: int) -> None:
        self.subject, self.listener, self.left = subject, listener, decisions

    def wants_to_roll(self, position: Position) -> bool:
        answer = self.subject.answer(position)
        self.left -= 1
        if not self.listener(position, answer) or not self.left:
            raise _Enough
        return self.subject.rolls_on(answer)


def rehearse(
    subject: Subject, listener: Listener, new_game: Callable[[], None], decisions: int
) -> None:
    """Tell `listener` each position and answer, until it returns False or there are enough."""
    rules = subject.rules
    dice = (Roll(outcome, ()) for outcome in outcomes_in_bulk(rules.roll, seed=0))
    players = [_Overheard(subject, listener, decisions), _Sparring()]
    try:
        for _ in range(MAX_GAMES):
            new_game()
            play_game(rules, players, dice, max_turns=turn_limit(rules))
            players.reverse()
    except _Enough:
        pass


def behaviour_key(subject: Subject) -> str:
    """A digest of what a live strategy does. Unlike its name or its text, it survives renaming."""
    heard: list[object] = []
    chances: list[float] = []

    def listen(position: Position, answer: object) -> bool:
        heard.append(answer)
        chances.append(subject.meaning(answer))
        return True

    subject.load(seed=1)
    rehearse(subject, listen, subject.new_game, REHEARSED_DECISIONS)
    if heard and all(answer is None for answer in heard):
        raise subject.only_none()
    return hashlib.sha256(repr(chances).encode()).hexdigest()
