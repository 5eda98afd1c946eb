"""Whole commands, start-up and saving included."""

import shutil
import subprocess
import sys

from benchmarks.entrants import (
    write_class,
    write_crowd,
    write_download,
    write_solvable_class,
    write_twins,
)
from benchmarks.kernels import LIVE
from benchmarks.timing import (
    Row,
    Usage,
    command,
    figure,
    median_of,
    pairings_among,
    seconds,
)


def everyday(yardsticks, scratch):
    def run(*arguments):
        return command("run", *arguments, folder=scratch)

    run()  # The first may have to compile.
    default = run()
    imports = [sys.executable, "-c", "import numba, pandas, joblib"]
    ratio = median_of(7, lambda: run().seconds / seconds(subprocess.run, imports))
    work = f"The default run ({default.seconds:.1f} s), beside importing numba, pandas and joblib"
    yield figure(work, ratio, "×")
    yield figure("Its memory", default.megabytes, "MB")
    growth = run("--games", 20_000_000).megabytes / default.megabytes
    yield figure("Its memory with 200 times the games", growth, "×")

    entrants = [f"hold-at-{limit}" for limit in range(10, 31)]
    games = pairings_among(len(entrants)) * 200_000
    ratio = median_of(
        3, lambda: games / run(*entrants, "--games", 200_000).seconds / yardsticks.python()
    )
    yield figure("21 strategies at 200,000 games a pairing", ratio, "× Python")


def classroom(yardsticks, scratch):
    speed_before = yardsticks.python(30_000)
    used = command("run", write_class(scratch / "class"), "--jobs", 2, folder=scratch)
    games = used.seconds * (speed_before + yardsticks.python(30_000)) / 2
    work = f"A class of 90 files on two cores ({used.seconds:.0f} s)"
    yield figure(work, games / 1e6, "million Python games")
    yield figure("Its memory", used.megabytes, "MB")
    unforked = command("run", "class", "--jobs", 2, folder=scratch, PIG_TOURNAMENT_NO_FORK="1")
    work = "Its time without fork, as on macOS and Windows"
    yield figure(work, unforked.seconds / used.seconds, "×")
    if shutil.which("bwrap"):
        confined = command("run", "class", "--jobs", 2, "--sandbox", folder=scratch)
        yield figure("Its time with `--sandbox`", confined.seconds / used.seconds, "×")


def house_rules(yardsticks, scratch):
    folder = write_solvable_class(scratch / "solvable")

    def run(*rules):
        return command("run", folder, "--jobs", 2, *rules, folder=scratch).seconds

    command("run", "--goal", 10, "--ending", "last-turn", folder=scratch)  # It may have to compile.
    usual = run()
    yield Row("A solvable class of 90, on two cores", f"{usual:.0f} s")
    for rule in ("--no-auto-hold", "--no-auto-roll", "--ending=equal-turns", "--ending=last-turn"):
        yield figure(f"Its time with `{rule}`", run(rule) / usual, "×")


def java(yardsticks, scratch):
    def run(language):
        folder = write_twins(scratch / language, 30, language)
        return command("run", folder, "--jobs", 2, folder=scratch)

    in_java = run("java")
    in_python = run("py")
    yield figure("A class of 30 solvable Java files, on two cores", in_java.seconds, "s")
    yield Row("The same, beside its twin in Python", f"{in_java.seconds / in_python.seconds:.1f} ×")
    yield figure("Its memory", in_java.megabytes, "MB")


def download(yardsticks, scratch):
    def read(students):
        path = write_download(scratch / f"{students}.zip", students)
        return command("run", path, "--baseline", "hold-at-20", "--exact", folder=scratch)

    # Few, many, few: a machine that drifts affects both sides alike.
    before = read(90)
    many = read(900)
    after = read(90)
    ratio = 2 * many.seconds / (before.seconds + after.seconds)
    yield figure("Reading and examining a download: 900 students against 90", ratio, "×")
    yield figure("Its memory", many.megabytes / after.megabytes, "×")


def two_cores(yardsticks, scratch):
    def speed_up(work, entrant, games):
        def seconds_on(jobs):
            arguments = [entrant, "hold-at-20", "--games", games, "--jobs", jobs]
            return command("run", *arguments, folder=scratch).seconds

        # Two, one, two: a machine that drifts affects both sides alike.
        before = seconds_on(2)
        one = seconds_on(1)
        after = seconds_on(2)
        ratio = 2 * one / (before + after)
        return figure(f"{work} ({one:.0f} s on one)", ratio, "×")

    (scratch / "live.py").write_text(LIVE)
    yield speed_up("Two cores against one: one long solvable pairing", "race-aware", 2 * 10**9)
    yield speed_up("The same, one live pairing", "live.py", 2_000_000)


def crowd(yardsticks, scratch):
    def run_and_show(count):
        folder = write_crowd(scratch / str(count), count)
        ran = command("run", folder, "--exact", "--jobs", 2, folder=scratch)
        shown = command("show", folder=scratch)
        return Usage(ran.seconds + shown.seconds, max(ran.megabytes, shown.megabytes))

    small = run_and_show(100)
    speed_before = yardsticks.c(5_000_000)
    large = run_and_show(1000)
    games = large.seconds * (speed_before + yardsticks.c(5_000_000)) / 2
    work = f"1,000 files, `--exact`, two cores, with saving and `show` ({large.seconds:.0f} s)"
    yield figure(work, games / 1e6, "million C games")
    yield figure("Its memory", large.megabytes, "MB")
    more_pairings = pairings_among(1000) / pairings_among(100)
    time_ratio = large.seconds / small.seconds / more_pairings
    yield figure("Time per pairing, 1,000 entrants against 100", time_ratio, "×")
    memory_ratio = large.megabytes / small.megabytes / more_pairings
    yield figure("Memory per pairing, 1,000 entrants against 100", memory_ratio, "×")


def large_goal(yardsticks, scratch):
    used = command("run", "--goal", 1000, folder=scratch)
    work = f"`--goal 1000`, default entrants ({used.seconds:.0f} s)"
    yield figure(work, used.megabytes, "MB")
