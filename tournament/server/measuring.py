"""The figures that Try and Submit give: against optimal play, and against a ladder of built-ins."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine, optimal_play
from tournament.entrants.find import built_in, find_one
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.pig.rules import for_two
from tournament.processes.pool import Pool
from tournament.runs.against import WinRate, against
from tournament.submissions.own_work import ClassWork, OwnWork
from tournament.support.errors import TournamentError

LADDER = ("roll-3-times", "hold-at-15", "hold-at-20", "hold-at-25", "race-aware", "optimal-ish")


class Rung(NamedTuple):
    name: str
    rate: WinRate


class Yardsticks:
    """The rivals that work is measured against, in games of two. All threads share them."""

    def __init__(self, folder: Path, options: Options) -> None:
        self.options = options
        self.for_two = replace(options, rules=for_two(options.rules))
        self._folder = folder
        self._making_ladder = threading.Lock()
        self._ladder: list[Verdict] = []
        try:
            self.optimal: Verdict | None = optimal_play(self.for_two.rules)
        except TournamentError:  # Then a run has no such figure either.
            self.optimal = None

    def load(self, work: OwnWork, pool: Pool) -> Entrant:
        """Make an entrant of a piece of work. Its files last as long as the pool."""
        return find_one(ClassWork(self._folder, (work,)), self.options, pool, "A submission")

    def between_two(self, verdict: Verdict, pool: Pool) -> Verdict | Rejection:
        """Return the verdict for a game of two, which at a larger table needs examining again."""
        if self.options.rules.players == 2:
            return verdict
        return examine(verdict.entrant, self.for_two, pool)

    def vs_optimal(self, outcome: Verdict | Rejection, pool: Pool) -> WinRate | Rejection | None:
        """Measure an outcome of `between_two` against optimal play.

        None means that it has no such figure. At a larger table, that is all that a failure costs.
        """
        if not self.optimal:
            return None
        [rate] = against(self.optimal, [outcome], self.for_two, pool, quiet=True)
        if isinstance(rate, Rejection) and self.options.rules.players > 2:
            return None
        return rate

    def climb(self, verdict: Verdict, pool: Pool) -> list[Rung] | Rejection:
        """Play each rung of the ladder, from the weakest up."""
        rungs = []
        for rival in self._rivals(pool):
            [rate] = against(rival, [verdict], self.for_two, pool, quiet=True)
            if isinstance(rate, Rejection):
                return rate
            rungs.append(Rung(rival.name, rate))
        return rungs

    def _rivals(self, pool: Pool) -> list[Verdict]:
        """Return the built-ins of the ladder, which are examined when first needed."""
        with self._making_ladder:
            if not self._ladder:
                rivals = [built_in(name, self.for_two, pool) for name in LADDER]
                outcomes = [examine(rival, self.for_two, pool) for rival in rivals]
                self._ladder = [each for each in outcomes if isinstance(each, Verdict)]
        return self._ladder
