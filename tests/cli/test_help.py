"""What --help shows, and that its examples work."""

import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import click
import pytest
from click.shell_completion import ShellComplete
from support import HOLD_AT_20, write

from tournament.cli.commands import tournament
from tournament.cli.help import FLAGS_BY_HEADING
from tournament.cli.scenarios.plugin import tournament_scenarios

COMMANDS = {
    "": tournament,
    **tournament.commands,
    **{f"scenario {command.name}": command for command in tournament_scenarios()},
}

# These take long, or never end, so their examples are only parsed. Their own tests run them.
ONLY_PARSED = ["scenario papers", "serve"]

SCENARIO = """
import click
from tournament import hookimpl

@click.command()
@click.option("--coins", default=3, help="How many.")
def toss(coins):
    "Toss some coins."

@hookimpl
def tournament_scenarios():
    return [toss]
"""

LOADED_BY_HELP = """
import sys
from tournament.cli.commands import status_of, tournament
for words in [[], *([name] for name in tournament.commands), ["scenario", "race"]]:
    assert status_of(["help", *words]) == 0
print(sorted({"numpy", "numba", "pandas"} & set(sys.modules)))
"""


def headings_in(text):
    return [line for line in text.splitlines()[1:] if line[:1].isalpha()]


def options_of(command):
    return [each for each in command.params if isinstance(each, click.Option) and not each.hidden]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_each_option_once_and_ends_with_examples(cli, name):
    command = COMMANDS[name]
    text = cli(*name.split(), "--help").out
    flags = [line.split()[0] for line in text.splitlines() if line.startswith("  --")]
    assert sorted(flags) == sorted(option.opts[0] for option in options_of(command))
    assert flags[: len(command.everyday)] == list(command.everyday)
    assert headings_in(text)[-1].startswith("Example")
    assert text.splitlines()[-1].strip() == list(command.examples.values())[-1]
    assert max(map(len, text.splitlines())) <= 80
    assert cli("help", *name.split()).out == text


def test_the_options_of_run_are_grouped_by_what_they_are_for(cli):
    text = cli("run", "-h").out
    assert headings_in(text) == [
        "Everyday options:",
        "For a class:",
        "The rules of the game:",
        "Dice and precision:",
        "Printing and saving:",
        "Time and memory:",
        "Other options:",
        "Examples:",
    ]
    assert text.partition("Other options:")[2].split()[:2] == ["-h,", "--help"]


def test_every_flag_under_a_heading_exists():
    flags = {option.opts[0] for each in COMMANDS.values() for option in options_of(each)}
    assert {flag for section in FLAGS_BY_HEADING.values() for flag in section} <= flags


def test_the_commands_are_grouped_and_a_beginners_come_first(cli):
    text = cli().out
    assert headings_in(text)[0] == "Write a strategy:"
    listed = [line.split()[0] for line in text.partition("Options:")[0].splitlines()[4:] if line]
    assert listed[1:3] == ["new", "check"] and set(tournament.commands) <= set(listed)


def test_every_example_works(cli):
    write("tournament.toml", "goal = 20\ngames = 100\nseed = 1")
    write("students.csv", "name\nAnn Lee\nBo Ray\n")
    write("book.csv", "Name,Pig\nAnn Lee,\nBo Ray,\n")
    with zipfile.ZipFile("submissions.zip", "w") as download:
        download.writestr("Ann Lee.py", HOLD_AT_20.replace("20", "8"))
        download.writestr("Bo Ray.py", HOLD_AT_20.replace("20", "12"))
    examples = {text: name for name, each in COMMANDS.items() for text in each.examples.values()}
    for example, name in examples.items():
        program, *words = shlex.split(example)
        assert program == "tournament" and " ".join(words).removeprefix("help ").startswith(name)
        if name in ONLY_PARSED:
            COMMANDS[name].make_context(name, words[len(name.split()) :])
        else:
            cli(*words, stdin="r\nr\ns\n" * 200)
        Path("strategies/Bot.java").unlink(missing_ok=True)  # The other examples need no JDK.


def test_a_plugins_scenario_is_listed_and_has_its_own_help(cli):
    write("coins.py", SCENARIO)
    assert "Toss some coins." in cli("--plugin", "coins.py", "help", "scenario").out
    assert "--coins" in cli("--plugin", "coins.py", "help", "scenario", "toss").out


@pytest.mark.parametrize(
    ("before", "begun", "offered"),
    [([], "ch", ["check"]), (["run"], "--ros", ["--roster"]), (["scenario"], "ra", ["race"])],
)
def test_the_shell_completes_commands_and_options(before, begun, offered):
    shell = ShellComplete(tournament, {}, "tournament", "_TOURNAMENT_COMPLETE")
    assert [item.value for item in shell.get_completions(before, begun)] == offered


def test_help_waits_for_no_large_library():
    printed = subprocess.check_output([sys.executable, "-c", LOADED_BY_HELP], text=True)
    assert printed.splitlines()[-1] == "[]"
