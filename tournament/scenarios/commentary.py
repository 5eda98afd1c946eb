"""The `watch` command's one game between strategies, told in the terminal or written as a page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tournament.analysis.lookup import keeping_sandbox, look_up
from tournament.entrants.naming import told_apart
from tournament.options.options import Options
from tournament.pig.recorded import Action, Move, Printed, Step
from tournament.processes.pool import Pool
from tournament.records.latest import latest_run
from tournament.scenarios.computer import notes_on
from tournament.scenarios.recording import record_game
from tournament.support.console import say
from tournament.support.errors import TournamentError
from tournament.support.files import replacing
from tournament.support.text import listed, printable

_LOSSES = {
    Action.LOSES_TURN: "loses the turn",
    Action.LOSES_ALL: "loses the banked score",
    Action.PASSES_CEILING: "passes the ceiling, and loses the turn",
}


def show_game(typed: Sequence[str], results: Path, options: Options, page: Path | None) -> None:
    """Play one game, and print it, or else write it as a `page`.

    The entrants may be named as in the latest run in `results`.
    """
    latest = latest_run(results)
    options = keeping_sandbox(typed, latest, options)
    with Pool(options.limits, mentions_prints=False) as pool:
        entrants = told_apart([look_up(name, latest, options, pool, "Each side") for name in typed])
        notes = notes_on(entrants, options.rules)
        if page:
            game = record_game(entrants, options, pool)
        else:
            names = [entrant.name for entrant in entrants]
            _print(f"{options.rules}: {listed(names)}, seed {options.seed}", *notes)
            game = record_game(entrants, options, pool, partial(_tell, names, options.rules.goal))
    if page and game.steps:  # Even if it ends in a failure, it shows what led to that.
        from tournament.reports.replay import replay_page

        html = replay_page(game, options.seed, notes)
        with replacing(page) as file:
            file.write(html)
        say(f"Wrote {page}")
    if game.forfeit:
        raise TournamentError(game.forfeit.reason)
    if not page:
        _print("", game.result())


def _print(*lines: str) -> None:
    for line in lines:
        print(printable(line), flush=True)


def _tell(names: list[str], goal: int, step: Step) -> None:
    name = names[step.seat]
    if isinstance(step, Printed):
        _print(f"    [{name}] {step.text}")
    elif step.action == Action.BEGINS:
        others = step.scores[step.seat + 1 :] + step.scores[: step.seat]
        last = " This is its last turn." if max(others) >= goal else ""
        _print("", f"{name} has {step.scores[step.seat]}, against {listed(others)}.{last}")
    else:
        _print(f"  {_described(step)}")


def _described(move: Move) -> str:
    if move.action == Action.SCORES:
        return f"rolls {listed(move.faces)}: turn total {move.turn_total}"
    if move.action in _LOSSES:
        return f"rolls {listed(move.faces)}: {_LOSSES[move.action]}"
    choice = "holds" if move.action == Action.HOLDS else "passes"
    return f"{choice}, and has {move.scores[move.seat]}"
