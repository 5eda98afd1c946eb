"""One game between strategies, roll by roll, with what they print."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from tournament.analysis.lookup import look_up
from tournament.entrants.naming import told_apart
from tournament.languages.players import again_if_it_writes
from tournament.options.options import Options
from tournament.pig.dice import rolls
from tournament.pig.game import Game
from tournament.pig.variants import LOSE_ALL
from tournament.processes.pool import Pool
from tournament.scenarios.computer import notes_on, playing
from tournament.support.seeds import derive_seed
from tournament.support.text import listed, printable


def watch(typed: Sequence[str], results: Path, options: Options) -> None:
    """An entrant that writes a file starts the game again in a private copy. The game repeats
    exactly, so the lines that have been shown already are left out."""
    shown = count = 0

    def show(line: str = "") -> None:
        nonlocal shown, count
        if (count := count + 1) > shown:
            shown = count
            print(printable(line), flush=True)

    def printing(name: str) -> Callable[[str], None]:
        def show_printed(text: str) -> None:
            for line in text.splitlines():
                show(f"    [{name}] {line}")

        return show_printed

    @again_if_it_writes
    def play() -> None:
        nonlocal count
        count = 0
        show(f"{options.rules}: {listed(names)}, seed {options.seed}")
        for note in notes_on(entrants, options.rules):
            show(note)
        with ExitStack() as stack:
            players = [
                stack.enter_context(
                    playing(
                        each, options, pool, derive_seed(options.seed, seat), printing(each.name)
                    )
                )
                for seat, each in enumerate(entrants)
            ]
            _play(names, players, options, show)

    with Pool(options.limits, mentions_prints=False) as pool:
        found = [look_up(each, options, pool, results, "Each side") for each in typed]
        entrants = told_apart(found)
        names = [each.name for each in entrants]
        play()


def _play(
    names: list[str],
    players: list[Callable[[Game], bool]],
    options: Options,
    show: Callable[[str], None],
) -> None:
    game, dice = Game(options.rules), rolls(options.rules.roll, options.seed)
    while not (game.is_over or game.is_stopped):
        mover = game.mover
        show("")
        others = listed([*map(str, game.opponent_scores)])
        show(f"{names[mover]} has {game.scores[mover]}, against {others}.")
        while game.mover == mover:
            if players[mover](game) if game.has_choice else not game.rolls:
                game.roll((roll := next(dice)).outcome)
                lost = "loses the banked score" if roll.outcome == LOSE_ALL else "loses the turn"
                result = f"turn total {game.turn_total}" if game.turn_total else lost
                show(f"  rolls {listed(roll.faces)}: {result}")
            else:
                game.hold()
                show(f"  holds, and has {game.scores[mover]}")
    high, *lower = sorted(game.scores, reverse=True)
    show("")
    if game.winner is not None:
        show(f"{names[game.winner]} wins, {high} to {listed([*map(str, lower)])}.")
    else:
        show(f"The game is stopped after {len(game.banked):,} turns.")
