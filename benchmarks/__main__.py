"""`python -m benchmarks [NAME...]` measures everything, or the parts named, and prints a table."""

import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

from benchmarks import cluster, commands, coverage, kernels, pages, release, research, tables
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
        commands.java,
        commands.download,
        commands.two_cores,
        commands.crowd,
        commands.large_goal,
        tables.tables,
        pages.pages,
        research.research,
        cluster.overhead,
        release.release,
        coverage.honesty,
    )
}


def processor():
    if sys.platform == "linux":
        text = Path("/proc/cpuinfo").read_text()
        names = [
            line.partition(":")[2] for line in text.splitlines() if line.startswith("model name")
        ]
        vectors = (
            "AVX-512" if "avx512f" in text else "AVX2" if "avx2" in text else platform.machine()
        )
        return f"{names[0].strip() if names else platform.processor()} ({vectors})"
    if sys.platform == "darwin":
        return subprocess.check_output(
            ["sysctl", "-n", "machdep.cpu.brand_string"], text=True
        ).strip()
    return platform.processor()


def main(names):
    if unknown := set(names) - set(PARTS):
        sys.exit(f"No part is named {unknown.pop()}. The parts are: {', '.join(PARTS)}.")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        yardsticks = Yardsticks(Path(folder))
        for name in names or PARTS:
            (scratch := Path(folder, name)).mkdir()
            for row in PARTS[name](yardsticks, scratch):
                rows.append([*row[:3], {True: "yes", False: "**no**", None: ""}[row.met]])
                print(*rows[-1], sep=" | ", file=sys.stderr)
        print(
            f"{processor()}, {os.cpu_count()} cores, Python {platform.python_version()}. "
            f"C played {yardsticks.c(5_000_000):,.0f} games a second, "
            f"and Python {yardsticks.python(30_000):,.0f}.\n"
        )
    print(tabulate(rows, ["Work", "Measured", "Target", "Met"], "github", disable_numparse=True))
    return 1 if any("**no**" in row for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
