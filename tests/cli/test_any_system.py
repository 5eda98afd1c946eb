"""What differs between Linux, macOS and Windows. `.ci/windows` runs these on Windows."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from support import HOLD_AT_20, by_name, names, spawn, start, wait_until, write, write_all

from tournament import Rules, check
from tournament.entrants.find import find
from tournament.languages.observations import Offer
from tournament.options.options import Options
from tournament.processes.pool import Pool

BUSY_FOR_A_FIFTH_OF_A_SECOND = """
import time
end = time.process_time() + 0.2
while time.process_time() < end:
    pass

def should_roll(turn_total):
    return turn_total < 20
"""

# By each entrant's name: its third line, and a part of the reason for which it is rejected.
FAULTS = {
    "asks": ("input()", "input()"),
    "crashes": ("__import__('faulthandler')._sigsegv()", "crashed"),
    "hangs": ("while True: pass", "timed out"),
    "blocks": ("__import__('threading').Event().wait()", "timed out"),
}


@pytest.fixture
def unforked(monkeypatch):
    monkeypatch.setenv("PIG_TOURNAMENT_NO_FORK", "1")


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere, an open file can be replaced")
def test_a_file_that_another_program_holds_does_not_end_the_run():
    write("live.py", "def should_roll(turn_total, rng):\n    return turn_total < 20")
    with start("run", "live.py", "hold-at-20", "--games", 200_000, "--jobs", 1) as running:
        [file] = wait_until(lambda: list(Path().glob("results/*/unfinished.npz")))
        with file.open("rb"):
            time.sleep(1.5)
        out, err = running.communicate()
    assert running.returncode == 0 and "200,000 games" in out, err


def test_entrants_that_wait_for_one_core_are_not_charged_for_it(unforked, on_one_core):
    folder = write_all("class", {f"s{n}": BUSY_FOR_A_FIFTH_OF_A_SECOND for n in range(8)})
    options = Options(rules=Rules(), jobs=8, timeout=1)
    with Pool(options.limits) as pool:
        entrants = find([folder], options, pool).entrants
    assert [type(entrant.offer) for entrant in entrants] == [Offer] * 8


def test_wildcards_need_no_shell(run):
    write_all("class", {"a1": HOLD_AT_20, "a2": HOLD_AT_20, "b": HOLD_AT_20})
    result = run(os.path.join("class", "a*.py"), "--goal", 20, "--exact")
    assert names(result["standings"]) == {"a1", "a2"}


def test_redirected_output_keeps_every_letter(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # As on Windows.
    assert "李明Łukasz" in spawn("new", "李明Łukasz").out


@pytest.fixture(scope="module")
def rejected_without_fork(tmp_path_factory):
    files = {name: f"def should_roll():\n\n    {line}" for name, (line, _) in FAULTS.items()}
    folder = write_all(tmp_path_factory.mktemp("class"), files)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PIG_TOURNAMENT_NO_FORK", "1")
        return by_name(check(folder, goal=20, timeout=1, jobs=4).rejected)


@pytest.mark.xdist_group("rejected_without_fork")
@pytest.mark.parametrize("name", FAULTS)
def test_input_a_crash_and_a_hang_are_named_with_their_line(rejected_without_fork, name):
    _, cause = FAULTS[name]
    assert cause in rejected_without_fork[name]["reason"]
    assert rejected_without_fork[name]["line"] == 3


def as_the_shell_splits(line):
    echo = write("echo.py", "import json, sys\nprint(json.dumps(sys.argv[1:]))")
    return json.loads(subprocess.check_output(f'"{sys.executable}" {echo} {line}', shell=True))


def test_a_suggested_command_can_be_pasted(cli):
    suggested = cli("new", "my idea").next_step
    assert "OK, solvable" in cli(*as_the_shell_splits(suggested), "--goal", 20).out


def test_a_closed_pipe_is_no_error_to_report():
    with start("scenario", "race", "--exact") as running:
        running.stdout.close()
        assert running.stderr.read() == ""


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_killing_the_run_ends_what_an_entrant_has_started(unforked, tmp_path):
    ids = tmp_path / "elsewhere" / "ids"
    ids.parent.mkdir()
    write(
        "class/spawns.py",
        f"""
        import os, subprocess, sys, time
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(200)"])
        with open({str(ids)!r}, "w") as file:
            file.write(f"{{os.getpid()}} {{child.pid}}")
        time.sleep(200)
        """,
    )
    with start("run", "class", "--timeout", 300) as running:
        started = wait_until(lambda: ids.exists() and ids.read_text().split())
        processes = [psutil.Process(int(pid)) for pid in started]
        command = psutil.Process(running.pid)
        if sys.platform == "win32":  # In a virtual environment, we started only a launcher.
            command = command.children()[0]
        command.kill()
        wait_until(lambda: not any(map(is_running, processes)), seconds=20)
