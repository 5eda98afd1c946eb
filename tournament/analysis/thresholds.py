"""A strategy at a glance: the turn total at which it first tends to hold."""

import numpy as np

from tournament.engine.ndarrays import Floats
from tournament.pig.decisions import UNREACHED, Decisions, Plan

NEVER_HOLDS = np.inf


def hold_thresholds(decisions: Decisions) -> Floats:
    """Return the strategy's threshold at each [score, opponent_score].

    That is the lowest turn total at which holding is at least as likely as rolling. It is
    NEVER_HOLDS if there is none short of the goal, and NaN where the strategy never has to play.
    """
    plans = [decisions.plan(number) for number in range(len(decisions.finishes))]
    threshold_of_plan = np.array([_threshold(plan) for plan in plans], float)
    threshold_of_plan[UNREACHED] = np.nan
    plan_numbers = np.asarray(decisions.index).reshape(decisions.goal, decisions.goal)
    return threshold_of_plan.take(plan_numbers)


def _threshold(plan: Plan) -> float:
    for turn_total, chance_to_roll in plan.holds:
        if chance_to_roll <= 0.5:
            return turn_total
    return NEVER_HOLDS
