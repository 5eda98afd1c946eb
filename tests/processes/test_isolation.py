"""No entrant can stop a run, or change what happens to the others."""

import re
import subprocess
import sys

import pytest
from support import (
    HOLD_AT_20,
    LIVE_HOLD_AT_20,
    by_name,
    holds_at,
    names,
    posix_only,
    warnings_of,
    write,
    write_all,
)

from tournament.entrants.examine import examine
from tournament.entrants.find import find_one
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes import watchdog
from tournament.processes.pool import Pool

DISASTERS = {
    "loop": ("while True: pass", "timed out"),
    "sleep": ("__import__('time').sleep(999)", "timed out"),
    "stuck-in-c": ("sum(range(10**15))", "timed out"),
    "flood": ("while True: print('flood'.upper() * 999)", "timed out"),
    "exit": ("__import__('sys').exit(0)", "sys.exit"),
    "hard-exit": ("__import__('os')._exit(0)", "os._exit"),
    "interrupt": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    "segfault": ("__import__('faulthandler')._sigsegv()", "crashed"),
    "input": ("input('roll? '.title())", "input()"),
    "recursion": ("(f := lambda: f())()", "RecursionError"),
    "memory": ("[b'x' * 10**6 + b'%d' % n for n in range(10**5)]", "memory"),
}
# Each has the disaster on line 6.
WHILE_LOADING = """
    # It never gets as far as its strategy.
    LIMIT = 20



    {disaster}
    def should_roll(turn_total):
        return turn_total < LIMIT
"""
IN_ITS_TABLE = """
    # It is pure, so it is asked about every position.


    def should_roll(turn_total, score):
        if (turn_total, score) == (7, 24):
            {disaster}
        return turn_total < 20
"""
AFTER_ITS_REHEARSAL = """
    calls = 0
    def should_roll(turn_total, history):
        global calls
        calls += 1
        if calls > 600:
            {disaster}
        return turn_total < {limit}
"""
# A rehearsal is then 50 games, of about 8 decisions, and a block is 200.
SHORT = ("--goal", 40, "--games", 200)
QUICK = (*SHORT, "--timeout", 0.3, "--memory", 100)


def fails_in_play(disaster, limit=20):
    return AFTER_ITS_REHEARSAL.format(disaster=disaster, limit=limit)


@pytest.mark.parametrize(
    ("template", "moment"),
    [
        pytest.param(WHILE_LOADING, "loading", id="loading"),
        pytest.param(IN_ITS_TABLE, "turn_total=7, score=24", id="table"),
        pytest.param(AFTER_ITS_REHEARSAL, "turn_total=", id="play"),
    ],
)
def test_the_others_play_on_as_if_nothing_had_happened(cli, template, moment):
    sound = [write("sound.py", LIVE_HOLD_AT_20), "hold-at-20", "coin-flip"]
    for name, (disaster, _) in DISASTERS.items():
        write(f"class/{name}.py", template.format(disaster=disaster, limit=20))
    options = [*QUICK, "--seed", 1, "--no-save", "--format", "json"]

    among_them = cli("run", "class", *sound, *options)
    alone = cli("run", *sound, *options)

    printed = among_them.out + among_them.err
    assert "FLOOD" not in printed and "Roll?" not in printed
    for key in ("standings", "pairings", "warnings"):
        assert among_them.json[key] == alone.json[key]
    rejected = by_name(among_them.json["rejected"])
    for name, (_, reason) in DISASTERS.items():
        row = rejected[name]
        assert reason in row["reason"] and moment in row["reason"], row
        assert row["line"] == 6, row


def test_an_entrant_that_fails_in_play_has_got_through_its_rehearsal():
    """Or the tests here would show less than they seem to."""
    options = Options(rules=Rules(goal=40), games=200)
    with Pool(options.limits) as pool:
        entrant = find_one(write("late.py", fails_in_play("1 / 0")), options, pool, "")
        assert examine(entrant, options, pool).live


def test_processes_that_are_not_forked_give_the_same_results(run, monkeypatch):
    """That is how they start on macOS and Windows."""
    failing = {"loop", "hard-exit", "segfault"}
    for name in failing:
        write(f"class/{name}.py", fails_in_play(DISASTERS[name][0]))
    write("class/live.py", LIVE_HOLD_AT_20)
    forked = run("class", "--baseline", "optimal", *QUICK)
    monkeypatch.setenv("PIG_TOURNAMENT_NO_FORK", "1")
    assert run("class", "--baseline", "optimal", *QUICK) == forked
    assert names(forked["rejected"]) == failing


def test_patching_harms_nobody_else(run):
    vandalism = """
        import builtins, math, random, sys, time
        import numpy.random, statistics, warnings
        statistics.mean = lambda values: 99
        warnings.simplefilter("error")
        sys.setrecursionlimit(250)
        random.random = lambda: 0.0
        random.Random.random = random.Random.randbytes = math.floor = time.time = None
        builtins.len = builtins.range = builtins.min = builtins.isinstance = None
        def should_roll(turn_total, history):
            random.seed(1)
            numpy.random.seed(1)
            return turn_total < 20
    """
    victim = """
        import numpy, statistics, warnings
        def deep(n):
            return n and deep(n - 1)
        def should_roll(turn_total):
            import math, random
            warnings.warn("harmless")
            turn_total += deep(300) + statistics.mean([0])
            return turn_total < math.floor(10 * random.random() + 10 * numpy.random.rand()) + len(range(10))
    """
    entrants = [write("victim.py", victim), "a.py", "coin-flip", "--goal", 20]
    write("a.py", LIVE_HOLD_AT_20)
    peaceful = run(*entrants, games=40)
    write("a.py", vandalism)
    vandalised = run(*entrants, games=40)
    assert vandalised["rejected"] == [] and vandalised["pairings"] == peaceful["pairings"]


