"""Saved runs that the tests of reports share. Their strategy files are gone by then."""

import contextlib
import json
import shutil

import pytest
from support import write

from tournament.cli.commands import status_of


def holding_at(limit, docstring=""):
    return f'def should_roll(turn_total):\n    """{docstring}"""\n    return turn_total < {limit}\n'


RANDOM = (
    "import random\ndef should_roll(turn_total):\n    return turn_total < random.randint(5, 9)\n"
)
NOTEBOOK = {"cells": [{"cell_type": "code", "source": "x = 1\nx = zither + 1"}]}
# As Canvas names them. No word of one student's is in anything of another's, or in a page's own.
SUBMISSIONS = {
    "abernathyquill_70101_9001_kazoo.py": holding_at(10, "Marzipan method."),
    "abernathyquill_70101_9002_essay.pdf": "%PDF",
    "bletchleyoona_LATE_70102_9003_strategy.py": holding_at(10, "Gingham gambit."),
    "czernyfitz_70103_9004_strategy.py": "def should_roll(turn_total):\n    if turn_total < 16:\n        return True\n    if turn_total > 18:\n        return False\n",
    "dunwoodyxiu_70104_9005_strategy.py": RANDOM,
    "eckhartyusuf_70105_9006_strategy.py": RANDOM,
    "fenwickzelda_70106_9007_strategy.py": "def should_roll(turn_total):\n    return turn_total < bagpipe\n",
    "gorskivesna_70107_9008_work.ipynb": json.dumps(NOTEBOOK),
    "hollowaywren_70108_9009_strategy.py": holding_at(6),
    "hollowaywren_70109_9010_strategy.py": holding_at(20),
    "hollowaywren_70109_9011_oboe.docx": "",
}
ROSTER = """name,id
Quill Abernathy,70101
Oona Bletchley,70102
Fitz Czerny,70103
Xiu Dunwoody,70104
Yusuf Eckhart,70105
Zelda Fenwick,70106
Vesna Gorski,70107
Wren Holloway,70108
Wren Holloway,70109
Ulric Ingleby,70110
"""
CROWD = """
    from tournament import Strategy, hookimpl

    @hookimpl
    def tournament_strategies():
        return [Strategy(f"a-rather-long-name-{n}", lambda p=n / 110: p) for n in range(110)]
"""


def saved_run(folder, *arguments):
    with contextlib.chdir(folder):
        assert status_of(["run", *map(str, arguments)]) == 0
    [saved] = folder.glob("results/*")
    return saved.rename(folder / "autumn-term")


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """Ten students and hold-at-15, run from outside the teacher's folder."""
    home = tmp_path_factory.mktemp("prof-kowalczyk")
    for name, code in SUBMISSIONS.items():
        write(home / "week 3" / name, code)
    roster = write(home / "roster.csv", ROSTER)
    options = ["--roster", roster, "--goal", 40, "--seed", 86420975, "--games", 2000]
    saved = saved_run(tmp_path_factory.mktemp("course"), home / "week 3", "hold-at-15", *options)
    shutil.rmtree(home)
    return saved


@pytest.fixture(scope="session")
def crowd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    saved = saved_run(folder, write(folder / "crowd.py", CROWD), "--exact", "--goal", 20)
    (folder / "crowd.py").unlink()
    return saved
