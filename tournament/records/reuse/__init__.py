"""Answers a run's questions from an earlier run's findings, where nothing behind them has changed.

A run takes all its usual steps, and only building, examining and playing are looked up. That is
why an update gives what a whole run would. Whatever is in doubt is found out again.
"""

from tournament.options.options import Options
from tournament.records.dependencies import Dependencies
from tournament.records.findings import Findings
from tournament.records.reuse.builds import Builds
from tournament.records.reuse.filing import Filing
from tournament.records.reuse.games import FinishedGames
from tournament.records.reuse.verdicts import Verdicts


class Reuse:
    """One serves one run. `found` gathers what that run used or learnt, for the next."""

    def __init__(self, earlier: Findings, options: Options) -> None:
        self.dependencies = Dependencies(options)
        filing = Filing(earlier, self.dependencies)
        self.found = filing.found
        self.builds = Builds(filing)
        self.verdicts = Verdicts(filing, self.builds)
        self.games = FinishedGames(filing)
