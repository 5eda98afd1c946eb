"""Loading the entrants of a saved run again."""

import json
import os
import shutil
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest
from support import LIVE_HOLD_AT_20, holds_at, needs_java, needs_sandbox, write

from tournament.processes.pool import Pool
from tournament.records.folders import finished_run
from tournament.records.loading import load
from tournament.runs.reloading import NotAsInTheRun, entrants_of
from tournament.runs.saved_options import options_of, working_folder_of

QUICK = ["--goal", 20, "--exact", "--seed", 1]
WITH_LIMIT = "def should_roll(turn_total, limit=5):\n    return turn_total < limit\n"
WITH_HELPER = (
    "from limits import LIMIT\ndef should_roll(turn_total):\n    return turn_total < LIMIT\n"
)
TWO_IN_ONE = """
from tournament import Strategy, hookimpl

@hookimpl
def tournament_strategies():
    return [Strategy("low", lambda turn_total: turn_total < 3),
            Strategy("high", lambda turn_total: turn_total < 13)]
"""


def reloaded(results="results", names=None):
    """The run, and the digest of each entrant's decisions now."""
    run_file = finished_run(Path(results), None)
    run = load(run_file)
    options = options_of(run)
    with chdir(working_folder_of(run, run_file)), Pool(options.limits) as pool:
        outcomes = entrants_of(run, names or list(run.standings.name), options, pool)
    return run, {name: verdict.key for name, verdict in outcomes.items()}


def assert_all_play_as_they_did(results="results"):
    run, digests = reloaded(results)
    assert digests == {entrant.name: entrant.decisions for entrant in run.entrants}
    return set(digests)


def problems():
    with pytest.raises(NotAsInTheRun) as error:
        reloaded()
    return sorted(error.value.__notes__)


def make_it_older():
    """Take out what earlier releases did not save."""
    path = finished_run(Path("results"), None)
    saved = json.loads(path.read_text())
    del saved["loaded_with"]
    for entrant in saved["entrants"]:
        for key in ("strategy", "helpers", "owner"):
            entrant.pop(key, None)
    path.write_text(json.dumps(saved))


def test_every_kind_of_entrant_comes_back_from_a_new_run_or_an_older_one(cli):
    write("a/bot.py", holds_at(4))
    write("b/bot.py", WITH_HELPER)
    write("b/limits.py", "LIMIT = 6")
    write("strategies/mine.py", WITH_LIMIT)
    write("pair.py", TWO_IN_ONE)
    with zipfile.ZipFile("canvas.zip", "w") as download:
        download.writestr("ashann_101_9001_bot.py", WITH_LIMIT)
        download.writestr("birchbo_102_9002_bot.py", WITH_HELPER)
        download.writestr("birchbo_102_9003_limits.py", "LIMIT = 9")
    write("roster.csv", "name,id\nAnn Ash,101\nBo Birch,102\n")
    typed = ["a", "b", "mine:limit=7", "pair.py", "canvas.zip:limit=11", "hold-at-12"]
    cli("run", *typed, "--roster", "roster.csv", *QUICK)
    everyone = {
        "a/bot",
        "b/bot",
        "mine:limit=7",
        "low",
        "high",
        "Ann Ash",
        "Bo Birch",
        "hold-at-12",
    }
    assert assert_all_play_as_they_did() == everyone
    make_it_older()
    assert assert_all_play_as_they_did() == everyone


def test_each_member_of_a_group_comes_back(cli):
    write("class/reds_101_9001_bot.py", holds_at(4))
    write("class/blues_103_9002_bot.py", holds_at(8))
    write("roster.csv", "name,id,group\nAnn Ash,101,Reds\nBo Birch,102,Reds\nCy Cole,103,Blues\n")
    cli("run", "class", "--roster", "roster.csv", *QUICK)
    assert assert_all_play_as_they_did() == {"Ann Ash", "Bo Birch", "Cy Cole"}


