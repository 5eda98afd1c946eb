"""What `tournament.run` returns."""

from functools import cached_property
from typing import Any

import pandas as pd

from tournament.pig.rules import Rules
from tournament.runs.run import Run
from tournament.support.text import percent, printable


class Results:
    """The outcome of a run. Columns and keys are those of run.json."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.rules: Rules = run.rules
        self.seed: int = run.seed
        self.standings: pd.DataFrame = run.standings
        self.pairings: pd.DataFrame = run.pairings
        self.rejected: list[dict[str, Any]] = [each._asdict() for each in run.rejected]
        self.warnings: list[dict[str, Any]] = [each._asdict() for each in run.warnings]

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """Each row's win rate against each column."""
        return self._run.matrix()

    def _summary(self) -> pd.DataFrame:
        rows = self._run.standings
        return pd.DataFrame(
            {
                "Rank": rows["rank"].astype(str) + rows.rank_uncertain.map({True: "?", False: ""}),
                "Strategy": rows.name.map(printable),
                "Win rate": rows.win_rate.map(percent),
                "Margin": [f"±{percent(margin)}" if margin else "exact" for margin in rows.margin],
                "Vs optimal": rows.vs_optimal.map(percent, na_action="ignore").fillna("live"),
            }
        )

    def _remarks(self) -> list[str]:
        rejected = [f"Rejected: {each}" for each in self._run.rejected]
        warnings = [f"Warning: {each}" for each in self._run.warnings]
        return [
            printable(line) for line in [f"{self.rules}, seed {self.seed}", *rejected, *warnings]
        ]

    def __repr__(self) -> str:
        return "\n".join([self._summary().to_string(index=False), *self._remarks()])

    def _repr_html_(self) -> str:
        remarks = pd.DataFrame(self._remarks()).to_html(index=False, header=False, border=0)
        return self._summary().to_html(index=False) + remarks
