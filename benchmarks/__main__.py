"""`python -m benchmarks [NAME...]` measures everything, or the parts named, and prints a table.

A part is a function of the yardsticks and a scratch folder, which yields a Row for each figure.
"""

import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

from benchmarks import (
    advice,
    cluster,
    commands,
    coverage,
    kernels,
    pages,
    release,
    research,
    tables,
)
from benchmarks.timing import Yardsticks

PARTS = {
    part.__name__: part
    for part in (
        kernels.simulation,
        kernels.solving,
        kernels.live,
        kernels.open_spiel,
        kernels.scenarios,
        commands.everyday,
        commands.classroom,
        commands.house_rules,
        commands.java,
        commands.download,
        commands.two_cores,
        commands.crowd,
        commands.large_goal,
        tables.tables,
        pages.pages,
        advice.advice,
        research.research,
        cluster.overhead,
        release.release,
        coverage.honesty,
        coverage.lasting_luck,
    )
}
VERDICTS = {True: "yes", False: "**no**", None: ""}


def main(names):
    """Measure the parts that are named, or all of them. Return 1 if a target is missed."""
    for name in names:
        if name not in PARTS:
            sys.exit(f"No part is named {name}. The parts are: {', '.join(PARTS)}.")
    with tempfile.TemporaryDirectory() as folder:
        yardsticks = Yardsticks(Path(folder))
        rows = []
        for name in names or PARTS:
            rows += measure(name, yardsticks, Path(folder, name))
        print(
            f"{processor()}, {os.cpu_count()} cores, Python {platform.python_version()}. "
            f"C played {yardsticks.c(5_000_000):,.0f} games a second, "
            f"and Python {yardsticks.python(30_000):,.0f}.\n"
        )
    headers = ["Work", "Measured", "Target", "Met"]
    print(tabulate([cells(row) for row in rows], headers, "github", disable_numparse=True))
    return 1 if any(row.is_missed for row in rows) else 0


def measure(name, yardsticks, scratch):
    """Run one part in a folder of its own, and show each row as it comes."""
    scratch.mkdir()
    rows = []
    for row in PARTS[name](yardsticks, scratch):
        print(*cells(row), sep=" | ", file=sys.stderr)
        rows.append(row)
    return rows


def cells(row):
    return [row.work, row.measured, row.target, VERDICTS[row.met]]


def processor():
    """Name this machine's processor."""
    if sys.platform == "linux":
        description = Path("/proc/cpuinfo").read_text()
        return f"{_model_name(description)} ({_widest_vectors(description)})"
    if sys.platform == "darwin":
        brand = subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True)
        return brand.strip()
    return platform.processor()


def _model_name(description):
    for line in description.splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor()


def _widest_vectors(description):
    if "avx512f" in description:
        return "AVX-512"
    if "avx2" in description:
        return "AVX2"
    return platform.machine()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
