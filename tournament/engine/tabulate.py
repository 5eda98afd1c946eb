"""Writes down a player's decisions, asking only about the positions that it can reach.

Scores are taken in *waves*: first 0, then those that it can bank from there, and so on. The turns
at all the scores of a wave are followed together, by walk.py, so that questions come in batches.
"""

from collections.abc import Collection
from functools import cache

import numpy as np

from tournament.engine.ndarrays import Integers
from tournament.engine.player import Askable, LookupPlayer, RememberingPlayer
from tournament.engine.walk import Transcript, Walk, plan_from
from tournament.pig.decisions import (
    Decisions,
    Plan,
    PlanAt,
    layers_needed,
    opponent_scores_in,
    unasked_holds_in,
    write_down,
)
from tournament.pig.rules import Rules, has_ceiling, opponent_limit, total_limit

MAX_QUESTIONS = 150_000_000
MAX_HOLDS = 1_500_000  # In all distinct plans together.
MAX_PADDED_HOLDS = 8_000_000  # The simulator gives every plan the room of the widest.
POSITIONS_PER_WALK = 2**22

BOTH_SCORES = ("score", "opponent_score")
UNPLANNED = -1


class TooLarge(Exception):
    """The table would pass one of the limits above."""


def tabulate(
    player: Askable,
    rules: Rules,
    arguments: Collection[str] = BOTH_SCORES,
    *,
    everywhere: bool = False,
) -> Decisions:
    """Find the player's plan at each pair of scores that it can face, or at every pair.

    It is asked only along the `arguments` that it names. Any other is held at 0.
    """
    sees_seat = "seat" in arguments
    if isinstance(player, LookupPlayer):
        sees_seat = player.seat_offset > 0
    elif has_ceiling(rules) and not set(BOTH_SCORES).issubset(arguments):
        player = RememberingPlayer(player, arguments)
    layers = []
    for layer in range(layers_needed(rules, sees_seat)):
        planner = _Planner(player, rules, arguments, layer, everywhere)
        planner.plan_all()
        layers.append(planner.plans())
    return write_down(rules, *layers, everywhere=everywhere)


def _kinds_of_ending(rules: Rules, layer: int) -> Integers:
    """Number the opponent's scores. Two share a number if the rules end a turn alike at both."""
    numbers: dict[tuple[bool, int], int] = {}
    endings = [
        (opponent_score >= rules.goal, holds_at)
        for opponent_score, holds_at in enumerate(unasked_holds_in(rules, layer))
    ]
    return np.array([numbers.setdefault(ending, len(numbers)) for ending in endings])


