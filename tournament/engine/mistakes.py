"""Groups the cost of a strategy's mistakes into a few plain sentences."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.regrets import EARLY, LATE
from tournament.pig.game import Position
from tournament.pig.rules import Rules, has_last_turns, opponent_limit, seats_differ

HABITS = {EARLY: "holds too early", LATE: "rolls too long"}

# The scores that divide the situations, as shares of the goal.
NEAR_THE_GOAL = 0.8
HALFWAY = 0.5
CLEAR_LEAD = 0.15


class Mistake(NamedTuple):
    """One bad habit, in one kind of situation."""

    when: str
    habit: str
    cost: float  # In win rate, as a fraction.
    margin: float
    example: Position  # The costliest single position.

    @property
    def points(self) -> str:
        """Its cost, in points of win rate."""
        points = 100 * self.cost
        decimals = _decimals_for(points)
        if not self.margin:
            return f"{points:.{decimals}f}"
        return f"{points:.{decimals}f} ± {100 * self.margin:.{max(decimals, 2)}f}"

    @property
    def advice(self) -> str:
        """A sentence that gives the example."""
        total, score, opponent_score = self.example
        made, right = ("holds", "roll") if self.habit == HABITS[EARLY] else ("rolls", "hold")
        return (
            f"For example, when its score is {score} and the opponent's is {opponent_score}, "
            f"it {made} on a turn total of {total}, where it should {right}."
        )

    @property
    def sentence(self) -> str:
        """The whole mistake in words, with its cost and its example."""
        cost = f"this costs {self.points} points of win rate"
        return f"When {self.when}, it {self.habit}: {cost}. {self.advice}"


def _decimals_for(points: float) -> int:
    """Choose enough decimals that a small cost does not look like none."""
    if points >= 0.95:
        return 1
    if points >= 0.0095:
        return 2
    return 4


class Situations(NamedTuple):
    descriptions: list[str]
    numbers: Integers  # Which description applies, laid out as `regrets.grid_of` has it.


@lru_cache(maxsize=4)
def situations(rules: Rules) -> Situations:
    """Divide the pairs of scores into a few situations. Each pair goes to the first that fits."""
    goal = rules.goal
    near = max(1, round(NEAR_THE_GOAL * goal))
    half = max(1, round(HALFWAY * goal))
    clear = max(1, round(CLEAR_LEAD * goal))
    score, opponent_score = np.indices((goal, opponent_limit(rules)))
    lead = score - opponent_score
    fits = {
        f"the opponent has {near} or more": opponent_score >= near,
        f"it alone has {near} or more": score >= near,
        f"both have {half} to {near - 1}": np.minimum(score, opponent_score) >= half,
        f"it has under {half} and trails by {clear} or more": lead <= -clear,
        f"the opponent has under {half} and trails by {clear} or more": lead >= clear,
        "the scores are close early on": np.full(lead.shape, True),
    }
    if has_last_turns(rules):
        fits = {"it has its last turn": opponent_score >= goal, **fits}
    numbers = np.argmax(list(fits.values()), axis=0)
    if not seats_differ(rules):
        return Situations(list(fits), numbers)
    by_seat = [f"it moves {seat} and {when}" for seat in ("first", "second") for when in fits]
    return Situations(by_seat, np.vstack([numbers, len(fits) + numbers]))


def by_situation(costs: Floats, rules: Rules) -> Floats:
    """Add up costs at [EARLY or LATE, score, opponent_score] to [EARLY or LATE, situation]."""
    descriptions, numbers = situations(rules)
    return np.array(
        [np.bincount(numbers.ravel(), of_kind.ravel(), len(descriptions)) for of_kind in costs]
    )


def grouped(
    rules: Rules,
    worst: Floats,
    worst_totals: Integers,
    costs: Floats,
    margins: Floats | None = None,
) -> list[Mistake]:
    """List the mistakes, costliest first.

    `worst` and `worst_totals` are as in `Regrets`. The `costs` and their `margins` are at
    [EARLY or LATE, situation].
    """
    descriptions, numbers = situations(rules)
    mistakes = []
    for kind, situation in np.argwhere(costs > 0).tolist():
        worst_here = np.where(numbers == situation, worst[kind], -1)
        row, opponent_score = divmod(int(worst_here.argmax()), numbers.shape[1])
        total = int(worst_totals[kind, row, opponent_score])
        mistake = Mistake(
            when=descriptions[situation],
            habit=HABITS[kind],
            cost=float(costs[kind, situation]),
            margin=0.0 if margins is None else float(margins[kind, situation]),
            example=Position(total, row % rules.goal, opponent_score),
        )
        mistakes.append(mistake)
    return sorted(mistakes, key=lambda mistake: -mistake.cost)
