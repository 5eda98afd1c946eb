"""Who plays whom, cut into tasks in an order that depends on the field alone."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count

import numpy as np

from tournament.engine.simulate import games_per_block
from tournament.entrants import pace
from tournament.entrants.settings import Settings
from tournament.runs.field import Field
from tournament.runs.tasks import LiveTask, TableTask, Task, live_blocks

TASK_SECONDS = 0.1  # Long enough to hide scheduling, short enough to share out evenly.
TILE = 32  # Neighbouring pairings share tables, which stay in the cache and travel once.


class Schedule:
    def __init__(self, field: Field, settings: Settings) -> None:
        self.settings, self.players = settings, field.players
        ranked = len(field.entrants)
        if field.baseline:
            a, b = np.arange(ranked), np.full(ranked, ranked)
        else:
            a, b = np.triu_indices(ranked, k=1)
        self.a, self.b = a, b
        self.opponents = [1] * ranked + [ranked] if field.baseline else [ranked - 1] * ranked
        # The work is done with the lower key first, so that it does not depend on names.
        _, key_order = np.unique([player.key for player in self.players], return_inverse=True)
        self.swapped = key_order[a] > key_order[b]
        is_live = np.array([player.solvable is None for player in self.players], np.int8)
        self._live_sides = is_live[a] + is_live[b]

    def __len__(self) -> int:
        return len(self.a)

    def tasks(self) -> Iterator[Task]:
        """Two live entrants meet last, by when most faults have shown with a single suspect."""
        yield from self._table_tasks()
        numbers = count()
        for live_sides in (1, 2):
            for pairing in np.flatnonzero(self._live_sides == live_sides).tolist():
                yield from self._live_tasks(pairing, numbers)

    def _table_tasks(self) -> Iterator[TableTask]:
        settings, solvable = self.settings, np.flatnonzero(self._live_sides == 0)
        solvable = solvable[np.lexsort((self.b[solvable] // TILE, self.a[solvable] // TILE))]
        total = len(solvable) * self._blocks_per_pairing
        step = max(1, int(TASK_SECONDS / self._block_seconds))
        for start in range(0, total, step):
            places, blocks = np.divmod(
                np.arange(start, min(start + step, total)), self._blocks_per_pairing
            )
            pairings = solvable[places]
            pairs = np.column_stack([self.a[pairings], self.b[pairings]])
            pairs = np.where(self.swapped[pairings, None], pairs[:, ::-1], pairs)
            needed = {number: self.players[number] for number in np.unique(pairs).tolist()}
            yield TableTask(
                pairings,
                np.column_stack([pairs, blocks]),
                {
                    n: (player.key, player.solvable)
                    for n, player in needed.items()
                    if player.solvable
                },
                settings.rules,
                settings.seed,
                settings.solvable_games // 2,
            )

    def _live_tasks(self, pairing: int, numbers: Iterator[int]) -> Iterator[LiveTask]:
        settings, a, b = self.settings, int(self.a[pairing]), int(self.b[pairing])
        pair = (b, a) if self.swapped[pairing] else (a, b)
        players = [self.players[number] for number in pair]
        sides = tuple(each.solvable.decisions if each.solvable else each.recipe for each in players)
        slowest = tuple(pace.slowest_pace(settings.patience, self.decisions_of(n)) for n in pair)
        keys = [each.key for each in players]
        for blocks in live_blocks(settings.live_games // 2, settings.seed, *keys):
            yield LiveTask(next(numbers), pairing, pair, sides, settings.rules, blocks, slowest)

    def decisions_of(self, player: int) -> float:
        return pace.live_decisions(self.settings, self.opponents[player])

    # Rough costs in seconds. They size the tasks and the progress bar, and change no result.

    @cached_property
    def _blocks_per_pairing(self) -> int:
        games = self.settings.solvable_games // 2
        return max(1, -(-games // games_per_block(self.settings.rules)))

    @cached_property
    def _block_seconds(self) -> float:
        rules = self.settings.rules
        solving = (2e-5 + 1e-8 * rules.goal**2) * (50 if rules.roll.lose_all else 1)
        games = self.settings.solvable_games
        simulating = 1e-4 + 4e-10 * rules.goal * games if games else 0
        return (solving + simulating) / self._blocks_per_pairing

    @cached_property
    def _live_game_seconds(self) -> float:
        return 3e-7 * self.settings.rules.goal

    def seconds(self, task: Task | None = None) -> float:
        """The rough cost of one task, or of them all."""
        if isinstance(task, TableTask):
            return len(task.blocks) * self._block_seconds
        if isinstance(task, LiveTask):
            return 2 * sum(games for games, _ in task.blocks) * self._live_game_seconds
        live = int(np.count_nonzero(self._live_sides))
        solving = (len(self) - live) * self._blocks_per_pairing * self._block_seconds
        return solving + live * self.settings.live_games * self._live_game_seconds
