"""Figures that others have published, each with the same figure from our engine."""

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
from tournament.scenarios.figures import Figure
from tournament.scenarios.race_odds import Race

_RULES = Rules()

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


def published_figures() -> list[Figure]:
    """Work out every figure afresh."""
    options = Options(rules=_RULES, exact=True)
    with Pool(options.limits) as pool:
        twenty = _built_in("hold-at-20", options, pool)
        twenty_five = _built_in("hold-at-25", options, pool)
        race_aware = _built_in("race-aware", options, pool)
    mirrored, _ = exact_rates(twenty.turns, twenty.turns, _RULES)
    return [
        Figure("Optimal play, first player", "0.5306", 1, _first_player(100)),
        Figure("The same, to 10", "0.70942", 6, _first_player(10)),
        Figure("The same, to 20", "0.61556", 6, _first_player(20)),
        Figure("Piglet to 2, first player", "4/7", 1, _first_player(2, "piglet")),
        Figure("Piglet to 3, first player", "6/11", 4, _first_player(3, "piglet")),
        Figure("hold-at-20 mirrored, first", "0.5347", 3, mirrored),
        Figure("Gap of hold-at-20", "8%", 2, _gap(twenty), _GAP),
        Figure("Gap of hold-at-25", "4.2%", 2, _gap(twenty_five), _GAP),
        Figure("Gap of four scoring turns", "3.3%", 2, _gap(_four_scoring_turns()), _GAP),
        Figure("Gap of race-aware", "0.9%", 2, _gap(race_aware), _GAP),
        *_against_hold_at_20(twenty),
        *_one_turn_of_hold_at_20(twenty),
        Figure("The race: Bob wins", ">63%", 5, float(1 - Race().exact_alice())),
    ]


def _built_in(name: str, options: Options, pool: Pool) -> Tabulated:
    verdict = required(examine(built_in(name, options, pool), options, pool))
    assert verdict.tabulated
    return verdict.tabulated


def _first_player(goal: int, variant: str = "pig") -> float:
    """Return the first player's chance to win, when both play optimally."""
    return solve(Rules(goal=goal, variant=variant)).first


def _optimal_against(strategy: Tabulated) -> tuple[float, float]:
    """Return optimal play's chances against a strategy, moving first and moving second."""
    return exact_rates(solve(_RULES).tabulated.turns, strategy.turns, _RULES)


def _gap(strategy: Tabulated) -> float:
    return sum(_optimal_against(strategy)) - 1


def _four_scoring_turns() -> Tabulated:
    """Write down the strategy that aims to win in four equal steps."""
    goal = _RULES.goal
    scores = np.arange(goal)[:, None]
    turn_totals = np.arange(goal)[None, :]
    steps_left = 4 - 4 * scores // goal  # Its score tells how many it has taken.
    rolls = turn_totals < (goal - scores) // steps_left
    # It has a row of choices for each score of its own, whatever the opponent's.
    player = LookupPlayer(scores.repeat(goal, axis=1), rolls.astype(np.float32))
    return Tabulated(tabulate(player, _RULES), _RULES)


def _against_hold_at_20(twenty: Tabulated) -> list[Figure]:
    response = best_response(twenty.decisions, _RULES)
    best_first = response.first
    best_second = response.second
    first, second = _optimal_against(twenty)
    note = _BEST_RESPONSE
    return [
        Figure("Best vs hold-at-20, first", "58.74%", 1, best_first, note),
        Figure("Best vs hold-at-20, second", "52.24%", 1, best_second, note),
        Figure("Optimal vs hold-at-20, first", "58.74%", 1, first, note, should_match=False),
        Figure("Optimal vs hold-at-20, second", "52.24%", 1, second, note, should_match=False),
    ]


def _one_turn_of_hold_at_20(twenty: Tabulated) -> list[Figure]:
    table = twenty.turns
    plan = twenty.decisions.number_at(0, 0)
    start = int(table.spans[plan, START])
    lowest = int(table.spans[plan, LOWEST])
    figures = [
        Figure("A hold-at-20 turn banks 0", "0.624541", 3, float(1 - table.ends[plan, GAIN]))
    ]
    for points, published in _HOLD_AT_20_TURN.items():
        chance = float(table.banks[start + points - lowest])
        figures.append(Figure(f"A hold-at-20 turn banks {points}", published, 3, chance))
    mean = float(table.ends[plan, POINTS])
    return [*figures, Figure("A hold-at-20 turn's mean", "8.141795", 3, mean)]
