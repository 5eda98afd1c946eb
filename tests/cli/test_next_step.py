"""The command that `new`, `check` and `run` offer next works as it is printed."""

import shlex
from pathlib import Path

import pytest
from support import write, write_all

from tournament.options.options import as_flags

SMALL = ["--goal", 10]
QUICK_RUN = ["run", *SMALL, "--exact"]
SOUND = "def should_roll(turn_total):\n    return turn_total < 4\n"

VARIANT = """
from tournament import Variant, hookimpl

@hookimpl
def tournament_variants():
    return [Variant("coin", {2: 0.5}, lose_turn=0.5)]
"""


def follow(cli, result, **expected):
    return cli(*shlex.split(result.next_step), **expected)


def test_each_step_keeps_the_rules_the_entry_the_plugin_and_the_config(cli):
    write("coin.py", VARIANT)
    write("my course.toml", "goal = 10")
    program = ["--config", "my course.toml", "--plugin", "coin.py"]
    rules = ["--variant", "coin", "--no-auto-roll", "--entry", "go(turn_total, score)"]
    made = cli(*program, "new", "mine", *rules)
    assert made.out == "Wrote strategies/mine.py\n"
    checked = follow(cli, made)
    assert shlex.split(checked.next_step) == [*program, "explain", "strategies/mine.py", *rules]
    assert "coin to 10 (no auto-roll)" in follow(cli, checked).out


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("a.py b.py", "run a.py b.py --goal 10"),
        ("a.py --players 3 --margin 20", "run a.py --goal 10 --players 3"),
        ("--baseline optimal -- -c.py", "explain ./-c.py --goal 10"),
    ],
)
def test_after_check(cli, typed, offered):
    write_all(".", {"a": SOUND, "b": SOUND, "-c": SOUND})
    assert cli("check", *SMALL, *typed.split()).next_step == offered


def test_after_a_rejection_comes_the_same_check(cli):
    checked = cli("check", write("a.py", "def"), "--baseline", "optimal", *SMALL, status=1)
    assert checked.next_step == "check a.py --goal 10 --baseline optimal"


def test_after_a_run_of_ones_own_strategy_come_tips(cli):
    ran = cli(*QUICK_RUN, write("my_idea.py", SOUND), "hold-at-5", "--results", "runs")
    assert ran.next_step == "explain my_idea.py --goal 10 --results runs"
    assert "Pig to 10" in follow(cli, ran).out


def test_an_update_has_rules_that_were_not_typed_and_so_offers_no_tips(cli):
    cli(*QUICK_RUN, write("my_idea.py", SOUND), "hold-at-5")
    assert cli("run", "--update").next_step == "report --output results.html"


def test_after_a_class_come_its_grades(cli):
    write("roster.csv", "name\nAnn Lee\nBo Ray\n")
    write("class/Ann Lee.py", SOUND)
    options = ["--roster", "roster.csv", "--baseline", "hold-at-5", "--results", "week 1"]
    assert "Bo Ray" in follow(cli, cli(*QUICK_RUN, "class", *options)).out


def test_after_any_other_run_comes_its_page(cli):
    ran = cli(*QUICK_RUN, "hold-at-4", "hold-at-5", "--results", "runs")
    assert ran.next_step == "report --output results.html --results runs"
    follow(cli, ran)
    first_page = Path("results.html").read_bytes()
    follow(cli, cli(*QUICK_RUN, "hold-at-3", "hold-at-5"))
    assert Path("results.html").read_bytes() == first_page
    assert len(list(Path("results").glob("*/report.html"))) == 1
    assert "Next" not in cli(*QUICK_RUN, "hold-at-4", "hold-at-5", "--no-save").err


def test_inside_strategies_the_saved_run_has_a_short_path(cli, monkeypatch):
    write("strategies/mine.py", SOUND)
    monkeypatch.chdir("strategies")
    ran = cli(*QUICK_RUN, "hold-at-4", "hold-at-5")
    assert f"Saved in {Path('../results/2')}" in ran.err
    assert ran.next_step == "report --output results.html"


@pytest.mark.parametrize("form", ["json", "csv", "markdown"])
def test_a_program_is_offered_nothing(cli, form):
    for command in (QUICK_RUN, ["check", *SMALL]):
        printed = cli(*command, "hold-at-4", "hold-at-5", "--format", form)
        assert "Next" not in printed.out + printed.err


def test_only_a_number_loses_its_point():
    flags = as_flags({"timeout": 5.0, "classpath": "pig-1.0"})
    assert flags == ["--timeout", "5", "--classpath", "pig-1.0"]


def test_check_explains_its_verdicts(cli):
    write_all(".", {"a": SOUND, "b": SOUND.replace("turn_total)", "turn_total, history)")})
    plain = cli("check", "a.py", *SMALL).out
    assert '"Solvable" means' in plain and "live" not in plain
    assert '"Played live" means' in cli("check", "b.py", *SMALL, "--margin", 20).out
