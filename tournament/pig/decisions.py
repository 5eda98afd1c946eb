"""A solvable strategy, written down: its plan for a turn at every pair of scores.

The scores may not tell all. The plans then come in two *layers*: between two players, one for each
seat. At a larger table, the second layer is for a turn after which nobody need move.
"""

import hashlib
import sys
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tournament.pig.rules import (
    Rules,
    end_of_game,
    has_last_turns,
    opponent_limit,
    possible_totals,
    seats_differ,
)

UNREACHED = 0  # The plan number at scores that the strategy can never face.


class Plan(NamedTuple):
    """How one turn is played. It rolls at every turn total that `holds` does not list.

    A hold at 0 is a pass. Under a ceiling, even the holds that are automatic are listed.
    """

    holds: tuple[tuple[int, float], ...]  # Ascending (turn total, chance of rolling below 1).
    finish: int  # The turn total that wins or passes the ceiling, or 0 if it never gets there.

    def within(self, room: int) -> "Plan":
        """Return the same plan for a score at which `room` points win the game."""
        holds = tuple((total, chance) for total, chance in self.holds if total < room)
        can_win = self.finish > 0 or len(holds) < len(self.holds)
        return Plan(holds, room if can_win else 0)


@dataclass(frozen=True, eq=False)
class Decisions:
    """Each distinct plan once, in flat arrays that are cheap to send, save and view in NumPy."""

    goal: int
    width: int  # The opponent's score is below this.
    index: "array[int]"  # The plan number at (layer * goal + score) * width + opponent_score.
    starts: "array[int]"  # Plan n's holds are entries starts[n] to starts[n + 1] of the next two.
    totals: "array[int]"
    chances: "array[float]"
    finishes: "array[int]"  # Each plan's `finish`.

    def plan(self, number: int) -> Plan:
        span = slice(self.starts[number], self.starts[number + 1])
        holds = tuple(zip(self.totals[span], self.chances[span], strict=True))
        return Plan(holds, self.finishes[number])

    @property
    def layers(self) -> int:
        return len(self.index) // (self.goal * self.width)

    def number_at(self, score: int, opponent_score: int, layer: int = 0) -> int:
        """Return the number of the plan at these scores, which may be UNREACHED."""
        row = layer % self.layers * self.goal + score
        return self.index[row * self.width + opponent_score]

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


PlanAt = Callable[[int, int], Plan]  # It takes the score and the opponent's.


def layers_needed(rules: Rules, sees_seat: bool) -> int:
    """Say in how many layers a strategy has to be asked."""
    if rules.players == 2:
        return 2 if sees_seat or seats_differ(rules) else 1
    return 2 if has_last_turns(rules) and rules.auto_hold else 1


def opponent_scores_in(rules: Rules, layer: int, *, everywhere: bool) -> list[int]:
    """List the opponent's scores against which a turn of this layer can be played."""
    never_has_last_turn = rules.players == 2 and seats_differ(rules) and layer == 0
    limit = rules.goal if never_has_last_turn else opponent_limit(rules)
    return list(range(limit)) if everywhere else possible_totals(rules, limit)


def unasked_holds_in(rules: Rules, layer: int) -> list[int]:
    """List, by the opponent's score, the score plus turn total from which a hold is automatic."""
    end = end_of_game(rules)
    scores = range(opponent_limit(rules))
    if rules.players > 2 and layer == 0:  # The next to move is short of the goal.
        return [end.holds_unasked_at(0, [0, score]) for score in scores]
    seat = rules.players - 1 if layer else 0
    return [end.holds_unasked_at(seat, [score]) for score in scores]


def write_down(rules: Rules, *layers: PlanAt, everywhere: bool = False) -> Decisions:
    """Collect the plan at each pair of scores that the strategy can face, or at every pair."""
    writer = _Writer(rules)
    indexes = [writer.index_of(plan_at, layer, everywhere) for layer, plan_at in enumerate(layers)]
    if indexes[0] == indexes[-1]:  # So that merely asking for the seat changes no digest.
        indexes = indexes[:1]
    for index in indexes:
        writer.decisions.index.extend(index)
    return writer.decisions


class _Writer:
    """Adds plans to some decisions, and keeps track of the scores that they lead to."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._numbers: dict[Plan, int] = {}
        # For each score that can be reached, the lowest that the opponent's can be by then.
        self._lowest_opponent: dict[int, int] = {}
        # They start with one empty plan, whose number is UNREACHED.
        self.decisions = Decisions(
            rules.goal,
            opponent_limit(rules),
            index=array("I"),
            starts=array("I", [0, 0]),
            totals=array("H"),
            chances=array("d"),
            finishes=array("H", [0]),
        )

    def index_of(self, plan_at: PlanAt, layer: int, everywhere: bool) -> "array[int]":
        """Add one layer's plans, and return its part of the index."""
        goal, width = self.decisions.goal, self.decisions.width
        opponent_scores = opponent_scores_in(self._rules, layer, everywhere=everywhere)
        self._lowest_opponent = dict.fromkeys(range(goal) if everywhere else [0], 0)
        index = array("I", [UNREACHED]) * (goal * width)
        for score in range(goal):
            if score not in self._lowest_opponent:
                continue
            previous_plan = None
            number = UNREACHED
            first = opponent_scores.index(self._lowest_opponent[score])
            for opponent_score in opponent_scores[first:]:
                plan = plan_at(score, opponent_score)
                if plan is not previous_plan:  # Neighbours often share one, and hashing it is slow.
                    previous_plan = plan
                    number = self._number_of(plan)
                    self._note_scores_reached(plan, score, opponent_score)
                index[score * width + opponent_score] = number
        return index

    def _number_of(self, plan: Plan) -> int:
        """Return the plan's number, adding it if it is new."""
        number = self._numbers.get(plan)
        if number is None:
            number = self._numbers[plan] = len(self.decisions.finishes)
            self.decisions.totals.extend(total for total, _ in plan.holds)
            self.decisions.chances.extend(chance for _, chance in plan.holds)
            self.decisions.starts.append(len(self.decisions.totals))
            self.decisions.finishes.append(plan.finish)
        return number

    def _note_scores_reached(self, plan: Plan, score: int, opponent_score: int) -> None:
        goal, lowest_opponent = self._rules.goal, self._lowest_opponent
        if opponent_score >= goal:  # No turn follows a last one.
            return
        lowest = 0 if self._rules.roll.lose_all else opponent_score
        for total, _ in plan.holds:
            if lowest < lowest_opponent.get(score + total, goal):
                lowest_opponent[score + total] = lowest
