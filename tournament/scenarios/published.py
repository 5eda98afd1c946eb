"""Figures that others have published, each with the same figure from our engine."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tournament.engine.exact import exact_rates
from tournament.engine.optimal import best_response, solve
from tournament.engine.player import LookupPlayer
from tournament.engine.tabulate import tabulate
from tournament.engine.tabulated import Tabulated
from tournament.engine.turns import GAIN, LOWEST, POINTS, START
from tournament.entrants.examine import examine, required
from tournament.entrants.find import built_in
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.scenarios.race_odds import Race

SOURCES = {
    1: 'T. Neller and C. Presser, "Optimal Play of the Dice Game Pig", UMAP Journal 25(1), 2004.',
    2: 'T. Neller and C. Presser, "Practical Play of the Dice Game Pig", 2010, as others quote it.',
    3: 'T. Neller, "The Game of Pig", Nifty Assignments, 2010.',
    4: "F. Crocce and E. Mordecki, arXiv:1808.06707.",
    5: 'P. Winkler, "Puzzled: Tumbling Dice", Communications of the ACM, February 2013.',
    6: "OpenSpiel's value iteration.",
}

_GAP = "The gap is optimal play's wins minus its losses, over both seats."
_BEST_RESPONSE = (
    "The paper gives these as optimal play against hold-at-20, but they are the best response to "
    "it, which exploits its mistakes. The equilibrium strategy does not, and so wins less."
)
_HOLD_AT_20_TURN = {
    20: "0.099713",
    21: "0.094991",
    22: "0.074189",
    23: "0.054196",
    24: "0.035198",
    25: "0.017173",
}


class Figure(NamedTuple):
    what: str
    published: str  # As printed: 0.5306, 4.2%, 4/7 or >63%.
    source: int
    ours: float
    note: str = ""
    should_match: bool = True

    @property
    def _scale(self) -> int:
        return 100 if self.published.endswith("%") else 1

    @property
    def _decimals(self) -> int:
        return len(self.published.rstrip("%").partition(".")[2])

    @property
    def matches(self) -> bool:
        """Whether ours rounds to every digit that was printed."""
        number, ours = float(Fraction(self.published.strip(">%"))), self.ours * self._scale
        if self.published.startswith(">"):
            return number < ours < number + 1
        return abs(ours - number) <= (1e-12 if "/" in self.published else 0.5 * 10**-self._decimals)

    @property
    def ours_as_published(self) -> str:
        decimals = 8 if "/" in self.published else self._decimals + 2
        return f"{self.ours * self._scale:.{decimals}f}{'%' if self._scale > 1 else ''}"

    @property
    def verdict(self) -> str:
        return "matches" if self.matches else "MISMATCH" if self.should_match else "differs"


def _four_scoring_turns(rules: Rules) -> Tabulated:
    """It aims to win in four equal steps. Its score tells how many it has taken."""
    goal, scores = rules.goal, np.arange(rules.goal)[:, None]
    rolls = (goal - scores) // (4 - 4 * scores // goal) > scores.T
    player = LookupPlayer(scores.repeat(goal, axis=1), rolls.astype(np.float32))
    return Tabulated(tabulate(player, rules), rules)


def figures() -> list[Figure]:
    rules, names = Rules(), ("hold-at-20", "hold-at-25", "race-aware")
    options = Options(rules=rules)
    with Pool(options.limits) as pool:
        verdicts = [required(examine(built_in(n, options, pool), options, pool)) for n in names]
    twenty, twenty_five, race_aware = (each.tabulated for each in verdicts if each.tabulated)
    optimal, response = solve(rules), best_response(twenty.decisions, rules)
    first, second = exact_rates(optimal.tabulated.turns, twenty.turns, rules)

    def first_player(goal: int, variant: str = "pig") -> float:
        return float(solve(Rules(goal=goal, variant=variant)).moving[0, 0])

    def gap(strategy: Tabulated) -> float:
        return sum(exact_rates(optimal.tabulated.turns, strategy.turns, rules)) - 1

    return [
        Figure("Optimal play, first player", "0.5306", 1, first_player(100)),
        Figure("The same, to 10", "0.70942", 6, first_player(10)),
        Figure("The same, to 20", "0.61556", 6, first_player(20)),
        Figure("Piglet to 2, first player", "4/7", 1, first_player(2, "piglet")),
        Figure("Piglet to 3, first player", "6/11", 4, first_player(3, "piglet")),
        Figure(
            "hold-at-20 mirrored, first",
            "0.5347",
            3,
            exact_rates(twenty.turns, twenty.turns, rules)[0],
        ),
        Figure("Gap of hold-at-20", "8%", 2, gap(twenty), _GAP),
        Figure("Gap of hold-at-25", "4.2%", 2, gap(twenty_five), _GAP),
        Figure("Gap of four scoring turns", "3.3%", 2, gap(_four_scoring_turns(rules)), _GAP),
        Figure("Gap of race-aware", "0.9%", 2, gap(race_aware), _GAP),
        Figure(
            "Best vs hold-at-20, first", "58.74%", 1, float(response.moving[0, 0]), _BEST_RESPONSE
        ),
        Figure(
            "Best vs hold-at-20, second", "52.24%", 1, float(response.waiting[0, 0]), _BEST_RESPONSE
        ),
        Figure(
            "Optimal vs hold-at-20, first", "58.74%", 1, first, _BEST_RESPONSE, should_match=False
        ),
        Figure(
            "Optimal vs hold-at-20, second", "52.24%", 1, second, _BEST_RESPONSE, should_match=False
        ),
        *_one_turn(twenty),
        Figure("The race: Bob wins", ">63%", 5, float(1 - Race().exact_alice())),
    ]


def _one_turn(twenty: Tabulated) -> list[Figure]:
    table, plan = twenty.turns, twenty.decisions.number_at(0, 0)
    offset = int(table.spans[plan, START]) - int(table.spans[plan, LOWEST])
    return [
        Figure("A hold-at-20 turn banks 0", "0.624541", 3, float(1 - table.ends[plan, GAIN])),
        *(
            Figure(
                f"A hold-at-20 turn banks {points}", chance, 3, float(table.banks[offset + points])
            )
            for points, chance in _HOLD_AT_20_TURN.items()
        ),
        Figure("A hold-at-20 turn's mean", "8.141795", 3, float(table.ends[plan, POINTS])),
    ]
