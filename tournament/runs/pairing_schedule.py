"""The planner for two players: which pairings there are, and what each still needs.

A run may have millions of pairings, so they are kept in arrays. A pairing's number is its place
in those, and in the run's sums.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from tournament.engine.ndarrays import Integers, Records
from tournament.engine.simulate import games_per_block
from tournament.entrants.entrant import Verdict
from tournament.entrants.patience import FEW_GAMES
from tournament.options.options import Options
from tournament.records.findings import Meetings
from tournament.records.totals import Totals
from tournament.runs import costs
from tournament.runs.live_games import live_among
from tournament.runs.pairing_batches import LivePairingBatch, SolvablePairingsBatch
from tournament.runs.schedule import BATCH_SECONDS, TILE, Stage, impersonal_order, parts_needed
from tournament.runs.stopping import USUAL_MARGIN, Stopping, stopping_of
from tournament.runs.sums import PAIRING_SUMS


class PairingSchedule:
    """Each entrant meets each other, or else the `baseline`. Then each meets `optimal` play.

    With `only_optimal`, they meet optimal play and nobody else.
    """

    survives_a_fault = True

    def __init__(
        self,
        entrants: Sequence[Verdict],
        baseline: Verdict | None,
        optimal: Verdict | None,
        options: Options,
        *,
        only_optimal: bool = False,
    ) -> None:
        self.options = options
        self.entrant_count = len(entrants)
        self.players = list(entrants)

        # At [pairing, 0 or 1]: the players that the results call `a` and `b`.
        self.pairs: Integers = np.zeros((0, 2), np.int64)
        if baseline:
            self.pairs = self._each_against(baseline)
        elif not only_optimal:
            self.pairs = np.column_stack(np.triu_indices(self.entrant_count, 1))
        # The results list so many pairings. Those after them only give "Vs optimal".
        self.listed_count = len(self.pairs)
        if optimal:
            self.pairs = np.concatenate([self.pairs, self._each_against(optimal)])

        is_live = np.array([player.live is not None for player in self.players], bool)
        self.is_live = is_live[self.pairs[:, 0]] | is_live[self.pairs[:, 1]]
        # The same players, as they are played: side 0 is whichever comes first impersonally.
        places = _impersonal_places(self.players)
        self.is_swapped = places[self.pairs[:, 0]] > places[self.pairs[:, 1]]
        self.is_swapped[self.listed_count :] = False
        self.sides = np.where(self.is_swapped[:, None], self.pairs[:, ::-1], self.pairs)
        self._opponents: list[int] = np.bincount(self.pairs.ravel()).tolist()

    def _each_against(self, opponent: Verdict) -> Integers:
        """Add the opponent to the players, and pair each entrant with it."""
        self.players.append(opponent)
        opponents = np.full(self.entrant_count, len(self.players) - 1)
        return np.column_stack([np.arange(self.entrant_count), opponents])

    def empty_totals(self) -> Totals:
        return Totals(np.zeros(len(self.pairs), PAIRING_SUMS))

    def meetings(self, labels: list[str | None]) -> Meetings:
        if self.listed_count < len(self.pairs):
            # "Vs optimal" has other games than a pairing with the entrant `optimal` would.
            labels = [*labels[:-1], f"yardstick {labels[-1]}"]
        return Meetings(labels, self.sides)

    def still_counting(self, totals: Totals) -> Integers:
        """List the pairings in which neither player has failed."""
        return np.flatnonzero(~np.isin(self.pairs, list(totals.faults)).any(axis=1))

    def next_stage(self, totals: Totals) -> Stage | None:
        pairings = self.still_counting(totals)
        pairings = self._tile_by_tile(pairings[totals.sums["finished"][pairings] == 0])
        if not len(pairings):
            return None
        live = pairings[self.is_live[pairings]]
        solvable = pairings[~self.is_live[pairings]]
        blocks_left = self._blocks_of(solvable) - totals.sums["blocks"][solvable]
        return Stage(
            live=self._live_batches(live, totals.sums[live]),
            solvable=self._solvable_batches(solvable, blocks_left),
            live_meetings=len(live),
            seconds=len(live) * self._live_seconds() + blocks_left.sum() * self._block_seconds(),
        )

    def _tile_by_tile(self, pairings: Integers) -> Integers:
        """Sort the pairings so that those between the same two tiles of players come together."""
        tiles = self.pairs[pairings] // TILE
        return pairings[np.lexsort((tiles[:, 1], tiles[:, 0]))]

    def _live_batches(self, pairings: Integers, sums: Records) -> Iterator[LivePairingBatch]:
        for pairing, earlier in zip(pairings.tolist(), sums, strict=True):
            one, other = self.sides[pairing].tolist()
            stopping = self._stopping(pairing)
            live = live_among([self.players[one], self.players[other]])
            next_blocks = stopping.next_blocks(live, int(earlier["blocks"]))
            for blocks in next_blocks:
                yield LivePairingBatch(
                    pairing=pairing,
                    players=(one, other),
                    opponents=(self._opponents[one], self._opponents[other]),
                    stopping=stopping,
                    blocks=blocks,
                    earlier=earlier,
                    # The first batch against optimal play is enough to show an entrant's mistakes.
                    is_judged=pairing >= self.listed_count and blocks.start == 0,
                    seconds=self._live_seconds() / len(next_blocks),
                )

    def _stopping(self, pairing: int) -> Stopping:
        stopping = stopping_of(self.options)
        if pairing >= self.listed_count and stopping.margin is None:
            # "Vs optimal" is a by-product, so it gets no more games than the usual margin needs.
            return stopping._replace(margin=USUAL_MARGIN)
        return stopping

    def _solvable_batches(
        self, pairings: Integers, blocks_left: Integers
    ) -> Iterator[SolvablePairingsBatch]:
        """Lay the blocks that are left end to end, and cut that queue into equal batches."""
        ends = np.cumsum(blocks_left)  # Where in the queue each pairing's blocks end.
        length = int(blocks_left.sum())
        per_batch = max(1, int(BATCH_SECONDS / self._block_seconds()))
        for start in range(0, length, per_batch):
            places = np.arange(start, min(start + per_batch, length))
            owners = np.searchsorted(ends, places, side="right")
            rows = pairings[owners]
            yield SolvablePairingsBatch(
                rows=rows,
                sides=self.sides[rows],
                blocks=self._blocks_of(rows) - (ends[owners] - places),
                games=self._games_per_seat(rows),
                seconds=len(rows) * self._block_seconds(),
            )

    def _games_per_seat(self, pairings: Integers) -> Integers:
        """Say how many games solvable pairings simulate. "Vs optimal" is only solved."""
        return np.where(pairings < self.listed_count, self.options.solvable_games // 2, 0)

    def _blocks_of(self, pairings: Integers) -> Integers:
        """Count the blocks of solvable pairings. One with no games has one, to be solved in."""
        blocks = parts_needed(self.options.solvable_games // 2, games_per_block(self.options.rules))
        return np.where(pairings < self.listed_count, max(blocks, 1), 1)

    def _block_seconds(self) -> float:
        return costs.solvable_pairing_block(self.options.rules, self.options.solvable_games // 2)

    def _live_seconds(self) -> float:
        return costs.live_games(self.options.rules, self.options.games or FEW_GAMES)


def _impersonal_places(players: Sequence[Verdict]) -> Integers:
    """Give each player its place in the impersonal order. Those that are alike share one."""
    orders = [impersonal_order(player) for player in players]
    places = {order: place for place, order in enumerate(sorted(set(orders)))}
    return np.array([places[order] for order in orders], np.int64)
