"""How slow an entrant may be, from estimates of how often it will be asked."""

import math
from collections.abc import Collection
from typing import NamedTuple

from tournament.options.options import Options
from tournament.pig.decisions import layers_needed
from tournament.pig.rules import Rules, opponent_limit
from tournament.processes.limits import PATIENCE

# Seconds per decision that are always fast enough, however many opponents or points there are.
ORDINARY_PACE = 10e-6
# A table that takes no more seconds than this is worth having, even where live play is cheaper.
AFFORDABLE_TABLE = 15.0

# About what a live pairing takes.
FEW_GAMES = 2_000  # If each game stands alone.
MANY_GAMES = 10_000  # If only each load does.

REHEARSED_GAMES = 300
LEAST_REHEARSED_GAMES = 40
LEAST_WATCHED_GAMES = 6

_ROLLS_FOR_EACH_THAT_IS_BANKED = 1.4
_ROLLS_IN_A_LONG_TURN = 6
_WAYS_TO_A_TURN_TOTAL = 3  # For a strategy that also asks how many rolls it has made.
_TIMES_ASKED = 2  # Once to write a decision down, and once to check it.


class Patience(NamedTuple):
    rules: Rules
    seconds: float = PATIENCE
    games: int | None = None  # In a live pairing, if a number was asked for.

    @property
    def rehearsed_games(self) -> int:
        """A quarter of a short pairing, in pairs of games, one from each seat."""
        pairs = (self.games or MANY_GAMES) // 8
        return min(REHEARSED_GAMES, max(LEAST_REHEARSED_GAMES, 2 * pairs))

    def live_decisions(self, opponents: int, *, has_few_games: bool = False) -> float:
        """How many a live entrant makes in a run. Extra games, if asked for, are not its fault."""
        usual_games = FEW_GAMES if has_few_games else MANY_GAMES
        games_each = min(self.games or usual_games, usual_games)
        games = self.rehearsed_games + games_each * opponents
        return games * self._decisions_in_a_game

    def table_decisions(self, arguments: Collection[str]) -> float:
        """How many it takes to write down a strategy with these arguments."""
        in_one_turn = min(self.rules.goal, _ROLLS_IN_A_LONG_TURN * self._mean_points)
        if "rolls" in arguments:
            in_one_turn *= _WAYS_TO_A_TURN_TOTAL
        turns = layers_needed(self.rules, sees_seat="seat" in arguments)
        if "score" in arguments:
            turns *= self.rules.goal
        if "opponent_score" in arguments:
            turns *= opponent_limit(self.rules)
        return _TIMES_ASKED * in_one_turn * turns

    def watched_games(self, arguments: Collection[str]) -> int:
        """The games that come before a table. They are as much work as it, so its pace will do."""
        pairs = round(self.table_decisions(arguments) / self._decisions_in_a_game / 2)
        return min(REHEARSED_GAMES, max(LEAST_WATCHED_GAMES, 2 * pairs))

    def slowest(self, decisions: float, seconds: float = math.inf) -> float:
        """The seconds that each may take, if all are to fit in its patience and in `seconds`."""
        return max(ORDINARY_PACE, min(seconds, self.seconds) / decisions)

    @property
    def _decisions_in_a_game(self) -> float:
        return 1 + _ROLLS_FOR_EACH_THAT_IS_BANKED * self.rules.goal / self._mean_points

    @property
    def _mean_points(self) -> float:
        """What a roll that scores is worth."""
        chances = self.rules.roll.points
        return sum(points * chance for points, chance in chances.items()) / sum(chances.values())


def patience_of(options: Options) -> Patience:
    return Patience(options.rules, options.patience, options.games)
