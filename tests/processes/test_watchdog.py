"""The watchdog, shown a made-up process and a clock that the test moves."""

import pytest

from tournament.messages.faults import (
    TimedOut,
    TooManyProcesses,
    TooMuchMemory,
    TooSlow,
    TooSlowToCreate,
    TooSlowToLoad,
)
from tournament.pig.game import Position
from tournament.processes.activity import (
    BEAT,
    DECIDING,
    LOADING,
    MAKING,
    ROW,
    SLEPT,
    STAGE,
    WATCHING,
)
from tournament.processes.limits import Limits
from tournament.processes.usage import Usage
from tournament.processes.watchdog import Glance, Outstanding, Pace, Watchdog

TICK = 0.125  # Seconds between two checks. Sums of it are exact.
HERE = Position(7, 44, 0)


class Scene:
    """A process with a timeout of 5 s and 100 MB, which has been asked for 1,000 rows."""

    def __init__(self, *, is_confined=False, stage=DECIDING):
        self.now = self.cpu = 0.0
        self.activity = [0] * 10
        self.activity[STAGE] = stage
        self.request = Outstanding(1, rows=1_000)
        self.answered = 0
        self.watchdog = Watchdog(Limits(5, 100), is_confined, clock=lambda: self.now)

    def run(self, seconds, *, cpu=1.0, each_tick=lambda: None, **usage):
        """Let time pass, until the watchdog objects. `cpu` is its share of a processor."""
        usage.setdefault("is_asleep", False)
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            self.cpu += cpu * TICK
            each_tick()
            glance = Glance(
                Usage(self.cpu, **usage), self.activity, self.request, self.answered, HERE
            )
            if objection := self.watchdog.check(glance):
                return objection
        return None

    def count(self, integer, by=1):
        def count_up():
            self.activity[integer] += by

        return count_up

    def answer_a_request(self):
        self.answered += 1
        self.request = Outstanding(self.request.number + 1, rows=1)


@pytest.mark.parametrize(
    ("behaviour", "seconds"),
    [
        pytest.param({"cpu": 1}, 5.25, id="computes"),
        pytest.param({"cpu": 0, "is_asleep": True}, 5.25, id="sleeps"),
        pytest.param({"cpu": 0.125}, 40.25, id="gets an eighth of a busy machine"),
        pytest.param({"cpu": 0}, 250.25, id="never runs again"),
        pytest.param({"cpu": 0, "is_asleep": None}, 8, id="is blocked, which cannot be seen"),
    ],
)
def test_a_stuck_process_is_ended_once_it_has_been_charged_the_timeout(behaviour, seconds):
    scene = Scene()
    assert scene.run(300, **behaviour) == TimedOut(HERE, 5)
    assert scene.now == pytest.approx(seconds, abs=2 * TICK)


def test_where_sleep_cannot_be_seen_the_sleep_that_it_declares_is_charged():
    scene = Scene()
    scene.activity[SLEPT] = 999_000_000
    assert scene.run(300, cpu=0, is_asleep=None) == TimedOut(HERE, 5)
    assert scene.now == 5.25


def test_time_in_which_we_were_suspended_is_not_charged():
    scene = Scene()
    scene.run(1, cpu=0, is_asleep=True)
    scene.now += 3_600
    assert scene.run(1, cpu=0, is_asleep=True) is None


@pytest.mark.parametrize("sign", [ROW, BEAT])
def test_a_process_that_shows_progress_never_times_out(sign):
    scene = Scene()
    assert scene.run(100, each_tick=scene.count(sign)) is None


def test_a_process_that_owes_no_reply_never_times_out():
    scene = Scene()
    scene.request = None
    assert scene.run(100) is None


@pytest.mark.parametrize(("sign", "step"), [(BEAT, 1), (ROW, 5_000)])
def test_in_the_sandbox_forged_progress_buys_three_timeouts(sign, step):
    scene = Scene(is_confined=True)
    assert scene.run(100, each_tick=scene.count(sign, step)) == TimedOut(HERE, 5)
    assert scene.now == 15.25


@pytest.mark.parametrize(
    ("usage", "objection"),
    [
        ({"memory": 100 * 2**20}, None),
        ({"memory": 100 * 2**20 + 1}, TooMuchMemory(HERE, 100)),
        ({"other_processes": 16}, None),
        ({"other_processes": 17}, TooManyProcesses(HERE, 16)),
    ],
)
def test_the_limits_of_size(usage, objection):
    assert Scene().run(TICK, **usage) == objection


@pytest.mark.parametrize(
    ("stage", "pace", "objection"),
    [
        (DECIDING, Pace(0.1, 800), TooSlow(TICK, 800)),
        (DECIDING, Pace(0.2, 800), None),
        (MAKING, Pace(0.1, 800), TooSlowToCreate(TICK, 800)),
        (LOADING, Pace(0.1, 800), None),
        (LOADING, Pace(0.1, 800, includes_loading=True), TooSlowToLoad(TICK, 800)),
        (WATCHING, Pace(0.1, 800), None),
    ],
)
def test_a_decision_each_tick_is_judged_by_the_pace_and_the_stage(stage, pace, objection):
    scene = Scene(stage=stage)
    scene.watchdog.pace = pace
    assert scene.run(10, each_tick=scene.answer_a_request) == objection


def test_a_slow_start_is_forgiven():
    scene = Scene()
    scene.watchdog.pace = Pace(0.01)
    assert scene.run(2, each_tick=scene.count(ROW)) is None
    assert scene.run(10, each_tick=scene.count(ROW, by=100)) is None


def test_in_the_sandbox_claiming_to_be_watched_is_not_free():
    scene = Scene(is_confined=True, stage=WATCHING)
    scene.watchdog.pace = Pace(0.001)
    assert isinstance(scene.run(100, each_tick=scene.answer_a_request), TooSlow)
