"""A game at the keyboard, between humans or between a human and the computer."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Protocol

from tournament.options.options import Options
from tournament.pig.answers import meaning_of_word
from tournament.pig.dice import Roll
from tournament.pig.game import Game
from tournament.pig.rules import Rules, ceiling, house_rules
from tournament.pig.variants import LOSE_ALL
from tournament.support.errors import TournamentError, UsageError, flag
from tournament.support.text import listed, printable

if TYPE_CHECKING:  # These need NumPy, for which a game between humans should not wait.
    from tournament.scenarios.coach import Coach
    from tournament.scenarios.computer import Computer

GOAL = 20  # A game by hand is kept short.

_WORDS_FOR_QUITTING = {"q", ":q", "quit", "quit()", "exit", "exit()", "end", "bye", "\x1b"}
_BYTE_ORDER_MARK = "\ufeff"  # PowerShell puts one before the text that it pipes.


class Quit(Exception):
    """The person at the keyboard has had enough."""


@contextmanager
def until_they_quit() -> Iterator[None]:
    """Let somebody leave at any question, which is no error."""
    try:
        yield
    except Quit:
        print("You quit.")


def play_at_keyboard(
    options: Options,
    dice: Iterator[Roll],
    computers: Sequence[object],
    *,
    hints: bool = False,
    word_for_hold: str = "hold",
) -> None:
    """Play one game. A human moves first, and then the `computers`, or else more humans."""
    coach = _coach_for(options.rules) if hints else None
    human = _Human(coach, word_for_hold)
    game = Game(options.rules)
    if house_rules(options.rules):
        print(options.rules)
    with ExitStack() as cleanup:
        sides: list[_Side] = [human] * options.rules.players
        if computers:
            started = _start_computers(computers, options, cleanup)
            sides = [human, *(_AnnouncedComputer(each, word_for_hold) for each in started)]
        try:
            while not game.is_over:
                _play_turn(game, dice, sides[game.mover])
        except Quit:
            _sum_up(coach)
            raise
    _sum_up(coach)


def _sum_up(coach: "Coach | None") -> None:
    if coach and (summary := coach.summary()):
        print(f"\n{summary}")


def ask(prompt: str) -> str:
    """Read a line. A terminal shows what is typed; for any other input it is echoed."""
    try:
        print(prompt, end="", flush=True)
        line = sys.stdin.readline() if sys.stdin else ""
    except BaseException:
        print()  # So that "Interrupted." has a line of its own.
        raise
    if not line:
        print(flush=True)
        if sys.stdin and sys.stdin.isatty():  # That was Ctrl-D, or Ctrl-Z on Windows.
            raise Quit
        raise TournamentError("the input ended before the game did.")
    if not sys.stdin.isatty():
        print(printable(line.rstrip("\r\n")), flush=True)
    answer = line.lstrip(_BYTE_ORDER_MARK)
    if answer.strip().lower() in _WORDS_FOR_QUITTING:
        raise Quit
    return answer


class _Side(Protocol):
    """Whoever makes one player's choices, and shows them on the screen."""

    called: str

    def chooses_to_roll(self, game: Game) -> bool: ...


class _Human:
    """A human, who is asked even when there is no real choice."""

    called = "You"

    def __init__(self, coach: "Coach | None", word_for_hold: str) -> None:
        self._coach = coach
        self._word_for_hold = word_for_hold

    def chooses_to_roll(self, game: Game) -> bool:
        if self._coach:
            print(self._coach.hint(game.mover, game.position))
        rolls = _ask_whether_to_roll(game, self._word_for_hold)
        if self._coach:
            self._coach.judge(game.mover, game.position, rolls)
        return rolls


class _AnnouncedComputer:
    """The computer, with each of its choices printed."""

    called = "The computer"

    def __init__(self, computer: "Computer", word_for_hold: str) -> None:
        self._computer = computer
        self._word_for_hold = word_for_hold

    def chooses_to_roll(self, game: Game) -> bool:
        rolls = self._computer.rolls(game)
        choice = "roll" if rolls else self._word_for_hold
        print(f"{_turn_total(game)} The computer {choice}s.")
        return rolls


def _ask_whether_to_roll(game: Game, word_for_hold: str) -> bool:
    key, rest = word_for_hold[0], word_for_hold[1:]
    while True:
        chance = meaning_of_word(ask(f"{_turn_total(game)} Enter (r)oll or ({key}){rest}: "))
        if chance is not None:
            return bool(chance)
        print(f"Please type r to roll or {key} to {word_for_hold}, or q to quit.")


def _turn_total(game: Game) -> str:
    return f"Player {game.mover + 1} turn total is {game.turn_total}."


def _play_turn(game: Game, dice: Iterator[Roll], side: _Side) -> None:
    mover = game.mover
    if game.is_closing:
        print(f"This is Player {mover + 1}'s last turn")
    while game.mover == mover:
        if side.chooses_to_roll(game):
            roll = next(dice)
            print(f"{side.called} rolled: {listed(roll.faces)}")
            if roll.outcome == LOSE_ALL:
                print("The banked score is lost too")
            game.roll(roll.outcome)
            if roll.outcome > 0 and game.mover != mover:
                print(f"That passes the ceiling of {ceiling(game.rules)}")
        else:
            game.hold()
    print("Turn over")
    scores = [f"Player {number} has {score}" for number, score in enumerate(game.scores, 1)]
    print(f"Current score: {', '.join(scores)}")
    print(_result(game))


def _result(game: Game) -> str:
    winners = [seat + 1 for seat in game.winners]
    if len(winners) > 1:
        return f"Players {listed(winners)} tie"
    return f"Player {winners[0]} wins" if winners else ""


def _coach_for(rules: Rules) -> "Coach":
    if rules.players > 2:
        raise UsageError(f"{flag('hints')} come from optimal play, which is for two players only.")
    from tournament.scenarios.coach import Coach

    return Coach(rules)


def _start_computers(
    entrants: Sequence[object], options: Options, cleanup: ExitStack
) -> list["Computer"]:
    """Load an entrant for each seat after the human's, and say who they are."""
    from tournament.scenarios.computer import computer, notes_on

    computers = [
        cleanup.enter_context(computer(typed, options, seat))
        for seat, typed in enumerate(entrants, 1)
    ]
    seated = [started.entrant for started in computers]
    introductions = [
        f"Player {number} is the computer, playing {printable(entrant.name)}."
        for number, entrant in enumerate(seated, 2)
    ]
    print("\n".join(introductions), f"The goal is {options.rules.goal}.")
    for note in notes_on(seated, options.rules):
        print(note)
    print()
    return computers
