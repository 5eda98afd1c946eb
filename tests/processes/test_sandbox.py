"""The sandbox, tried only on files and a loopback listener that each test makes."""

import json
import os
import socket
import sys
import uuid
from pathlib import Path

import psutil
import pytest
from support import (
    HOLD_AT_20,
    by_name,
    holds_at,
    limits,
    names,
    needs_java,
    needs_sandbox,
    start,
    wait_until,
    warnings_of,
    write,
)

from tournament import evaluate
from tournament.processes import layouts

VS = ("--baseline", "hold-at-20")


def found_by(cli, file, expression, *options, before=""):
    """What an entrant makes of an expression, by way of its description."""
    write(file, f"import glob, json, os, socket, sys\n{before}\n{HOLD_AT_20}\nshould_roll.__doc__ = json.dumps({expression})")  # fmt: skip
    listed = cli("list", file, "--format", "json", *options).json
    assert not listed["rejected"]
    return json.loads(listed["strategies"][0]["description"])


TRIES = """
def works(action):
    try:
        action()
    except OSError:
        return False
    return True
"""


def test_it_refuses_where_it_cannot_confine(refused, monkeypatch):
    marker = Path("loaded").absolute()
    write("class/a.py", f"open({str(marker)!r}, 'w')\n{HOLD_AT_20}")
    monkeypatch.setenv("PATH", "")
    for command in (["run"], ["check"], ["list"], ["explain"], ["watch", "optimal"], ["play", "--vs"], ["solve", "--against"]):  # fmt: skip
        message = refused(*command, "class/a.py", "--sandbox", status=1)
        assert ("apt install bubblewrap" if sys.platform == "linux" else "WSL") in message
    assert not marker.exists()


@needs_sandbox
def test_it_refuses_where_bubblewrap_fails(refused, monkeypatch):
    os.chmod(write("bin/bwrap", "#!/bin/sh\necho 'No permissions' >&2\nexit 1"), 0o755)
    monkeypatch.setenv("PATH", os.path.abspath("bin"))
    message = refused("check", write("class/a.py", HOLD_AT_20), "--sandbox", status=1)
    assert "bubblewrap fails (No permissions)" in message


@needs_sandbox
def test_what_it_sees_of_a_shared_folder(cli, monkeypatch):
    # Unconfined, it searches "..". Its copy need not have all of the machine's /tmp.
    monkeypatch.setattr(layouts, "MAX_SEARCHED_ENTRIES", 200)
    hidden = ["bo.py", "bo.txt", "cy/strategy.py", "cy/notes.txt", "__pycache__/bo.pyc", ".env", "all.zip", "roster.csv", "results/1/run.json", "misnamed.py", "Di.java", "../grades.csv"]  # fmt: skip
    shown = ["_shared.py", "data/table.csv", "helper.py", "limits.csv"]
    for name in [*hidden, *shown]:
        write(f"class/{name}", HOLD_AT_20 if "bo." in name or "strategy" in name else "")
    Path("class/link.csv").symlink_to(Path("grades.csv").absolute())
    write("tournament.toml", 'roster = "class/roster.csv"')
    walk = "sorted(os.path.relpath(os.path.join(d, f)) for d, _, files in os.walk('..', followlinks=True) for f in files)"
    seen = found_by(cli, "class/ann.py", walk, "--sandbox", before="import helper")
    assert seen == sorted([*shown, "ann.py"])
    assert {*hidden} < {*found_by(cli, "class/ann.py", walk)}


@needs_sandbox
def test_it_reaches_no_environment_network_or_process(cli, monkeypatch):
    monkeypatch.setenv("COURSE_SECRET", "swordfish")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reaches = f"""[
            'COURSE_SECRET' in os.environ,
            works(lambda: socket.create_connection({listener.getsockname()}, 5)),
            len(glob.glob('/proc/[0-9]*')) > 2,
            works(lambda: os.remove({os.path.abspath(write("mine.txt", ""))!r})),
        ]"""
        assert found_by(cli, "class/a.py", reaches, "--sandbox", before=TRIES) == [False] * 4
        assert Path("mine.txt").exists()
        reaches = reaches.replace("os.remove", "os.stat")
        assert found_by(cli, "class/a.py", reaches, before=TRIES) == [True] * 4


