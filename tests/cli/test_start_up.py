"""What is loaded first, and Ctrl-C at awkward moments."""

import subprocess
import sys

import pytest
from support import HOLD_AT_20, posix_only, write

import tournament

MODULES_LOADED_BY_MAIN = """
import gc, sys
before = set(sys.modules)
import tournament.cli.main
print(*sorted(set(sys.modules) - before))
"""

LIBRARIES_LOADED_BY_CHECK = """
import sys
from tournament.cli.commands import status_of
status_of(["check", "mine.py", "--goal", "10"])
print({"numba", "pandas", "joblib"} & set(sys.modules))
"""

# This starts `tournament play`, and calls the function `interrupt` in the middle of one import.
INTERRUPTED_IMPORT = """
import signal, sys, time
from tournament.cli.main import main

def plainly():
    signal.raise_signal(signal.SIGINT)

def by_sigterm():
    signal.raise_signal(signal.SIGTERM)

def in_a_library_that_then_breaks():
    try:
        plainly()
    except BaseException:
        raise ImportError("half imported")

def in_a_finaliser():
    class Garbage:
        def __del__(self):
            plainly()
    Garbage()
    for _ in range(6000):
        time.sleep(0.01)

class Interrupter:
    def find_spec(self, name, path, target=None):
        if name == "{module}":
            sys.meta_path.remove(self)
            {interrupt}()

sys.meta_path.insert(0, Interrupter())
main()
"""


def test_nothing_else_is_loaded_before_ctrl_c_is_handled():
    loaded = subprocess.check_output([sys.executable, "-c", MODULES_LOADED_BY_MAIN], text=True)
    assert loaded.split() == [
        "tournament",
        "tournament.cli",
        "tournament.cli.interrupts",
        "tournament.cli.main",
    ]


def test_a_students_check_waits_for_no_slow_library(cli):
    cli("check", write("mine.py", HOLD_AT_20), "--goal", 10)  # This stores optimal play.
    printed = subprocess.check_output([sys.executable, "-c", LIBRARIES_LOADED_BY_CHECK], text=True)
    assert "(exact)" in printed
    assert printed.splitlines()[-1] == "set()"


@posix_only
@pytest.mark.parametrize(
    ("module", "interrupt"),
    [
        ("click", "plainly"),
        ("tournament.support.text", "plainly"),  # The last words need this module themselves.
        ("click", "by_sigterm"),
        ("click", "in_a_library_that_then_breaks"),
        ("click", "in_a_finaliser"),
    ],
)
def test_an_early_ctrl_c_prints_one_line(module, interrupt):
    code = INTERRUPTED_IMPORT.format(module=module, interrupt=interrupt)
    done = subprocess.run(
        [sys.executable, "-c", code, "play"], input="", capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (130, "Interrupted.\n")


def test_every_public_name_arrives_on_use():
    names = {}
    exec("from tournament import *", names)
    assert sorted(names.keys() - {"__builtins__"}) == dir(tournament) == sorted(tournament.__all__)
    assert not hasattr(tournament, "nonsense")
