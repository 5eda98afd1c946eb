"""Whole files that play with a warning, or are taught by a rejection, in real processes."""

import json
import shutil

import pytest
from support import DATA, HOLD_AT_20, by_name, holds_at, needs_sandbox, warnings_of, write

pytestmark = pytest.mark.xdist_group("told")

CASES = DATA / "assumed"
HOLD_AT_25 = holds_at(25)
JAVA = shutil.ignore_patterns("*.java")
NOT_ASSUMED = ("twins", "built-in", "discarded", "copies")


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


FILES = {
    "exists.py": f"import os\nif os.path.exists('q.json'):\n    pass\n{HOLD_AT_25}",
    "is-file.py": "from pathlib import Path\n"
    f"(Path(__file__).parent / 'data' / 'q.csv').is_file()\n{HOLD_AT_25}",
    "globs.py": f"import glob\nglob.glob('models/*.json')\n{HOLD_AT_25}",
    "library.py": f"from configparser import ConfigParser\nConfigParser().read('my.ini')\n{HOLD_AT_25}",
    "elsewhere.py": f"import os\nos.path.isfile('/Users/ann/pig/q.pkl')\n{HOLD_AT_25}",
    "cache.py": "import os\nif not os.path.exists('cache.txt'):\n"
    f"    open('cache.txt', 'w').close()\n{HOLD_AT_25}",
    "no-helper.py": f"try:\n    import my_helper\nexcept ImportError:\n    pass\n{HOLD_AT_25}",
    "lacks-both.py": "import importlib.util, os\nimportlib.util.find_spec('pig_net')\n"
    f"os.path.exists('net.pt')\n{HOLD_AT_25}",
    "other-name.py": "try:\n    import pig_json as json\nexcept ImportError:\n    import json\n"
    f"try:\n    import winreg, google.colab\nexcept ImportError:\n    import copy\n{HOLD_AT_25}",
    "limit.txt": "25",
    "searches.py": "import os\npaths = [p for p in ['pig/limit.txt', 'limit.txt'] if os.path.exists(p)]\n"
    "LIMIT = int(open(paths[0]).read())\ndef should_roll(turn_total): return turn_total < LIMIT",
    "named.py": "class Mine:\n    def __init__(self, name): self.limit = 25 * (name == 'named')\n"
    "    def should_roll(self, turn_total): return turn_total < self.limit",
    "lib/_limits.py": "N = 25",
    "bots/reloaded.py": "from lib import _limits\nmemo = {}\n"
    "def should_roll(turn_total): return turn_total < memo.setdefault(0, _limits.N)",
    "mounts.ipynb": notebook(
        "from google.colab import drive\ndrive.mount('/content/drive')\nN = 25",
        "def should_roll(turn_total): return turn_total < N",
    ),
    "goes-on.ipynb": notebook(
        "def should_roll(turn_total): return turn_total < N", "My notes go here", "1 / 0", "N = 25"
    ),
    "fails-first.ipynb": notebook("N = 1 / 0", HOLD_AT_25),
    "loses-the-newer.ipynb": notebook(HOLD_AT_20, f"1 / 0\n{HOLD_AT_25}"),
    "needs-the-cell.ipynb": notebook("def should_roll(turn_total): return turn_total < N", "N = M"),
    "counter.py": "n = 0\ndef should_roll(turn_total):\n    n = n + 1\n    return n < 5",
    "uncalled.py": "import random\ndef should_roll(turn_total):\n    return random.random < 0.8",
    "no-import.py": "def should_roll(turn_total):\n\treturn turn_total < random.randint(15, 25)",
    "branch.py": "\ndef should_roll(turn_total):\n    if turn_total < 25:\n        return True",
    "theirs.py": "def choice(score, mine):\n    return 1 / (score - 5) < 3",
}


@pytest.fixture(scope="module")
def whole_class(shared_run, shared_folder):
    folder = shared_folder / "class"
    for name, code in FILES.items():
        write(folder / name, code)
    write(folder / "tokyo.py", f"点数 = 25\n{HOLD_AT_25}", "shift_jis")
    for case in ["passed-over", "goal-default", "decorator", "should-play", "repo-root-import"]:
        shutil.copytree(CASES / case, folder, dirs_exist_ok=True, ignore=JAVA)
    shutil.copytree(CASES / "missing-file", folder, dirs_exist_ok=True)
    write(folder / "arena/bots/near.py", "from ..seat import Seat\n" + HOLD_AT_25)
    entry = ["--entry", "choice(turn_total, score)"]
    return shared_run("class", "--baseline", "hold-at-20", *entry, games=200)


def told(run, name):
    """Its warnings, less those about playing like another."""
    rows = [row for row in run["warnings"] if row["name"] == name]
    return [row["message"] for row in rows if row.get("kind") not in NOT_ASSUMED]


