"""From the totals at tables of three or more to win rates and their margins."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tournament.engine.margins import (
    SHARE_LUCK,
    margin_of_live_play,
    margin_of_mean,
    margin_of_rate,
)
from tournament.engine.ndarrays import Floats, Integers, Records
from tournament.records.table_rows import in_order_of, table_rows
from tournament.runs.draw import Draw
from tournament.runs.standings import averaged


class TableRates:
    def __init__(self, draw: Draw, sums: Records) -> None:
        self._draw, seats = draw, draw.seats
        self._names = np.array([each.name for each in draw.players], object)
        self._dependence = np.array([e.live.dependence if e.live else 0 for e in draw.players])
        games, loads = sums["games"].clip(1)[:, None], sums["blocks"][:, None]
        points, is_solved = sums["shares"].sum(axis=2) / seats, draw.is_solved[:, None]
        rates = np.where(is_solved[..., None], sums["exact"], sums["shares"] / games[..., None])
        margins = margin_of_rate(points, games)
        if (dependence := self._dependence[draw.sittings].max(axis=1, keepdims=True)).any():
            squares = points, sums["load_squares"]  # A game is worth 0 or 1, or less if shared.
            by_loads = margin_of_live_play(points, *squares, games, loads, dependence)
            margins = np.maximum(margins, by_loads * (dependence > 0))
        # All of these are at [table, side].
        self._rates, self._margins, self._points = (
            self._shared_by_twins(each)[draw.sitting_of]
            for each in (rates, np.where(is_solved, 0, margins), points)
        )
        self._sums = sums[draw.sitting_of]

    def _shared_by_twins(self, figures: Floats) -> Floats:
        """Twins at one table have the same chance, so each gets the mean of their figures."""
        sittings = self._draw.sittings
        where = (
            np.arange(len(sittings))[:, None],
            (sittings[:, :, None] == sittings[:, None]).argmax(2),
        )
        totals, counts = np.zeros((2, *figures.shape))
        np.add.at(totals, where, figures)
        np.add.at(counts, where, 1)
        return np.asarray(totals[where] / counts[where])

    def tables(self, names: Sequence[str] = ()) -> pd.DataFrame:
        """The rows of run.json: in the order of these names, or else as they were drawn."""
        draw, rates, margins = self._draw, self._rates.mean(axis=2), self._margins
        rows = table_rows(self._names[draw.tables], self._sums["games"], rates, margins)
        return rows if draw.is_sample or not names else in_order_of(rows, names)

    def stopped(self) -> dict[str, tuple[int, int]]:
        """For each entrant that had any: its games that were stopped, and all its games."""
        stopped, games = (self._by_player(self._sums[key]) for key in ("stopped", "games"))
        return {
            self._names[n]: (int(stopped[n]), int(games[n]))
            for n in np.flatnonzero(stopped[: self._draw.ranked])
        }

    def figures(self) -> pd.DataFrame:
        """For the standings, by name."""
        draw, seats = self._draw, self._draw.seats
        sides = {
            "name": self._names[draw.tables],
            "key": draw.dice_of.repeat(seats),
            "win_rate": self._rates.mean(axis=2),
            "first": self._rates[..., 0],
            "second": self._rates[..., 1],
            "points": self._points,
            "games": self._sums["games"].repeat(seats),
            "margin": self._margins,
        }
        figures = averaged(pd.DataFrame({key: np.ravel(column) for key, column in sides.items()}))
        figures = figures.loc[self._names[: draw.ranked]].assign(pairings_won=0, pairings=0)
        if not draw.is_sample:
            return figures
        # Twins drew different tables, but have one true win rate, of which all those are evidence.
        pooled = ["win_rate", "first", "second"]
        figures[pooled] = figures[pooled].groupby(draw.twin).transform("mean")
        # As in margin_of_live_play: one of its loads in so many may be unlike any yet seen.
        loads = self._by_player(self._sums["blocks"])
        unseen = np.where(self._dependence == SHARE_LUCK, 1.5 / loads, 0)
        return figures.assign(margin=np.hypot(self._margins_of_sample(), unseen))

    def rounds_needed(self) -> int:
        """Of a sample, for every margin in the standings to be the one that was asked for."""
        draw = self._draw
        # Luck that lasts a load can keep a margin wide for longer than the others should wait.
        margins = self._margins_of_sample()[self._dependence != SHARE_LUCK]
        rounds, excess = len(draw.tables) // draw.ranked, margins.max(initial=0) / draw.margin
        if excess <= 1:
            return rounds
        # The estimate is rough while rounds are few, so they at most double.
        return min(math.ceil(1.05 * rounds * excess**2), 2 * rounds, draw.most_rounds)

    def _margins_of_sample(self) -> Floats:
        """Rounds are independent, so how they differ shows all the luck: draw, loads and dice."""
        draw = self._draw
        rounds, twins = len(draw.tables) // draw.ranked, np.bincount(draw.twin)[draw.twin]
        totals, in_round = np.zeros((draw.ranked, rounds)), np.arange(rounds).repeat(draw.ranked)
        np.add.at(totals, (draw.twin[draw.tables], in_round[:, None]), self._rates.mean(axis=2))
        means = totals[draw.twin] / (draw.seats * twins[:, None])
        # Unlike NumPy's sums, these round alike on every processor.
        total, squares = ([math.fsum(row) for row in each.tolist()] for each in (means, means**2))
        unseen = 3 / self._by_player(self._sums["games"])  # By the "rule of three".
        return np.asarray(np.hypot(margin_of_mean(total, squares, rounds, rounds), unseen))

    def _by_player(self, at_tables: Integers) -> Floats:
        return np.asarray(
            np.bincount(self._draw.tables.ravel(), at_tables.repeat(self._draw.seats))
        )
