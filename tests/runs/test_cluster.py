"""`--cluster`, against a real scheduler and workers that these tests start on 127.0.0.1."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from support import names, needs_java, needs_sandbox, start, wait_until, write

from tournament.runs import cluster as cluster_module

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")

LOCAL_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
DASK = "import dask.__main__, tournament.support.version as v; v.__version__ += {!r}; dask.__main__.main()"


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.scheduler = self._start(
            "", "scheduler", "--port", "0", "--scheduler-file", "address.json"
        )
        file = folder / "address.json"
        self.address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]

    def _start(self, version_suffix, *arguments):
        command = [sys.executable, "-c", DASK.format(version_suffix), *arguments, *LOCAL_ONLY]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_workers(self, count, version_suffix=""):
        options = ["worker", self.address, "--nthreads", "1", "--no-nanny"]
        workers = [self._start(version_suffix, *options) for _ in range(count)]
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return workers

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path_factory):
    with contextlib.closing(Cluster(tmp_path_factory.mktemp("cluster"))) as started:
        yield started


def test_results_equal_a_local_run_and_workers_outlive_bad_entrants(run, cluster):
    workers = cluster.add_workers(2)
    write(
        "class/_helper.py",
        "import os\nLIMIT = int(open(os.path.join(os.path.dirname(__file__), 'data', 'n' + '.txt')).read())",
    )
    write("class/data/n.txt", "17")
    write("class/_late.py", "LIMIT = 22")
    late = "import random, os\nn = 0\ndef should_roll(turn_total):\n    global n\n    n += 1\n    if n > 12_000:\n        {}\n    return turn_total < 15 + 9 * random.random()"
    write(
        "class/helped.py",
        "import _helper\ndef should_roll(turn_total, rng): return turn_total < _helper.LIMIT",
    )
    write("class/lazy.py", late.format("import _late; return turn_total < _late.LIMIT"))
    for name, disaster in {
        "hangs": "while True: pass",
        "exits": "os._exit(1)",
        "raises": "1 / 0",
    }.items():
        write(f"class/{name}.py", late.format(disaster))
    command = ["class", "optimal", "hold-at-20", "--timeout", 1]
    remote = run(*command, "--cluster", cluster.address)
    assert remote == run(*command)
    assert names(remote["rejected"]) == {"hangs", "exits", "raises"}
    at_tables = ["class/helped.py", "class/raises.py", *command[1:], "--players", 3, "--goal", 40]
    assert run(*at_tables, "--cluster", cluster.address) == run(*at_tables)
    assert [worker.poll() for worker in workers] == [None, None]


def long_run(cluster):
    """A run on the cluster that has begun, and whose files have since gone from the disk."""
    log = Path("log").absolute()
    code = (
        f"import os\nimport _helper\nopen({str(log)!r}, 'a').write(os.getcwd() + '\\n')\n"
        "seen = []\ndef should_roll(turn_total): return seen.append(0) or turn_total < 20"
    )
    write("class/live.py", code)
    write("class/_helper.py", "")
    command = [
        "run",
        "class",
        "hold-at-19",
        "hold-at-25",
        "--games",
        30_000,
        "--seed",
        1,
        "--format",
        "json",
    ]
    process = start(*command, "--cluster", cluster.address)
    wait_until(
        lambda: (
            (log.exists() and log.read_text().count("tournament-") > 45)
            or process.poll() is not None
        )
    )
    return process, [*command, "--no-save"]


def test_killing_a_worker_loses_nothing_and_no_disk_is_shared(cli, cluster):
    doomed, _ = cluster.add_workers(2)
    process, command = long_run(cluster)
    shutil.move("class", "hidden")
    orphans = psutil.Process(doomed.pid).children(recursive=True)
    assert process.poll() is None
    doomed.kill()
    out, err = process.communicate(timeout=200)
    os.rename("hidden", "class")
    assert process.returncode == 0, err
    assert json.loads(out) == cli(*command).json
    wait_until(
        lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in orphans)
    )


@pytest.mark.parametrize("cause", ["was lost", "has no workers left"])
def test_resume_finishes_after_the_cluster_is_lost(cli, cluster, cause):
    workers = cluster.add_workers(2)
    process, command = long_run(cluster)
    for doomed in [cluster.scheduler] if cause == "was lost" else workers:
        doomed.kill()
    _, err = process.communicate(timeout=200)
    assert process.returncode == 1 and "Traceback" not in err
    assert cause in err.splitlines()[-1] and "--resume" in err
    assert cli("run", "--resume", "--format", "json").json == cli(*command).json


def test_a_cluster_that_cannot_work_is_refused(refused, cluster, monkeypatch, tmp_path):
    monkeypatch.setattr(cluster_module, "WAIT_SECONDS", 2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        assert "cannot be reached" in refused("run", "--cluster", address, status=1)
    assert "has no workers" in refused("run", "--cluster", cluster.address, status=1)
    cluster.add_workers(1, version_suffix=".other")
    assert ".other on Python" in refused("run", "--cluster", cluster.address, status=1)
    assert not list(tmp_path.glob("results/*"))


@needs_java
@needs_sandbox
def test_java_travels_compiled_and_workers_confine_it(run, cluster):
    cluster.add_workers(1)
    write("course/Limit.java", "class Limit { static int of(int n) { return n; } }")
    write("class/limit.txt", "12")
    secret = json.dumps(os.path.abspath(write("secret.txt", "")))
    write(
        "class/Bot.java",
        f"""
        class Bot {{
            boolean sees = new java.io.File({secret}).exists();
            int limit = new java.util.Scanner(new java.io.File("limit.txt")).nextInt();
            Bot() throws Exception {{}}
            boolean shouldRoll(int turnTotal) {{ return !sees && turnTotal < Limit.of(limit); }}
        }}""",
    )
    options = "class", "--baseline", "hold-at-9", "--goal", 20, "--classpath", "course", "--sandbox"
    there, here = run(*options, "--cluster", cluster.address, games=40), run(*options, games=40)
    assert there == here and there["standings"][0]["live"]
    assert there["standings"][0]["win_rate"] > 0.5
