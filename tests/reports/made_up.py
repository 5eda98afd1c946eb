"""Runs that are put together by hand, with no process started. Their exact rates are real."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np

from tournament import Results, Rules
from tournament.engine.arrays import decisions_in
from tournament.engine.exact import exact_rates
from tournament.engine.optimal import solve
from tournament.engine.turns import turn_table
from tournament.entrants.notices import Rejection
from tournament.messages.message import Worded
from tournament.records.frames import frame_of
from tournament.records.rows import Pairing, SavedEntrant, Standing, TableResult
from tournament.records.saving import save

NASTY = "=</script><img src=x onerror=\"document.title='hacked'\">|\n\x1b[31m'é$^$"


def holding_at(limit):
    def decisions(rules):
        _, _, turn_total = np.indices((rules.goal, rules.goal, rules.goal))
        return decisions_in(turn_total < limit, rules)

    return decisions


def rolling_with(chance):
    return lambda rules: decisions_in(np.full((rules.goal,) * 3, chance), rules)


def optimal(rules):
    return solve(rules).tabulated.decisions


def crowd_of(size, baseline=None):
    """Entrants that all play differently, and all make mistakes."""
    strategies = {f"a-rather-long-name-{n}": rolling_with(n / size) for n in range(size)}
    return solved_run(strategies, goal=20, baseline=baseline)


def at_tables(run, players):
    """The same standings, as if they came from every table of more players."""
    tables = [
        TableResult(list(names), players, [1 / players] * players, [0.0] * players)
        for names in combinations(run.standings.name, players)
    ]
    return replace(
        run,
        rules=Rules(goal=run.rules.goal, players=players),
        pairings=frame_of([], Pairing),
        tables=frame_of(tables, TableResult),
    )


def hostile_run():
    """Names, descriptions and a reason that a browser, a terminal or a spreadsheet might obey."""
    chances = {NASTY: 0.9, "+1": 0.0, "-1": 0.2, "@1": 0.4}
    run = solved_run({name: rolling_with(chance) for name, chance in chances.items()}, goal=20)
    run.standings["description"] = run.standings.name
    run.rejections = [Rejection("broken", None, 1, Worded(f"ValueError: {NASTY}"))]
    return run


def solved_run(strategies, goal=100, baseline=None):
    """A round robin of the strategies, by name, or each of the others against the baseline."""
    rules = Rules(goal=goal)
    decisions = {name: strategy(rules) for name, strategy in strategies.items()}
    turns = {name: turn_table(decisions[name], rules) for name in strategies}
    ranked = [name for name in strategies if name != baseline]
    pairs = [(name, baseline) for name in ranked] if baseline else combinations(ranked, 2)

    pairings = []
    seat_rates = {name: [] for name in strategies}
    for a, b in pairs:
        first, second = exact_rates(turns[a], turns[b], rules)
        pairings.append(_pairing(a, b, first, second))
        seat_rates[a].append((first, second))
        seat_rates[b].append((1 - second, 1 - first))

    perfect = turn_table(optimal(rules), rules)
    standings = [
        _standing(name, seat_rates[name], fmean(exact_rates(turns[name], perfect, rules)))
        for name in ranked
    ]
    for row in standings:
        row.rank = 1 + sum(other.win_rate > row.win_rate + 1e-12 for other in standings)
    return Results(
        version="0.0",
        command="tournament run class",
        rules=rules,
        seed=1,
        turn_limit=1000,
        baseline=baseline,
        entrants=[SavedEntrant(name, "", decisions[name].digest, None) for name in strategies],
        standings=frame_of(sorted(standings, key=lambda row: row.rank), Standing),
        pairings=frame_of(pairings, Pairing),
        rejections=[],
        notices=[],
        decisions={made.digest: made for made in decisions.values()},
    )


def _pairing(a, b, first, second):
    no_games = ["games", "wins", "draws", "games_first", "wins_first", "draws_first"]
    return Pairing(
        a=a,
        b=b,
        win_rate=(first + second) / 2,
        margin=0.0,
        exact_first=first,
        exact_second=second,
        **dict.fromkeys(no_games, 0),
    )


def _standing(name, seat_rates, vs_optimal):
    firsts, seconds = zip(*seat_rates, strict=True)
    return Standing(
        rank=0,
        name=name,
        file=None,
        description="",
        win_rate=fmean(firsts + seconds),
        margin=0.0,
        simulated=None,
        vs_optimal=vs_optimal,
        first=fmean(firsts),
        second=fmean(seconds),
        pairings_won=sum(first + second > 1 for first, second in seat_rates),
        pairings=len(seat_rates),
        live=False,
        rank_uncertain=False,
        vs_optimal_margin=0.0,
    )


def saved(run):
    """Save a run where a command will take it for the latest."""
    folder = Path("results/made-up")
    folder.mkdir(parents=True)
    save(run, folder)
    return folder
