"""A finished run: all that is printed, saved and reported."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from tournament.entrants.entrant import Notice, Rejection
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules


class Entered(NamedTuple):
    """One entrant that played, the baseline included."""

    name: str
    sha256: str  # Of its file.
    decisions: str | None  # The digest under which its decisions are kept. None if it is live.
    why_live: str | None


@dataclass(frozen=True, eq=False)
class Run:
    version: str
    command: str  # The command line that reproduces it.
    rules: Rules
    seed: int
    turn_limit: int
    baseline: str | None
    entrants: list[Entered]
    standings: pd.DataFrame
    pairings: pd.DataFrame
    rejected: list[Rejection]
    warnings: list[Notice]
    decisions: Mapping[str, Decisions]  # By digest.

    def matrix(self, top: int | None = None) -> pd.DataFrame:
        """Each row's win rate against each column, in order of rank."""
        rows = pd.Index(self.standings.name[:top], name="name")
        columns = pd.Index([self.baseline] if self.baseline else rows, name="opponent")
        rates = np.full((len(rows), len(columns)), np.nan)
        a, b, rate = self.pairings.a, self.pairings.b, self.pairings.win_rate.to_numpy()
        for own, other, won in ((a, b, rate), (b, a, 1 - rate)):
            row, column = rows.get_indexer(pd.Index(own)), columns.get_indexer(pd.Index(other))
            shown = (row >= 0) & (column >= 0)
            rates[row[shown], column[shown]] = won[shown]
        return pd.DataFrame(rates, rows, columns)
