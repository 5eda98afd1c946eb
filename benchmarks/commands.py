"""Whole commands, start-up and saving included."""

import shutil
import subprocess
import sys

from benchmarks.entrants import write_class, write_crowd, write_download, write_twins
from benchmarks.kernels import LIVE
from benchmarks.timing import Row, at_least, at_most, command, median_of, seconds


def everyday(yardsticks, scratch):
    def run(*arguments):
        return command("run", *arguments, folder=scratch)

    default = run() and run()  # The first may have to compile.
    imports = [sys.executable, "-c", "import numba, pandas, joblib"]
    ratio = median_of(7, lambda: run().seconds / seconds(subprocess.run, imports))
    yield at_most("The default run, beside importing numba, pandas and joblib", ratio, 4, "×")
    yield at_most("Its memory", default.megabytes, 500, "MB")
    growth = run("--games", 20_000_000).megabytes / default.megabytes
    yield at_most("Its memory with 200 times the games", growth, 1.1, "×")
    entrants, games = [f"hold-at-{n}" for n in range(10, 31)], 210 * 200_000
    ratio = median_of(
        3, lambda: games / run(*entrants, "--games", 200_000).seconds / yardsticks.python()
    )
    yield at_least("21 strategies at 200,000 games a pairing", ratio, 200, "× Python")
    command("new", "mine", folder=scratch)
    checking = median_of(5, lambda: command("check", "strategies/mine.py", folder=scratch).seconds)
    yield Row("`check` of one file", f"{checking:.1f} s")


def classroom(yardsticks, scratch):
    before = yardsticks.python(30_000)
    used = command("run", write_class(scratch / "class"), "--jobs", 2, folder=scratch)
    games = used.seconds * (before + yardsticks.python(30_000)) / 2
    yield at_most(
        f"A class of 90 files on two cores ({used.seconds:.0f} s)",
        games / 1e6,
        3,
        "million Python games",
    )
    yield at_most("Its memory", used.megabytes, 1000, "MB")
    unforked = command("run", "class", "--jobs", 2, folder=scratch, PIG_TOURNAMENT_NO_FORK="1")
    work = "Its time without fork, as on macOS and Windows"
    yield at_most(work, unforked.seconds / used.seconds, 2, "×")
    if shutil.which("bwrap"):
        confined = command("run", "class", "--jobs", 2, "--sandbox", folder=scratch)
        yield at_most("Its time with `--sandbox`", confined.seconds / used.seconds, 2, "×")


def java(yardsticks, scratch):
    def run(language):
        return command(
            "run", write_twins(scratch / language, 30, language), "--jobs", 2, folder=scratch
        )

    used, twins = run("java"), run("py")
    yield at_most("A class of 30 solvable Java files, on two cores", used.seconds, 60, "s")
    yield Row("The same, beside its twin in Python", f"{used.seconds / twins.seconds:.1f} ×")
    yield at_most("Its memory", used.megabytes, 1500, "MB")


def download(yardsticks, scratch):
    def reading(students):
        path = write_download(scratch / f"{students}.zip", students)
        return command("run", path, "--baseline", "hold-at-20", "--exact", folder=scratch)

    (before, many, after), work = map(reading, (90, 900, 90)), "900 students against 90"
    ratio = 2 * many.seconds / (before.seconds + after.seconds)
    yield at_most(f"Reading and examining a download: {work}", ratio, 10, "×")
    yield at_most("Its memory", many.megabytes / after.megabytes, 10, "×")


def two_cores(yardsticks, scratch):
    (scratch / "live.py").write_text(LIVE)
    for work, *arguments in [
        (
            "Two cores against one: one long solvable pairing",
            "race-aware",
            "hold-at-20",
            "--games",
            2 * 10**9,
        ),
        ("The same, one live pairing", "live.py", "hold-at-20", "--games", 2_000_000),
    ]:
        # Two, one, two: a machine that drifts affects both sides alike.
        before, one, after = (
            command("run", *arguments, "--jobs", jobs, folder=scratch).seconds for jobs in (2, 1, 2)
        )
        ratio = 2 * one / (before + after)
        yield Row(f"{work} ({one:.0f} s on one)", f"{ratio:.2f} ×", "≥ 1.8", ratio >= 1.8)


def crowd(yardsticks, scratch):
    def run_and_show(count):
        folder = write_crowd(scratch / str(count), count)
        ran = command("run", folder, "--exact", "--jobs", 2, folder=scratch)
        shown = command("show", folder=scratch)
        return ran.seconds + shown.seconds, max(ran.megabytes, shown.megabytes)

    small, before, large = run_and_show(100), yardsticks.c(5_000_000), run_and_show(1000)
    games = large[0] * (before + yardsticks.c(5_000_000)) / 2
    work = f"1,000 files, `--exact`, two cores, with saving and `show` ({large[0]:.0f} s)"
    yield at_most(work, games / 1e6, 400, "million C games")
    yield at_most("Its memory", large[1], 2000, "MB")
    for what, many, few in zip(("Time", "Memory"), large, small, strict=True):
        yield at_most(
            f"{what} per pairing, 1,000 entrants against 100", many / 499_500 / (few / 4950), 1, "×"
        )


def large_goal(yardsticks, scratch):
    used = command("run", "--goal", 1000, folder=scratch)
    yield at_most(
        f"`--goal 1000`, default entrants ({used.seconds:.0f} s)", used.megabytes, 2000, "MB"
    )
