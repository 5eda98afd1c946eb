"""The `watch` command's one game between strategies, roll by roll, with what they print."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tournament.analysis.lookup import keeping_sandbox, look_up
from tournament.entrants.entrant import Entrant
from tournament.entrants.naming import told_apart
from tournament.options.options import Options
from tournament.pig.dice import Roll, rolls
from tournament.pig.game import Game
from tournament.pig.variants import LOSE_ALL
from tournament.processes.pool import Pool
from tournament.records.latest import latest_run
from tournament.scenarios.computer import Computer, notes_on, seated
from tournament.support.seeds import derive_seed
from tournament.support.text import listed, printable


def show_game(typed: Sequence[str], results: Path, options: Options) -> None:
    """Play one game, and print it. The entrants may be named as in the latest run in `results`."""
    latest = latest_run(results)
    options = keeping_sandbox(typed, latest, options)
    with Pool(options.limits, mentions_prints=False) as pool:
        entrants = [look_up(name, latest, options, pool, "Each side") for name in typed]
        _play(told_apart(entrants), options, pool, _Screen())


class _Screen:
    """Prints a game that may have to start again. It repeats exactly, so old lines are skipped."""

    def __init__(self) -> None:
        self._lines_in_this_try = 0
        self._lines_printed = 0

    def start_again(self) -> None:
        self._lines_in_this_try = 0

    def show(self, line: str = "") -> None:
        self._lines_in_this_try += 1
        if self._lines_in_this_try > self._lines_printed:
            self._lines_printed += 1
            print(printable(line), flush=True)

    def show_printed(self, name: str, text: str) -> None:
        for line in text.splitlines():
            self.show(f"    [{name}] {line}")


def _play(entrants: list[Entrant], options: Options, pool: Pool, screen: _Screen) -> None:
    rules = options.rules
    names = [entrant.name for entrant in entrants]
    screen.start_again()
    screen.show(f"{rules}: {listed(names)}, seed {options.seed}")
    for note in notes_on(entrants, rules):
        screen.show(note)
    with ExitStack() as cleanup:
        computers = []
        for seat, entrant in enumerate(entrants):
            seed = derive_seed(options.seed, seat)
            show = partial(screen.show_printed, entrant.name)
            computers.append(cleanup.enter_context(seated(entrant, options, pool, seed, show)))
        game = Game(rules)
        dice = rolls(rules.roll, options.seed)
        while not (game.is_over or game.is_stopped):
            _play_turn(game, dice, computers[game.mover], screen)
        screen.show()
        screen.show(_result(game, names))


def _play_turn(game: Game, dice: Iterator[Roll], computer: Computer, screen: _Screen) -> None:
    mover = game.mover
    name = computer.entrant.name
    screen.show()
    last = " This is its last turn." if game.is_closing else ""
    screen.show(f"{name} has {game.scores[mover]}, against {listed(game.opponent_scores)}.{last}")
    while game.mover == mover:
        if computer.rolls(game):
            roll = next(dice)
            game.roll(roll.outcome)
            screen.show(f"  rolls {listed(roll.faces)}: {_effect(roll, game.turn_total)}")
        else:
            choice = "holds" if game.rolls else "passes"
            game.hold()
            screen.show(f"  {choice}, and has {game.scores[mover]}")


def _effect(roll: Roll, turn_total: int) -> str:
    if turn_total:
        return f"turn total {turn_total}"
    if roll.outcome == LOSE_ALL:
        return "loses the banked score"
    if roll.outcome > 0:
        return "passes the ceiling, and loses the turn"
    return "loses the turn"


def _result(game: Game, names: list[str]) -> str:
    if not game.winners:
        return f"The game is stopped after {len(game.banked):,} turns."
    winners = [names[seat] for seat in game.winners]
    highest, *others = sorted(game.scores, reverse=True)
    if len(winners) > 1:
        return f"{listed(winners)} tie, on {highest}."
    return f"{winners[0]} wins, {highest} to {listed(others)}."
