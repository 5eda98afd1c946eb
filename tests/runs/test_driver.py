"""The driver, with made-up batches that play no games."""

import threading
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pytest
from playing import live

from tournament import Rules
from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.messages.warnings import ChangesDiscarded
from tournament.options.options import Options
from tournament.records.checkpoint import Checkpoint
from tournament.records.totals import Totals
from tournament.runs.live_games import Failed
from tournament.runs.play import BaselineFailed, note_warnings, play, survivors
from tournament.runs.schedule import Stage, cut_up
from tournament.runs.workers import Threads

ANN, BO, CY, DI = range(4)
SUMS = np.dtype([("played", np.int64)])
OPTIONS = Options(rules=Rules(), jobs=1)
FAULT = Fault(Worded("it broke."), line=3)
PATIENCE = 60


class Meeting(NamedTuple):
    players: tuple[int, int]
    fails: int | None = None  # The player that breaks down in it.


@dataclass
class Batch:
    row: int
    meeting: Meeting
    schedule: "Schedule"
    seconds = 1.0

    @property
    def players(self):
        return self.meeting.players

    @property
    def rows(self):
        return np.array([self.row])

    def play(self, players, options, pool):
        self.schedule.begin(self.row)
        if self.meeting.fails is not None:
            raise Failed(self.players.index(self.meeting.fails), FAULT)
        return Totals(np.ones(1, SUMS))


@dataclass
class Schedule:
    """It wants each meeting played once."""

    meetings: list[Meeting]
    survives_a_fault: bool = True
    entrant_count: int = 4
    begun: list[int] = field(default_factory=list)
    options = OPTIONS

    def __post_init__(self):
        self.players = [live(name) for name in ("ann", "bo", "cy", "di")]

    def begin(self, row):
        self.begun.append(row)

    def empty_totals(self):
        return Totals(np.zeros(len(self.meetings), SUMS))

    def next_stage(self, totals):
        batches = [
            Batch(row, meeting, self)
            for row, meeting in enumerate(self.meetings)
            if not totals.sums["played"][row] and totals.faults.keys().isdisjoint(meeting.players)
        ]
        return Stage(batches, [], len(batches), len(batches)) if batches else None


@dataclass
class WorkersAhead:
    """They run every task before the driver hears of any, as many workers might."""

    per_task: int = 1

    def batches_per_task(self, live_meetings):
        return self.per_task

    def results(self, tasks, players):
        yield from [task.run(players, pool=None) for task in tasks]


ANY_WORKERS = pytest.mark.parametrize(
    "workers",
    [Threads(OPTIONS, pool=None), WorkersAhead(), WorkersAhead(per_task=3)],
    ids=["one thread", "ahead", "three to a task"],
)


def played(totals):
    return totals.sums["played"].tolist()


@ANY_WORKERS
def test_each_batch_is_played_once(workers):
    schedule = Schedule([Meeting((ANN, other)) for other in (BO, CY, DI, BO)])
    assert played(play(schedule, workers)) == [1, 1, 1, 1]
    assert schedule.begun == [0, 1, 2, 3]


@ANY_WORKERS
def test_a_player_that_has_failed_is_not_started_again(workers):
    schedule = Schedule([Meeting((ANN, BO), fails=BO), Meeting((BO, CY)), Meeting((ANN, CY))])
    totals = play(schedule, workers)
    assert totals.faults == {BO: FAULT}
    assert played(totals) == [0, 0, 1]
    assert schedule.begun == [0, 2]


@ANY_WORKERS
def test_a_fault_against_one_that_has_failed_does_not_count(workers):
    meetings = [Meeting((ANN, BO), fails=BO), Meeting((BO, CY), fails=CY), Meeting((CY, DI))]
    totals = play(Schedule(meetings), workers)
    assert totals.faults == {BO: FAULT}
    assert played(totals) == [0, 0, 1]


def test_a_batch_that_was_skipped_for_a_fault_that_does_not_count_is_played_after_all():
    cy_has_failed = threading.Event()

    class SlowToStart(Schedule):
        """Cy fails first by the clock, though Bo fails first by the order of the batches."""

        def begin(self, row):
            super().begin(row)
            if row == 3:
                cy_has_failed.set()
            if row == 0:
                assert cy_has_failed.wait(PATIENCE)

    schedule = SlowToStart(
        [
            Meeting((ANN, BO), fails=BO),
            Meeting((BO, CY), fails=CY),
            Meeting((CY, DI)),
            Meeting((ANN, DI)),
        ]
    )
    totals = play(schedule, Threads(Options(rules=Rules(), jobs=2), pool=None))
    assert totals.faults == {BO: FAULT}
    assert played(totals) == [0, 0, 1, 1]
    assert schedule.begun.index(2) > schedule.begun.index(3)


@ANY_WORKERS
def test_play_ends_at_a_fault_that_the_schedule_cannot_survive(workers):
    meetings = [Meeting((ANN, BO)), Meeting((BO, CY), fails=CY), Meeting((ANN, DI), fails=DI)]
    totals = play(Schedule(meetings, survives_a_fault=False), workers)
    assert totals.faults == {CY: FAULT}


def test_play_goes_on_from_a_checkpoint_and_tells_it_of_each_batch():
    schedule = Schedule([Meeting((ANN, BO)), Meeting((ANN, CY)), Meeting((BO, CY))])
    kept = []

    class FirstIsPlayed(Checkpoint):
        def totals_of(self, players):
            return Totals(np.array([(1,), (0,), (0,)], SUMS))

        def keep(self, totals):
            kept.append(played(totals))

    play(schedule, WorkersAhead(), FirstIsPlayed())
    assert schedule.begun == [1, 2]
    assert kept == [[1, 1, 0], [1, 1, 1]]


def test_a_fault_becomes_a_rejection():
    lasted, [rejection] = survivors(Schedule([]), Totals(np.zeros(0, SUMS), faults={BO: FAULT}))
    assert [verdict.name for verdict in lasted] == ["ann", "cy", "di"]
    assert str(rejection) == "bo.py:3: it broke."


def test_a_fault_of_the_baseline_ends_the_run():
    with pytest.raises(BaselineFailed, match=r"di\.py:3: it broke"):
        survivors(Schedule([], entrant_count=3), Totals(np.zeros(0, SUMS), faults={DI: FAULT}))


def test_only_the_first_warning_of_a_kind_is_kept():
    first, second = ChangesDiscarded(("a.txt",)), ChangesDiscarded(("b.txt",))
    schedule = Schedule([])
    schedule.players[ANN].warnings = [first]
    note_warnings(schedule, Totals(np.zeros(0, SUMS), warnings={ANN: [second], BO: [second]}))
    assert [player.warnings for player in schedule.players] == [[first], [second], [], []]


def test_blocks_are_cut_into_batches():
    assert cut_up(range(3, 10), 3) == [range(3, 6), range(6, 9), range(9, 10)]
