"""What a page says about one entrant: how it did, and what to change."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from tournament.analysis.explain import explain_tables
from tournament.analysis.habits import Habits
from tournament.engine.mistakes import Mistake
from tournament.engine.optimal import solve
from tournament.engine.tabulated import Tabulated
from tournament.pig.rules import for_two
from tournament.records.results import Results, digests_for_two, is_sample
from tournament.reports.maps import HoldMaps
from tournament.support.console import progress
from tournament.support.errors import TournamentError

MAX_TABLES = 10


class Play(NamedTuple):
    """How an entrant plays, as far as the run can tell."""

    mistakes: list[Mistake] | None = None  # None if they are not known.
    habits: Habits | None = None
    map: str | None = None
    is_mixed: bool = False  # Whether the scores and the turn total leave some choice open.


def plays_of(run: Results, names: Collection[str]) -> tuple[HoldMaps | None, dict[str, Play]]:
    """Only those `names` are analysed, and none if optimal play cannot be worked out."""
    plays: dict[str, Play] = defaultdict(Play)
    try:
        maps = HoldMaps(solve(run.rules).everywhere)
    except TournamentError:
        return None, plays
    plays |= {name: Play(found) for name, found in run.live_mistakes.items()}
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for name, digest in digests_for_two(run).items():
        if digest and name in names:
            alike[digest].append(name)
    with progress("Explaining", len(alike), delay=1) as advance:
        for digest, players in alike.items():
            decisions = run.decisions[digest]
            found = explain_tables(Tabulated(decisions, for_two(run.rules)))
            is_mixed = any(decisions.chances)
            play = Play(found.mistakes, found.habits, maps.of(decisions), is_mixed)
            plays |= dict.fromkeys(players, play)
            advance(1)
    return maps, plays


class Seat(NamedTuple):
    win_rate: float
    margin: float
    opponents: list[str]


class Seats(NamedTuple):
    """One entrant's tables."""

    tables: int
    shown: list[Seat]  # Best first. Of many, the best and the worst; of a sample, none.


def seats_in(run: Results) -> dict[str, Seats]:
    """One sampled table has too few games to be worth a look."""
    seats: defaultdict[str, list[Seat]] = defaultdict(list)
    for names, _, rates, margins in run.tables.to_numpy():
        for side, name in enumerate(names):
            seats[name].append(Seat(rates[side], margins[side], names[:side] + names[side + 1 :]))
    half, is_drawn, found = MAX_TABLES // 2, is_sample(run), {}
    for name, own in seats.items():
        own.sort(reverse=True)
        found[name] = Seats(len(own), [] if is_drawn else own[:half] + own[half:][-half:])
    return found


def twins_in(run: Results) -> dict[str, list[str]]:
    """For each ranked entrant, all that play as it does, with itself."""
    kinds = {each.name: each.decisions or (each.name,) for each in run.entrants}
    groups: defaultdict[object, list[str]] = defaultdict(list)
    for name in run.standings.name:
        groups[kinds[name]].append(name)
    return {name: group for group in groups.values() for name in group}


def stopped_in(run: Results) -> dict[str, int]:
    """For each entrant that had any, its games that were stopped at the turn limit."""
    stopped: Counter[str] = Counter()
    for a, b, draws in run.pairings[run.pairings.draws > 0][["a", "b", "draws"]].to_numpy():
        stopped.update({a: draws, b: draws})
    return stopped
