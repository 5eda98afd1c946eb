"""How slow an entrant may be, from estimates of how often it will be asked."""

import math
from collections.abc import Collection
from dataclasses import replace

from tournament.entrants.settings import LIVE_GAMES, Settings
from tournament.pig.rules import Rules
from tournament.players.messages import REHEARSED_DECISIONS, Fault

# Seconds per decision that are always fast enough, however large the field or the goal.
ORDINARY_PACE = 10e-6
# A table that takes no more seconds than this is worth having, even where live play is cheaper.
AFFORDABLE_TABLE = 15.0


def _mean_points(rules: Rules) -> float:
    points = rules.roll.points
    return sum(amount * chance for amount, chance in points.items()) / sum(points.values())


def live_decisions(settings: Settings, opponents: int) -> float:
    """Decisions in a live entrant's whole run. Extra games, if asked for, are not its fault."""
    per_game = 1 + 1.4 * settings.rules.goal / _mean_points(settings.rules)
    return REHEARSED_DECISIONS + min(settings.live_games, LIVE_GAMES) * opponents * per_game


def table_decisions(rules: Rules, arguments: Collection[str]) -> float:
    """Decisions needed to write a strategy down and check the result."""
    per_turn = min(rules.goal, 6 * _mean_points(rules)) * (3 if "rolls" in arguments else 1)
    turns: int = rules.goal ** len({"score", "opponent_score"} & set(arguments))
    return 2.0 * per_turn * turns


def slowest_pace(seconds: float, decisions: float) -> float:
    return max(ORDINARY_PACE, seconds / decisions)


def explain_slowness(fault: Fault, decisions: float) -> Fault:
    """Word a fault of speed in full. Any other fault is returned as it is."""
    if (pace := fault.seconds_per_decision) is None:
        return fault
    needed = pace * decisions
    speed = f"{pace:.2g} s" if pace >= 0.1 else f"{pace * 1000:.2g} ms"
    duration = f"{needed / 60:,.0f} minutes" if needed > 100 else f"{needed:.0f} seconds"
    return replace(
        fault,
        reason=f"too slow: at {speed} a decision it would take about {duration}. "
        f"--patience {math.ceil(needed / 5) * 10} would admit it.",
    )
