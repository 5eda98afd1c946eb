"""What a page says about one entrant: how it did, and what to change."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from tournament.analysis.explain import explain_tables
from tournament.analysis.habits import Habits
from tournament.engine.mistakes import Mistake
from tournament.engine.optimal import solve
from tournament.engine.tables import Tables
from tournament.reports.maps import HoldMaps
from tournament.runs.results import Run
from tournament.support.console import progress
from tournament.support.errors import TournamentError


class Play(NamedTuple):
    """How an entrant plays, as far as the run can tell."""

    mistakes: list[Mistake] | None = None  # None if they are not known.
    habits: Habits | None = None
    map: str | None = None
    is_mixed: bool = False  # Whether the scores and the turn total leave some choice open.


def plays_of(run: Run, names: Collection[str]) -> tuple[HoldMaps | None, dict[str, Play]]:
    """Only those `names` are analysed, and none if optimal play cannot be worked out."""
    plays: dict[str, Play] = defaultdict(Play)
    try:
        maps = HoldMaps(solve(run.rules).everywhere)
    except TournamentError:
        return None, plays
    plays |= {name: Play(found) for name, found in run.live_mistakes.items()}
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for each in run.entrants:
        if each.decisions and each.name in names:
            alike[each.decisions].append(each.name)
    with progress("Explaining", len(alike), delay=1) as advance:
        for digest, players in alike.items():
            decisions = run.decisions[digest]
            found = explain_tables(Tables(decisions, run.rules))
            is_mixed = any(decisions.chances)
            play = Play(found.mistakes, found.habits, maps.of(decisions), is_mixed)
            plays |= dict.fromkeys(players, play)
            advance(1)
    return maps, plays


def twins_in(run: Run) -> dict[str, list[str]]:
    """For each ranked entrant, all that play as it does, with itself."""
    kinds = {each.name: each.decisions or (each.name,) for each in run.entrants}
    groups: defaultdict[object, list[str]] = defaultdict(list)
    for name in run.standings.name:
        groups[kinds[name]].append(name)
    return {name: group for group in groups.values() for name in group}


def stopped_in(run: Run) -> dict[str, int]:
    """For each entrant that had any, its games that were stopped at the turn limit."""
    stopped: Counter[str] = Counter()
    for a, b, draws in run.pairings[run.pairings.draws > 0][["a", "b", "draws"]].to_numpy():
        stopped.update({a: draws, b: draws})
    return stopped
