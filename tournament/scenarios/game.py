"""A game at the keyboard, under the same referee that checks the simulators."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from tournament.entrants.settings import Settings
from tournament.pig.answers import meaning_of_word
from tournament.pig.dice import Roll
from tournament.pig.game import Player, Position, Spectator, play_game
from tournament.pig.variants import LOSE_ALL
from tournament.support.errors import TournamentError
from tournament.support.text import listed, printable

if TYPE_CHECKING:
    from tournament.scenarios.coach import Coach

GOAL = 20


def ask(prompt: str) -> str:
    """Read a line. A terminal shows what is typed; for any other input it is echoed."""
    try:
        print(prompt, end="", flush=True)
        line = sys.stdin.readline() if sys.stdin else ""
    except BaseException:
        print()
        raise
    if not line or not sys.stdin.isatty():
        print(printable(line.rstrip("\r\n")), flush=True)
    if not line:
        raise TournamentError("the input ended before the game did.")
    return line.lstrip("\ufeff")


class Human(Player):
    always_asked = True

    def __init__(self, seat: int, coach: "Coach | None") -> None:
        self.seat, self.coach = seat, coach

    def wants_to_roll(self, position: Position) -> bool:
        if self.coach:
            print(self.coach.hint(position))
        prompt = f"{_turn_total(self.seat, position)} Enter (r)oll or (s)top: "
        while (chance := meaning_of_word(ask(prompt))) is None:
            print("Please type r to roll or s to stop.")
        if self.coach:
            self.coach.judge(self.seat, position, bool(chance))
        return bool(chance)


def _turn_total(seat: int, position: Position) -> str:
    return f"Player {seat + 1} turn total is {position.turn_total}."


class _Commentator(Spectator):
    def __init__(self, players: Sequence[Player], goal: int) -> None:
        self.is_human, self.goal = [isinstance(player, Human) for player in players], goal

    def decided(self, seat: int, position: Position, rolls_again: bool) -> None:
        if not self.is_human[seat]:
            print(
                _turn_total(seat, position), f"The computer {'rolls' if rolls_again else 'stops'}."
            )

    def rolled(self, seat: int, roll: Roll) -> None:
        print(f"{'You' if self.is_human[seat] else 'The computer'} rolled: {listed(roll.faces)}")
        if roll.outcome == LOSE_ALL:
            print("The banked score is lost too")

    def turn_ended(self, seat: int, points: int, scores: Sequence[int]) -> None:
        print("Turn over")
        print(f"Current score: Player 1 has {scores[0]}, Player 2 has {scores[1]}")
        print(f"Player {seat + 1} wins" if scores[seat] >= self.goal else "")


def human_game(
    settings: Settings, dice: Iterator[Roll], vs: str | None, *, hints: bool = False
) -> None:
    """Two humans, or a human who moves first against the entrant `vs`."""
    coach = None
    if hints:
        from tournament.scenarios.coach import Coach

        coach = Coach(settings.rules)
    with ExitStack() as cleanup:
        second: Player = Human(1, coach)
        if vs is not None:
            from tournament.scenarios.computer import computer

            second = cleanup.enter_context(computer(vs, settings))
            name, goal = printable(str(second)), settings.rules.goal
            print(f"Player 2 is the computer, playing {name}. The goal is {goal}.\n")
        players = [Human(0, coach), second]
        play_game(settings.rules, players, dice, _Commentator(players, settings.rules.goal))
    if coach:
        print(f"\n{coach.summary()}")
