"""Clocks, and the yardsticks that everything is measured against."""

import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from tournament.entrants.examine import examine, required
from tournament.entrants.find import find_one

BASELINES = Path(__file__).parent / "baselines"
SECONDS_BETWEEN_SAMPLES = 0.2


class Row(NamedTuple):
    work: str
    measured: str


def figure(work, amount, unit):
    """Make a row of a number, to about three figures."""
    if amount < 10:
        return Row(work, f"{amount:.2f} {unit}")
    if amount < 100:
        return Row(work, f"{amount:.1f} {unit}")
    return Row(work, f"{amount:,.0f} {unit}")


def pairings_among(entrants):
    return entrants * (entrants - 1) // 2


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def median_of(repeats, ratio):
    """Each ratio times both of its sides afresh, so a machine that drifts affects both alike."""
    return statistics.median(ratio() for _ in range(repeats))


@contextmanager
def on_one_core():
    """Keep this process and its children to one core. macOS has no way to ask for that."""
    us = psutil.Process()
    if not hasattr(us, "cpu_affinity"):
        yield
        return
    cores = us.cpu_affinity()
    us.cpu_affinity(cores[:1])
    try:
        yield
    finally:
        us.cpu_affinity(cores)


def verdict_of(typed, options, pool):
    return required(examine(find_one(typed, options, pool, ""), options, pool))


class Yardsticks:
    """Each method returns games per second, measured now."""

    def __init__(self, scratch):
        self._binary = scratch / "pig_rolls"
        compiler = shutil.which("cc") or shutil.which("gcc")
        if not compiler:
            sys.exit("A C compiler is needed.")
        source = BASELINES / "pig_rolls.c"
        subprocess.run(
            [compiler, "-O3", "-march=native", source, "-lm", "-o", self._binary], check=True
        )

    def c(self, games=1_000_000):
        return self._rate([self._binary, str(games)])

    def python(self, games=10_000):
        return self._rate([sys.executable, BASELINES / "pig_rolls.py", str(games)])

    @staticmethod
    def _rate(command):
        return float(subprocess.check_output(command).split()[1])


class Usage(NamedTuple):
    """What a command took. Its memory is the peak of its processes' resident sizes, summed."""

    seconds: float
    megabytes: float


def command(*arguments, folder, package=None, **variables):
    """Run `tournament` in `folder`, with these environment variables, and from this `package`."""
    words = [str(argument) for argument in arguments]
    environment = os.environ | variables
    if package:
        environment["PYTHONPATH"] = str(package)
    start = time.perf_counter()
    process = psutil.Popen(
        [sys.executable, "-m", "tournament", *words],
        cwd=folder,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    sizes = [0]
    threading.Thread(target=_sample_memory, args=(process, sizes), daemon=True).start()
    status = process.wait()
    if status:
        sys.exit(f"`tournament {' '.join(words)}` failed with status {status}.")
    return Usage(time.perf_counter() - start, max(sizes) / 2**20)


def _sample_memory(process, sizes):
    while process.returncode is None:
        sizes.append(_resident_bytes(process))
        time.sleep(SECONDS_BETWEEN_SAMPLES)


def _resident_bytes(process):
    try:
        family = [process, *process.children(recursive=True)]
        return sum(member.memory_info().rss for member in family)
    except psutil.Error:  # One of them has just ended.
        return 0
