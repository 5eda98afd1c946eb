"""`python -m benchmarks [NAME...]` measures everything, or the parts named, and prints a table.

A part is a function of the yardsticks and a scratch folder, which yields a Row for each figure.
With `--against COMMIT`, it times whole commands beside that commit's instead.
"""

import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from tabulate import tabulate

from benchmarks import (
    advice,
    cluster,
    commands,
    commits,
    coverage,
    kernels,
    pages,
    research,
    server,
    tables,
    updating,
)
from benchmarks.timing import Yardsticks

PARTS = {
    part.__name__: part
    for part in (
        kernels.simulation,
        kernels.class_simulation,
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
        updating.updating,
        tables.tables,
        pages.pages,
        advice.advice,
        server.server,
        server.server_crowd,
        research.research,
        cluster.overhead,
        coverage.honesty,
        coverage.lasting_luck,
    )
}


@click.command()
@click.argument("names", nargs=-1)
@click.option("--against", "commit", help="Time whole commands beside those of this commit.")
def main(names, commit):
    """Measure the parts that are named, or all of them."""
    known = commits.WORK if commit else PARTS
    for name in names:
        if name not in known:
            raise click.UsageError(f"No part is named {name}. The parts are: {', '.join(known)}.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        yardsticks = Yardsticks(scratch)
        if commit:
            measuring = commits.against(commit, names or known, scratch)
        else:
            measuring = measure(names or known, yardsticks, scratch)
        rows = []
        for row in measuring:
            print(*row, sep=" | ", file=sys.stderr)  # The whole table may take an hour.
            rows.append(row)
        print(
            f"{processor()}, {os.cpu_count()} cores, Python {platform.python_version()}. "
            f"C played {yardsticks.c(5_000_000):,.0f} games a second, "
            f"and Python {yardsticks.python(30_000):,.0f}.\n"
        )
    print(tabulate(rows, ["Work", "Measured"], "github", disable_numparse=True))


def measure(names, yardsticks, scratch):
    """Run each part in a folder of its own."""
    for name in names:
        (scratch / name).mkdir()
        yield from PARTS[name](yardsticks, scratch / name)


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
    main()
