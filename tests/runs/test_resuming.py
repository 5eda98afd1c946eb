"""Interrupting a real run, and finishing it with `--resume`."""

import json
import os
import shlex
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from pinned import PINNED, expected_run, without_new_keys
from playing import after_each_batch, holders, is_alive
from support import (
    HOLD_AT_20,
    holds_at,
    needs_java,
    needs_sandbox,
    posix_only,
    start,
    wait_until,
    write,
)

from tournament import TournamentError
from tournament.runs import table_plan

AS_JSON = ("--format", "json")
INTERRUPTED = "Interrupted. `tournament run --resume` finishes the run."


@contextmanager
def stalled(*arguments):
    """The command in a process of its own, once an entrant has made the file "stalled"."""
    with start(*arguments) as process:
        try:
            wait_until(lambda: os.path.exists("stalled") or process.poll() is not None)
            assert process.poll() is None, process.stderr.read()
            yield process
        finally:
            process.kill()


def end(process, signal_number):
    """Send the signal, and wait until the process has gone with all that it started."""
    children = psutil.Process(process.pid).children(recursive=True)
    assert children
    process.send_signal(signal_number)
    output = process.communicate(timeout=60)
    wait_until(lambda: not any(map(is_alive, children)), seconds=20)
    return output


@posix_only
def test_an_interrupted_run_resumes_to_the_pinned_result(cli, refused, monkeypatch):
    """Its entrant adds a dot to "blocks" for each block, and waits at 26 while "stall" exists."""
    expected = expected_run("resumed")
    _, *arguments = shlex.split(expected["command"])
    shutil.copytree(PINNED / "gated", "gated")
    monkeypatch.setenv("GATE", os.getcwd())
    write("stall", "")

    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        with stalled(*arguments, "--jobs", 1) as process:
            assert "still going on" in refused("run", "--resume", status=1)
            out, err = end(process, ending)
        if ending != signal.SIGKILL:
            assert (process.returncode, out) == (130, "")
            assert err.splitlines()[-1] == INTERRUPTED
        assert "is unfinished" in refused("show", status=1)
        # The next signal comes after the run has been resumed for a few more blocks.
        arguments = "run", "--resume"
        write("blocks", "." * 23)
        os.remove("stalled")

    os.remove("stall")
    os.remove("blocks")
    resumed = cli("run", "--resume", *AS_JSON).json
    assert without_new_keys(resumed, expected) == expected
    assert os.path.getsize("blocks") < 60  # Three pairings of 20, if it started from nothing.
    saved = {file.name for file in Path().glob("results/*/*")}
    assert saved == {"run.json", "standings.csv", "decisions.npz"}


COMMAND = ("run", "class", *holders(9, 12), "--goal", 20, "--games", 200, "--seed", 5)


@pytest.fixture
def interrupt(cli):
    """Runs a command in this process, whose disk fills up once the totals meet a condition."""

    def invoke(*arguments, when=lambda totals: True):
        def fill_the_disk(totals):
            if when(totals):
                raise TournamentError("the disk is full.")

        with pytest.MonkeyPatch.context() as patch:
            after_each_batch(patch, fill_the_disk)
            said = cli(*arguments, status=1).err
        assert "the disk is full" in said
        return said

    return invoke


def test_several_downloads_resume_with_each_students_latest_work(cli, interrupt):
    write("monday/Ann Ash_1_assignsubmission_file/pig.py", holds_at(5))
    write("monday/Bo Birch_2_assignsubmission_file/pig.py", holds_at(6))
    write("monday/Cy Cedar_3_assignsubmission_file/work.pdf", "")
    write("friday/Ann Ash_11_assignsubmission_file/pig.py", holds_at(7))
    write("friday/Cy Cedar_13_assignsubmission_file/pig.py", holds_at(8))
    write("r.csv", "name\nAnn Ash\nBo Birch\nCy Cedar\nDi Elm")
    command = ("run", "monday", "friday", "--roster", "r.csv", *COMMAND[2:])
    unbroken = cli(*command, "--no-save", *AS_JSON).json
    interrupt(*command)
    write("friday/Bo Birch_12_assignsubmission_file/pig.py", holds_at(10))

    resumed = cli("run", "--resume", *AS_JSON).json

    for part in ("standings", "rejected", "missing", "warnings"):
        assert resumed[part] == unbroken[part]


def test_a_class_resumes_from_elsewhere_and_without_latecomers(cli, interrupt):
    write("here/class/ann.py", "from _limit import LIMIT\n" + holds_at("LIMIT"))
    write("here/class/_limit.py", "LIMIT = 5")
    write("here/class/broken.py", "1/0")
    write("here/class/brokenbo_7_8_strategy.py", "1/0")  # A student's.
    os.chdir("here")
    unbroken = cli(*COMMAND, "--no-save", *AS_JSON).json
    interrupt(*COMMAND)
    os.chdir("..")
    os.rename("here", "moved")

    write("moved/class/_limit.py", "LIMIT = 6")
    refusal = cli("run", "--resume", "--results", "moved/results", status=1).err
    assert "class/_limit.py has changed" in refusal

    write("moved/class/_limit.py", "LIMIT = 5")
    write("moved/class/latecomer.py", HOLD_AT_20)
    resumed = cli(*COMMAND, "--resume", "--results", "moved/results", *AS_JSON)
    assert resumed.json == unbroken
    assert "Leaving out class/latecomer.py" in resumed.err


