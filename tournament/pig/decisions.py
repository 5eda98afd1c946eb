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
        """Return the same plan for a score at which `room` points win the game."""
        holds = tuple((total, chance) for total, chance in self.holds if total < room)
        can_win = self.finish > 0 or len(holds) < len(self.holds)
        return Plan(holds, room if can_win else 0)


@dataclass(frozen=True, eq=False)
class Decisions:
    """Each distinct plan once, in flat arrays that are cheap to send, save and view in NumPy."""

    goal: int
    index: "array[int]"  # The plan number at score * goal + opponent_score.
    starts: "array[int]"  # Plan n's holds are entries starts[n] to starts[n + 1] of the next two.
    totals: "array[int]"
    chances: "array[float]"
    finishes: "array[int]"  # Each plan's `finish`.

    def plan(self, number: int) -> Plan:
        span = slice(self.starts[number], self.starts[number + 1])
        holds = tuple(zip(self.totals[span], self.chances[span], strict=True))
        return Plan(holds, self.finishes[number])

    def number_at(self, score: int, opponent_score: int) -> int:
        """Return the number of the plan at these scores, which may be UNREACHED."""
        return self.index[score * self.goal + opponent_score]

    @cached_property
    def digest(self) -> str:
        """A hash that is equal for two strategies that decide alike wherever they can be asked."""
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
    writer = _Writer(rules, starting_scores=scores if everywhere else [0])
    index = writer.decisions.index
    for score in scores:
        if score not in writer.lowest_opponent:
            continue
        previous_plan = None
        number = UNREACHED
        for opponent_score in scores[scores.index(writer.lowest_opponent[score]) :]:
            plan = plan_at(score, opponent_score)
            if plan is not previous_plan:  # Neighbours often share one, and hashing it is slow.
                previous_plan = plan
                number = writer.number_of(plan)
                writer.note_scores_reached(plan, score, opponent_score)
            index[score * goal + opponent_score] = number
    return writer.decisions


class _Writer:
    """Adds plans to some decisions, and keeps track of the scores that they lead to."""

    def __init__(self, rules: Rules, starting_scores: list[int]) -> None:
        self._rules = rules
        self._numbers: dict[Plan, int] = {}
        # For each score that can be reached, the lowest that the opponent's can be by then.
        self.lowest_opponent = dict.fromkeys(starting_scores, 0)
        # They start with one empty plan, whose number is UNREACHED.
        self.decisions = Decisions(
            rules.goal,
            index=array("I", [UNREACHED]) * rules.goal**2,
            starts=array("I", [0, 0]),
            totals=array("H"),
            chances=array("d"),
            finishes=array("H", [0]),
        )

    def number_of(self, plan: Plan) -> int:
        """Return the plan's number, adding it if it is new."""
        number = self._numbers.get(plan)
        if number is None:
            number = self._numbers[plan] = len(self.decisions.finishes)
            self.decisions.totals.extend(total for total, _ in plan.holds)
            self.decisions.chances.extend(chance for _, chance in plan.holds)
            self.decisions.starts.append(len(self.decisions.totals))
            self.decisions.finishes.append(plan.finish)
        return number

    def note_scores_reached(self, plan: Plan, score: int, opponent_score: int) -> None:
        goal, lowest_opponent = self._rules.goal, self.lowest_opponent
        lowest = 0 if self._rules.roll.lose_all else opponent_score
        for total, _ in plan.holds:
            if lowest < lowest_opponent.get(score + total, goal):
                lowest_opponent[score + total] = lowest
