"""The chance to win that a replay draws, against the slow solver."""

from functools import cache
from random import Random

import pytest
import slow
from pytest import approx

from tournament.analysis.swings import Swings
from tournament.options.options import Options
from tournament.pig.recorded import Action
from tournament.pig.rules import Rules
from tournament.scenarios.recording import Recorder


class Erratic:
    """It makes every kind of mistake, and so reaches positions that perfect play never does."""

    def __init__(self, rng):
        self.rng = rng

    def rolls(self, game):
        return self.rng.random() < 0.7 if game.has_choice else game.rolls == 0


def chances_of_choices(rules, chance_of_mover, seat, position):
    """The mover's chance after rolling and after holding, from the slow solver's chances alone."""
    total, score, other = position

    def after_banking(new_score):
        is_last = other >= rules.goal or not slow.turns_after_goal(rules, seat)
        if is_last and max(new_score, other) >= rules.goal:
            return slow.shares_of([new_score, other])[0]
        return 1 - chance_of_mover(1 - seat, other, new_score)

    roll = rules.roll
    rolling = roll.lose_turn * after_banking(score) + roll.lose_all * after_banking(0)
    for points, chance in roll.points.items():
        rolling += chance * chance_of_mover(seat, score, other, total + points)
    return rolling, after_banking(score + total)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(goal=10),
        Rules(goal=9, variant="two-dice"),
        Rules(goal=3, sides=3, ending="equal-turns"),
        Rules(goal=3, variant="piglet", ending="last-turn", auto_roll=False),
        Rules(goal=2, variant="piglet", auto_hold=False),
    ],
    ids=str,
)
def test_every_chance_and_cost_is_the_slow_solvers(rules):
    chance_of_mover = cache(slow.mover_chances(rules, None, None))
    swings = Swings(rules)
    assert swings.at_start == approx(chance_of_mover(0, 0, 0))
    costs = []
    for seed in range(20):
        recorder = Recorder(Options(rules=rules, seed=seed))
        player = Erratic(Random(-seed - 1000))
        while not recorder.game.is_over:
            recorder.play_turn(player)
        *moves, last = recorder.steps
        assert swings.after(last) == approx(slow.shares_of(list(last.scores))[0])
        for move in moves:
            goes_on = move.action in (Action.BEGINS, Action.SCORES)
            seat = move.seat if goes_on else 1 - move.seat
            chance = chance_of_mover(
                seat, move.scores[seat], move.scores[1 - seat], move.turn_total
            )
            assert swings.after(move) == approx(1 - chance if seat else chance, abs=1e-10)
            cost = 0
            if move.was_chosen and (move.before.turn_total or not move.faces):
                choices = chances_of_choices(rules, chance_of_mover, move.seat, move.before)
                cost = max(choices) - choices[0 if move.faces else 1]
            assert swings.cost(move) == approx(cost, abs=1e-10)
            costs.append(cost)
    assert max(costs) > 0.05
