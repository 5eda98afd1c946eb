"""What a game for two is worth once somebody has banked the goal.

Until then, every ending is the same game. So a sweep needs only these values, past the edge of its
own. A *share* is a chance to win, in which a tie counts half.
"""

import numpy as np

from tournament.engine.compiling import bare_kernel
from tournament.engine.ndarrays import Booleans, Floats
from tournament.engine.turns import LOWEST, START, STOP, RollChances, TurnTable, roll_chances
from tournament.pig.rules import Rules, end_of_game, opponent_limit, total_limit


def has_last_turn(seat: int, rules: Rules) -> bool:
    """Say whether this seat moves again after the other has banked the goal."""
    return end_of_game(rules).closing_turns[1 - seat] > 0


def last_turn_shares(table: TurnTable, seat: int, rules: Rules) -> Floats:
    """Return a seat's share at [its score, the other's score less the goal], given its `table`."""
    shares = np.zeros((rules.goal, total_limit(rules) - rules.goal))
    if has_last_turn(seat, rules):
        _fill_shares(table, shares)
    return shares


def best_last_turns(seat: int, rules: Rules) -> tuple[Floats, Booleans]:
    """Return the shares of perfect last turns, and by the other's score whether to take a tie."""
    goal, limit = rules.goal, total_limit(rules)
    shares = np.zeros((limit - goal, limit))
    takes_tie = np.zeros(limit - goal, np.bool_)
    if has_last_turn(seat, rules):
        _fill_best_shares(roll_chances(rules), shares, takes_tie)
    return shares[:, :goal].T, takes_tie


def with_final_scores(after_turn: Floats, rules: Rules) -> Floats:
    """Add the rows for last turns to a mover's shares at [opponent's score, its new score]."""
    opponent_scores = np.arange(rules.goal, opponent_limit(rules))
    leads = np.arange(total_limit(rules)) - opponent_scores[:, np.newaxis]
    return np.vstack([after_turn, (np.sign(leads) + 1) / 2])


@bare_kernel
def _fill_shares(table: TurnTable, shares: Floats) -> None:
    goal, columns = shares.shape
    for score in range(goal):
        for column in range(columns):
            plan = table.index[score, goal + column]
            start, stop = np.int64(table.spans[plan, START]), np.int64(table.spans[plan, STOP])
            tying_bank = start + goal + column - score - np.int64(table.spans[plan, LOWEST])
            for bank in range(max(start, tying_bank), stop):
                shares[score, column] += table.banks[bank] * (0.5 if bank == tying_bank else 1.0)


@bare_kernel
def _fill_best_shares(roll: RollChances, shares: Floats, takes_tie: Booleans) -> None:
    """Fill shares[the other's score less the goal, score plus turn total]. Only that sum counts."""
    columns, limit = shares.shape
    for column in range(columns):
        target = limit - columns + column
        shares[column, target + 1 :] = 1.0
        for reached in range(target, -1, -1):
            for face in range(len(roll.points)):
                after = reached + roll.points[face]
                if after < limit:
                    shares[column, reached] += roll.chances[face] * shares[column, after]
            if reached == target and shares[column, reached] < 0.5:
                shares[column, reached] = 0.5
                takes_tie[column] = True
