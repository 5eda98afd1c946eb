"""Groups the cost of a strategy's mistakes into a few plain sentences."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.regrets import EARLY, LATE
from tournament.pig.game import Position

HABITS = {EARLY: "holds too early", LATE: "rolls too long"}


class Mistake(NamedTuple):
    when: str
    habit: str
    cost: float  # In win rate, as a fraction.
    margin: float
    example: Position  # The costliest single position.

    @property
    def points(self) -> str:
        """Its cost, in points of win rate."""
        points = 100 * self.cost
        decimals = 1 if points >= 0.95 else 2 if points >= 0.0095 else 4
        margin = f" ± {100 * self.margin:.{max(decimals, 2)}f}" if self.margin else ""
        return f"{points:.{decimals}f}{margin}"

    @property
    def advice(self) -> str:
        total, score, opponent_score = self.example
        made, right = ("holds", "roll") if self.habit == HABITS[EARLY] else ("rolls", "hold")
        return (
            f"For example, when its score is {score} and the opponent's is {opponent_score}, "
            f"it {made} on a turn total of {total}, where it should {right}."
        )

    @property
    def sentence(self) -> str:
        cost = f"this costs {self.points} points of win rate"
        return f"When {self.when}, it {self.habit}: {cost}. {self.advice}"


@lru_cache(maxsize=4)
def situations(goal: int) -> tuple[list[str], Integers]:
    """Six descriptions, and the first of them that applies at [score, opponent_score]."""
    near, half, lead = (max(1, round(share * goal)) for share in (0.8, 0.5, 0.15))
    score, opponent_score = np.indices((goal, goal))
    tests = {
        f"the opponent has {near} or more": opponent_score >= near,
        f"it alone has {near} or more": score >= near,
        f"both have {half} to {near - 1}": np.minimum(score, opponent_score) >= half,
        f"it has under {half} and trails by {lead} or more": opponent_score - score >= lead,
        f"the opponent has under {half} and trails by {lead} or more": score - opponent_score
        >= lead,
        "the scores are close early on": score >= 0,
    }
    return list(tests), np.argmax(list(tests.values()), axis=0)


def grouped(
    worst: Floats, worst_totals: Integers, costs: Floats, margins: Floats | None = None
) -> list[Mistake]:
    """Costliest first. The `costs` and their `margins` are at [EARLY or LATE, situation]."""
    descriptions, situation = situations(worst.shape[1])
    margins = np.zeros_like(costs) if margins is None else margins
    mistakes = []
    for kind, number in np.argwhere(costs > 0).tolist():
        within = np.where(situation == number, worst[kind], -1)
        score, opponent_score = divmod(int(within.argmax()), len(within))
        example = Position(int(worst_totals[kind, score, opponent_score]), score, opponent_score)
        cost, margin = float(costs[kind, number]), float(margins[kind, number])
        mistakes.append(Mistake(descriptions[number], HABITS[kind], cost, margin, example))
    return sorted(mistakes, key=lambda mistake: -mistake.cost)


def by_situation(costs: Floats) -> Floats:
    """Costs at [kind, score, opponent_score], summed to [kind, situation]."""
    descriptions, situation = situations(costs.shape[1])
    return np.array([np.bincount(situation.ravel(), c.ravel(), len(descriptions)) for c in costs])
