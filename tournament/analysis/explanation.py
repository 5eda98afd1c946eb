"""How far a strategy is from the best play against one rival, and which choices are to blame.

Each choice gives away a known amount: the chance to win after the better choice, less that after
the one made. Over a game, these add up to exactly the best win rate minus the strategy's own.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tournament.analysis.habits import (
    Counts,
    Habits,
    counts_in,
    habits_from_counts,
    habits_from_visits,
)
from tournament.engine.exact import exact_rates
from tournament.engine.mistakes import Mistake, by_situation, grouped, in_full
from tournament.engine.ndarrays import Floats
from tournament.engine.optimal import Solution, solve
from tournament.engine.player import LookupPlayer
from tournament.engine.regrets import regrets
from tournament.engine.shadows import Shadow
from tournament.engine.tabulated import Tabulated
from tournament.engine.visits import visits
from tournament.entrants.entrant import Live, Verdict
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.runs.against import play_live
from tournament.runs.live import Watched
from tournament.runs.sums import live_margins
from tournament.runs.tallies import Tally, mistakes_in, tally


@dataclass(frozen=True, eq=False)
class Explanation:
    """The figures for one strategy against one solvable rival."""

    win_rate: float  # Over both seats.
    margin: float
    best_win_rate: float  # That of the best play against this rival.
    habits: Habits
    mistakes: list[Mistake]
    costs: Floats  # At [EARLY or LATE, score, opponent_score].
    games: int = 0  # Played for the estimate; none if it is exact.
    draws: int = 0


def explanation_of(
    verdict: Verdict, rival: Verdict, best: Solution, options: Options, pool: Pool
) -> Explanation:
    """Compare a strategy with the `best` play against a solvable rival."""
    if verdict.live:
        return _explain_live(verdict, verdict.live, rival, best, options, pool)
    assert verdict.tabulated and rival.tabulated
    return _explain_exactly(verdict.tabulated, rival.tabulated, best)


def explain_tables(strategy: Tabulated) -> Explanation:
    """Explain a solvable strategy against optimal play."""
    optimal = solve(strategy.rules)
    return _explain_exactly(strategy, optimal.tabulated, optimal)


def _explain_exactly(strategy: Tabulated, rival: Tabulated, best: Solution) -> Explanation:
    """Explain a solvable strategy by how often it meets each pair of scores."""
    rules = strategy.rules
    turns = visits(strategy.turns, rival.turns, rules)
    costs, worst, worst_totals = regrets(best, strategy.decisions, turns)
    mistakes = grouped(rules, worst, worst_totals, by_situation(costs, rules))
    return Explanation(
        win_rate=sum(exact_rates(strategy.turns, rival.turns, rules)) / 2,
        margin=0.0,
        best_win_rate=(best.first + best.second) / 2,
        habits=habits_from_visits(strategy.turns, turns),
        mistakes=in_full(mistakes, best.policy),
        costs=_over_both_seats(costs, rules),
    )


def _over_both_seats(costs: Floats, rules: Rules) -> Floats:
    """Add up the rows that each seat may have of its own."""
    kinds, _, opponent_scores = costs.shape
    return np.asarray(costs.reshape(kinds, -1, rules.goal, opponent_scores).sum(axis=1))


class _BlockSummary(NamedTuple):
    counts: Counts
    mistakes: Tally


def _explain_live(
    verdict: Verdict, live: Live, rival: Verdict, best: Solution, options: Options, pool: Pool
) -> Explanation:
    """Estimate a live strategy's mistakes from games against the rival.

    The best play is made its shadow too, so what it loses beside that is what its mistakes cost.
    """
    rules = options.rules
    perfect = Shadow(LookupPlayer.of(best.policy), rules)
    judged = replace(verdict, live=live._replace(shadow=perfect))

    def summarise(block: Watched) -> _BlockSummary:
        return _BlockSummary(counts_in(block), tally(block, rules))

    sums, blocks = play_live(judged, rival, summarise, options, pool, judged_by=best)
    mistakes, costs = mistakes_in([block.mistakes for block in blocks], rules, live.dependence)
    games_in_each_seat = int(sums["games"])
    return Explanation(
        win_rate=float(np.clip(sums["scores"].mean() / games_in_each_seat, 0, 1)),
        margin=float(live_margins(sums, live.dependence)),
        best_win_rate=(best.first + best.second) / 2,
        habits=habits_from_counts([block.counts for block in blocks]),
        mistakes=in_full(mistakes, best.policy),
        costs=_over_both_seats(costs, rules),
        games=2 * games_in_each_seat,
        draws=int(sums["stopped"].sum()),
    )