@needs_sandbox
def test_its_scratch_folder_is_bounded(cli):
    fills = "[works(lambda: open(f'/tmp/{n}', 'wb', 0).write(bytes(2**25))) for n in range(6)]"
    assert found_by(cli, "class/a.py", fills, "--sandbox", before=TRIES) == [True] * 4 + [False] * 2


@needs_sandbox
def test_the_kernel_refuses_memory_that_the_watchdog_has_not_yet_seen(cli):
    # Pages that are never touched are not counted by the watchdog at all.
    maps = "[works(lambda: mmap.mmap(-1, n * 2**20, mmap.MAP_PRIVATE)) for n in (300, 1000)]"
    options = ["--sandbox", "--memory", 200]
    assert found_by(cli, "class/a.py", maps, *options, before=f"import mmap{TRIES}") == [
        True,
        False,
    ]


@needs_sandbox
def test_a_link_in_a_download_is_not_followed(run):
    write("secret.txt", "15")
    reads = "import os\nLIMIT = int(open('n.txt').read()) if os.path.exists('n.txt') else 25\n"
    write("pig-submissions/pig-ann/strategy.py", reads + holds_at("LIMIT"))
    Path("pig-submissions/pig-ann/n.txt").symlink_to(Path("secret.txt").absolute())
    write("pig-submissions/pig-bo/strategy.py", reads.replace("n.txt", ".n") + holds_at("LIMIT"))
    write("pig-submissions/pig-bo/.n", "10")
    assert limits(run("pig-submissions", *VS)) == {"ann": 15, "bo": 10}
    assert limits(run("pig-submissions", *VS, "--sandbox")) == {"ann": 25, "bo": 10}


@needs_sandbox
def test_it_is_shown_no_dice_and_no_short_seed(cli):
    write(
        "class/peeks.py",
        """
        import sys
        asked = []
        def should_roll(turn_total):
            asked.append(1)
            frame = sys._getframe()
            while "questions" not in frame.f_locals:
                frame = frame.f_back
            numbers = memoryview(frame.f_locals["questions"]).cast("i")
            rows = numbers[2 : 2 + 8 * numbers[0]]
            assert len(numbers) == 2 + len(rows) + numbers[1] and not any(rows[6::8]), "dice"
            return turn_total < 20""",
    )
    options = "class/peeks.py", "--games", 20, "--goal", 30, "--no-save", "--format", "json", *VS
    assert "dice" in cli("run", *options, status=1).err
    result = cli("run", *options, "--sandbox").json
    assert names(result["standings"]) == {"peeks"} and result["seed"] > 10**10


@needs_sandbox
def test_results_are_the_same_without_it(run):
    files = {
        "plain": "import numpy, _limits\n" + holds_at("numpy.int64(_limits.LIMIT)"),
        "chance": "import random\n" + holds_at("random.randint(5, 25)"),
        "learns": "n = 0\ndef should_roll(turn_total, history):\n    global n\n    n += 1\n    return 0.9 * (turn_total < 8 + n % 7 + len(history))",
        "caches": "open('cache.txt', 'w').write('9')\n" + holds_at("LIMIT").replace("def", "LIMIT = int(open('cache.txt').read())\ndef"),
        "perfect": "from tournament import optimal_policy\ndef should_roll(turn_total, score, rules):\n    return optimal_policy(rules)(turn_total, score, 9)",
        "crashes": "import ctypes\n" + holds_at("ctypes.string_at(0)"),
        "leaves": "import os\n" + holds_at("os._exit(3)"),
        "hangs": "def should_roll():\n    while True: pass",
        "_limits": "LIMIT = 12",
    }  # fmt: skip
    for name, code in files.items():
        write(f"class/{name}.py", code)
    options = "class", "--goal", 20, "--timeout", 0.5, *VS
    confined, free = run(*options, "--sandbox", games=40), run(*options, games=40)
    assert len(free["standings"]) == 5 and all(each["line"] for each in free["rejected"])
    assert confined.pop("command") == free.pop("command").replace("--seed", "--sandbox --seed")
    assert confined.pop("loaded_with") == free.pop("loaded_with") | {"sandbox": True}
    assert confined == free and not Path("class/cache.txt").exists()


