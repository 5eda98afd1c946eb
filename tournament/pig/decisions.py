"""A solvable strategy, written down: its plan for a turn at every pair of scores."""

import hashlib
import sys
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tournament.pig.rules import Rules, possible_totals

UNREACHED = 0  # The plan number at scores that the strategy can never face.


class Plan(NamedTuple):
    """How one turn is played. It rolls at every turn total that `holds` does not list."""

    holds: tuple[tuple[int, float], ...]  # Ascending (turn total, chance of rolling below 1).
    finish: int  # The turn total that wins, or 0 if this plan always holds before that.

    def within(self, room: int) -> "Plan":
        """The same plan when `room` points win the game."""
        holds = tuple(hold for hold in self.holds if hold[0] < room)
        return Plan(holds, room if self.finish or holds != self.holds else 0)


@dataclass(frozen=True, eq=False)
class Decisions:
    """Each distinct plan once, in flat arrays that are cheap to send, save and view in NumPy."""

    goal: int
    index: "array[int]"  # The plan number at score * goal + opponent_score.
    starts: "array[int]"  # Plan n's holds are entries starts[n] to starts[n + 1] of the next two.
    totals: "array[int]"
    chances: "array[float]"
    finishes: "array[int]"

    def plan(self, number: int) -> Plan:
        span = slice(self.starts[number], self.starts[number + 1])
        holds = tuple(zip(self.totals[span], self.chances[span], strict=True))
        return Plan(holds, self.finishes[number])

    def number_at(self, score: int, opponent_score: int) -> int:
        return self.index[score * self.goal + opponent_score]

    @cached_property
    def digest(self) -> str:
        """Equal for two strategies that decide alike wherever they can be asked."""
        digest = hashlib.sha256()
        for part in (self.index, self.starts, self.totals, self.chances, self.finishes):
            if sys.byteorder == "big":
                part = part[:]
                part.byteswap()
            digest.update(part)
        return digest.hexdigest()


def write_down(
    rules: Rules, plan_at: Callable[[int, int], Plan], *, everywhere: bool = False
) -> Decisions:
    """Collect the plan at each pair of scores that the strategy can face, or at every pair."""
    goal = rules.goal
    scores = list(range(goal)) if everywhere else possible_totals(rules)
    # For each score that it can reach, the lowest that the opponent's can be by then.
    lowest_opponent = dict.fromkeys(scores if everywhere else [0], 0)
    decisions = Decisions(
        goal,
        index=array("I", [UNREACHED]) * goal**2,
        starts=array("I", [0, 0]),
        totals=array("H"),
        chances=array("d"),
        finishes=array("H", [0]),
    )
    numbers: dict[Plan, int] = {}
    for score in scores:
        if score not in lowest_opponent:
            continue
        previous, number = None, UNREACHED
        for opponent_score in scores[scores.index(lowest_opponent[score]) :]:
            plan = plan_at(score, opponent_score)
            if plan is not previous:
                previous = plan
                number = numbers.get(plan) or numbers.setdefault(plan, _append(decisions, plan))
                floor = 0 if rules.roll.lose_all else opponent_score
                for total, _ in plan.holds:
                    if floor < lowest_opponent.get(score + total, goal):
                        lowest_opponent[score + total] = floor
            decisions.index[score * goal + opponent_score] = number
    return decisions


def _append(decisions: Decisions, plan: Plan) -> int:
    decisions.totals.extend(total for total, _ in plan.holds)
    decisions.chances.extend(chance for _, chance in plan.holds)
    decisions.starts.append(len(decisions.totals))
    decisions.finishes.append(plan.finish)
    return len(decisions.finishes) - 1
