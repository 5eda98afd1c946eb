"""Any strategy as one side of a game at the keyboard."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random

import numpy as np

from tournament.engine.perfect import OPTIMAL_AT_A_TABLE
from tournament.engine.player import Positions
from tournament.entrants.entrant import Entrant
from tournament.entrants.find import find_one
from tournament.messages.faults import Fault
from tournament.options.options import Options
from tournament.pig.game import Game
from tournament.pig.questions import SEATS
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.support.errors import TournamentError, flag
from tournament.support.seeds import derive_seed


@contextmanager
def computer(
    typed: str, options: Options, seat: int = 1
) -> Iterator[tuple[Entrant, Callable[[Game], bool]]]:
    """The entrant, and a function that says whether it rolls. A game cannot be started again, so
    it plays in its own folder, as in `check`."""
    options = replace(options, in_place=True)
    with Pool(options.limits) as pool:
        entrant = find_one(typed, options, pool, flag("vs"))
        seed = derive_seed(options.seed, "computer", *range(1, seat))
        with playing(entrant, options, pool, seed) as rolls:
            yield entrant, rolls


def notes_on(entrants: Iterable[Entrant], rules: Rules) -> list[str]:
    has_optimal = any(each.is_optimal for each in entrants)
    return [OPTIMAL_AT_A_TABLE] if has_optimal and rules.players > 2 else []


@contextmanager
def playing(
    entrant: Entrant,
    options: Options,
    pool: Pool,
    seed: int,
    show: Callable[[str], None] | None = None,
) -> Iterator[Callable[[Game], bool]]:
    """For one game. What it prints goes to `show`."""
    told, coin = 0, Random(seed).random

    def rolls(game: Game) -> bool:
        nonlocal told
        turns, seats = len(game.banked), game.rules.players
        news = [game.banked[turn] * SEATS + (turn - turns) % seats for turn in range(told, turns)]
        rows, told = np.array([[0, *game.position, game.rolls, len(news), 0]], np.int32), turns
        others = np.array([game.opponent_scores] if seats > 2 else [[]], np.int32)
        with _blaming(entrant):
            [chance] = player.ask(Positions(rows, np.array(news, np.int32), b"", others))
        return bool(coin() < chance)

    with _blaming(entrant), entrant.player(options, pool, show=show) as player:
        player.load(entrant.to_load, seed)
        player.begin(seed + 1, in_order=True)
        yield rolls


@contextmanager
def _blaming(entrant: Entrant) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise TournamentError(str(entrant.rejection(fault))) from None
