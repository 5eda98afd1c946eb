"""The planner for three or more players: what each group still needs, and when a sample grows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.entrants.patience import patience_of
from tournament.options.options import Options
from tournament.records.checkpoint import NO_CHECKPOINT, Checkpoint
from tournament.records.findings import Meetings
from tournament.records.hashes import digest_of
from tournament.records.reuse import Reuse
from tournament.records.totals import Totals
from tournament.runs import costs
from tournament.runs.play import note_warnings, play, survivors
from tournament.runs.schedule import BATCH_SECONDS, Stage, cut_up
from tournament.runs.stopping import BATCH_BLOCKS
from tournament.runs.sums import group_sums
from tournament.runs.table_batches import GroupBlock, LiveTableBatch, SolvableTablesBatch
from tournament.runs.table_plan import Group, plan_sample, plan_tables
from tournament.runs.table_rates import TableRates
from tournament.runs.workers import Workers

USUAL_PAIRINGS = 4  # Counting wins to the usual margin takes as many games as these do.


class _Unplayed(NamedTuple):
    group: Group
    blocks: range


class TableSchedule:
    """Plays the groups of a plan. If that is a sample, it grows until the margin is reached."""

    survives_a_fault = False  # Every table's win rates depend on all who sit at it.

    def __init__(
        self, entrants: Sequence[Verdict], baseline: Verdict | None, options: Options
    ) -> None:
        self.options = options
        self.plan = plan_tables(entrants, baseline, options)
        self.players = self.plan.players
        self.entrant_count = self.plan.entrant_count

    def empty_totals(self) -> Totals:
        return Totals(np.zeros(len(self.plan.groups), group_sums(self.plan.seats)))

    def meetings(self, labels: list[str | None]) -> Meetings:
        of_groups = [self._label_of(group, labels) for group in self.plan.groups]
        numbers = np.arange(len(of_groups))
        # A row goes by a pair of labels, and a group has just one, so that is given twice.
        return Meetings(of_groups, np.column_stack([numbers, numbers]))

    def _label_of(self, group: Group, labels: list[str | None]) -> str | None:
        """Sum up who is in a group and how it is played, which may depend on the whole field."""
        sides = [labels[player] for player in group.players]
        if not all(sides):
            return None
        occasion = group.number if group.is_sampled else None
        terms = group._replace(number=0, players=[])  # Numbers differ from one run to the next.
        return digest_of(sides, occasion, terms, len(self.plan.seatings))

    def next_stage(self, totals: Totals) -> Stage | None:
        if len(totals.sums) > len(self.plan.groups):  # A sample had grown before it was resumed.
            self._grow(len(totals.sums) // self.entrant_count, totals)
        unplayed = self._unplayed(totals)
        if not unplayed and self.plan.is_sample:
            rounds = TableRates(self.plan, totals.sums).rounds_needed(self.options)
            if rounds > self.plan.rounds:
                self._grow(rounds, totals)
                unplayed = self._unplayed(totals)
        if not unplayed:
            return None
        live = [left for left in unplayed if left.group.is_live]
        solvable = [left for left in unplayed if not left.group.is_live]
        return Stage(
            live=self._live_batches(live),
            solvable=self._solvable_batches(solvable),
            live_meetings=len(live),
            seconds=sum(self._block_seconds(group) * len(blocks) for group, blocks in unplayed),
        )

    def _grow(self, rounds: int, totals: Totals) -> None:
        self.plan = plan_sample(self.players, rounds, self.options)
        totals.grow_to(len(self.plan.groups))

    def _unplayed(self, totals: Totals) -> list[_Unplayed]:
        """List what is left, with each player's groups together so that its process is reused."""
        unplayed = [
            _Unplayed(group, range(played, group.blocks))
            for group, played in zip(self.plan.groups, totals.sums["blocks"].tolist(), strict=True)
            if played < group.blocks
        ]
        return sorted(unplayed, key=lambda left: min(left.group.players))

    def _live_batches(self, unplayed: list[_Unplayed]) -> Iterator[LiveTableBatch]:
        decisions = self._live_decisions()
        for group, all_blocks in unplayed:
            for blocks in cut_up(all_blocks, BATCH_BLOCKS):
                seconds = self._block_seconds(group) * len(blocks)
                yield LiveTableBatch(group, blocks, self.plan.seatings, decisions, seconds)

    def _live_decisions(self) -> float:
        """Estimate how many a live entrant makes in the whole run."""
        patience = patience_of(self.options)
        if not self.options.games:
            return patience.live_decisions(USUAL_PAIRINGS)
        tables_each = int(np.count_nonzero(self.plan.tables == 0))  # All have as many as the first.
        return patience.live_decisions(tables_each)

    def _solvable_batches(self, unplayed: list[_Unplayed]) -> Iterator[SolvableTablesBatch]:
        batch: list[GroupBlock] = []
        seconds = 0.0
        for group, blocks in unplayed:
            for block in blocks:
                batch.append(GroupBlock(group, block))
                seconds += self._block_seconds(group)
                if seconds >= BATCH_SECONDS:
                    yield SolvableTablesBatch(batch, self.plan.seatings, seconds)
                    batch = []
                    seconds = 0.0
        if batch:
            yield SolvableTablesBatch(batch, self.plan.seatings, seconds)

    def _block_seconds(self, group: Group) -> float:
        rules = self.options.rules
        seconds = costs.table_block(rules, group.games_in(0), is_live=group.is_live)
        if group.is_solved:
            seconds += costs.solving_a_table(rules) / group.blocks
        return seconds


class TablesOutcome(NamedTuple):
    lasted: list[Verdict]
    failed: list[Rejection]
    rates: TableRates | None  # None if too few lasted to fill a table.


def play_tables(
    entrants: Sequence[Verdict],
    baseline: Verdict | None,
    options: Options,
    workers: Workers,
    checkpoint: Checkpoint = NO_CHECKPOINT,
    reuse: Reuse | None = None,
) -> TablesOutcome:
    """Play every table. If an entrant fails, they are planned again, as if it had not entered."""
    lasted = list(entrants)
    failed: list[Rejection] = []
    fewest = 1 if baseline else options.rules.players
    while len(lasted) >= fewest:
        schedule = TableSchedule(lasted, baseline, options)
        totals = play(schedule, workers, checkpoint, reuse)
        if not totals.faults:
            note_warnings(schedule, totals)
            return TablesOutcome(lasted, failed, TableRates(schedule.plan, totals.sums))
        [rejection] = survivors(schedule, totals).failed  # Play ends at the first fault.
        lasted = [verdict for verdict in lasted if verdict.name != rejection.name]
        failed.append(rejection)
        checkpoint.note_rejection(rejection)
    return TablesOutcome(lasted, failed, None)