class _Planner:
    """Fills a grid with plan numbers. A *cell* is a flat index of [score, opponent_score] in it."""

    def __init__(
        self,
        player: Askable,
        rules: Rules,
        arguments: Collection[str],
        layer: int,
        everywhere: bool,
    ) -> None:
        goal = rules.goal
        self._player = player
        self._rules = rules
        self._layer = layer
        # Under a ceiling, the rules make a turn depend on both scores, even if the player does not.
        self._sees_score = "score" in arguments or has_ceiling(rules)
        self._sees_opponent = "opponent_score" in arguments or has_ceiling(rules)
        self._ignores_opponent = "opponent_score" not in arguments
        self._counts_rolls = "rolls" in arguments

        self._height = goal if self._sees_score else 1
        self._width = opponent_limit(rules) if self._sees_opponent else 1
        self._grid = np.full((self._height, self._width), UNPLANNED)
        opponent_scores = np.arange(self._width)
        possible_scores = opponent_scores_in(rules, layer, everywhere=everywhere)
        self._opponent_can_have = np.isin(opponent_scores, possible_scores)
        # For each score, the lowest that the opponent's can be by then, or the limit if unreached.
        self._lowest_opponent = np.full(goal, 0 if everywhere else opponent_limit(rules))
        self._lowest_opponent[0] = 0

        self._kind_of_ending = _kinds_of_ending(rules, layer)

        self._plans: list[Plan] = []
        self._numbers: dict[Transcript, int] = {}
        self._questions = 0
        self._holds = 0
        self._widest_plan = 0

    def plan_all(self) -> None:
        """Plan one wave after another, until no new scores are reached."""
        while len(wave := self._unplanned_cells()):
            _, firsts, kind_of_cell = np.unique(
                self._kinds(wave), return_index=True, return_inverse=True
            )
            one_of_each_kind = wave[firsts]
            self._plan(one_of_each_kind)
            self._grid.flat[wave] = self._grid.flat[one_of_each_kind][kind_of_cell]

    def plans(self) -> PlanAt:
        """Spread the plans over both scores, even those that the player does not look at."""
        goal, plans = self._rules.goal, self._plans
        numbers: list[list[int]] = self._grid.tolist()
        sees_score, sees_opponent = self._sees_score, self._sees_opponent

        @cache
        def moved_up(number: int, score: int) -> Plan:
            return plans[number].within(goal - score)

        def plan_at(score: int, opponent_score: int) -> Plan:
            column = opponent_score if sees_opponent else 0
            if sees_score:
                return plans[numbers[score][column]]
            return moved_up(numbers[0][column], score)

        return plan_at

    def _unplanned_cells(self) -> Integers:
        can_face = np.arange(self._width) >= self._lowest_opponent[: self._height, None]
        return np.flatnonzero(can_face & self._opponent_can_have & (self._grid == UNPLANNED))

    def _kinds(self, cells: Integers) -> Integers:
        """Give each cell a number, which is shared only by cells known to have the same plan."""
        player = self._player
        scores, opponent_scores = np.divmod(cells, self._width)
        if isinstance(player, LookupPlayer):
            rows = player.row_at[self._layer * player.seat_offset + scores, opponent_scores]
            kinds = scores * len(player.chances) + rows
        elif self._ignores_opponent:
            kinds = scores
        else:
            return cells
        return np.asarray(kinds * self._width + self._kind_of_ending[opponent_scores])

    def _plan(self, cells: Integers) -> None:
        """Plan these cells, a walk at a time, and give up early if the rest would be too many."""
        cells_per_walk = POSITIONS_PER_WALK // total_limit(self._rules)
        for start in range(0, len(cells), cells_per_walk):
            batch = cells[start : start + cells_per_walk]
            walk = self._walk(batch)
            self._note_scores_reached(walk)
            self._grid.flat[batch] = self._plan_numbers(walk.transcripts())
            cells_left = len(cells) - start - len(batch)
            # Later cells have higher scores, so on average their turns are half as long.
            self._check_size(questions_to_come=walk.questions / len(batch) * cells_left / 2)

    def _walk(self, cells: Integers) -> Walk:
        """Follow the turn at each of these cells to its end."""
        scores, opponent_scores = np.divmod(cells, self._width)
        walk = Walk(
            self._player, self._rules, scores, opponent_scores, self._counts_rolls, self._layer
        )
        while not walk.is_finished:
            walk.roll_again()
            self._check_size(questions_to_come=walk.questions, holds_in_hand=walk.hold_count)
        self._questions += walk.questions
        return walk

    def _note_scores_reached(self, walk: Walk) -> None:
        scores, opponent_scores = walk.scores_after_holding()
        moves_again = np.maximum(scores, opponent_scores) < self._rules.goal
        scores, opponent_scores = scores[moves_again], opponent_scores[moves_again]
        if self._rules.roll.lose_all:  # The opponent may go back to 0 at any time.
            opponent_scores = np.zeros_like(opponent_scores)
        np.minimum.at(self._lowest_opponent, scores, opponent_scores)

    def _plan_numbers(self, transcripts: list[Transcript]) -> list[int]:
        for transcript in dict.fromkeys(transcripts):
            if transcript not in self._numbers:
                self._keep(transcript)
        return [self._numbers[transcript] for transcript in transcripts]

    def _keep(self, transcript: Transcript) -> None:
        plan = plan_from(transcript, self._rules, self._counts_rolls)
        self._numbers[transcript] = len(self._plans)
        self._plans.append(plan)
        self._holds += len(plan.holds)
        self._widest_plan = max(self._widest_plan, len(plan.holds))

    def _check_size(self, questions_to_come: float, holds_in_hand: int = 0) -> None:
        if isinstance(self._player, LookupPlayer):  # It is the engine's own, and is needed whole.
            return
        padded_holds = len(self._plans) * self._widest_plan
        if (
            self._questions + questions_to_come > MAX_QUESTIONS
            or self._holds > MAX_HOLDS
            or max(padded_holds, holds_in_hand) > MAX_PADDED_HOLDS
        ):
            raise TooLarge