@pytest.mark.parametrize(
    ("name", "rate", "warnings"),
    [
        ("both", 50.0, ["should_roll (line 1) plays, and not Better.should_roll (line 6)."]),
        ("turn-goal", 11.61, ["'goal' (line 1) is given 100"]),
        ("goalinit", 48.31, []),
        ("deco", 50.0, ["a decorator looks for 'opponent_score' (line 7) by name"]),
        (
            "fallback",
            30.43,
            [
                "did not find a/limit.json (line 4), and plays without that data. "
                "A path is followed from the strategy's own folder, class/a/."
            ],
        ),
        ("exists", 51.17, ["did not find q.json (line 2)"]),
        ("is-file", 51.17, ["did not find data/q.csv (line 2)"]),
        ("globs", 51.17, ["did not find models (line 2)"]),
        ("library", 51.17, ["did not find my.ini (line 2)"]),
        ("elsewhere", 51.17, ["did not find /Users/ann/pig/q.pkl (line 2)"]),
        ("no-helper", 51.17, ["could not import my_helper (line 2), and plays without that code"]),
        ("lacks-both", 51.17, ["did not find net.pt (line 3)", "import pig_net (line 2)"]),
        ("other-name", 51.17, []),
        ("cache", 51.17, []),
        ("searches", 51.17, []),
        ("named", 51.17, []),
        ("even", 51.17, []),
        ("near", 51.17, []),
        ("reloaded", 51.17, []),
        ("awaits", 51.17, []),
        ("colab", 51.17, ["import drive` (cell 1, line 1) was skipped"]),
        ("later-typo", 51.17, ["cell 2, line 1 (NameError: name 'shouldroll' is not defined)"]),
        ("mounts", 51.17, ["(cell 1, line 1) was skipped", "(cell 1, line 2) was skipped"]),
        ("goes-on", 51.17, ["cell 2, line 1 (SyntaxError", "cell 3, line 1 (ZeroDivisionError"]),
        ("branch", 51.17, ["A branch of should_roll (line 1) has no `return`"]),
    ],
)
def test_it_plays_and_is_told_what_was_assumed(whole_class, name, rate, warnings):
    assert round(100 * by_name(whole_class["standings"])[name]["win_rate"], 2) == rate
    # Whether IPython can be imported depends on what is installed.
    given = [message for message in told(whole_class, name) if "IPython" not in message]
    assert len(given) == len(warnings)
    assert all(part in message for part, message in zip(warnings, given, strict=True))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("fails-first", "cell 1, line 1: ZeroDivisionError while loading"),
        ("loses-the-newer", "cell 2, line 1: ZeroDivisionError while loading"),
        ("needs-the-cell", "Before that, a cell failed at cell 2, line 1"),
        ("counter", "write a class and keep it in `self`."),
        ("uncalled", "To call a function, put brackets after it"),
        ("no-import", "Add `import random` at the top of the file."),
        ("theirs", "ZeroDivisionError at score=5, mine=0, opponent_score=0"),
        ("tokyo", "Save it as UTF-8."),
    ],
)
def test_a_rejection_teaches(whole_class, name, reason):
    assert reason in by_name(whole_class["rejected"])[name]["reason"]


def test_the_line_at_fault_keeps_its_indentation(whole_class):
    code = by_name(whole_class["rejected"])["no-import"]["code"]
    assert code == "\treturn turn_total < random.randint(15, 25)"


def test_the_run_says_as_data_that_something_was_passed_over(whole_class):
    rows = [row for row in whole_class["warnings"] if row.get("kind") == "passed over"]
    assert [row["file"] for row in rows] == ["class/both.py"]


def test_check_says_that_a_constructor_keeps_another_goal(cli):
    result = cli("check", CASES / "goal-default/goalinit.py", "--goal", 40, "--format", "json")
    said = "'goal' (line 2) keeps its default of 100, but the goal of this game is 40."
    assert said in warnings_of(result.json, "goalinit")


def test_a_file_that_is_named_alone_is_told_which_folder_to_enter(cli):
    result = cli("check", CASES / "repo-root-import/arena/bots/even.py", status=1)
    assert "Enter the folder that holds 'arena'" in result.prose


@needs_sandbox
def test_the_warnings_come_through_the_sandbox_to_private_pages(cli, tmp_path):
    shutil.copytree(CASES / "missing-file/a", "class/ann")
    shutil.copytree(CASES / "repo-root-import/arena", "class/cy/arena")
    shutil.copytree(CASES / "passed-over", "class/bo", ignore=JAVA)
    write("roster.csv", "name\nann\nbo\ncy\n")
    cli("run", tmp_path / "class", "--roster", "roster.csv", "--sandbox", "--goal", 20, "--strict")
    cli("report", "--each", "pages")
    pages = {page.stem: page.read_text(encoding="utf-8") for page in tmp_path.glob("pages/*.html")}
    assert "did not find a/limit.json (line 4)" in pages["ann"]
    assert "and not Better.should_roll (line 6)" in pages["bo"]
    assert tmp_path.name not in pages["ann"]
