"""A game at the keyboard. A computer's strategy runs in a process of its own."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from tournament.options.options import Options
from tournament.pig.answers import meaning_of_word
from tournament.pig.dice import Roll
from tournament.pig.game import Game
from tournament.pig.variants import LOSE_ALL
from tournament.support.errors import TournamentError, UsageError, flag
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
    scores = (f"Player {seat} has {score}" for seat, score in enumerate(game.scores, 1))
    print(f"Current score: {', '.join(scores)}")
    print("" if game.winner is None else f"Player {game.winner + 1} wins")


def _seat_computers(
    vs: Sequence[str], options: Options, cleanup: ExitStack
) -> dict[int, Callable[[Game], bool]]:
    from tournament.scenarios.computer import computer, notes_on

    seats = {n: cleanup.enter_context(computer(typed, options, n)) for n, typed in enumerate(vs, 1)}
    lines = [
        f"Player {seat + 1} is the computer, playing {printable(entrant.name)}."
        for seat, (entrant, _) in seats.items()
    ]
    lines[-1] += f" The goal is {options.rules.goal}."
    print(*lines, *notes_on((each for each, _ in seats.values()), options.rules), "", sep="\n")
    return {seat: rolls for seat, (_, rolls) in seats.items()}


def human_game(
    options: Options, dice: Iterator[Roll], vs: Sequence[str], *, hints: bool = False
) -> None:
    """Humans only, or a human who moves first against the entrants `vs`."""
    game, coach = Game(options.rules), None
    if hints and options.rules.players > 2:
        raise UsageError(f"{flag('hints')} come from optimal play, which is for two players only.")
    if hints:
        from tournament.scenarios.coach import Coach

        coach = Coach(options.rules)
    with ExitStack() as cleanup:
        computers = _seat_computers(vs, options, cleanup) if vs else {}
        while not game.is_over:
            _play_turn(game, dice, computers.get(game.mover), coach)
    if coach:
        print(f"\n{coach.summary()}")
