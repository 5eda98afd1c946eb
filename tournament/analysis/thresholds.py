"""A strategy at a glance: the turn total at which it first tends to hold."""

import numpy as np

from tournament.engine.ndarrays import Floats
from tournament.pig.decisions import UNREACHED, Decisions

NEVER_HOLDS = np.inf


def hold_thresholds(decisions: Decisions) -> Floats:
    """At [score, opponent_score], the lowest turn total at which holding is at least as likely
    as rolling; NEVER_HOLDS if there is none short of the goal; NaN where it never has to play."""
    plans = map(decisions.plan, range(len(decisions.finishes)))
    by_plan = np.array(
        [
            next((total for total, chance in plan.holds if chance <= 0.5), NEVER_HOLDS)
            for plan in plans
        ]
    )
    by_plan[UNREACHED] = np.nan
    return by_plan.take(np.asarray(decisions.index).reshape(decisions.goal, decisions.goal))
