"""`--plot`, on each command that has it."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("command", "label"),
    [
        ("scenario dice d6 30d20 --rolls 100", "30d20"),
        ("scenario race --games 5000", "Exact: 36.363%"),
        ("scenario race --exact", "63.637%"),
        ("solve --goal 10", "Rolls for the goal"),
        ("explain optimal --goal 10", "Holds too early: 0.00"),
        ("tune race-aware limit=5..6 race=3,4 --goal 10", "Win rate against optimal"),
    ],
)
def test_each_command_draws_its_chart(cli, command, label):
    assert cli(*command.split(), "--plot", "picture.svg").messages[-1] == "Wrote picture.svg"
    assert label in Path("picture.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["scenario race --exact", "solve --goal 10"])
def test_the_ending_chooses_the_format(cli, command):
    cli(*command.split(), "--plot", "picture.PNG")
    assert Path("picture.PNG").read_bytes().startswith(b"\x89PNG")
