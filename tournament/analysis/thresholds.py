"""A strategy at a glance: the turn total at which it first tends to hold."""

import numpy as np

from tournament.engine.ndarrays import Floats
from tournament.pig.decisions import UNREACHED, Decisions, Plan

NEVER_HOLDS = np.inf


def hold_thresholds(decisions: Decisions, seat: int = 0) -> Floats:
    """Return the strategy's threshold at each [score, opponent_score], both below the goal.

    That is the lowest turn total at which holding is at least as likely as rolling. It is
    NEVER_HOLDS if there is none short of a win, and NaN where the strategy never has to play.
    """
    plans = [decisions.plan(number) for number in range(len(decisions.finishes))]
    threshold_of_plan = np.array([_threshold(plan) for plan in plans], float)
    threshold_of_plan[UNREACHED] = np.nan
    goal = decisions.goal
    layers = np.asarray(decisions.index).reshape(-1, goal, decisions.width)
    thresholds = threshold_of_plan.take(layers[seat % len(layers), :, :goal])
    if decisions.width == goal:
        # The first to bank the goal wins, so that hold goes without saying.
        thresholds[np.arange(goal)[:, np.newaxis] + thresholds >= goal] = NEVER_HOLDS
    return thresholds


def _threshold(plan: Plan) -> float:
    for turn_total, chance_to_roll in plan.holds:
        if chance_to_roll <= 0.5:
            return turn_total
    return NEVER_HOLDS
