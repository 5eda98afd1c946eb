"""Any strategy as one side of a game that people follow a step at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random

import numpy as np

from tournament.engine.player import Positions
from tournament.entrants.entrant import Entrant
from tournament.entrants.find import find_one
from tournament.entrants.notices import Rejection
from tournament.languages.language import Player
from tournament.messages.analyses import OptimalIsForTwo
from tournament.messages.faults import Fault
from tournament.options.options import Options
from tournament.pig import questions
from tournament.pig.game import Game
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.support.errors import TournamentError, flag
from tournament.support.seeds import derive_seed


class EntrantFailed(TournamentError):
    def __init__(self, rejection: Rejection) -> None:
        super().__init__(str(rejection))
        self.rejection = rejection


class Computer:
    """An entrant that is loaded, and ready to play one game."""

    def __init__(self, entrant: Entrant, player: Player, seed: int) -> None:
        self.entrant = entrant
        self._player = player
        self._rng = Random(seed)  # For a strategy that answers with a chance.
        self._turns_told = 0

    def rolls(self, game: Game) -> bool:
        """Say whether it rolls now. The strategy is asked only if it has a choice."""
        if not game.has_choice:
            return game.rolls == 0
        with _faults_as_errors(self.entrant):
            [chance] = self._player.ask(self._question(game))
        self._turns_told = len(game.banked)
        return bool(self._rng.random() < chance)

    def _question(self, game: Game) -> Positions:
        """Lay out the position as a batch of one, with the turns that it has not heard of."""
        turns = [_encoded_turn(game, turn) for turn in range(self._turns_told, len(game.banked))]
        row = np.zeros(questions.COLUMNS, np.int32)
        row[questions.TURN_TOTAL] = game.position.turn_total
        row[questions.SCORE] = game.position.score
        row[questions.OPPONENT_SCORE] = game.position.opponent_score
        row[questions.ROLLS] = game.rolls
        row[questions.SEAT] = game.mover
        row[questions.NEW_TURNS] = len(turns)
        others = game.opponent_scores if game.rules.players > 2 else []
        return Positions(
            rows=np.array([row]),
            new_turns=np.array(turns, np.int32),
            opponent_scores=np.array([others], np.int32),
        )


def _encoded_turn(game: Game, turn: int) -> int:
    """Encode a finished turn as pig/questions.py says, for the player who is to move."""
    player = (turn - game.mover) % game.rules.players
    return game.banked[turn] * questions.SEATS + player


@contextmanager
def computer(typed: object, options: Options, seat: int = 1) -> Iterator[Computer]:
    """Find an entrant, and load it to play a human.

    Such a game cannot be started again, so the entrant plays in its own folder, as in `check`.
    """
    options = replace(options, in_place=True)
    earlier_computers = range(1, seat)  # These give each seat a seed of its own.
    seed = derive_seed(options.seed, "computer", *earlier_computers)
    with Pool(options.limits) as pool:
        entrant = find_one(typed, options, pool, flag("vs"))
        with seated(entrant, options, pool, seed) as loaded:
            yield loaded


@contextmanager
def seated(
    entrant: Entrant,
    options: Options,
    pool: Pool,
    seed: int,
    show: Callable[[str], None] | None = None,
) -> Iterator[Computer]:
    """Load an entrant for one game. What it prints goes to `show`."""
    with _faults_as_errors(entrant), entrant.player(options, pool, show=show) as player:
        player.load(entrant.to_load, seed)
        player.begin(seed + 1, in_order=True)
        yield Computer(entrant, player, seed)


def notes_on(entrants: Iterable[Entrant], rules: Rules) -> list[str]:
    """Return whatever those who follow the game should be told before it starts."""
    if rules.players > 2 and any(entrant.is_optimal for entrant in entrants):
        return [OptimalIsForTwo().text()]
    return []


@contextmanager
def _faults_as_errors(entrant: Entrant) -> Iterator[None]:
    """Turn an entrant's failure into an error that names it."""
    try:
        yield
    except Fault as fault:
        raise EntrantFailed(entrant.rejection(fault)) from None
