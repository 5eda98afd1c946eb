"""All that a tip may say: the conditions at round numbers, and the limits to hold at."""

from collections.abc import Collection
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from tournament.engine.lines import OR, Condition, is_true
from tournament.engine.ndarrays import Booleans, Integers
from tournament.pig.decisions import Plan
from tournament.pig.rules import Rules, has_ceiling, possible_totals

ROUND_STEPS = (1, 2, 5, 10, 20, 25, 50, 100)
MAX_STEPS_TO_GOAL = 12
MAX_LIMITS = 50
BOLDEST = 2.5  # The highest limit, as a multiple of the one that banks the most per turn.


class Conditions(NamedTuple):
    """No two cover the same scores. A *patch* is the pairs of scores that none can tell apart."""

    choices: list[Condition]  # The simplest come first, starting with the one that is always true.
    covers: Booleans  # At [choice, patch].
    patch_at: Integers  # At [score, opponent_score].

    def region(self, choice: int) -> Booleans:
        """Mark the [score, opponent_score] at which a condition is met."""
        return np.asarray(self.covers[choice].take(self.patch_at))


@lru_cache(maxsize=4)
def conditions_for(goal: int, sees_score: bool, sees_opponent: bool) -> Conditions:
    """List the conditions of up to two comparisons that a strategy is able to test."""
    step = next(step for step in ROUND_STEPS if goal <= step * MAX_STEPS_TO_GOAL)
    numbers = range(step, goal, step)
    own = numbers if sees_score else ()
    theirs = numbers if sees_opponent else ()
    own_is_high = [f"score >= {number}" for number in own]
    theirs_is_high = [f"opponent_score >= {number}" for number in theirs]
    comparisons = [*own_is_high, *theirs_is_high]
    comparisons += [f"score < {number}" for number in own]
    comparisons += [f"opponent_score < {number}" for number in theirs]
    if sees_score and sees_opponent:
        leads = range(step, goal // 2 + 1, step)
        comparisons += ["score < opponent_score", "score > opponent_score"]
        comparisons += [f"score - opponent_score >= {lead}" for lead in leads]
        comparisons += [f"opponent_score - score >= {lead}" for lead in leads]

    every = [Condition(), *(Condition((comparison,)) for comparison in comparisons)]
    every += [Condition(pair, OR) for pair in product(own_is_high, theirs_is_high)]
    every += [Condition(pair) for pair in combinations(comparisons, 2)]

    patch_at, (scores, opponent_scores) = _patches(comparisons, goal)
    distinct: dict[bytes, tuple[Condition, Booleans]] = {}
    for condition in every:
        covered = condition.is_met({"score": scores, "opponent_score": opponent_scores})
        if covered.any():
            distinct.setdefault(covered.tobytes(), (condition, covered))
    choices, covers = zip(*distinct.values(), strict=True)
    return Conditions(list(choices), np.array(covers), patch_at)


def _patches(comparisons: list[str], goal: int) -> tuple[Integers, tuple[Integers, Integers]]:
    """Number the patch at each pair of scores, and pick one pair from each patch."""
    scores, opponent_scores = np.indices((goal, goal))
    results = np.zeros((goal, goal), np.int64)  # A bit for each comparison. There are 58 at most.
    for comparison in comparisons:
        is_met = is_true(comparison, {"score": scores, "opponent_score": opponent_scores})
        results = 2 * results + is_met
    _, firsts, patch_at = np.unique(results, return_index=True, return_inverse=True)
    return patch_at.reshape(goal, goal), np.divmod(firsts, goal)


def limits_for(rules: Rules, values: Collection[str]) -> list[int | None]:
    """List the turn totals worth holding at, in order, and lastly None for rolling on."""
    if "turn_total" not in values:
        return [None]
    roll = rules.roll
    gain = sum(points * chance for points, chance in roll.points.items())
    risk = roll.lose_turn + roll.lose_all
    totals = [total for total in possible_totals(rules)[1:] if total * risk <= BOLDEST * gain]
    spacing = len(totals) // MAX_LIMITS + 1
    return [*totals[spacing - 1 :: spacing], None]


def plans_holding_at(limit: int | None, rules: Rules) -> list[Plan]:
    """List, by score, the turn that a tip plays below the fixed lines, if it is not a last one."""
    goal, points = rules.goal, rules.roll.points
    totals = possible_totals(rules)
    enough = goal if limit is None else limit
    if has_ceiling(rules):  # Reaching the goal is a hold like any other.
        by_limit = {each: _holding_from(each, totals, points) for each in range(1, enough + 1)}
        return [by_limit[min(enough, goal - score)] for score in range(goal)]
    plan = _holding_from(enough, totals, points)
    return [plan.within(goal - score) for score in range(goal)]


def _holding_from(limit: int, totals: list[int], points: Collection[int]) -> Plan:
    lowest = limit - max(points)
    last_rolled_on = [total for total in totals if lowest <= total < limit]
    reached = {total + roll for total in last_rolled_on for roll in points}
    return Plan(tuple((total, 0.0) for total in sorted(reached) if total >= limit), finish=0)
