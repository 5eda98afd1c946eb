"""Small helpers that the tests share."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path
from typing import NamedTuple

import pytest

from tournament.cli.commands import status_of
from tournament.languages.java.toolchain import find_jdk

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
CLASSES = DATA / "classes"
COMMAND = [sys.executable, "-m", "tournament"]

HOLD_AT_20 = "def should_roll(turn_total):\n    return turn_total < 20\n"
LIVE_HOLD_AT_20 = "def should_roll(turn_total, history):\n    return turn_total < 20\n"
# The published win rate against hold-at-20 of holding at each of these.
LIMIT_BY_RATE = {30.43: 10, 44.25: 15, 50.0: 20, 51.17: 25, 46.14: 30}

IS_WINE = sys.platform == "win32" and "WINEPREFIX" in os.environ
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or terminals")


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def messages(self):
        """Standard error, less the next step, and the notice that only a first run gives."""
        lines = self.err.splitlines()
        return [line for line in lines if not line.startswith(("Compiling", "Next, "))]

    @property
    def next_step(self):
        """The command that it offers, less `tournament`."""
        [line] = [line for line in self.err.splitlines() if line.startswith("Next, ")]
        return line.partition(": tournament ")[2]

    @property
    def prose(self):
        """Standard output with its wrapping undone."""
        return " ".join(self.out.split())


def write(path, code, encoding="utf-8"):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(textwrap.dedent(code).lstrip("\n").encode(encoding))
    return str(path)


def write_all(folder, files):
    for name, code in files.items():
        write(f"{folder}/{name}.py", code)
    return folder


def json_from(*arguments):
    """A command's JSON. Unlike the `cli` fixture, this can serve a run that many tests share."""
    printed = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with contextlib.redirect_stdout(printed):
        assert status_of([*map(str, arguments), "--format", "json"]) == 0
    return json.loads(printed.buffer.getvalue())


def run_in(folder, *arguments):
    """A seeded `tournament run` as JSON, for a fixture that several tests share."""
    with contextlib.chdir(folder):
        return json_from("run", "--seed", 1, "--no-save", *arguments)


def spawn(*arguments, **options):
    """The command line in a process of its own."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        timeout=200,
        **options,
    )
    return Result(done.returncode, done.stdout, done.stderr)


def start(*arguments, **options):
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        **options,
    )


def wait_until(condition, seconds=120, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)
    return value


def by_name(rows):
    return {row["name"]: row for row in rows}


def names(rows):
    return {row["name"] for row in rows}


def pairing(run, a, b):
    [found] = [row for row in run["pairings"] if {row["a"], row["b"]} == {a, b}]
    return found


def exact_seats(run, a, b):
    """A's exact chances, moving first and second."""
    row = pairing(run, a, b)
    first, second = row["exact_first"], row["exact_second"]
    return (first, second) if row["a"] == a else (1 - second, 1 - first)


def warnings_of(run, name):
    return " ".join(row["message"] for row in run["warnings"] if row["name"] == name)


def holds_at(limit):
    return HOLD_AT_20.replace("20", str(limit))


def limits(run):
    """Where each entrant holds, going by its win rate against hold-at-20."""
    return {r["name"]: LIMIT_BY_RATE[round(100 * r["win_rate"], 2)] for r in run["standings"]}


def needs(program, is_there):
    """CI sets REQUIRE_JAVA and REQUIRE_SANDBOX, so that their tests cannot skip there unnoticed."""
    is_required = os.environ.get(f"REQUIRE_{program.upper()}")
    return pytest.mark.skipif(not (is_there or is_required), reason=f"needs {program}")


def _can_confine():
    trial = ["bwrap", "--unshare-all", "--unshare-user", "--disable-userns", "--ro-bind", "/", "/"]
    return shutil.which("bwrap") and not subprocess.run([*trial, "true"]).returncode


needs_java = needs("Java", find_jdk())
needs_sandbox = needs("sandbox", _can_confine())
