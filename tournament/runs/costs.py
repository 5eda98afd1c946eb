"""Rough costs, in seconds. They size the batches and the progress bar, and change no result."""

import math

from tournament.engine.simulate import games_per_block
from tournament.pig.rules import Rules

# One game, for each point of the goal.
LIVE_GAME = 3e-7
SIMULATED_GAME = 4e-10

# Getting ready, however little there is to do.
START_SOLVING = 2e-5
START_SIMULATING = 1e-4
START_AT_A_TABLE = 3e-4

# Solving, for each combination of scores.
SOLVING_FOR_TWO = 1e-8
SOLVING_FOR_THREE = 5e-8
CYCLIC_SWEEPS = 50  # Where the banked score can be lost, one sweep is not enough.


def live_games(rules: Rules, games: int) -> float:
    return LIVE_GAME * rules.goal * games


def solvable_pairing_block(rules: Rules, games_per_seat: int) -> float:
    """Estimate one block of a pairing that has so many games in all."""
    solving = START_SOLVING + SOLVING_FOR_TWO * rules.goal**2
    if rules.roll.lose_all:
        solving *= CYCLIC_SWEEPS
    if not games_per_seat:
        return solving
    simulating = START_SIMULATING + SIMULATED_GAME * rules.goal * 2 * games_per_seat
    return (solving + simulating) / math.ceil(games_per_seat / games_per_block(rules))


def table_block(rules: Rules, games: int, *, is_live: bool) -> float:
    if is_live:
        return START_AT_A_TABLE + live_games(rules, games)
    return START_AT_A_TABLE + SIMULATED_GAME * rules.goal * rules.players * games


def solving_a_table(rules: Rules) -> float:
    return SOLVING_FOR_THREE * rules.goal**3
