"""How slow an entrant may be, from estimates of how often it will be asked."""

import math
from collections.abc import Collection
from typing import NamedTuple

from tournament.pig.rules import Rules
from tournament.processes.limits import PATIENCE
from tournament.processes.protocol import LOADING, MAKING, Fault
from tournament.processes.watchdog import TooSlow

# Seconds per decision that are always fast enough, however many opponents or points there are.
ORDINARY_PACE = 10e-6
# A table that takes no more seconds than this is worth having, even where live play is cheaper.
AFFORDABLE_TABLE = 15.0
# About what a live pairing takes: if each game stands alone, and if only each load does.
FEW_GAMES, MANY_GAMES = 2_000, 10_000
REHEARSED_GAMES = 300


class Patience(NamedTuple):
    rules: Rules
    seconds: float = PATIENCE
    games: int | None = None  # In a live pairing, if a number was asked for.
    wants_exact: bool = False

    @property
    def rehearsed_games(self) -> int:
        return min(REHEARSED_GAMES, max(40, (self.games or MANY_GAMES) // 8 * 2))

    def live_decisions(self, opponents: int, *, has_few_games: bool = False) -> float:
        """In a live entrant's whole run. Extra games, if asked for, are not its fault."""
        usual = FEW_GAMES if has_few_games else MANY_GAMES
        games = self.rehearsed_games + min(self.games or usual, usual) * opponents
        return games * (1 + 1.4 * self.rules.goal / self._mean_points)

    def table_decisions(self, arguments: Collection[str]) -> float:
        """To write a strategy down, and check the result."""
        goal = self.rules.goal
        per_turn = min(goal, 6 * self._mean_points) * (3 if "rolls" in arguments else 1)
        turns: int = goal ** len({"score", "opponent_score"} & set(arguments))
        return 2.0 * per_turn * turns

    def slowest(self, decisions: float, seconds: float = math.inf) -> float:
        return max(ORDINARY_PACE, min(seconds, self.seconds) / decisions)

    @property
    def _mean_points(self) -> float:
        points = self.rules.roll.points
        return sum(amount * chance for amount, chance in points.items()) / sum(points.values())


def worded(fault: Fault, decisions: float) -> Fault:
    """A fault of speed in full. Any other is returned as it is."""
    if not isinstance(fault, TooSlow):
        return fault
    pace, needed = fault.pace, fault.pace * decisions
    duration = f"{needed / 60:,.0f} minutes" if needed > 100 else f"{needed:.0f} seconds"
    speed = f"{pace:.2g} s" if pace >= 0.1 else f"{pace * 1000:.2g} ms"
    cause = {
        LOADING: f"loading it afresh for each block of games would take about {duration}.",
        MAKING: f"making an instance for each game would take about {duration}. "
        "Move the slow work out of __init__, to the top of the file.",
    }.get(fault.stage, f"at {speed} a decision it would take about {duration}.")
    admit = f"--patience {math.ceil(needed / 5) * 10} would admit it."
    return Fault(f"too slow: {cause} {admit}", fault.line)
