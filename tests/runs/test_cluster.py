"""`--cluster`, against one real scheduler and its workers, which these tests start on 127.0.0.1."""

import itertools
import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest
from playing import after_each_batch, holders, is_alive
from support import LIVE_HOLD_AT_20, names, needs_java, needs_sandbox, run_in, wait_until, write

from tournament import Rules, TournamentError
from tournament.options.options import Options
from tournament.runs import cluster as cluster_module
from tournament.runs import cluster_worker

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")

pytestmark = pytest.mark.xdist_group("cluster")

LOCAL_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
AS_JSON = ("--format", "json")


class Dask:
    """A scheduler and its workers. A test may kill any, and the next gets new ones."""

    def __init__(self, folder):
        self._folder = folder
        self._started = []
        self.scheduler = None
        self.workers = []

    def with_workers(self, count):
        """Returns the address of a scheduler that has just so many workers."""
        if not self.scheduler or self.scheduler.poll() is not None:
            self.close()
            self._start_scheduler()
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) > count:
            kill(self.workers.pop())
        while len(self.workers) < count:
            self.workers.append(self._start("worker", self.address, "--nthreads=1", "--no-nanny"))
        with distributed.Client(self.address, set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == count)
        return self.address

    def _start_scheduler(self):
        file = self._folder / "address.json"
        file.unlink(missing_ok=True)
        self.scheduler = self._start("scheduler", "--port=0", f"--scheduler-file={file}")
        self.address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOCAL_ONLY]
        self._started.append(subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL))
        return self._started[-1]

    def close(self):
        kill(*self._started)


def kill(*processes):
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    dask = Dask(tmp_path_factory.mktemp("cluster"))
    yield dask
    dask.close()


def on_a_worker(action):
    """A strategy that does this on a worker, having been examined here in its own folder."""
    return f"""
        import os
        def should_roll(turn_total, history):
            if os.path.basename(os.path.dirname(__file__)) != "class":
                {action}
            return turn_total < 9"""


def once_in_mid_run(monkeypatch, action):
    left_to_do = [action]

    def act(totals):
        if left_to_do:
            left_to_do.pop()()

    after_each_batch(monkeypatch, act)


def test_a_scheduler_with_no_workers_is_refused(refused, dask, monkeypatch):
    address = dask.with_workers(0)
    connect = cluster_module._connect

    def connect_and_then_hurry(address):
        client = connect(address)
        monkeypatch.setattr(cluster_module, "WAIT_SECONDS", 0.1)
        return client

    monkeypatch.setattr(cluster_module, "_connect", connect_and_then_hurry)
    assert "has no workers" in refused("run", "--cluster", address, status=1)
    assert not list(Path().glob("results/*"))


@pytest.mark.parametrize("players", [2, 3])
def test_results_equal_those_of_a_run_here(run, dask, players):
    write("class/data/n.txt", "7")
    write("class/_helper.py", "LIMIT = int(open('data/' + 'n.txt').read())")
    write("class/helped.py", "import _helper\n" + LIVE_HOLD_AT_20.replace("20", "_helper.LIMIT"))
    write("class/alone.py", "def should_roll(turn_total): return turn_total < 5")
    command = ["class", "optimal", "--goal", 20, "--players", players]
    there = run(*command, "--cluster", dask.with_workers(2), games=60)
    assert there == run(*command, games=60)
    assert names(there["standings"]) == {"helped", "alone", "optimal"}


@pytest.mark.parametrize("players", [2, 3])
def test_workers_outlive_entrants_that_fail_and_have_what_is_imported_late(run, dask, players):
    write("class/hangs.py", on_a_worker("import time; time.sleep(99)"))
    write("class/exits.py", on_a_worker("os._exit(1)"))
    write("class/raises.py", on_a_worker("1 / 0"))
    write("class/lazy.py", on_a_worker("import _late; return turn_total < _late.LIMIT"))
    write("class/_late.py", "LIMIT = 2")
    options = "--baseline", "hold-at-9", "--goal", 20, "--timeout", 0.5, "--players", players
    there = run("class", *options, "--cluster", dask.with_workers(2), games=600)

    reasons = {row["name"]: row["reason"] for row in there["rejected"]}
    assert reasons.keys() == {"hangs", "exits", "raises"}
    assert "timed out" in reasons["hangs"]
    assert "ZeroDivisionError" in reasons["raises"]
    [lazy] = there["standings"]
    assert lazy["win_rate"] < 0.8 / players  # So it held at 2.
    assert [worker.poll() for worker in dask.workers] == [None, None]


