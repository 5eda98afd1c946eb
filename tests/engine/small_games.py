"""Random small games and simple players, on which the engine is compared with slow.py.

A player here is a function of (turn total, score, opponent's score, rolls) that returns its chance
of rolling.
"""

import math
from functools import cache
from random import Random

import numpy as np
from hypothesis import strategies as st

from tournament import Rules, Variant
from tournament.engine.tabulate import tabulate
from tournament.engine.tabulated import Tabulated
from tournament.pig.game import Game
from tournament.pig.questions import COIN, ROLLS, SEAT, TURN_TOTAL, rolls_on

SIGMAS = 4.5


@st.composite
def small_rules(draw):
    weights = draw(st.dictionaries(st.integers(1, 8), st.integers(1, 5), min_size=1, max_size=4))
    lose_turn = draw(st.integers(0, 2))
    lose_all = draw(st.sampled_from([0, 0, 1]))
    whole = sum(weights.values()) + lose_turn + lose_all
    points = {amount: weight / whole for amount, weight in weights.items()}
    variant = Variant("random", points, lose_turn / whole, lose_all / whole)
    return Rules(goal=draw(st.integers(1, 9)), variant=variant)


@st.composite
def players(draw):
    """Thresholds, arbitrary choices and chances, some of which depend on the count of rolls."""
    seed = draw(st.integers(0, 10**6))
    counts_rolls = draw(st.booleans())
    answers = draw(st.sampled_from([None, (True, True, False), (True, False, 0.3, 0.8)]))

    @cache
    def player(total, score, opponent_score, rolls):
        if answers is None:
            return total < Random(f"{seed} {score} {opponent_score}").randint(1, 8)
        counted = rolls if counts_rolls else 0
        return Random(f"{seed} {total} {score} {opponent_score} {counted}").choice(answers)

    player.arguments = ["score", "opponent_score"]
    if counts_rolls:
        player.arguments.append("rolls")
    return player


def by_turn_total(chance_at):
    """A player that looks only at its turn total, and so is quick to tabulate at any goal."""

    def player(total, score, opponent_score, rolls):
        return chance_at(total)

    player.arguments = []
    return player


def hold_at(limit):
    return by_turn_total(lambda total: total < limit)


class BySeat:
    """Plays as one player does when it moves first, and as another otherwise."""

    def __init__(self, first, second):
        self.players = first, second
        self.arguments = ["seat", *first.arguments, *second.arguments]


def in_seat(player, seat):
    return player.players[seat] if isinstance(player, BySeat) else player


class Live:
    """Lets the engine ask a player, and notes each (game, position, rolls, answer)."""

    reads_scripts = True

    def __init__(self, player):
        self.player = player
        self.answers = []

    def ask(self, positions):
        chances = []
        for row in positions.rows.tolist():
            chance = float(in_seat(self.player, row[SEAT])(*row[TURN_TOTAL : ROLLS + 1]))
            chances.append(chance)
            self.answers.append((*row[: ROLLS + 1], chance))
            if row[COIN] and not rolls_on(chance, row[COIN]):
                break
        return np.array(chances)


def tabulated(player, rules):
    return Tabulated(tabulate(Live(player), rules, player.arguments), rules)


def stepped_game(rules, seated, dice, rng):
    """Play one game a roll at a time, as people do."""
    game = Game(rules)
    while not (game.is_over or game.is_stopped):
        if game.has_choice:
            rolls = rng.random() < seated[game.mover](*game.position, game.rolls)
        else:
            rolls = game.rolls == 0
        if rolls:
            game.roll(next(dice).outcome)
        else:
            game.hold()
    return game


def agrees(wins, games, chance):
    """Say whether so many wins are to be expected from this chance."""
    deviation = math.sqrt(games * max(0, chance * (1 - chance)))
    return abs(wins - games * chance) <= SIGMAS * deviation + 1