def test_whatever_has_changed_or_gone_is_named(cli):
    for name in ("edited", "deleted"):
        write(f"class/{name}.py", holds_at(4))
    for name in ("helped", "unhelped"):
        write(f"class/{name}/{name}.py", WITH_HELPER)
        write(f"class/{name}/limits.py", "LIMIT = 6")
    cli("run", "class", "hold-at-9", *QUICK)
    write("class/edited.py", holds_at(5))
    write("class/helped/limits.py", "LIMIT = 12")
    Path("class/deleted.py").unlink()
    Path("class/unhelped/limits.py").unlink()
    assert problems() == [
        "class/deleted.py is missing.",
        "class/edited.py has changed.",
        "class/helped/limits.py, which class/helped/helped.py uses, has changed.",
        "class/unhelped/limits.py, which class/unhelped/unhelped.py uses, is missing.",
    ]
    assert list(reloaded(names=["hold-at-9"])[1]) == ["hold-at-9"]

    write("class/edited.py", holds_at(4))
    write("class/deleted.py", holds_at(4))
    make_it_older()
    otherwise, unloadable = problems()
    assert otherwise.startswith("class/helped/helped.py decides otherwise")
    assert unloadable.startswith("class/unhelped/unhelped.py:1: ") and "limits" in unloadable


def test_an_older_run_says_whose_helpers_it_cannot_check(cli, caplog):
    write("class/helped/helped.py", WITH_HELPER.replace("(turn_total)", "(turn_total, history)"))
    write("class/helped/limits.py", "LIMIT = 6")
    write("class/alone.py", LIVE_HOLD_AT_20)
    cli("run", "class", "--goal", 20, "--games", 20)
    make_it_older()
    reloaded()
    [warning] = caplog.messages
    assert warning.startswith("class/helped/helped.py: the run is too old to tell")


def test_a_package_that_has_gone_is_not_its_entrants_fault(cli, monkeypatch, tmp_path):
    write("site/limits.py", "LIMIT = 6")
    write("class/bot.py", WITH_HELPER)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    cli("run", "class", "hold-at-9", *QUICK)
    shutil.rmtree("site")
    [problem] = problems()
    assert problem.startswith("class/bot.py:1: ") and "No module named" in problem


def test_a_run_is_loaded_from_its_own_folder_wherever_it_was_saved(cli, tmp_path):
    write("course/bot.py", holds_at(4))
    with chdir("course"):
        cli("run", "bot.py", "hold-at-9", "--results", tmp_path / "kept" / "runs", *QUICK)
    write("bot.py", holds_at(5))
    assert_all_play_as_they_did("kept/runs")
    shutil.move("course/bot.py", "bot.py")
    assert_all_play_as_they_did("kept/runs")


@needs_sandbox
def test_the_options_of_the_run_are_kept(cli):
    write("class/bot.py", "def again(pot):\n    return pot < 4\n")
    chosen = ["--entry", "again(turn_total)", "--sandbox", "--timeout", 7.5, "--no-auto-hold"]
    cli("run", "class", "hold-at-9", *chosen, *QUICK)
    make_it_older()
    run, _ = reloaded()
    options = options_of(run)
    assert (options.sandbox, options.timeout, options.rules.auto_hold) == (True, 7.5, False)


@needs_java
def test_java_comes_back_with_its_helper_and_its_classpath_checked(cli):
    limit = "Limit.of() + Course.of()"
    method = f"public static boolean shouldRoll(int turnTotal) {{ return turnTotal < {limit}; }}"
    write("lib/Course.java", "class Course { static int of() { return 1; } }")
    write("class/Bot.java", f"public class Bot {{ {method} }}")
    write("class/Limit.java", "class Limit { static int of() { return 4; } }")
    cli("run", "class", "hold-at-9", "--classpath", "lib", *QUICK)
    assert_all_play_as_they_did()
    write("lib/Course.java", "class Course { static int of() { return 2; } }")
    assert problems() == ["The code on the classpath that class/Bot.java uses has changed."]
    write("class/Limit.java", "class Limit { static int of() { return 5; } }")
    assert problems() == ["class/Limit.java, which class/Bot.java uses, has changed."]