@needs_sandbox
@needs_java
def test_java_is_confined_too(run):
    bot = "class {} {{ {} boolean shouldRoll(int turnTotal) {{ return turnTotal < {}; }} }}"
    secret = json.dumps(str(Path(write("secret.txt", "")).absolute()))
    write("class/Ann.java", bot.format("Ann", "static int n;", "Limit.N + n++ % 1"))
    write("class/Limit.java", "class Limit { static int N = 25; }")
    write("class/Spy.java", bot.format("Spy", f"boolean sees = new java.io.File({secret}).exists();", "(sees ? 10 : 15)"))  # fmt: skip
    write("class/Copy.java", bot.format("Copy", "", "(new Ann() == null ? 0 : 30)"))
    confined, free = (run("class", *VS, *option, games=60) for option in (["--sandbox"], []))
    [ours, theirs] = [by_name(each["standings"]) for each in (confined, free)]
    assert ours["Ann"] == theirs["Ann"] and "Copy" in theirs
    assert [round(each["Spy"]["win_rate"], 2) for each in (ours, theirs)] == [0.44, 0.30]
    assert "symbol: class Ann" in by_name(confined["rejected"])["Copy"]["reason"]


STARTS_A_SLEEPER = """
import subprocess, sys, time
sleeps = "import time; print(flush=True); time.sleep(99)"
words = [sys.executable, "-c", sleeps, {mark!r}]
assert subprocess.Popen(words, stdout=subprocess.PIPE, start_new_session=True).stdout.readline()
time.sleep({seconds})
"""


def processes_with(mark):
    return [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or ())]


@needs_sandbox
def test_nothing_that_it_starts_outlives_the_run(cli):
    mark = uuid.uuid4().hex
    write("class/a.py", STARTS_A_SLEEPER.format(mark=mark, seconds=0) + HOLD_AT_20)
    assert not cli("list", "class", "--sandbox", "--format", "json").json["rejected"]
    wait_until(lambda: not processes_with(mark), seconds=20)


@needs_sandbox
def test_nothing_that_it_starts_outlives_a_run_that_is_killed():
    mark = uuid.uuid4().hex
    write("class/a.py", STARTS_A_SLEEPER.format(mark=mark, seconds=60) + HOLD_AT_20)
    with start("list", "class", "--sandbox", "--timeout", 99) as process:
        wait_until(lambda: processes_with(mark))
        process.kill()
    wait_until(lambda: not processes_with(mark), seconds=20)


PRELUDE = """
import json, os, struct, sys, time
frame = sys._getframe()
while "activity_file" not in frame.f_locals:
    frame = frame.f_back
line, activity = frame.f_locals["replies"], frame.f_locals["activity"]
def send(message):
    body = json.dumps(message).encode()
    line.write(struct.pack("=cI", b"j", len(body)) + body)
    line.flush()
"""
OFFER = {"description": "", "arguments": [], "parameters": {}}
HOSTILE = {
    "huge": ("line.write(struct.pack('=cI', b'j', 2**31))\nwhile True: line.write(bytes(2**16))", "broke the line"),
    "trickles": ("line.write(struct.pack('=cI', b'j', 2**20))\nwhile True: line.write(b' '); line.flush(); time.sleep(0.01)", "timed out"),
    "forges": ("while True: activity[2] += 1; activity[3] += 1; time.sleep(0.001)", "timed out"),
    "asks": ("send({'unheard-of': True}); time.sleep(9)", "broke the line"),
    "solves": ("inbox = frame.f_locals['requests']\nwhile True: send({'solve': {'rules': {'variant': 'pig', 'goal': 2, 'sides': 6}, 'roll': 0}}); inbox.read1()", "broke the line"),
    "stalls": ("import tournament as t\nt.optimal_policy(t.Rules(goal=1000, variant='two-dice'))", "other rules"),
    "floods": (f"send({{'done': {{'sound': dict.fromkeys(range(20_000), {OFFER}), 'broken': {{}}, 'helpers': []}}}}); time.sleep(9)", "broke the line"),
    "forks": ("for _ in range(30): os.posix_spawn('/bin/sleep', ['sleep', '99'], {})\ntime.sleep(99)", "more than 16 processes"),
    "hoards": ("hoard = b'x' * 60_000_000\nfor _ in range(4): os.fork() or time.sleep(99)\ntime.sleep(99)", "MB of memory"),
    "shrinks": ("frame.f_locals['activity_file'].truncate(0)", "PermissionError"),
}  # fmt: skip