@needs_java
@needs_sandbox
def test_java_travels_compiled_and_workers_confine_it(run, dask):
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
    there = run(*options, "--cluster", dask.with_workers(2), games=40)
    assert there == run(*options, games=40)
    assert there["standings"][0]["live"]
    assert there["standings"][0]["win_rate"] > 0.5


LONG_RUN = ("class", *holders(*range(2, 14)), "--goal", 20, "--games", 200)


def write_its_class(folder):
    write(folder / "class/live.py", "import _helper\n" + LIVE_HOLD_AT_20)
    write(folder / "class/_helper.py", "")
    return folder


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """What the long run gives if it is played here."""
    return run_in(write_its_class(tmp_path_factory.mktemp("unbroken")), *LONG_RUN)


@pytest.fixture
def long_run(tmp_path, monkeypatch):
    """A command with more tasks than are ever sent ahead."""
    monkeypatch.setattr(cluster_module, "MAX_PER_TASK", 1)
    write_its_class(tmp_path)
    return "run", *LONG_RUN, "--seed", 1


def test_killing_a_worker_loses_nothing_and_no_disk_is_shared(
    cli, dask, long_run, unbroken, monkeypatch
):
    address = dask.with_workers(2)
    orphans = []

    def hide_the_files_and_kill_a_worker():
        os.rename("class", "hidden")
        doomed = max(dask.workers, key=lambda worker: len(children_of(worker)))
        orphans.extend(children_of(doomed))
        kill(doomed)

    once_in_mid_run(monkeypatch, hide_the_files_and_kill_a_worker)
    assert cli(*long_run, "--cluster", address, *AS_JSON).json == unbroken
    assert orphans
    wait_until(lambda: not any(map(is_alive, orphans)))


def children_of(process):
    return psutil.Process(process.pid).children(recursive=True)


@pytest.mark.parametrize("cause", ["has no workers left", "was lost"])
def test_resume_finishes_after_the_cluster_is_lost(
    cli, dask, long_run, unbroken, monkeypatch, cause
):
    address = dask.with_workers(1)

    def lose_it():
        monkeypatch.setattr(cluster_module, "WAIT_SECONDS", 3)
        monkeypatch.setattr(cluster_module, "monotonic", itertools.count(step=60).__next__)
        kill(dask.scheduler if cause == "was lost" else dask.workers[0])

    once_in_mid_run(monkeypatch, lose_it)
    error = cli(*long_run, "--cluster", address, status=1).messages[-1]
    assert error.endswith(f"{cause}. `tournament run --resume` finishes a saved run.")
    assert cli("run", "--resume", *AS_JSON).json == unbroken


def test_a_scheduler_that_does_not_answer_is_refused(refused, monkeypatch):
    monkeypatch.setattr(cluster_module, "WAIT_SECONDS", 0.1)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        assert "cannot be reached" in refused("run", "--cluster", address, status=1)


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        ("version 0.0.1 on Python 3.9", "has pig-tournament version 0.0.1 on Python 3.9, but"),
        (ModuleNotFoundError("tournament"), "cannot import pig-tournament"),
    ],
)
def test_every_worker_must_have_our_version(answer, problem):
    client = Mock()
    client.run.return_value = {"good": cluster_worker.versions(), "odd": answer}
    client.nthreads.return_value = {"good": 1, "odd": 1}
    with pytest.raises(TournamentError, match=f"The worker at odd {problem}"):
        cluster_module.Cluster(client, Options(rules=Rules()), pool=None)