def test_an_entrant_cannot_break_the_line_to_its_supervisor(run):
    files = {
        "closes": "import os\nos.closerange(0, 99)\n" + HOLD_AT_20,
        "patches": "import os, pickle\npickle.dumps = os.getpid = None\n" + HOLD_AT_20,
    }
    result = run(write_all("class", files), "hold-at-25")
    assert names(result["rejected"]) == {"closes"} and len(result["standings"]) == 2


def test_a_hang_costs_one_timeout(run, tmp_path):
    tally = tmp_path / "hangs"
    hang = f"open({str(tally)!r}, 'a').write('.'); __import__('time').sleep(999)"
    result = run(write("class/hangs.py", fails_in_play(hang)), *QUICK, "--jobs", 2)
    assert names(result["rejected"]) == {"hangs"} and len(result["standings"]) == 10
    assert len(tally.read_text()) <= 2  # One for each job, at the same time.


def test_between_two_live_entrants_the_right_one_is_blamed(run):
    """Their keys decide which is the first side, so there are several."""
    failing = {f"late-{limit}": fails_in_play("1 / 0", limit) for limit in range(12, 18)}
    write_all("class", {**failing, "other": LIVE_HOLD_AT_20})
    result = run("class", "--baseline", write("sound.py", LIVE_HOLD_AT_20), *SHORT)
    assert names(result["rejected"]) == set(failing)


def test_a_lone_survivor_plays_the_built_ins(run):
    write_all("class", {"late": fails_in_play("1 / 0"), "good": holds_at(21)})
    result = run("class", *SHORT)
    assert names(result["rejected"]) == {"late"}
    assert result["standings"] == run("class/good.py", *SHORT)["standings"]


def test_a_baseline_that_fails_ends_the_run(refused):
    write("late.py", fails_in_play("1 / 0"))
    line = refused("run", "hold-at-20", "--baseline", "late.py", *SHORT, status=1)
    assert "late.py:6: ZeroDivisionError" in line


@pytest.mark.parametrize("command", ["list", "check", "explain", "solve --against", "play --vs"])
def test_every_command_keeps_entrants_in_a_child(cli, command):
    write("fatal.py", "import os\nprint('LOUD', flush=True)\nos._exit(3)")
    result = cli(*command.split(), "fatal.py", status=0 if command == "list" else 1)
    assert "fatal.py:3: ended its process" in result.out + result.err
    assert "LOUD" not in result.out + result.err


SLOW = """
    import time
    def should_roll(turn_total, score, opponent_score):
        time.sleep({seconds})
        return turn_total < 3
"""


@pytest.fixture
def short_windows(monkeypatch):
    """The watchdog then judges an entrant's pace in a fifth of its usual time."""
    monkeypatch.setattr(watchdog, "WINDOW_SECONDS", 0.3)


def test_a_very_slow_entrant_is_rejected_early_with_its_speed(run):
    """Sleep is sampled, so on a busy machine its speed needs the usual, long windows."""
    write("slow.py", SLOW.format(seconds=0.02))
    [row] = run("slow.py", "hold-at-20", "hold-at-25", games=20_000)["rejected"]
    speed, patience = re.search(r"at (\d+) ms a decision.*--patience (\d+)", row["reason"]).groups()
    assert 19 <= int(speed) < 100 and int(patience) > 120


def test_a_slow_function_is_played_live_where_that_is_cheaper(cli, run, short_windows):
    write("slow.py", SLOW.format(seconds=0.0002))
    result = run("slow.py", "hold-at-20", "--goal", 60, games=20)
    assert "table of its decisions would cost more" in warnings_of(result, "slow")
    assert "--live slow" in result["command"]
    again = cli(*result["command"].split()[1:], "--format", "json").json
    assert again["pairings"] == result["pairings"]


def test_a_table_too_large_to_hold_is_played_live(run, monkeypatch):
    monkeypatch.setattr("tournament.engine.tabulate.MAX_HOLDS", 1_000)
    vague = """
        def should_roll(turn_total, score, opponent_score):
            return 1 / (1 + (turn_total + score / 7 + opponent_score / 11) / 99)
    """
    result = run(write("vague.py", vague), "hold-at-20", "--goal", 30, games=20)
    assert "would cost more than playing its games" in warnings_of(result, "vague")


@posix_only
def test_a_busy_machine_rejects_nobody(cli, on_one_core):
    """Made to yield to busy processes, its 0.15 s of work takes many times the timeout."""
    write(
        "polite.py",
        """
        import os
        os.nice(10)
        start = os.times().user
        while os.times().user < start + 0.15:
            sum(range(1000))
        def should_roll(turn_total, rng):
            return turn_total < 20
        """,
    )
    spin = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"
    hogs = [
        subprocess.Popen([sys.executable, "-c", spin], start_new_session=True)
        for _ in range(min(8, 3 * on_one_core))
    ]
    try:
        listed = cli("list", "polite.py", "--timeout", 0.3, "--format", "json").json
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert listed["rejected"] == [] and names(listed["strategies"]) == {"polite"}
