"""Whole commands beside the first release, which git must be able to find."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from benchmarks.entrants import LIVE, REMEMBERS, write_class, write_crowd, write_live
from benchmarks.timing import Row, at_most, command, median_of

COMMIT = "5241009"


class Ran(NamedTuple):
    seconds: float
    megabytes: float
    widest_margin: float  # Of any pairing.


class Version(NamedTuple):
    """A version of the package, and the folder in which its commands run."""

    folder: Path
    package: Path | None = None  # None stands for the one that is installed.

    def seconds(self, *arguments):
        return command(*arguments, folder=self.folder, package=self.package).seconds

    def run(self, *arguments):
        seeded = [*arguments, "--seed", 1, "--jobs", 2]
        used = command("run", *seeded, folder=self.folder, package=self.package)
        newest = max(self.folder.glob("results/*/run.json"), key=_time_written)
        pairings = json.loads(newest.read_bytes())["pairings"]
        return Ran(used.seconds, used.megabytes, max(row["margin"] for row in pairings))


def release(yardsticks, scratch):
    ours = Version(scratch)
    theirs = Version(scratch, unpack_release(scratch))
    warm_up = write_live(scratch / "warm-up", 2)
    for version in (ours, theirs):  # Each may have to compile.
        version.run(warm_up, "optimal")
    yield _short_command("The default run", ours, theirs, "run")
    yield _short_command("`check`", ours, theirs, "check", "race-aware")
    yield from _live_strategies(ours, theirs, scratch)
    yield from _classes(ours, theirs, scratch)


def unpack_release(scratch, commit=COMMIT):
    archive = scratch / "release.tar"
    repository = Path(__file__).parents[1]
    subprocess.run(["git", "archive", commit, "-o", archive], cwd=repository, check=True)
    shutil.unpack_archive(archive, scratch / "release")
    return scratch / "release"


def _short_command(work, ours, theirs, *arguments):
    ratio = median_of(9, lambda: theirs.seconds(*arguments) / ours.seconds(*arguments))
    return _speed_row(work, ratio, 1)


def _live_strategies(ours, theirs, scratch):
    def extra_seconds(version):
        return version.run("live.py").seconds - version.run().seconds

    for kind, code in zip(("chance", "`history`", "instance memory"), LIVE, strict=True):
        (scratch / "live.py").write_text(code)
        their_extra = median_of(3, lambda: extra_seconds(theirs))
        our_extra = median_of(9, lambda: extra_seconds(ours))
        work = f"A live strategy with {kind}, beyond the default run"
        yield _speed_row(work, their_extra / our_extra, 10)


def _classes(ours, theirs, scratch):
    def both(*arguments):
        """Run ours, theirs and ours again, so that a machine that drifts affects both alike."""
        before = ours.run(*arguments)
        old = theirs.run(*arguments)
        after = ours.run(*arguments)
        return after._replace(seconds=(before.seconds + after.seconds) / 2), old

    new, old = both(write_class(scratch / "class"))
    yield _comparison("The class of 90", new, old, 4)
    new, old = both(write_class(scratch / "globals", live=[REMEMBERS]))
    yield _comparison("The class with one live entrant, whose memory is global", new, old, 1)
    new, old = both(write_live(scratch / "thirty", 30))
    yield _comparison("30 live entrants", new, old, 5)
    yield at_most("Their memory", new.megabytes, 1500, "MB")
    new, old = both(write_crowd(scratch / "crowd", 1000), "--exact")
    yield _comparison("1,000 files, `--exact`", new, old, 1.5)


def _speed_row(work, ratio, target):
    return Row(work, f"{ratio:.1f} × as fast", f"≥ {target}", ratio >= target)


def _comparison(work, new, old, target):
    """Compare two runs. Speed counts only if it was not bought with a wider margin."""
    row = _speed_row(f"{work} ({new.seconds:.0f} s)", old.seconds / new.seconds, target)
    if not new.widest_margin:
        return row
    margins = f"±{100 * new.widest_margin:.2f} against ±{100 * old.widest_margin:.2f}"
    return row._replace(
        measured=f"{row.measured} ({margins})",
        met=row.met and new.widest_margin <= old.widest_margin,
    )


def _time_written(path):
    return path.stat().st_mtime_ns
