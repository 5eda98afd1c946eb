"""How a strategy plays against one opponent: worked out if solvable, watched if live."""

from typing import NamedTuple

from tournament.engine.compiling import Floats
from tournament.engine.turns import POINTS, TurnTable
from tournament.engine.visits import visits
from tournament.entrants import pace
from tournament.entrants.entrant import Entrant, Solvable
from tournament.entrants.venue import Venue
from tournament.players.messages import Fault, Trace
from tournament.runs.tasks import LIVE_BLOCK
from tournament.support.errors import TournamentError
from tournament.support.seeds import derive_seed

MIN_BLOCKS = 20  # Margins come from how the blocks differ.


class Habits(NamedTuple):
    points_per_turn: float
    turns_per_game: float  # Its own turns.


def habits_from_visits(table: TurnTable, turns: Floats) -> Habits:
    points = (turns * table.ends[table.index, POINTS]).sum()
    return Habits(float(points / turns.sum()), float(turns.sum()))


def habits_from_traces(traces: list[Trace]) -> Habits:
    turns = sum(trace.turns for trace in traces)
    return Habits(sum(t.points for t in traces) / turns, turns / sum(t.games for t in traces))


def habits(entrant: Entrant, opponent: Solvable, venue: Venue) -> Habits:
    if not entrant.solvable:
        return habits_from_traces(watch(entrant, opponent, venue))
    table = entrant.solvable.table
    return habits_from_visits(table, visits(table, opponent.table, opponent.rules))


def watch(entrant: Entrant, opponent: Solvable, venue: Venue) -> list[Trace]:
    """Play a live entrant in equal blocks, recording every choice that it makes."""
    settings, recipe = venue.settings, entrant.recipe
    per_seat = settings.live_games // 2
    blocks = max(MIN_BLOCKS, -(-per_seat // LIVE_BLOCK))
    decisions = pace.live_decisions(settings, opponents=1)

    def trace(number: int) -> Trace:
        block = -(-per_seat // blocks), derive_seed(settings.seed, "trace", entrant.key, number)
        try:
            traced: Trace = venue.sandbox.run(
                "trace",
                *(recipe, opponent.decisions, settings.rules, block),
                owners=[recipe.source],
                slowest=[pace.slowest_pace(settings.patience, decisions)],
            )
        except Fault as fault:
            rejection = entrant.candidate.rejection(pace.explain_slowness(fault, decisions))
            raise TournamentError(str(rejection)) from None
        return traced

    return venue.map(trace, range(blocks), "Playing")
