"""Recorded games and finals for the tests of pages, made without starting any process."""

from tournament.options.options import Options
from tournament.pig.recorded import RecordedGame
from tournament.pig.rules import Rules
from tournament.records.finals import Final
from tournament.scenarios.knockout import knockout
from tournament.scenarios.recording import Recorder

RULES = Rules(goal=30)


class HoldsAt:
    def __init__(self, limit):
        self.limit = limit

    def rolls(self, game):
        return game.turn_total < self.limit if game.has_choice else game.rolls == 0


def recorded(names, seed, rules=RULES, limit=10):
    recorder = Recorder(Options(rules=rules, seed=seed))
    game = recorder.game
    while not (game.is_over or game.is_stopped):
        recorder.play_turn(HoldsAt(limit))
    return RecordedGame(rules, names, recorder.steps, game.scores, game.winners)


def final_of(names, seed, play=recorded):
    return Final(RULES, 3, None, names, knockout(names, 3, seed, play))
