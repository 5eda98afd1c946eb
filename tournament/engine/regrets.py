"""What each choice is worth if both players are perfect from then on, and so what a mistake costs.

The kernels work against one score of the opponent's at a time. Their `waiting` is the chance to win
after ending the turn, by the score that is then banked.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import bare_kernel, kernel
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.optimal import Solution
from tournament.engine.turns import PlanArrays, RollChances, plan_arrays, roll_chances
from tournament.pig.decisions import Decisions
from tournament.pig.questions import OPPONENT_SCORE, SCORE, SEAT, TURN_TOTAL
from tournament.pig.rules import Rules, opponent_limit, seats_differ

# The two kinds of mistake.
EARLY = 0  # Holding where rolling is better.
LATE = 1  # Rolling where holding is better.

NEGLIGIBLE = 1e-14  # Smaller differences are rounding.


class Regrets(NamedTuple):
    """What a strategy's mistakes cost it, at [EARLY or LATE] and then as `grid_of` has it."""

    costs: Floats  # The win rate that is lost there.
    worst: Floats  # The most that is lost at any one turn total.
    worst_totals: Integers  # That turn total.


def choice_values(
    solution: Solution, score: int, opponent_score: int, seat: int = 0
) -> tuple[Floats, Floats]:
    """Return the chance to win after rolling, and after holding, by turn total.

    With no ceiling, the last entry of each stands for every turn total that reaches the goal.
    """
    waiting = np.ascontiguousarray(solution.waiting[seat][:, opponent_score])
    holding = np.append(waiting[score:], 1.0)
    rolling, best = np.zeros((2, len(holding)))
    _value_turn(roll_chances(solution.policy.rules), waiting, score, rolling, best)
    return rolling, holding


def position_values(solution: Solution) -> Floats:
    """Return the mover's chance to win at [score, opponent_score, turn_total], in seat 0."""
    goal = solution.policy.rules.goal
    values = np.ones((goal, goal, goal))
    waiting_by_opponent = np.ascontiguousarray(solution.waiting[0].T)
    _fill_values(roll_chances(solution.policy.rules), waiting_by_opponent, values)
    values[:, :, 0] = solution.moving[0]  # There, it always rolls.
    return values


