"""`explain`: how far a strategy is from perfect, and which of its choices are to blame.

Against optimal play, each choice gives away a known amount: the chance to win after the better
choice, less that after the one made. Over a game, these add up to exactly 50% minus the win rate.
"""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Unpack

import numpy as np

from tournament.analysis.habits import (
    Counts,
    Habits,
    counts_in,
    habits_from_counts,
    habits_from_visits,
)
from tournament.analysis.lookup import keeping_sandbox, look_up
from tournament.analysis.showing import Shown, Summary, data_frame, rate_text
from tournament.engine.exact import exact_rates
from tournament.engine.mistakes import Mistake, by_situation, grouped
from tournament.engine.ndarrays import Floats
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
from tournament.records.latest import latest_run
from tournament.runs.against import play_live
from tournament.runs.live import Watched
from tournament.runs.sums import live_margins
from tournament.runs.tallies import Tally, mistakes_in, tally
from tournament.support.text import counted

if TYPE_CHECKING:
    import pandas as pd

MAX_SENTENCES = 5
COLUMNS = ("when", "habit", "cost", "margin", "sentence", "turn_total", "score", "opponent_score")


@dataclass(frozen=True, eq=False)
class Explanation:
    """The figures for one strategy against optimal play."""

    win_rate: float  # Against optimal play, over both seats.
    margin: float
    habits: Habits
    mistakes: list[Mistake]
    costs: Floats  # At [EARLY or LATE, score, opponent_score].
    games: int = 0  # Played for the estimate; none if it is exact.
    draws: int = 0


@dataclass(frozen=True, eq=False, repr=False)
class Explained(Shown):
    """What `explain` found, and about whom."""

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
        """The costliest come first."""
        return data_frame(self.rows, COLUMNS)

    @property
    def rows(self) -> list[dict[str, object]]:
        return [_record(mistake) for mistake in self.found.mistakes]

    @property
    def title(self) -> str:
        title = f"{self.rules}: {self.name} against optimal play"
        if self.found.games:
            title += f", from {counted(self.found.games, 'game')}, seed {self.seed}"
        return title

    @property
    def sentences(self) -> list[str]:
        """The costliest mistakes get a sentence each, and the rest share one."""
        sentences = [mistake.sentence for mistake in self.found.mistakes[:MAX_SENTENCES]]
        rest = self.found.mistakes[MAX_SENTENCES:]
        if rest:
            cost = sum(mistake.cost for mistake in rest)
            sentences.append(f"All its other mistakes cost {100 * cost:.2f} points.")
        return sentences

    def _summary(self) -> Summary:
        headers = ["Win rate", "Points per turn", "Its turns per game"]
        row = [
            rate_text(self.win_rate, self.margin),
            f"{self.points_per_turn:,.2f}",
            f"{self.turns_per_game:,.2f}",
        ]
        return Summary(self.title, headers, [row], self.sentences)


def _record(mistake: Mistake) -> dict[str, object]:
    return {
        "when": mistake.when,
        "habit": mistake.habit,
        "cost": mistake.cost,
        "margin": mistake.margin,
        "sentence": mistake.sentence,
        **mistake.example._asdict(),
    }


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
    folder = None if results is None else Path(results)
    return explain_entrant(entrant, folder, options_from(keywords))


def explain_entrant(typed: object, results: Path | None, options: Options) -> Explained:
    """Do the work of `explain`, for the function and for the command."""
    latest = latest_run(results) if results else None
    options = keeping_sandbox([typed], latest, replace(options, exact=True))
    with Pool(options.limits) as pool:
        entrant = look_up(typed, latest, options, pool, "The entrant to explain")
        verdict = required(examine(entrant, options, pool), warn=True)
        if verdict.live:
            estimate = _explain_live(verdict, verdict.live, options, pool)
            return Explained(verdict.name, options.rules, options.seed, estimate)
    assert verdict.tabulated
    return Explained(verdict.name, options.rules, None, explain_tables(verdict.tabulated))


def explain_tables(strategy: Tabulated) -> Explanation:
    """Explain a solvable strategy exactly, from how often it meets each pair of scores."""
    rules = strategy.rules
    optimal = solve(rules)
    turns = visits(strategy.turns, optimal.tabulated.turns, rules)
    costs, worst, worst_totals = regrets(optimal, strategy.decisions, turns)
    return Explanation(
        win_rate=sum(exact_rates(strategy.turns, optimal.tabulated.turns, rules)) / 2,
        margin=0.0,
        habits=habits_from_visits(strategy.turns, turns),
        mistakes=grouped(rules, worst, worst_totals, by_situation(costs, rules)),
        costs=_over_both_seats(costs, rules),
    )


def _over_both_seats(costs: Floats, rules: Rules) -> Floats:
    """Add up the rows that each seat may have of its own."""
    kinds, _, opponent_scores = costs.shape
    return np.asarray(costs.reshape(kinds, -1, rules.goal, opponent_scores).sum(axis=1))


class _BlockSummary(NamedTuple):
    counts: Counts
    mistakes: Tally


def _explain_live(verdict: Verdict, live: Live, options: Options, pool: Pool) -> Explanation:
    """Estimate a live strategy's mistakes from games against optimal play.

    Optimal play is made its shadow too, so what it loses beside that is what its mistakes cost.
    """
    rules = options.rules
    perfect = Shadow(LookupPlayer.of(solve(rules).policy), rules)
    judged = replace(verdict, live=live._replace(shadow=perfect))

    def summarise(block: Watched) -> _BlockSummary:
        return _BlockSummary(counts_in(block), tally(block, rules))

    sums, blocks = play_live(judged, optimal_play(rules), summarise, options, pool, is_judged=True)
    mistakes, costs = mistakes_in([block.mistakes for block in blocks], rules, live.dependence)
    games_in_each_seat = int(sums["games"])
    return Explanation(
        win_rate=float(np.clip(sums["scores"].mean() / games_in_each_seat, 0, 1)),
        margin=float(live_margins(sums, live.dependence)),
        habits=habits_from_counts([block.counts for block in blocks]),
        mistakes=mistakes,
        costs=_over_both_seats(costs, rules),
        games=2 * games_in_each_seat,
        draws=int(sums["stopped"].sum()),
    )
