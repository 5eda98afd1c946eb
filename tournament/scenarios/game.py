"""A game at the keyboard. A computer's strategy runs in a process of its own."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

from tournament.pig.answers import meaning_of_word
from tournament.pig.dice import Roll
from tournament.pig.game import Game
from tournament.pig.variants import LOSE_ALL
from tournament.runs.options import Options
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


def _turn_total(game: Game) -> str:
    return f"Player {game.mover + 1} turn total is {game.turn_total}."


def _human_rolls(game: Game, coach: "Coach | None") -> bool:
    """A human is asked even when there is no real choice."""
    if coach:
        print(coach.hint(game.position))
    prompt = f"{_turn_total(game)} Enter (r)oll or (s)top: "
    while (chance := meaning_of_word(ask(prompt))) is None:
        print("Please type r to roll or s to stop.")
    if coach:
        coach.judge(game.mover, game.position, bool(chance))
    return bool(chance)


def _play_turn(
    game: Game, dice: Iterator[Roll], computer: Callable[[Game], bool] | None, coach: "Coach | None"
) -> None:
    mover = game.mover
    while game.mover == mover:
        if computer:
            rolls = computer(game) if game.has_choice else not game.rolls
            print(_turn_total(game), f"The computer {'rolls' if rolls else 'stops'}.")
        else:
            rolls = _human_rolls(game, coach)
        if not rolls:
            game.hold()
            break
        roll = next(dice)
        print(f"{'The computer' if computer else 'You'} rolled: {listed(roll.faces)}")
        if roll.outcome == LOSE_ALL:
            print("The banked score is lost too")
        game.roll(roll.outcome)
    print("Turn over")
    print(f"Current score: Player 1 has {game.scores[0]}, Player 2 has {game.scores[1]}")
    print(f"Player {mover + 1} wins" if game.is_over else "")


def human_game(
    options: Options, dice: Iterator[Roll], vs: str | None, *, hints: bool = False
) -> None:
    """Two humans, or a human who moves first against the entrant `vs`."""
    game, coach, second = Game(options.rules), None, None
    if hints:
        from tournament.scenarios.coach import Coach

        coach = Coach(options.rules)
    with ExitStack() as cleanup:
        if vs is not None:
            from tournament.scenarios.computer import computer

            name, second = cleanup.enter_context(computer(vs, options))
            goal = options.rules.goal
            print(f"Player 2 is the computer, playing {printable(name)}. The goal is {goal}.\n")
        while not game.is_over:
            _play_turn(game, dice, second if game.mover else None, coach)
    if coach:
        print(f"\n{coach.summary()}")
