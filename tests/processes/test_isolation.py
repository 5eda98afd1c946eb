"""No entrant can stop a run, or change what happens to the others."""

import re
import subprocess
import sys

import pytest
from support import (
    HOLD_AT_20,
    LIVE_HOLD_AT_20,
    by_name,
    names,
    pairing,
    posix_only,
    warnings_of,
    write,
    write_all,
)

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
STAGES = {
    "import": ("x = 1\n\n\n\n\n{}\n" + HOLD_AT_20, None),
    "table": (
        "def should_roll(turn_total, score):\n\n\n\n    if (turn_total, score) == (7, 44):\n        {}\n    return turn_total < 20",
        "turn_total=7, score=44",
    ),
    "play": (
        "n = 0\ndef should_roll(turn_total, history):\n    global n\n    n += 1\n    if n > 12_000:\n        {}\n    return turn_total < 20",
        "turn_total=",
    ),
}
SOUND = ["sound.py", "hold-at-20", "coin-flip"]


@pytest.mark.parametrize("stage", STAGES)
def test_the_others_play_on_as_if_nothing_had_happened(cli, stage):
    template, position = STAGES[stage]
    write("sound.py", LIVE_HOLD_AT_20)
    write_all("class", {name: template.format(code) for name, (code, _) in DISASTERS.items()})
    options = ["--seed", 1, "--games", 1000, "--no-save", "--format", "json", "--memory", 100]
    done = cli("run", "class", *SOUND, *options, "--timeout", 0.7)
    assert "FLOOD" not in done.out + done.err and "Roll?" not in done.out + done.err
    result, alone = done.json, cli("run", *SOUND, *options).json
    for key in ("standings", "pairings", "warnings"):
        assert result[key] == alone[key]
    for name, (_, reason) in DISASTERS.items():
        row = by_name(result["rejected"])[name]
        assert reason in row["reason"] and (position or "loading") in row["reason"], row
        assert row["line"] == 6, row


def test_children_that_are_not_forked_give_the_same_results(run, monkeypatch):
    """That is how they start on macOS and Windows."""
    files = {
        name: STAGES["play"][0].format(DISASTERS[name][0])
        for name in ("loop", "hard-exit", "segfault")
    }
    command = [write_all("class", {**files, "live": LIVE_HOLD_AT_20}), "hold-at-25", "optimal"]
    forked = run(*command, "--timeout", 0.7, games=1000)
    monkeypatch.setenv("PIG_TOURNAMENT_NO_FORK", "1")
    assert run(*command, "--timeout", 0.7, games=1000) == forked
    assert names(forked["rejected"]) == set(files)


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
    entrants = [write("victim.py", victim), "a.py", "coin-flip", "--goal", 30]
    write("a.py", LIVE_HOLD_AT_20)
    peaceful = run(*entrants, games=300)
    write("a.py", vandalism)
    vandalised = run(*entrants, games=300)
    assert vandalised["rejected"] == [] and vandalised["pairings"] == peaceful["pairings"]


def test_an_entrant_cannot_break_the_line_to_its_supervisor(run):
    files = {
        "closes": "import os\nos.closerange(0, 99)\n" + HOLD_AT_20,
        "patches": "import os, pickle\npickle.dumps = os.getpid = None\n" + HOLD_AT_20,
    }
    result = run(write_all("class", files), "hold-at-25")
    assert names(result["rejected"]) == {"closes"} and len(result["standings"]) == 2


def test_a_hang_costs_one_timeout(run, tmp_path):
    mark = f"open({str(tmp_path / 'hangs')!r}, 'a').write('.'); __import__('time').sleep(999)"
    write("class/hangs.py", STAGES["play"][0].format(mark))
    result = run("class/hangs.py", "--timeout", 0.7, "--jobs", 2, "--goal", 60)
    assert names(result["rejected"]) == {"hangs"} and len(result["standings"]) == 10
    assert len((tmp_path / "hangs").read_text()) <= 2  # One for each job, at the same time.


@pytest.mark.parametrize("limit", [5, 6, 7, 8])  # Their keys decide which is the first side.
def test_between_two_live_entrants_the_right_one_is_blamed(run, limit):
    write("sound.py", LIVE_HOLD_AT_20)
    write("late.py", STAGES["play"][0].format(DISASTERS["hard-exit"][0]).replace("20", str(limit)))
    assert names(run("late.py", "sound.py", "--exact")["rejected"]) == {"late"}


def test_a_lone_survivor_plays_the_built_ins(run):
    write_all(
        "class", {"late": STAGES["play"][0].format("1/0"), "good": HOLD_AT_20.replace("20", "21")}
    )
    result = run("class")
    assert (
        names(result["rejected"]) == {"late"}
        and result["standings"] == run("class/good.py")["standings"]
    )


def test_a_baseline_that_fails_ends_the_run(refused):
    write("late.py", STAGES["play"][0].format("1/0"))
    line = refused("run", "hold-at-20", "--baseline", "late.py", status=1)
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
        time.sleep({})
        return turn_total < 3
"""


def test_a_very_slow_entrant_is_rejected_early_with_its_speed(run):
    result = run(write("slow.py", SLOW.format(0.02)), "hold-at-20", "hold-at-25", games=20_000)
    [row] = result["rejected"]
    speed, patience = re.search(r"at (\d+) ms a decision.*--patience (\d+)", row["reason"]).groups()
    assert 19 <= int(speed) < 100 and int(patience) > 120


def test_a_slow_function_is_played_live_where_that_is_cheaper(cli, run):
    write("slow.py", SLOW.format(0.0002))
    result = run("slow.py", "hold-at-20", games=20)
    assert "table of its decisions would cost more" in warnings_of(result, "slow")
    assert "--live slow" in result["command"]
    again = cli(*result["command"].split()[1:], "--format", "json").json
    assert again["pairings"] == result["pairings"]


def test_a_table_too_large_to_hold_is_played_live(run):
    write(
        "vague.py",
        "def should_roll(turn_total, score, opponent_score): return 1 / (1 + (turn_total + score / 7 + opponent_score / 11) / 99)",
    )
    result = run("vague.py", "hold-at-20", "--goal", 300, games=20)
    assert "would cost more" in warnings_of(result, "vague")


@posix_only
def test_a_busy_machine_rejects_nobody(run):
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
    import psutil

    spin = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"
    hogs = [
        subprocess.Popen([sys.executable, "-c", spin], start_new_session=True)
        for _ in range(min(8, 3 * psutil.cpu_count()))
    ]
    try:
        result = run("polite.py", "hold-at-20", "--timeout", 0.3, games=10)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert result["rejected"] == [] and pairing(result, "polite", "hold-at-20")["games"] == 10
