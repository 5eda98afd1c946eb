"""How far a strategy is from perfect, and which of its choices are to blame.

Against optimal play, each choice gives away a known amount: the chance to win after the better
choice, less that after the one made. Over a game, these add up to exactly 50% minus the win rate.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tournament.analysis.habits import (
    Habits,
    counts_in,
    habits_from_counts,
    habits_from_visits,
    watch,
)
from tournament.analysis.lookup import look_up
from tournament.engine.compiling import Floats, Integers
from tournament.engine.exact import exact_rates
from tournament.engine.mistakes import Mistake, by_situation, grouped
from tournament.engine.optimal import solve
from tournament.engine.player import TablePlayer
from tournament.engine.regrets import regrets
from tournament.engine.shadows import Shadow
from tournament.engine.tables import Tables
from tournament.engine.visits import visits
from tournament.entrants.entrant import Live, Verdict
from tournament.entrants.examine import examine, optimal_play, required
from tournament.players.launcher import Launcher
from tournament.runs.live import Watched
from tournament.runs.options import Options
from tournament.runs.schedule import launcher_of, patience_of
from tournament.runs.tallies import Tally, mistakes_in, tally
from tournament.runs.totals import live_margins


@dataclass(frozen=True, eq=False)
class Explanation:
    win_rate: float  # Against optimal play, over both seats.
    margin: float
    habits: Habits
    mistakes: list[Mistake]
    costs: Floats  # At [EARLY or LATE, score, opponent_score].
    games: int = 0  # Played for the estimate; none if it is exact.
    draws: int = 0
    name: str = ""


def explain(typed: object, options: Options, results: Path | None = None) -> Explanation:
    options = replace(options, exact=True)
    with launcher_of(options) as launcher:
        entrant = look_up(typed, launcher, results, "The entrant to explain")
        verdict = required(examine(entrant, launcher, patience_of(options)), warn=True)
        if verdict.live:
            return _estimate(verdict, verdict.live, launcher, options)
    assert verdict.tables
    return replace(explain_tables(verdict.tables), name=verdict.name)


def explain_tables(strategy: Tables) -> Explanation:
    rules, optimal = strategy.rules, solve(strategy.rules)
    turns = visits(strategy.turns, optimal.tables.turns, rules)
    costs, worst, worst_totals = regrets(optimal, strategy.decisions, turns)
    return Explanation(
        win_rate=sum(exact_rates(strategy.turns, optimal.tables.turns, rules)) / 2,
        margin=0.0,
        habits=habits_from_visits(strategy.turns, turns),
        mistakes=grouped(worst, worst_totals, by_situation(costs)),
        costs=costs,
    )


def _estimate(verdict: Verdict, live: Live, launcher: Launcher, options: Options) -> Explanation:
    """With optimal play as its shadow, what a strategy gains on that is what its mistakes cost."""
    rules, goal = options.rules, options.rules.goal
    perfect = Shadow(TablePlayer.of(solve(rules).policy), rules)
    watched = replace(verdict, live=live._replace(shadow=perfect))

    def summarise(block: Watched) -> tuple[Integers, Tally]:
        return counts_in(block), tally(block, goal)

    sums, blocks = watch(watched, optimal_play(rules), summarise, launcher, options, is_judged=True)
    counts, tallies = zip(*blocks, strict=True)
    mistakes, costs = mistakes_in(tallies, goal, live.dependence)
    pairs = int(sums["games"])
    return Explanation(
        win_rate=float(np.clip(sums["scores"].mean() / pairs, 0, 1)),
        margin=float(live_margins(sums, live.dependence)),
        habits=habits_from_counts(list(counts)),
        mistakes=mistakes,
        costs=costs,
        games=2 * pairs,
        draws=int(sums["draws"].sum()),
        name=verdict.name,
    )
