"""From the totals at tables of three or more to win rates and their margins."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from tournament.engine.margins import (
    INDEPENDENT,
    SHARE_LUCK,
    margin_of_live_play,
    margin_of_mean,
    margin_of_rate,
)
from tournament.engine.ndarrays import Floats, Integers, Records
from tournament.options.options import Options
from tournament.records.table_rows import in_order_of, table_rows
from tournament.runs.live_games import dependence_of_each
from tournament.runs.standings import averaged
from tournament.runs.stopping import wanted_margin
from tournament.runs.table_plan import TablePlan, first_twins, most_rounds

SPARE_ROUNDS = 1.05  # A sample grows by a little more than it seems to need, to grow less often.
# What has not been seen yet may still happen: by the "rule of three", in 3 samples of n.
# A rare game may cost a whole win, and a rare load half of one.
UNSEEN_GAMES = 3
UNSEEN_LOADS = 1.5


class StoppedGames(NamedTuple):
    name: str
    stopped: int
    games: int  # All that the entrant played.


class TableRates:
    """The figures that follow from a plan and the sums of its groups."""

    def __init__(self, plan: TablePlan, sums: Records) -> None:
        self._plan = plan
        self._names = np.array([player.name for player in plan.players], object)
        self._twins = first_twins(plan.players)
        self._dependence = dependence_of_each(plan.players)
        self._groups = np.array([group.players for group in plan.groups])

        is_solved = np.array([group.is_solved for group in plan.groups])
        games = sums["games"].clip(1)
        points = sums["shares"].sum(axis=2) / plan.seats
        counted = sums["shares"] / games[:, None, None]
        rates = np.where(is_solved[:, None, None], sums["exact"], counted)
        margins = np.where(is_solved[:, None], 0, self._counting_margins(points, sums))

        self._sums = sums[plan.group_of]  # By table.
        self._points = self._at_tables(points)  # At [table, side].
        self._margins = self._at_tables(margins)  # At [table, side].
        self._seat_rates = self._at_tables(rates)  # At [table, side, seat].
        self._win_rates = self._seat_rates.mean(axis=2)  # At [table, side].

    def _counting_margins(self, points: Floats, sums: Records) -> Floats:
        """Work out each side's margin in each group, from the games that it won.

        Where a load's games have something in common, the margin over loads counts if it is wider.
        """
        games = sums["games"].clip(1)[:, None]
        margins = margin_of_rate(points, games)
        dependence = self._dependence[self._groups].max(axis=1, keepdims=True)
        if (dependence == INDEPENDENT).all():
            return margins
        squares = points  # A game is worth 0 or 1, or less if it is shared out.
        loads = sums["blocks"][:, None]
        over_loads = margin_of_live_play(
            points, squares, sums["load_squares"], games, loads, dependence
        )
        return np.where(dependence == INDEPENDENT, margins, np.maximum(margins, over_loads))

    def _at_tables(self, by_group: Floats) -> Floats:
        """Give each table its group's figures. Twins at one table each get the mean of theirs."""
        is_same_player = self._groups[:, :, None] == self._groups[:, None, :]
        first_side = is_same_player.argmax(axis=2)  # The first side with the same player.
        pooled = np.arange(len(self._groups))[:, None], first_side
        totals = np.zeros(by_group.shape)
        counts = np.zeros(by_group.shape)
        np.add.at(totals, pooled, by_group)
        np.add.at(counts, pooled, 1)
        return np.asarray((totals[pooled] / counts[pooled])[self._plan.group_of])

    def tables(self, order: Sequence[str] = ()) -> pd.DataFrame:
        """List the tables in this order of names. A sample's stay in the order of its rounds."""
        names = self._names[self._plan.tables]
        rows = table_rows(names, self._sums["games"], self._win_rates, self._margins)
        if self._plan.is_sample or not order:
            return rows
        return in_order_of(rows, order)

    def stopped_games(self) -> list[StoppedGames]:
        """List the entrants that had games stopped at the turn limit."""
        stopped = self._by_player(self._sums["stopped"])
        games = self._by_player(self._sums["games"])
        return [
            StoppedGames(self._names[entrant], int(stopped[entrant]), int(games[entrant]))
            for entrant in range(self._plan.entrant_count)
            if stopped[entrant]
        ]

    def figures(self) -> pd.DataFrame:
        """Work out each entrant's figures for the standings, by name."""
        plan = self._plan
        sides = pd.DataFrame(
            {
                "name": self._names[plan.tables].ravel(),
                "dice": plan.dice_of.repeat(plan.seats),
                "win_rate": self._win_rates.ravel(),
                "first": self._seat_rates[:, :, 0].ravel(),
                "second": self._seat_rates[:, :, 1].ravel(),
                "points": self._points.ravel(),
                "games": self._sums["games"].repeat(plan.seats),
                "margin": self._margins.ravel(),
            }
        )
        entrants = self._names[: plan.entrant_count]
        figures = averaged(sides).loc[entrants].assign(pairings_won=0, pairings=0)
        return self._as_a_sample(figures) if plan.is_sample else figures

    def _as_a_sample(self, figures: pd.DataFrame) -> pd.DataFrame:
        # Twins sat at different tables, but have one true win rate, of which all are evidence.
        rates = ["win_rate", "first", "second"]
        figures[rates] = figures[rates].groupby(self._twins).transform("mean")
        loads = self._by_player(self._sums["blocks"])
        unseen = np.where(self._dependence == SHARE_LUCK, UNSEEN_LOADS / loads, 0)
        return figures.assign(margin=np.hypot(self._margins_over_rounds(), unseen))

    def rounds_needed(self, options: Options) -> int:
        """Say how many rounds a sample needs in all, for every entrant to reach the margin."""
        rounds = self._plan.rounds
        # Luck that lasts a load can keep a margin wide for longer than the others should wait.
        margins = self._margins_over_rounds()[self._dependence != SHARE_LUCK]
        excess = margins.max(initial=0) / wanted_margin(options)
        if excess <= 1:
            return rounds
        estimate = math.ceil(SPARE_ROUNDS * rounds * excess**2)
        # The estimate is rough while rounds are few, so they at most double.
        return min(estimate, 2 * rounds, most_rounds(self._plan.entrant_count, options))

    def _margins_over_rounds(self) -> Floats:
        """Work out each entrant's margin in a sample, from how its rounds differ.

        Rounds are independent, so that shows all the luck: of tables, of loads and of dice.
        """
        plan = self._plan
        round_of = np.arange(plan.rounds).repeat(plan.entrant_count)
        totals = np.zeros((plan.entrant_count, plan.rounds))  # Twins' are added up under the first.
        np.add.at(totals, (self._twins[plan.tables], round_of[:, None]), self._win_rates)
        twin_counts = np.bincount(self._twins)[self._twins]
        means = totals[self._twins] / (plan.seats * twin_counts[:, None])
        margins = margin_of_mean(_row_sums(means), _row_sums(means**2), plan.rounds, plan.rounds)
        unseen = UNSEEN_GAMES / self._by_player(self._sums["games"])
        return np.asarray(np.hypot(margins, unseen))

    def _by_player(self, by_table: Integers) -> Floats:
        """Add up a count over each player's tables."""
        plan = self._plan
        return np.asarray(np.bincount(plan.tables.ravel(), by_table.repeat(plan.seats)), float)


def _row_sums(figures: Floats) -> list[float]:
    """Unlike NumPy's sums, these round alike on every processor."""
    return [math.fsum(row) for row in figures.tolist()]
