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


class Row(NamedTuple):
    work: str
    measured: str
    target: str = ""
    met: bool | None = None


def at_least(work, ratio, target, unit):
    return Row(
        work, f"{ratio:,.{1 if ratio < 100 else 0}f} {unit}", f"≥ {target:,}", ratio >= target
    )


def at_most(work, amount, target, unit):
    return Row(
        work, f"{amount:,.{2 if amount < 10 else 0}f} {unit}", f"≤ {target:,}", amount <= target
    )


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def median_of(repeats, ratio):
    """Each ratio times both of its sides afresh, so a machine that drifts affects both alike."""
    return statistics.median(ratio() for _ in range(repeats))


@contextmanager
def on_one_core():
    """This process, and those that it starts. macOS has no way to ask for that."""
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
        compiler = shutil.which("cc") or shutil.which("gcc") or sys.exit("A C compiler is needed.")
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
    seconds: float
    megabytes: float


def command(*arguments, folder, package=None, **environment):
    """Run `tournament`. Memory is the peak of the resident sizes of it and its children, summed."""
    words = [sys.executable, "-m", "tournament", *map(str, arguments)]
    start = time.perf_counter()
    environment = os.environ | environment | ({"PYTHONPATH": str(package)} if package else {})
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process, sizes = psutil.Popen(words, cwd=folder, env=environment, **quiet), [0]

    def sample():
        while process.returncode is None:
            sizes.append(_resident(process))
            time.sleep(0.2)

    threading.Thread(target=sample, daemon=True).start()
    if status := process.wait():
        sys.exit(f"`tournament {' '.join(words[3:])}` failed with status {status}.")
    return Usage(time.perf_counter() - start, max(sizes) / 2**20)


def _resident(process):
    try:
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0
