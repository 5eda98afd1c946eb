"""Tells a player from a written-down strategy at a few scores, without tabulating the player."""

from collections.abc import Collection
from itertools import product

import numpy as np

from tournament.engine.player import Askable
from tournament.engine.walk import Walk, plan_from
from tournament.pig.decisions import UNREACHED, Decisions, Plan, layers_needed, opponent_scores_in
from tournament.pig.rules import Rules, possible_totals

SPOTS_PER_SCORE = 5


class SpotCheck:
    """The plans that `tabulate` would find for one player, at a few pairs of scores."""

    def __init__(self, player: Askable, rules: Rules, arguments: Collection[str]) -> None:
        self._plans: dict[tuple[int, int, int], Plan] = {}  # By score, opponent's score and layer.
        counts_rolls = "rolls" in arguments
        for layer in range(layers_needed(rules, sees_seat="seat" in arguments)):
            opponent_can_have = opponent_scores_in(rules, layer, everywhere=False)
            spots = list(product(_spread(possible_totals(rules)), _spread(opponent_can_have)))
            scores, opponent_scores = np.transpose(spots)
            walk = Walk(player, rules, scores, opponent_scores, counts_rolls, layer)
            while not walk.is_finished:
                walk.roll_again()
            for spot, transcript in zip(spots, walk.transcripts(), strict=True):
                self._plans[*spot, layer] = plan_from(transcript, rules, counts_rolls)

    def rules_out(self, decisions: Decisions) -> bool:
        """Say whether these are sure not to be the player's decisions."""
        for spot, plan in self._plans.items():
            number = decisions.number_at(*spot)
            if number != UNREACHED and decisions.plan(number) != plan:
                return True
        return False


def _spread(scores: list[int]) -> list[int]:
    """Pick a few that are evenly spaced, from the first to the last."""
    places = np.linspace(0, len(scores) - 1, SPOTS_PER_SCORE, dtype=int)
    return [scores[place] for place in places]
