"""Plays one game between strategies, and writes down every step of it."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from tournament.entrants.entrant import Entrant
from tournament.options.options import Options
from tournament.pig.dice import Roll, rolls
from tournament.pig.game import Game
from tournament.pig.recorded import Action, Forfeit, Move, Printed, RecordedGame, Step
from tournament.pig.variants import LOSE_ALL
from tournament.processes.pool import Pool
from tournament.scenarios.computer import Computer, EntrantFailed, seated
from tournament.support.seeds import derive_seed
from tournament.support.text import shortened

# A record keeps only so much of what is printed. A listener is told all of it.
MAX_LINES_KEPT = 5_000
MAX_LINE_LENGTH = 300

Listener = Callable[[Step], None]


def record_game(
    entrants: Sequence[Entrant], options: Options, pool: Pool, listener: Listener | None = None
) -> RecordedGame:
    """Play the game that `options.seed` decides, among entrants whose names differ.

    The `listener` hears of each step as it happens. An entrant that fails ends the game.
    """
    names = [entrant.name for entrant in entrants]
    recorder = Recorder(options, listener)
    game = recorder.game
    try:
        with ExitStack() as cleanup:
            computers = []
            for seat, entrant in enumerate(entrants):
                seed = derive_seed(options.seed, seat)
                show = partial(recorder.note_printed, seat)
                computers.append(cleanup.enter_context(seated(entrant, options, pool, seed, show)))
            while not (game.is_over or game.is_stopped):
                recorder.play_turn(computers[game.mover])
    except EntrantFailed as failure:
        forfeit = Forfeit(names.index(failure.rejection.name), str(failure))
        return RecordedGame(options.rules, names, recorder.steps, game.scores, [], forfeit)
    return RecordedGame(options.rules, names, recorder.steps, game.scores, game.winners)


class Recorder:
    """Throws the dice for one game, and keeps its steps."""

    def __init__(self, options: Options, listener: Listener | None = None) -> None:
        self.game = Game(options.rules)
        self.steps: list[Step] = []
        self._dice = rolls(options.rules.roll, options.seed)
        self._listener = listener
        self._lines_printed = 0

    def play_turn(self, computer: Computer) -> None:
        game = self.game
        seat = game.mover
        self._note(Move(seat, Action.BEGINS, game.position, False, (), 0, tuple(game.scores)))
        while game.mover == seat:
            before, was_chosen = game.position, game.has_choice
            if computer.rolls(game):
                roll = next(self._dice)
                game.roll(roll.outcome)
                action, faces = _effect(roll, game.turn_total), roll.faces
            else:
                action, faces = Action.HOLDS if game.rolls else Action.PASSES, ()
                game.hold()
            scores = tuple(game.scores)
            self._note(Move(seat, action, before, was_chosen, faces, game.turn_total, scores))

    def note_printed(self, seat: int, text: str) -> None:
        for line in text.splitlines():
            if self._listener:
                self._listener(Printed(seat, line))
            self._lines_printed += 1
            if self._lines_printed < MAX_LINES_KEPT:
                self.steps.append(Printed(seat, shortened(line, MAX_LINE_LENGTH)))
            elif self._lines_printed == MAX_LINES_KEPT:
                self.steps.append(Printed(seat, "[cut short]"))

    def _note(self, move: Move) -> None:
        self.steps.append(move)
        if self._listener:
            self._listener(move)


def _effect(roll: Roll, turn_total: int) -> Action:
    if turn_total:
        return Action.SCORES
    if roll.outcome == LOSE_ALL:
        return Action.LOSES_ALL
    if roll.outcome > 0:
        return Action.PASSES_CEILING
    return Action.LOSES_TURN
