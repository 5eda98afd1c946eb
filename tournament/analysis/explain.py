"""How far a strategy is from perfect, and which of its choices are to blame.

Against optimal play, each choice gives away a known amount: the chance to win after the better
choice, less that after the one made. Over a game, these add up to exactly 50% minus the win rate.
"""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np

from tournament.analysis.habits import (
    Habits,
    counts_in,
    habits_from_counts,
    habits_from_visits,
    watch,
)
from tournament.analysis.lookup import look_up
from tournament.analysis.showing import Shown, Summary, data_frame, rate_text
from tournament.engine.exact import exact_rates
from tournament.engine.mistakes import Mistake, by_situation, grouped
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.optimal import solve
from tournament.engine.player import LookupPlayer
from tournament.engine.regrets import regrets
from tournament.engine.shadows import Shadow
from tournament.engine.tabulated import Tabulated
from tournament.engine.visits import visits
from tournament.entrants.entrant import Live, Verdict
from tournament.entrants.examine import examine, optimal_play, required
from tournament.options.keywords import EntrantLike, Playing, options_from, with_keywords
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.runs.live import Watched
from tournament.runs.tallies import Tally, mistakes_in, tally
from tournament.runs.totals import live_margins
from tournament.support.text import counted

if TYPE_CHECKING:
    import pandas as pd

MAX_SENTENCES = 5
COLUMNS = ("when", "habit", "cost", "margin", "sentence", "turn_total", "score", "opponent_score")


@dataclass(frozen=True, eq=False)
class Explanation:
    win_rate: float  # Against optimal play, over both seats.
    margin: float
    habits: Habits
    mistakes: list[Mistake]
    costs: Floats  # At [EARLY or LATE, score, opponent_score].
    games: int = 0  # Played for the estimate; none if it is exact.
    draws: int = 0


@dataclass(frozen=True, eq=False, repr=False)
class Explained(Shown):
    name: str
    rules: Rules
    seed: int | None  # None if no games were played.
    found: Explanation

    @property
    def win_rate(self) -> float:
        return self.found.win_rate

    @property
    def margin(self) -> float:
        return self.found.margin

    @property
    def points_per_turn(self) -> float:
        return self.found.habits.points_per_turn

    @property
    def turns_per_game(self) -> float:
        return self.found.habits.turns_per_game

    @cached_property
    def mistakes(self) -> "pd.DataFrame":
        """Costliest first."""
        return data_frame(self.rows, COLUMNS)

    @property
    def rows(self) -> list[dict[str, object]]:
        return [
            dict(zip(COLUMNS, (*each[:4], each.sentence, *each.example), strict=True))
            for each in self.found.mistakes
        ]

    @property
    def title(self) -> str:
        games = self.found.games
        estimated = f", from {counted(games, 'game')}, seed {self.seed}" if games else ""
        return f"{self.rules}: {self.name} against optimal play{estimated}"

    @property
    def sentences(self) -> list[str]:
        shown, rest = self.found.mistakes[:MAX_SENTENCES], self.found.mistakes[MAX_SENTENCES:]
        others = f"All its other mistakes cost {100 * sum(m.cost for m in rest):.2f} points."
        return [mistake.sentence for mistake in shown] + [others] * bool(rest)

    def _summary(self) -> Summary:
        row = [rate_text(self.win_rate, self.margin), *(f"{n:,.2f}" for n in self.found.habits)]
        headers = ["Win rate", "Points per turn", "Its turns per game"]
        return Summary(self.title, headers, [row], self.sentences)


@with_keywords
def explain(
    entrant: EntrantLike,
    *,
    results: str | os.PathLike[str] | None = None,
    **keywords: Unpack[Playing],
) -> Explained:
    """Measure the entrant against optimal play, and say what its mistakes cost.

    The result has `win_rate`, `margin` and `mistakes`, a DataFrame. With `results`, a folder of
    saved runs, the entrant may be named as in the latest one's standings.
    """
    options = options_from(keywords, exact=True)
    with Pool(options.limits) as pool:
        folder = None if results is None else Path(results)
        chosen = look_up(entrant, options, pool, folder, "The entrant to explain")
        verdict = required(examine(chosen, options, pool), warn=True)
        if verdict.live:
            found = _estimate(verdict, verdict.live, options, pool)
            return Explained(verdict.name, options.rules, options.seed, found)
    assert verdict.tabulated
    return Explained(verdict.name, options.rules, None, explain_tables(verdict.tabulated))


def explain_tables(strategy: Tabulated) -> Explanation:
    rules, optimal = strategy.rules, solve(strategy.rules)
    turns = visits(strategy.turns, optimal.tabulated.turns, rules)
    costs, worst, worst_totals = regrets(optimal, strategy.decisions, turns)
    return Explanation(
        win_rate=sum(exact_rates(strategy.turns, optimal.tabulated.turns, rules)) / 2,
        margin=0.0,
        habits=habits_from_visits(strategy.turns, turns),
        mistakes=grouped(worst, worst_totals, by_situation(costs)),
        costs=costs,
    )


def _estimate(verdict: Verdict, live: Live, options: Options, pool: Pool) -> Explanation:
    """With optimal play as its shadow, what a strategy gains on that is what its mistakes cost."""
    rules, goal = options.rules, options.rules.goal
    perfect = Shadow(LookupPlayer.of(solve(rules).policy), rules)
    watched = replace(verdict, live=live._replace(shadow=perfect))

    def summarise(block: Watched) -> tuple[Integers, Tally]:
        return counts_in(block), tally(block, goal)

    sums, blocks = watch(watched, optimal_play(rules), summarise, options, pool, is_judged=True)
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
    )
