"""Today's commands beside those of any commit that git can find, on the same files.

Both run on the packages that are installed now, so only the project's own code differs.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.entrants import REMEMBERS, write_class, write_crowd, write_live, write_twins
from benchmarks.timing import Row, command, median_of

REPOSITORY = Path(__file__).parents[1]
SEEDED = ("--seed", 1, "--jobs", 2)


class Work(NamedTuple):
    title: str
    prepare: Callable[[Path], tuple]  # Fills a new folder, and returns the command's arguments.
    repeats: int = 1


def _run_of(write_files, *options):
    return lambda folder: ("run", write_files(folder / "entrants"), *SEEDED, *options)


WORK = {
    "default": Work("The default run", lambda folder: ("run", *SEEDED), repeats=7),
    "check": Work("`check`", lambda folder: ("check", "race-aware"), repeats=7),
    "explain": Work("`explain`", lambda folder: ("explain", "hold-at-20"), repeats=3),
    "class": Work("The class of 90", _run_of(write_class)),
    "global": Work(
        "A class of 40, of whom one has a global memory",
        _run_of(lambda folder: write_class(folder, live=[REMEMBERS], size=40)),
    ),
    "live": Work("30 live entrants", _run_of(lambda folder: write_live(folder, 30))),
    "java": Work("30 solvable Java files", _run_of(lambda folder: write_twins(folder, 30, "java"))),
    "crowd": Work(
        "1,000 files, `--exact`", _run_of(lambda folder: write_crowd(folder, 1000), "--exact")
    ),
}


def against(commit, names, scratch):
    """Yield a row for each piece of work that is named."""
    theirs = _unpack(commit, scratch)
    warm_up = write_live(scratch / "warm-up", 2)
    for package in (REPOSITORY, theirs):  # Each has kernels to compile.
        command("run", warm_up, "optimal", "hold-at-20", folder=scratch, package=package)
    for name in names:
        (scratch / name).mkdir()
        yield _compare(WORK[name], theirs, scratch / name)


def _unpack(commit, scratch):
    archive = scratch / "commit.tar"
    if subprocess.run(["git", "archive", "-o", archive, commit], cwd=REPOSITORY).returncode:
        sys.exit(f"Git cannot find the commit {commit}.")
    shutil.unpack_archive(archive, scratch / "commit")
    return scratch / "commit"


def _compare(work, theirs, folder):
    arguments = work.prepare(folder)
    seconds = {}
    margins = {}

    def time(package):
        seconds[package] = command(*arguments, folder=folder, package=package).seconds
        margins[package] = _widest_margin(folder)
        return seconds[package]

    def speed_up():
        """Run ours, theirs and ours again, so that a machine that drifts affects both alike."""
        before = time(REPOSITORY)
        old = time(theirs)
        after = time(REPOSITORY)
        return 2 * old / (before + after)

    measured = f"{median_of(work.repeats, speed_up):.2f} × as fast"
    if margins[REPOSITORY]:  # Speed can be bought with a wider margin, so both are shown.
        measured += f" (±{100 * margins[REPOSITORY]:.2f} against ±{100 * margins[theirs]:.2f})"
    return Row(f"{work.title} ({seconds[REPOSITORY]:.1f} s)", measured)


def _widest_margin(folder):
    """Return that of any pairing in the newest run, or 0 if the command saves none."""
    runs = sorted(folder.glob("results/*/run.json"), key=lambda path: path.stat().st_mtime_ns)
    if not runs:
        return 0
    return max(row["margin"] for row in json.loads(runs[-1].read_bytes())["pairings"])
