"""How far a strategy is from perfect, and which of its choices are to blame.

Against optimal play, each choice gives away a known amount: the chance to win after the better
choice, less that after the one made. Over a game, these add up to exactly 50% minus the win rate.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from tournament.analysis.habits import Habits, habits_from_traces, habits_from_visits, watch
from tournament.analysis.mistakes import Mistake, by_situation, grouped, situations
from tournament.engine.compiling import Floats
from tournament.engine.exact import exact_rates
from tournament.engine.margins import margin_of_mean, margin_of_rate
from tournament.engine.optimal import solve
from tournament.engine.regrets import EARLY, LATE, NEGLIGIBLE, choice_values, regrets
from tournament.engine.visits import visits
from tournament.entrants.entrant import Entrant, Solvable
from tournament.entrants.venue import Venue
from tournament.pig.rules import Rules
from tournament.players.messages import Trace


@dataclass(frozen=True, eq=False)
class Explanation:
    win_rate: float  # Against optimal play, over both seats.
    margin: float
    habits: Habits
    mistakes: list[Mistake]
    costs: Floats  # At [EARLY or LATE, score, opponent_score].
    games: int = 0  # Played for the estimate; none if it is exact.
    draws: int = 0


def explain(entrant: Entrant, venue: Venue) -> Explanation:
    if entrant.solvable:
        return explain_solvable(entrant.solvable)
    rules = venue.settings.rules
    return _estimate(watch(entrant, Solvable(solve(rules).decisions, rules), venue), rules)


def explain_solvable(strategy: Solvable) -> Explanation:
    rules, optimal = strategy.rules, solve(strategy.rules)
    turns = visits(strategy.table, optimal.table, rules)
    costs, worst, worst_totals = regrets(optimal, strategy.decisions, turns)
    return Explanation(
        win_rate=sum(exact_rates(strategy.table, optimal.table, rules)) / 2,
        margin=0.0,
        habits=habits_from_visits(strategy.table, turns),
        mistakes=grouped(worst, worst_totals, by_situation(costs)[None]),
        costs=costs,
    )


def _estimate(traces: list[Trace], rules: Rules) -> Explanation:
    """Adding up what was given away is far more precise than counting the games that were won."""
    values = cache(partial(choice_values, solve(rules)))
    descriptions, situation = situations(rules.goal)
    samples = np.zeros((len(traces), 2, len(descriptions)))
    lost: Counter[tuple[int, int, int, int]] = Counter()
    for sample, trace in zip(samples, traces, strict=True):
        for (total, score, opponent_score, rolled), count in trace.choices.items():
            rolling, holding = values(score, opponent_score)
            regret = (holding[total] - rolling[total]) * (1 if rolled else -1)
            if regret > NEGLIGIBLE:
                kind, cost = LATE if rolled else EARLY, regret * count / trace.games
                sample[kind, situation[score, opponent_score]] += cost
                lost[kind, score, opponent_score, total] += cost / len(traces)
    costs, worst = np.zeros((2, 2, rules.goal, rules.goal))
    worst_totals = np.zeros(costs.shape, np.int64)
    for (*place, total), cost in reversed(lost.most_common()):
        costs[*place] += cost
        worst[*place], worst_totals[*place] = cost, total
    games, draws = sum(t.games for t in traces), sum(t.draws for t in traces)
    given_away = samples.sum(axis=(1, 2))
    # A mistake too rare to be seen may still exist: the "rule of three" bounds how often.
    win_rate, margin = 0.5 - given_away.mean(), max(float(margin_of_mean(given_away)), 1.5 / games)
    if draws or win_rate < 0:  # Games that were cut short did not show all of their mistakes.
        wins = sum(t.wins for t in traces) + draws / 2
        win_rate, margin = wins / games, float(margin_of_rate(wins, games))
    mistakes = grouped(worst, worst_totals, samples)
    return Explanation(
        float(win_rate), margin, habits_from_traces(traces), mistakes, costs, games, draws
    )
