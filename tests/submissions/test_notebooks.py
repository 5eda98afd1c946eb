"""A notebook becomes the script that running its cells amounts to."""

import pytest
from handing_in import notebook

from tournament.submissions.notebooks import NotANotebook, script_of

MINE = "def should_roll(): return 1"
THEIRS = "def should_roll(): return 2"


@pytest.mark.parametrize(
    ("cells", "lines"),
    [
        (["# Title", "N = 1", "  M = 2"], ["N = 1", "M = 2"]),
        (["%%bash\nexit 1", "%%timeit\nN = 1", "ls -l", "%%writefile notes.txt\nHi"], []),
        (["%%time\nN = 1"], ["%%time", "N = 1"]),
        (["N = 1", "from __future__ import annotations"], ["from __future__ import annotations", "N = 1"]),
        ([MINE, f"%%writefile opponent.py\n{THEIRS}"], [MINE]),
        (
            [f"%%writefile strategy.py\n{MINE}", f"%%writefile opponent.py\n{THEIRS}", "from strategy import should_roll"],
            ["%%writefile strategy.py", MINE],
        ),
        (
            ["%%writefile lib/mine.py\nN = 1", "from mine import *\nfrom mine import N as M\nfrom math import pi"],
            ["%%writefile lib/mine.py", "N = 1", "from mine import N as M", "from math import pi"],
        ),
    ],
)  # fmt: skip
def test_the_lines_that_run(cells, lines):
    script = script_of(notebook(*cells))
    assert [line for line in script.text.splitlines() if line] == lines


def test_cells_keep_their_numbers():
    script = script_of(notebook("a = 1\nb = 2", "# Prose", "c = 3"))
    assert script.cells == ((1, 1), (3, 3))


@pytest.mark.parametrize("text", ["{", '{"cells": [{}]}'])
def test_a_damaged_notebook_is_refused(text):
    with pytest.raises(NotANotebook):
        script_of(text)
