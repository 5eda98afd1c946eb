"""What `grades` tells a teacher to look at."""

from pathlib import Path

import pytest
from support import HOLD_AT_20, by_name, holds_at, needs_java, write

from tournament.languages.python.solver_use import uses_solver

SOLVER_WITH_A_CHANGE = """
from tournament import optimal_policy
def should_roll(turn_total, score, opponent_score, rules):
    return {} optimal_policy(rules)(turn_total, score, opponent_score)
"""
PLAYS_WITHOUT_ITS_DATA = """
try:
    LIMIT = int(open("limit.txt").read())
except OSError:
    LIMIT = 10
def should_roll(turn_total):
    return turn_total < LIMIT
"""
STARTER = ["plays exactly as the unchanged starter does."]


def notes_by_name(cli):
    return {row["name"]: row["notes"] for row in cli("grades", "--format", "json").json["students"]}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("from tournament import (\n  Rules,\n  optimal_policy as mine,\n)", True),
        ("import tournament as t\ndef f(rules): return t.solve(goal=100).policy", True),
        ("from tournament import *\np = optimal_policy(Rules())", True),
        ("from tournament.engine.optimal import solve as s", True),
        ("import tournament.engine.perfect", True),
        ("p = __import__('tournament').optimal_policy", True),
        ("t = importlib.import_module('tournament')\nt.optimal_policy(r)", True),
        ("!pip install pig-tournament\nfrom tournament import solve", True),
        ("# from tournament import optimal_policy", False),
        ("'''For the tournament. I did not use optimal_policy.'''", False),
        ("from tournament import Strategy\ndef optimal_policy(): ...\noptimal_policy()", False),
        ("import tournament, numpy\nnumpy.linalg.solve(a, b)\ntournament.check('me.py')", False),
        ("from tournament import (", False),
    ],
)
def test_use_of_the_solver_is_told_from_a_mention(code, expected):
    assert uses_solver(code) is expected


def test_a_class_has_each_note_and_none_for_a_harmless_likeness(cli):
    cli("new", "mine")
    starter = Path("strategies/mine.py").read_text()
    cli("solve", "--goal", 50, "--output", "solved.py")
    solved = Path("solved.py").read_text()
    submissions = {
        "ann_1_11_strategy.py": SOLVER_WITH_A_CHANGE.format("score < 45 and"),
        "bo_LATE_2_12_strategy.py": "import aid\ndef should_roll(turn_total, score, opponent_score, rules):\n    return aid.ask(turn_total, score, opponent_score, rules)",
        "bo_LATE_2_13_aid.py": SOLVER_WITH_A_CHANGE.format("turn_total < 12 and").replace(
            "should_roll", "ask"
        ),
        "cy_3_14_strategy.py": solved[solved.index("def ") :],
        "di_4_15_strategy.py": starter[starter.index("def ") :].replace("Hold at", "My idea:"),
        "ed_5_16_strategy.py": starter.replace("< 24", "< 25"),
        "fay_6_17_old.py": holds_at(8),
        "fay_6_18_strategy.py": HOLD_AT_20,
        "gus_7_19_strategy.py": HOLD_AT_20,
        "gus_7_20_report.pdf": "%PDF-1.4",
        "hal_8_21_strategy.py": "def should_roll(my_score): ...",
        "jo_10_24_strategy.py": PLAYS_WITHOUT_ITS_DATA,
        "ivy_9_22_strategy.py": HOLD_AT_20,
        "ivy_9_23_better.txt": holds_at(25),
    }
    for name, code in submissions.items():
        write(f"submissions/{name}", code)
    cli("run", "submissions", "--goal", 50, "--exact")

    notes = notes_by_name(cli)

    assert notes["ann"][0] == "uses the solver or its output, in strategy.py."
    assert notes["ann"][1].startswith("plays all but perfectly")
    assert notes["bo"] == ["uses the solver or its output, in aid.py."]
    assert notes["cy"] == [
        "uses the solver or its output, in strategy.py.",
        "plays all but perfectly: 50.00%, where 50% is the best.",
    ]
    assert notes["di"] == STARTER
    assert "old.py" in notes["fay"][0]
    assert "better.txt" in notes["ivy"][0]
    assert "limit.txt" in notes["jo"][0]
    assert notes["ed"] == notes["gus"] == notes["hal"] == []
    assert "  di: plays exactly as" in cli("grades").out
    assert cli("grades", "--format", "csv").out.count("aid.py") == 1

    scale = ["--scale", "0:10,50:10", "--late-penalty", 25, "--format", "json"]
    rows = by_name(cli("grades", *scale).json["students"])
    assert [rows[name]["points"] for name in ("ann", "bo", "hal")] == [10, 7.5, 0]


@pytest.mark.parametrize(
    ("file", "entry", "options"),
    [
        ("mine.py", None, "--variant two-dice --players 3"),
        ("mine.py", None, "--live mine"),
        ("mine.py", "self.mine = score; go((turn_total, goal))", ""),
        ("mine.py", "go(rolls)", ""),
        ("mine.py", "go(score)", ""),
        pytest.param("Mine.java", None, "--sides 8", marks=needs_java),
    ],
)
def test_the_starter_is_known_in_any_language_and_under_any_rules(cli, file, entry, options):
    with_entry = ["--entry", entry] if entry else []
    cli("new", file, *with_entry)
    short = ["--goal", 25, "--games", 20, "--baseline", "hold-at-20"]
    cli("run", f"strategies/{file}", *with_entry, *options.split(), *short, "--seed", 1)

    [notes] = notes_by_name(cli).values()

    assert notes[-1:] == STARTER


@pytest.mark.parametrize("rules", ["--ending equal-turns", "--no-auto-hold --no-auto-roll"])
def test_the_starter_is_known_with_or_without_its_lines_for_house_rules(cli, rules):
    cli("new", "plain")
    cli("new", "house", *rules.split())
    for name in ("plain", "house"):
        write(f"class/{name}.py", Path(f"strategies/{name}.py").read_text() + "# By me\n")
    write("class/other.py", holds_at(18))
    cli("run", "class", "--goal", 23, "--exact", *rules.split())

    assert notes_by_name(cli) == {"plain": STARTER, "house": STARTER, "other": []}
