"""Ordinary ways to come by luck or memory, and what the games of one load then have in common."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from support import DATA, by_name, needs_java, write

from benchmarks.timing import verdict_of
from tournament.engine.margins import INDEPENDENT, SHARE_LUCK
from tournament.engine.player import Positions
from tournament.options.options import Options
from tournament.pig.questions import COLUMNS
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.runs.against import against

pytestmark = pytest.mark.xdist_group("doubt")

CASES = DATA / "wrong-numbers"
OPTIONS = Options(rules=Rules(goal=20), games=320)
IMPORTS = "import datetime, os, random, secrets, time, uuid\n"


def at_load(code):
    """The code sets `limit`."""
    return f"{IMPORTS}{code}\ndef should_roll(turn_total): return turn_total < limit"


def in_each_game(code):
    return (
        f"{IMPORTS}class Player:\n"
        f"    def __init__(self): {code}; self.limit = limit\n"
        "    def should_roll(self, turn_total): return turn_total < self.limit"
    )


LASTS_A_LOAD = {
    "seconds": in_each_game("limit = 5 + datetime.datetime.now().second % 9"),
    "weekday": at_load("limit = 5 + datetime.date.today().weekday()"),
    "time-ns": in_each_game("limit = random.Random(time.time_ns()).randint(5, 15)"),
    "timed-and-lucky": at_load("t = time.time()\nlimit = 5 + t % 9\nprint(time.time() - t)"),
    "getpid": in_each_game("random.seed(os.getpid()); limit = random.randint(5, 15)"),
    "id": at_load("limit = 5 + id(object()) // 16 % 9"),
    "hash": at_load("limit = 5 + hash(object()) // 16 % 9"),
    "one-of-a-set": at_load(
        "def low(): return 5\ndef high(): return 9\nlimit = {low, high}.pop()()"
    ),
    "uuid": at_load("limit = 5 + uuid.uuid4().int % 9"),
    "secrets": at_load("limit = 5 + secrets.randbelow(9)"),
    "kept-in-a-default": """
        import random
        def should_roll(turn_total, kept={"calls": 0}):
            kept["calls"] += 1
            return turn_total < kept.setdefault("limit", random.randint(5, 15))
    """,
    "kept-when-far-behind": """
        import random
        mood = 0
        def should_roll(turn_total, score, opponent_score):
            global mood
            if (score, opponent_score, turn_total) == (9, 19, 3):
                mood = mood or random.randint(1, 9)
            return turn_total < 9 + mood
    """,
}
LASTS_A_GAME_AT_MOST = {
    "urandom": in_each_game("limit = 5 + os.urandom(1)[0] % 9"),
    "stopwatch": at_load("t = time.perf_counter()\nlimit = 9\nprint(time.perf_counter() - t)"),
    "order-of-a-sum": """
        def low(): return 4
        def high(): return 5
        def should_roll(turn_total): return turn_total < sum(part() for part in {low, high})
    """,
}


@pytest.fixture(scope="module")
def pool():
    with Pool(OPTIONS.limits) as pool:
        yield pool


@pytest.mark.parametrize("name", LASTS_A_LOAD | LASTS_A_GAME_AT_MOST)
def test_how_long_luck_lasts(pool, name):
    file = write("mine.py", (LASTS_A_LOAD | LASTS_A_GAME_AT_MOST)[name])
    live = verdict_of(file, OPTIONS, pool).live
    assert live.dependence == (SHARE_LUCK if name in LASTS_A_LOAD else INDEPENDENT)


def test_a_set_of_plain_values_is_no_luck(pool):
    code = """
        import itertools, math
        class Style:
            limit = 9
        def double(n): return 2 * n
        STYLES = [Style(), Style()]
        LIMITS = {style.limit for style in STYLES} | {double(n) for n in range(3)} | {math.pi}
        PAIRS = set(itertools.product(LIMITS, LIMITS))
        UNUSED = set(STYLES)
        limit = max(PAIRS)[0]
        def should_roll(turn_total): return turn_total < limit
    """
    assert verdict_of(write("mine.py", code), OPTIONS, pool).live is None


@needs_java
def test_a_map_whose_values_are_never_read_is_no_memo(pool):
    code = """
        import java.util.*;
        public class Seen {
            static Map<Integer, Boolean> seen = new HashMap<>();
            public boolean shouldRoll(int turnTotal, int opponentScore) {
                seen.put(opponentScore, true);
                return turnTotal < (seen.containsKey(12) && seen.containsKey(-1) ? 5 : 9);
            }
        }
    """
    assert "in 'seen'" in str(verdict_of(write("Seen.java", code), OPTIONS, pool).live.why)


@pytest.mark.parametrize(
    "case",
    [
        "clock-seed/clock_init.py",
        "lazy-luck/lazy_style.py",
        "set-order/objs.py",
        pytest.param("clock-seed/Millis.java", marks=needs_java),
    ],
)
def test_luck_that_lasts_is_found(pool, case):
    assert verdict_of(CASES / case, OPTIONS, pool).live.dependence == SHARE_LUCK


@pytest.mark.parametrize("file", ["spotter.py", pytest.param("Spotter.java", marks=needs_java)])
def test_a_record_of_the_game_is_no_memo(pool, file):
    live = verdict_of(CASES / "opponent-model" / file, OPTIONS, pool).live
    assert "remembers something between decisions, in 'seen'" in str(live.why)


def test_loads_seldom_share_an_address(pool):
    """The margin counts each load as a new draw."""
    code = "ADDRESS = id(object())\ndef should_roll(): return ADDRESS % 99_991 / 99_991"
    entrant = verdict_of(write("mine.py", code), OPTIONS, pool).entrant
    answers = set()
    with entrant.player(OPTIONS, pool) as player:
        for seed in range(40):
            player.load(entrant.to_load, seed)
            player.begin(seed, in_order=False)
            answers.update(player.ask(Positions(np.zeros((1, COLUMNS), np.int32))))
    assert len(answers) > 25


def test_loads_differ_as_runs_of_the_students_own_would(pool):
    """Each holds at 6 in some loads, and at 18 in others."""
    shutil.copy(CASES / "set-order" / "objs.py", ".")
    write("pid.py", at_load("limit = random.Random(os.getpid()).choice([6, 18])"))
    write("hour.py", at_load("limit = 6 if time.localtime().tm_hour < 12 else 18"))
    write("address.py", at_load("limit = random.Random(hash(object())).choice([6, 18])"))
    files = ["objs.py", "pid.py", "hour.py", "address.py"]
    options = replace(OPTIONS, games=2000, seed=1)
    entrants = [verdict_of(typed, options, pool) for typed in ["hold-at-6", "hold-at-18", *files]]
    low, high, *rows = against(verdict_of("hold-at-20", options, pool), entrants, options, pool)
    for verdict, row in zip(entrants[2:], rows, strict=True):
        assert low["win_rate"] + 0.01 < row["win_rate"] < high["win_rate"] - 0.01
        assert any("will not repeat" in str(notice) for notice in verdict.notices)


def test_a_class_can_keep_a_function_that_has_a_stand_in(run):
    shutil.copytree(CASES / "stand-ins", "class")
    result = run("class", "--baseline", "hold-at-20", "--goal", 20, games=100)
    is_live = {name: row["live"] for name, row in by_name(result["standings"]).items()}
    assert is_live == {"class-attribute": True, "logs": False, "seeded-table": False}


def test_a_logger_can_tell_the_time(cli):
    shutil.copy(CASES / "stand-ins" / "logs.py", ".")
    cli("check", "logs.py", "--goal", 20)
    with open("log.txt") as log:
        assert "asked 2" in log.read()
