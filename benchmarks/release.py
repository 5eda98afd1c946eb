"""Whole commands beside the first release, which git must be able to find."""

import json
import shutil
import subprocess
from pathlib import Path

from benchmarks.entrants import LIVE, REMEMBERS, write_class, write_crowd, write_live
from benchmarks.timing import Row, at_most, command, median_of

COMMIT = "5241009"


def release(yardsticks, scratch):
    archive, old = scratch / "release.tar", scratch / "release"
    subprocess.run(
        ["git", "archive", COMMIT, "-o", archive], cwd=Path(__file__).parents[1], check=True
    )
    shutil.unpack_archive(archive, old)

    def run(*arguments, package=None):
        """What it used, and the widest margin of any pairing."""
        used = command("run", *arguments, "--seed", 1, "--jobs", 2, folder=scratch, package=package)
        saved = json.loads(max(scratch.glob("results/*/run.json"), key=_age).read_bytes())
        return used, max(row["margin"] for row in saved["pairings"])

    def row(work, ratio, target, margins=(0, 0)):
        is_met = ratio >= target and margins[0] <= margins[1]
        note = f" (±{100 * margins[0]:.2f} against ±{100 * margins[1]:.2f})" if margins[0] else ""
        return Row(work, f"{ratio:.1f} × as fast{note}", f"≥ {target}", is_met)

    def compared(work, target, *arguments):
        """Ours, theirs, ours: a machine that drifts affects both sides alike."""
        (before, margin), (theirs, their_margin), (after, _) = (
            run(*arguments, package=package) for package in (None, old, None)
        )
        ours = (before.seconds + after.seconds) / 2
        return row(
            f"{work} ({ours:.0f} s)", theirs.seconds / ours, target, (margin, their_margin)
        ), after

    for package in (None, old):  # Each may have to compile.
        run(write_live(scratch / f"warm-{bool(package)}", 2), "optimal", package=package)
    for work, *arguments in [("The default run", "run"), ("`check`", "check", "race-aware")]:

        def ratio(arguments=arguments):
            theirs, ours = (command(*arguments, folder=scratch, package=p) for p in (old, None))
            return theirs.seconds / ours.seconds

        yield row(work, median_of(9, ratio), 1)
    for kind, code in zip(("chance", "`history`", "instance memory"), LIVE, strict=True):
        (scratch / "live.py").write_text(code)

        def extra(package):
            return run("live.py", package=package)[0].seconds - run(package=package)[0].seconds

        theirs, ours = median_of(3, lambda: extra(old)), median_of(9, lambda: extra(None))
        yield row(f"A live strategy with {kind}, beyond the default run", theirs / ours, 10)
    yield compared("The class of 90", 4, write_class(scratch / "class"))[0]
    folder = write_class(scratch / "globals", live=[REMEMBERS])
    yield compared("The class with one live entrant, whose memory is global", 1, folder)[0]
    thirty, used = compared("30 live entrants", 5, write_live(scratch / "thirty", 30))
    yield thirty
    yield at_most("Their memory", used.megabytes, 1500, "MB")
    yield compared("1,000 files, `--exact`", 1.5, write_crowd(scratch / "crowd", 1000), "--exact")[
        0
    ]


def _age(path):
    return path.stat().st_mtime_ns
