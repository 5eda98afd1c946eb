"""Who meets whom, and the tasks that are still needed, given the totals so far."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby, islice

import numpy as np

from tournament.engine.ndarrays import Floats, Integers, Records
from tournament.engine.simulate import games_per_block
from tournament.entrants.entrant import Verdict
from tournament.entrants.patience import patience_of
from tournament.options.options import MARGIN, Options
from tournament.runs.live import Stopping
from tournament.runs.tasks import LiveTask, Stretch, TableTask
from tournament.runs.totals import Totals

TASK_SECONDS = 0.1  # Long enough to hide scheduling, short enough to share out evenly.
TILE = 32  # Neighbouring pairings share players, which stay in the cache and travel together.


def stopping_of(options: Options) -> Stopping:
    return Stopping(options.games, None if options.games else (options.margin or MARGIN) / 100)


def impersonal_order(player: Verdict) -> str:
    """A sort key in which names play no part. Live players come first."""
    return f"{not player.live} {player.key} {player.live and player.entrant.source.sha256}"


class Schedule:
    """Each against each, or each against the `baseline`; and then each against the `yardstick`.

    Unless it `is_paired`, there is only the last.
    """

    def __init__(
        self,
        entrants: Sequence[Verdict],
        baseline: Verdict | None,
        yardstick: Verdict | None,
        options: Options,
        *,
        is_paired: bool = True,
    ) -> None:
        self.options, self.ranked = options, len(entrants)
        self.players = [*entrants, *filter(None, [baseline, yardstick])]
        everyone = np.arange(self.ranked)
        a, b = np.triu_indices(self.ranked if is_paired and not baseline else 0, 1)
        if baseline:
            a, b = everyone, 0 * everyone + self.ranked
        self.listed = len(a)  # The pairings that the results list.
        if yardstick:
            a, b = np.append(a, everyone), np.append(b, 0 * everyone + len(self.players) - 1)
        self.a, self.b = a, b
        self._opponents = np.bincount(np.append(a, b), minlength=len(self.players)).tolist()
        is_live = np.array([bool(each.live) for each in self.players], bool)
        self.is_live = is_live[a] | is_live[b]
        # Side 0 is the live one, or else the one with the lower key, so that names play no part.
        order = np.unique([*map(impersonal_order, self.players)], return_inverse=True)[1]
        self.swapped = (order[a] > order[b]) & (np.arange(len(a)) < self.listed)
        self.sides = np.where(self.swapped, [b, a], [a, b]).T
        self._games = np.where(np.arange(len(a)) < self.listed, options.solvable_games // 2, 0)

    def unfinished(self, totals: Totals) -> Integers:
        failed = np.isin(self.sides, list(totals.faults)).any(axis=1)
        return np.flatnonzero((totals.sums["finished"] == 0) & ~failed)

    def tasks(self, totals: Totals, stretches_per_task: int) -> Iterator[TableTask | LiveTask]:
        """All that is known to be needed. Live pairings may turn out to need another round."""
        wanted = self.unfinished(totals)
        wanted = wanted[np.lexsort((self.b[wanted] // TILE, self.a[wanted] // TILE))]
        sums, is_live = totals.sums[wanted], self.is_live[wanted]
        yield from self._table_tasks(wanted[~is_live], sums["blocks"][~is_live])
        failed_in, patience = dict.fromkeys(totals.faults, -1), patience_of(self.options)
        stretches = self._stretches(wanted[is_live], sums[is_live], totals)
        for _, tile in groupby(stretches, lambda each: {n // TILE for n in each.players}):
            while some := list(islice(tile, stretches_per_task)):
                yield LiveTask(some, patience, self.options.seed, failed_in)

    def _table_tasks(self, pairings: Integers, done: Integers) -> Iterator[TableTask]:
        ends = np.cumsum(self._blocks(pairings) - done)
        total = int(ends[-1]) if len(ends) else 0
        step = max(1, int(TASK_SECONDS / self._block_seconds(self.options.solvable_games // 2)))
        for start in range(0, total, step):
            numbers = np.arange(start, min(start + step, total))
            places = np.searchsorted(ends, numbers, side="right")
            some = pairings[places]
            blocks = self._blocks(some) - (ends[places] - numbers)
            rows = np.column_stack([self.sides[some], blocks, self._games[some]])
            yield TableTask(some, rows, self.options.seed)

    def _stretches(self, pairings: Integers, sums: Records, totals: Totals) -> Iterator[Stretch]:
        numbers, usual = count(), stopping_of(self.options)
        # "Vs optimal" is a by-product, so more games than the usual margin needs are not for it.
        measuring = usual._replace(margin=usual.margin or MARGIN / 100)
        for pairing, earlier in zip(pairings.tolist(), sums, strict=True):
            one, other = self.sides[pairing].tolist()
            live = [each for n in (one, other) if (each := self.players[n].live)]
            stopping = usual if pairing < self.listed else measuring
            opponents = self._opponents[one], self._opponents[other]
            for blocks in stopping.stretches(live, int(earlier["blocks"])):
                if one not in totals.faults and other not in totals.faults:
                    # The first stretch against the yardstick is enough to show its mistakes.
                    is_judged = pairing >= self.listed and not blocks.start
                    place = next(numbers), pairing, (one, other)
                    yield Stretch(*place, opponents, stopping, blocks, earlier, is_judged)

    def _blocks(self, pairings: Integers) -> Integers:
        return (-(-self._games[pairings] // games_per_block(self.options.rules))).clip(1)

    # Rough costs. They size the tasks and the progress bar, and change no result.

    def _block_seconds(self, games: int) -> float:
        rules = self.options.rules
        solving = (2e-5 + 1e-8 * rules.goal**2) * (50 if rules.roll.lose_all else 1)
        simulating = 1e-4 + 8e-10 * rules.goal * games if games else 0
        return (solving + simulating) / max(1, -(-games // games_per_block(rules)))

    def seconds(self, totals: Totals, pairings: Integers) -> Floats:
        """What each of these pairings has cost so far, and what it will cost in all."""
        sums, options = totals.sums[pairings], self.options
        is_live, live_games = self.is_live[pairings], options.games or 2_000
        solving = self._blocks(pairings) * self._block_seconds(options.solvable_games // 2)
        whole = np.where(is_live, 3e-7 * options.rules.goal * live_games, solving)
        part = np.where(
            is_live, 2 * sums["games"] / live_games, sums["blocks"] / self._blocks(pairings)
        )
        return np.array([whole * np.where(sums["finished"], 1, part.clip(0, 1)), whole])