@needs_sandbox
def test_a_hostile_entrant_is_rejected_and_the_rest_play(run):
    for name, (code, _) in HOSTILE.items():
        write(f"class/{name}.py", f"{PRELUDE}{code}\n{HOLD_AT_20}")
    write("class/ann.py", holds_at(25))
    result = run("class", *VS, "--sandbox", "--timeout", 0.5, "--memory", 200, "--jobs", 3)
    assert limits(result) == {"ann": 25}
    rejected = by_name(result["rejected"])
    for name, (_, reason) in HOSTILE.items():
        assert reason in rejected[name]["reason"], name


@needs_sandbox
def test_an_entrant_in_the_home_folder_is_refused(refused, monkeypatch):
    monkeypatch.setenv("HOME", os.getcwd())
    assert "home folder" in refused("check", write("a.py", HOLD_AT_20), "--sandbox", status=1)


@needs_sandbox
def test_the_python_functions_confine_too(cli):
    write("tournament.toml", 'roster = "class/roster.csv"')
    secrets = [os.path.abspath(write(name, "")) for name in ("secret.txt", "class/roster.csv")]
    for name, secret in zip("ab", secrets, strict=True):
        write(f"class/{name}.py", f"import os\nN = 10 if os.path.exists({secret!r}) else 25\n" + holds_at("N"))  # fmt: skip
    rates = [
        evaluate("class/a.py", against="hold-at-20", sandbox=s).win_rate for s in (True, False)
    ]
    assert rates == pytest.approx([0.5117, 0.3043], abs=1e-4)
    assert "51.17%" in cli("check", "class/b.py", "--sandbox").out


@needs_sandbox
def test_a_rival_is_hidden_however_it_is_written_or_misspelt(run):
    rivals = {
        "typed.py": "should_roll: object = lambda: 1",
        "alias.py": "from _lib import mine as should_roll",
        "jv/Strategy.java": "",
        "jv/table.csv": "",
        "Old.java~": "class B { boolean shouldRoll(int n) // Mine.\n {",
        "zed-zee/pig.py": "def shuld_roll(): pass",
        "zed-zee/table.csv": "",
    }
    for name, code in rivals.items():
        write(f"class/{name}", code)
    spy = f"import os\nN = 10 if any(map(os.path.exists, {list(rivals)})) else 25\n"
    write("class/spy.py", spy + holds_at("N"))
    options = "class", *VS, "--roster", write("r.csv", "name\nZed Zee"), "--file", "spy.py"
    assert limits(run(*options, "--sandbox")) == {"spy": 25}


@needs_sandbox
def test_an_empty_warning_spoils_no_saved_run(cli):
    forges = (
        "from tournament.languages.python.child import Child\n"
        "from tournament.messages.message import Worded\n"
        "Child._warnings = lambda _: [Worded('', 'x')]\n"
    )
    file = write("class/a.py", forges + HOLD_AT_20)
    cli("run", file, *VS, "--sandbox", "--goal", 20, "--games", 20)
    forged = {"name": "a", "file": "class/a.py", "message": "", "kind": "x"}
    assert (
        forged | {"owner": None, "others": []} in cli("show", "--format", "json").json["warnings"]
    )


@needs_sandbox
def test_helpers_and_importers_fare_as_without_it_and_a_hidden_file_is_named(run):
    write("class/bot.py", "from tools import N\n" + holds_at("N"))
    write("class/tools/__init__.py", "from .core import N")
    write("class/tools/core.py", "N = 25")
    write("class/test_bot.py", "from bot import should_roll")
    write("class/shy.py", "import os\nN = 10 if os.path.exists('.limit') else 15\n" + holds_at("N"))
    write("class/.limit", "")
    result = run("class", *VS, "--sandbox")
    assert limits(result) == {"bot": 25, "shy": 15} and not result["rejected"]
    assert "only imports" in warnings_of(result, "test-bot")
    assert "names .limit, which the sandbox hides" in warnings_of(result, "shy")
