"""The unit of work that is handed to a thread, or to a worker on a cluster."""

from dataclasses import dataclass
from typing import NamedTuple

from tournament.messages.faults import Fault
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.totals import Totals
from tournament.runs.live_games import Failed
from tournament.runs.schedule import Batch, Players


class Failure(NamedTuple):
    """A batch ended because this player cannot go on."""

    player: int
    fault: Fault


class Skipped:
    """A batch was not played, because one of its players had failed in an earlier one."""


BatchResult = Totals | Failure | Skipped


@dataclass(frozen=True)
class Task:
    batches: dict[int, Batch]  # By number. Results count in the order of the numbers.
    options: Options
    # The first batch in which each player failed. Its later ones are skipped, so that a hang costs
    # one timeout. Tasks on one machine share it.
    failed_in: dict[int, int]

    @property
    def players(self) -> set[int]:
        return {player for batch in self.batches.values() for player in batch.players}

    def run(self, players: Players, pool: Pool) -> list[BatchResult]:
        return [self._play(number, players, pool) for number in self.batches]

    def _play(self, number: int, players: Players, pool: Pool) -> BatchResult:
        batch = self.batches[number]
        if any(self._failed_before(number, player) for player in batch.players):
            return Skipped()
        try:
            return batch.play(players, self.options, pool)
        except Failed as failed:
            player = batch.players[failed.side]
            if not self._failed_before(number, player):
                self.failed_in[player] = number
            return Failure(player, failed.fault)

    def _failed_before(self, number: int, player: int) -> bool:
        return player in self.failed_in and self.failed_in[player] < number