def regrets(solution: Solution, decisions: Decisions, visits: Floats) -> Regrets:
    """Cost the mistakes of a strategy that begins so many turns at each pair of scores.

    The `visits` have rows for each seat, if the strategy or the solution goes by that.
    """
    rules = solution.policy.rules
    shape = (2, *grid_of(rules))
    costs = np.zeros(shape)
    worst = np.zeros(shape)
    worst_totals = np.zeros(shape, np.int64)
    index = np.resize(decisions.index, visits.shape)  # Both seats may share one layer.
    roll, plans = roll_chances(rules), plan_arrays(decisions)
    for seat, opponent_score in product(range(len(visits) // rules.goal), range(decisions.width)):
        layer = np.s_[seat * rules.goal : (seat + 1) * rules.goal]
        column = np.s_[:, layer if seats_differ(rules) else slice(None), opponent_score]
        waiting = np.ascontiguousarray(solution.waiting[seat][:, opponent_score])
        here = Regrets(costs[column], worst[column], worst_totals[column])
        visits_here, plan_at = visits[layer, opponent_score], index[layer, opponent_score]
        _add_regrets(roll, waiting, visits_here, plan_at, plans, here)
    return Regrets(costs, worst, worst_totals)


def grid_of(rules: Rules) -> tuple[int, int]:
    """Return the shape of figures at [score, opponent_score]. If seats differ, each has rows."""
    return (2 * rules.goal if seats_differ(rules) else rules.goal), opponent_limit(rules)


def regrets_of_answers(solution: Solution, rows: Integers, answers: Floats) -> Floats:
    """Return the chance to win that each answer, which is a chance of rolling, gave away.

    It is positive where the player should have rolled, and negative where it should have held.
    """
    order = np.lexsort((rows[:, SCORE], rows[:, OPPONENT_SCORE]))
    roll = roll_chances(solution.policy.rules)
    edges = np.zeros(len(rows))
    for seat, waiting in enumerate(solution.waiting):
        _find_edges(roll, waiting, rows, order[rows[order, SEAT] == seat], edges)
    edges[(rows[:, TURN_TOTAL] == 0) & (edges < 0)] = 0  # Optimal play never passes either.
    chance_of_mistake = np.where(edges > 0, 1 - answers, answers)
    return np.where(abs(edges) > NEGLIGIBLE, edges * chance_of_mistake, 0)


@kernel
def _value_turn(
    roll: RollChances, waiting: Floats, score: int, rolling: Floats, best: Floats
) -> None:
    """Fill in, by turn total, the chance to win after `rolling` and after the `best` choice."""
    room = len(waiting) - score
    lose_turn = 1 - roll.chances.sum() - roll.lose_all
    losing = lose_turn * waiting[score] + roll.lose_all * waiting[0]
    best[room] = waiting[score] if roll.has_ceiling else 1.0
    for total in range(room, -1, -1):
        value = losing
        for face in range(len(roll.points)):
            value += roll.chances[face] * best[min(total + roll.points[face], room)]
        rolling[total] = value
        if total < room:
            best[total] = max(value, waiting[score + total])


@kernel
def _fill_values(roll: RollChances, waiting_by_opponent: Floats, values: Floats) -> None:
    goal = len(values)
    limit = waiting_by_opponent.shape[1]
    rolling, best = np.zeros(limit + 1), np.zeros(limit + 1)
    for score in range(goal):
        for opponent_score in range(goal):
            _value_turn(roll, waiting_by_opponent[opponent_score], score, rolling, best)
            for total in range(goal - score):
                values[score, opponent_score, total] = min(best[total], 1.0)


@kernel
def _find_edges(
    roll: RollChances, all_waiting: Floats, rows: Integers, order: Integers, edges: Floats
) -> None:
    """Find how much better rolling is than holding at each row.

    The `order` keeps equal scores together, so that each turn is valued only once.
    """
    limit = len(all_waiting)
    waiting = np.zeros(limit)
    rolling, best = np.zeros(limit + 1), np.zeros(limit + 1)
    score = opponent_score = -1  # Those of the turn that was valued last.
    for row in order:
        is_new_opponent_score = rows[row, OPPONENT_SCORE] != opponent_score
        if is_new_opponent_score:
            opponent_score = rows[row, OPPONENT_SCORE]
            for banked in range(limit):
                waiting[banked] = all_waiting[banked, opponent_score]
        if is_new_opponent_score or rows[row, SCORE] != score:
            score = rows[row, SCORE]
            _value_turn(roll, waiting, score, rolling, best)
        total = rows[row, TURN_TOTAL]
        edges[row] = rolling[total] - waiting[score + total]


@kernel
def _add_regrets(
    roll: RollChances,
    waiting: Floats,
    visits: Floats,
    plan_at: Integers,
    plans: PlanArrays,
    regrets: Regrets,
) -> None:
    """Follow the turn at each score forwards, and charge for every worse choice on the way."""
    limit = len(waiting)
    rolling, best = np.zeros(limit + 1), np.zeros(limit + 1)
    arrivals = np.zeros(limit + 1)  # How often a game comes to each turn total.
    for score in range(len(visits)):
        if not visits[score]:
            continue
        _value_turn(roll, waiting, score, rolling, best)
        room, plan = limit - score, plan_at[score]
        next_hold, past_last_hold = np.int64(plans.starts[plan]), np.int64(plans.starts[plan + 1])
        arrivals.fill(0.0)
        arrivals[0] = visits[score]
        for total in range(room):
            chance = 1.0
            if next_hold < past_last_hold and plans.totals[next_hold] == total:
                chance = plans.chances[next_hold]
                next_hold += 1
            if not arrivals[total]:
                continue
            edge = rolling[total] - waiting[score + total]
            if edge > NEGLIGIBLE:
                _charge(regrets, EARLY, score, total, arrivals[total] * edge * (1 - chance))
            elif total > 0 and edge < -NEGLIGIBLE:  # Optimal play never passes either.
                _charge(regrets, LATE, score, total, arrivals[total] * -edge * chance)
            for face in range(len(roll.points)):
                after = min(total + roll.points[face], room)
                arrivals[after] += arrivals[total] * chance * roll.chances[face]


@bare_kernel
def _charge(regrets: Regrets, kind: int, score: int, total: int, cost: float) -> None:
    regrets.costs[kind, score] += cost
    if cost > regrets.worst[kind, score]:
        regrets.worst[kind, score] = cost
        regrets.worst_totals[kind, score] = total