READS_FROM_AFAR = """
import os
LIMIT = int(open(FAR + "/limit").read()) + int(os.environ.get("PIG_EXTRA", 0))
def should_roll(turn_total, history):
    return turn_total < LIMIT
"""


def test_games_are_played_again_if_a_live_entrant_now_reads_something_else(
    cli, interrupt, monkeypatch
):
    """Neither a distant file nor a variable is among its helpers, for which it would be refused."""
    write("far/limit", "2")
    write("class/ann.py", f"FAR = {os.path.abspath('far')!r}" + READS_FROM_AFAR)
    interrupt(*COMMAND)
    write("far/limit", "5")
    assert "limit, which ann uses, has changed" in interrupt("run", "--resume")

    monkeypatch.setenv("PIG_EXTRA", "4")
    assert "variable, which ann uses, has changed" in interrupt("run", "--resume")

    resumed = cli("run", "--resume", *AS_JSON)
    assert "has changed" not in resumed.err
    assert resumed.json == cli(*COMMAND, "--no-save", *AS_JSON).json


READS_THE_NEWEST = """
import glob
LIMIT = int(open(max(glob.glob(FOLDER + "/*.t" + "xt"))).read())
def should_roll(turn_total, history):
    return turn_total < LIMIT
"""


@pytest.mark.parametrize(
    ("folder", "options"), [("far", ()), pytest.param("class", ("--sandbox",), marks=needs_sandbox)]
)
def test_games_are_played_again_if_a_live_entrant_now_finds_another_file(
    cli, interrupt, folder, options
):
    write(f"{folder}/1.txt", "2")
    write("class/ann.py", f"FOLDER = {os.path.abspath(folder)!r}" + READS_THE_NEWEST)
    interrupt(*COMMAND, *options, when=lambda totals: totals.sums["blocks"].all())
    write(f"{folder}/2.txt", "12")

    resumed = cli("run", "--resume", *AS_JSON)

    assert "among the files that ann may use. So all games are played again" in resumed.err
    assert resumed.json == cli(*COMMAND, *options, "--no-save", *AS_JSON).json


JAVA_WITH_DATA = """
import java.nio.file.*;
public class Ann {
    int limit;
    public Ann() throws Exception {
        limit = Integer.parseInt(Files.readString(Path.of("TIMIL".toLowerCase())));
    }
    public boolean shouldRoll(int turnTotal) { return turnTotal < limit + Math.random(); }
}
"""


@needs_java
@needs_sandbox
def test_a_confined_java_entrant_may_have_used_any_file_that_it_is_shown(cli, interrupt):
    write("class/Ann.java", JAVA_WITH_DATA)
    write("class/timil", "2")
    interrupt(*COMMAND, "--sandbox")
    write("class/timil", "12")
    assert "timil, which Ann uses, has changed" in interrupt("run", "--resume")


def test_a_live_entrant_is_named_if_the_plan_does_not_say_what_it_used(cli, interrupt):
    write("class/ann.py", "def should_roll(turn_total, history): return turn_total < 5")
    interrupt(*COMMAND)
    [plan_file] = Path().glob("results/*/unfinished.json")
    plan = json.loads(plan_file.read_text())
    del plan["used"]  # The first builds of version 0.2.0 did not write it.
    plan_file.write_text(json.dumps(plan))

    assert "Assuming that nothing used by ann has changed" in cli("run", "--resume").err


def test_a_download_resumes_though_it_is_unpacked_elsewhere(cli, interrupt):
    write("moodle/Ann Ash_1_assignsubmission_file_/pig.py", "import n\n" + holds_at("n.LIMIT"))
    write("moodle/Ann Ash_1_assignsubmission_file_/n.py", "LIMIT = 5")
    shutil.make_archive("class", "zip", "moodle")
    interrupt("run", "class.zip", "hold-at-9", "--goal", 20)
    assert len(cli("run", "--resume", *AS_JSON).json["standings"]) == 2


@pytest.mark.parametrize(
    ("change", "refusal"),
    [("--seed 6", "--seed"), ("--players 3", "--players"), ("optimal", "its entrants")],
)
def test_the_command_cannot_be_changed(refused, interrupt, change, refusal):
    interrupt("run", *holders(4, 9, 12), "--goal", 20, "--seed", 5)
    assert f"cannot change {refusal}" in refused("run", *change.split(), "--resume")


def test_a_sample_resumes_after_it_has_grown(cli, interrupt, monkeypatch):
    monkeypatch.setattr(table_plan, "MAX_COMPLETE", 0)
    tables_at_first = 4 * table_plan.MIN_ROUNDS
    command = "run", *holders(2, 4, 9, 12), "--players", 3, "--goal", 20, "--seed", 1
    unbroken = cli(*command, "--no-save", *AS_JSON).json
    interrupt(*command, when=lambda totals: len(totals.sums) > tables_at_first)

    tables = []
    after_each_batch(monkeypatch, lambda totals: tables.append(len(totals.sums)))
    assert cli("run", "--resume", *AS_JSON).json == unbroken
    assert min(tables) > tables_at_first  # It did not start from nothing.
