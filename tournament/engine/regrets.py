"""What each choice is worth, if both players are perfect from then on."""

import numpy as np

from tournament.engine.compiling import kernel
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.optimal import Solution
from tournament.engine.turns import RollChances, plan_arrays, roll_chances
from tournament.pig.decisions import Decisions
from tournament.pig.questions import OPPONENT_SCORE, SCORE, TURN_TOTAL

EARLY, LATE = 0, 1  # Holding where rolling is better, and rolling where holding is.
NEGLIGIBLE = 1e-14  # Smaller differences are rounding.


def choice_values(solution: Solution, score: int, opponent_score: int) -> tuple[Floats, Floats]:
    """The chance to win after rolling, and after holding, by turn total.

    The last entry of each stands for every turn total that reaches the goal.
    """
    waiting = np.ascontiguousarray(solution.waiting[:, opponent_score])
    rolling = np.zeros(len(waiting) - score + 1)
    _value_rolling(
        roll_chances(solution.policy.rules), waiting, score, rolling, np.ones(len(rolling))
    )
    return rolling, np.append(waiting[score:], 1.0)


def position_values(solution: Solution) -> Floats:
    """The mover's chance to win at [score, opponent_score, turn_total]."""
    goal = len(solution.moving)
    values, waiting = np.ones((goal, goal, goal)), np.ascontiguousarray(solution.waiting.T)
    _fill_values(roll_chances(solution.policy.rules), waiting, values)
    values[:, :, 0] = solution.moving  # There, holding is not allowed.
    return values


def regrets(
    solution: Solution, decisions: Decisions, visits: Floats
) -> tuple[Floats, Floats, Integers]:
    """Three arrays at [EARLY or LATE, score, opponent_score], for a strategy with these `visits`.

    They hold the win rate lost there, the most lost at any one turn total, and that turn total.
    """
    costs, worst = np.zeros((2, 2, *visits.shape))
    worst_totals = np.zeros(costs.shape, np.int64)
    index = np.asarray(decisions.index).reshape(visits.shape)
    roll, plans = roll_chances(solution.policy.rules), plan_arrays(decisions)[:3]
    for opponent_score in range(len(visits)):
        column = np.s_[..., opponent_score]
        waiting = np.ascontiguousarray(solution.waiting[column])
        found = costs[column], worst[column], worst_totals[column]
        _add_regrets(roll, waiting, visits[column], index[column], *plans, *found)
    return costs, worst, worst_totals


def regrets_of_answers(solution: Solution, rows: Integers, answers: Floats) -> Floats:
    """The chance to win that each answer gave away: positive where it should have rolled, negative
    where it should have held. An answer is the chance of rolling."""
    order = np.lexsort((rows[:, SCORE], rows[:, OPPONENT_SCORE]))
    edges = np.zeros(len(rows))
    _find_edges(roll_chances(solution.policy.rules), solution.waiting, rows, order, edges)
    return np.where(abs(edges) > NEGLIGIBLE, edges * np.where(edges > 0, 1 - answers, answers), 0)


@kernel
def _fill_values(roll: RollChances, waiting: Floats, values: Floats) -> None:
    goal = len(values)
    rolling, best = np.zeros(goal + 1), np.zeros(goal + 1)
    for score in range(goal):
        for opponent_score in range(goal):
            _value_rolling(roll, waiting[opponent_score], score, rolling, best)
            for total in range(goal - score):
                values[score, opponent_score, total] = min(best[total], 1.0)


@kernel
def _find_edges(
    roll: RollChances, waiting: Floats, rows: Integers, order: Integers, edges: Floats
) -> None:
    """How much better rolling is than holding. The `order` keeps equal scores together."""
    goal = len(waiting)
    column, rolling, best = np.zeros(goal), np.zeros(goal + 1), np.zeros(goal + 1)
    score = opponent_score = -1
    for row in order:
        if rows[row, OPPONENT_SCORE] != opponent_score:
            score, opponent_score = -1, rows[row, OPPONENT_SCORE]
            for own in range(goal):
                column[own] = waiting[own, opponent_score]
        if rows[row, SCORE] != score:
            score = rows[row, SCORE]
            _value_rolling(roll, column, score, rolling, best)
        edges[row] = rolling[rows[row, TURN_TOTAL]] - column[score + rows[row, TURN_TOTAL]]


@kernel
def _value_rolling(
    roll: RollChances, waiting: Floats, score: int, rolling: Floats, best: Floats
) -> None:
    room = len(waiting) - score
    losing = (1 - roll.chances.sum() - roll.lose_all) * waiting[score] + roll.lose_all * waiting[0]
    best[room] = 1.0
    for total in range(room, -1, -1):
        value = losing
        for face in range(len(roll.points)):
            value += roll.chances[face] * best[min(total + roll.points[face], room)]
        rolling[total] = value
        if total < room:
            best[total] = max(value, waiting[score + total])


@kernel
def _add_regrets(
    roll: RollChances,
    waiting: Floats,
    visits: Floats,
    plans: Integers,
    starts: Integers,
    totals: Integers,
    chances: Floats,
    costs: Floats,
    worst: Floats,
    worst_totals: Integers,
) -> None:
    """Follow each turn forwards against one opponent's score, charging every worse choice."""
    goal = len(waiting)
    rolling, best, reach = np.zeros(goal + 1), np.zeros(goal + 1), np.zeros(goal + 1)
    for score in range(goal):
        if not visits[score]:
            continue
        _value_rolling(roll, waiting, score, rolling, best)
        room, entry = goal - score, np.int64(starts[plans[score]])
        reach.fill(0.0)
        reach[0] = visits[score]
        for total in range(room):
            chance = 1.0
            if entry < starts[plans[score] + 1] and totals[entry] == total:
                chance = chances[entry]
                entry += 1
            if not reach[total]:
                continue
            edge = rolling[total] - waiting[score + total]
            if total and abs(edge) > NEGLIGIBLE:
                kind = EARLY if edge > 0 else LATE
                cost = reach[total] * abs(edge) * (1 - chance if kind == EARLY else chance)
                costs[kind, score] += cost
                if cost > worst[kind, score]:
                    worst[kind, score], worst_totals[kind, score] = cost, total
            for face in range(len(roll.points)):
                after = min(total + roll.points[face], room)
                reach[after] += reach[total] * chance * roll.chances[face]
