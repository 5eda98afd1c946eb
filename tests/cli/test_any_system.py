"""What differs between Linux, macOS and Windows. `.ci/windows` runs these on Windows."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from support import (
    COMMAND,
    HOLD_AT_20,
    by_name,
    names,
    spawn,
    start,
    wait_until,
    write,
    write_all,
)

QUICK = ["--goal", 20, "--exact"]


@pytest.fixture
def unforked(monkeypatch):
    monkeypatch.setenv("PIG_TOURNAMENT_NO_FORK", "1")


def test_a_file_that_another_program_holds_does_not_end_the_run():
    write("live.py", "def should_roll(turn_total, rng):\n    return turn_total < 20")
    with start("run", "live.py", "hold-at-20", "--games", 200_000, "--jobs", 1) as running:
        [file] = wait_until(lambda: list(Path().glob("results/*/unfinished.npz")))
        with file.open("rb"):
            time.sleep(1.5)
        out, err = running.communicate()
    assert running.returncode == 0 and "200,000 games" in out, err


def test_entrants_that_wait_for_one_core_are_not_charged_for_it(unforked):
    code = "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass\n"
    folder = write_all("class", {f"s{n}": code + HOLD_AT_20 for n in range(8)})
    us = psutil.Process()
    cores = us.cpu_affinity() if hasattr(us, "cpu_affinity") else None  # macOS cannot pin.
    try:
        cores and us.cpu_affinity(cores[:1])
        checked = spawn("check", folder, "--jobs", 8, "--timeout", 1, "--format", "json").json
    finally:
        cores and us.cpu_affinity(cores)
    assert len(checked["passed"]) == 8


def test_wildcards_need_no_shell(run):
    write_all("class", {"a1": HOLD_AT_20, "a2": HOLD_AT_20, "b": HOLD_AT_20})
    assert names(run(os.path.join("class", "a*.py"), *QUICK)["standings"]) == {"a1", "a2"}


def test_redirected_output_keeps_every_letter(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # As on Windows.
    printed = spawn("check", write_all("class", {"李明": HOLD_AT_20, "Łukasz": HOLD_AT_20})).out
    assert "李明" in printed and "Łukasz" in printed


def test_input_a_crash_and_a_hang_are_named_with_their_line(run, unforked):
    faults = {
        "asks": ("input()", "input()"),
        "crashes": ("__import__('faulthandler')._sigsegv()", "crashed"),
        "hangs": ("while True: pass", "timed out"),
        "blocks": ("__import__('threading').Event().wait()", "timed out"),
    }
    files = {name: f"def should_roll():\n\n    {code}" for name, (code, _) in faults.items()}
    result = run(write_all("class", files), "hold-at-5", "hold-at-6", *QUICK, "--timeout", 1)
    for name, (_, cause) in faults.items():
        row = by_name(result["rejected"])[name]
        assert cause in row["reason"] and row["line"] == 3, row


def test_a_suggested_command_can_be_pasted(cli):
    suggested = cli("new", "my idea").out.partition("try: tournament ")[2].strip()
    pasted = f'"{sys.executable}" -m tournament {suggested}'
    assert "OK, solvable" in subprocess.check_output(pasted, shell=True, encoding="utf-8")


def test_a_closed_pipe_is_no_error_to_report():
    with subprocess.Popen([*COMMAND, "list"], stdout=-1, stderr=-1) as running:
        running.stdout.close()
        assert running.stderr.read() == b""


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
        processes = [psutil.Process(int(each)) for each in started]
        # In a virtual environment on Windows, we started only a launcher.
        ours = psutil.Process(running.pid)
        (ours.children()[0] if sys.platform == "win32" else ours).kill()

        def is_running(process):
            try:
                return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return False

        wait_until(lambda: not any(map(is_running, processes)), seconds=20)
