"""Interrupting a run, and finishing it with `--resume`."""

import os
import shutil
import signal

import psutil
import pytest
from support import (
    HOLD_AT_20,
    names,
    posix_only,
    start,
    wait_until,
    write,
)

# It stalls while the file "stall" exists, which holds a run still at a point of the test's choosing.
GATED = """
    import os, random, time
    import _limit
    calls = 0
    def should_roll(turn_total, opponent_score):
        global calls
        calls += 1
        if calls == 4000:
            blocks, stall = (os.path.join(os.environ["GATE"], name) for name in ("blocks", "stall"))
            open(blocks, "a").write(".")
            while os.path.exists(stall) and os.path.getsize(blocks) > 25:
                open(stall + "ed", "w")
                time.sleep(0.05)
            time.sleep(0.08 * os.path.exists(stall))
        return turn_total < _limit.LIMIT + random.random()
"""
LONG_RUN = [
    "run",
    "class",
    "hold-at-20",
    "hold-at-25",
    "--seed",
    5,
    "--timeout",
    200,
    "--goal",
    40,
    "--games",
    20_000,
]


def copy_folder(source, target):
    return shutil.copytree(source, target, copy_function=shutil.copyfile)  # Wine lacks CopyFile2.


@pytest.fixture
def stalled(tmp_path, monkeypatch):
    """A run that has kept some progress, and is now waiting for an entrant."""
    write("class/gated.py", GATED)
    write("class/_limit.py", "LIMIT = 12")
    write("class/broken.py", "1/0")
    write("class/brokenann_7_8_strategy.py", "1/0")  # A student's.
    monkeypatch.setenv("GATE", str(tmp_path))
    write("stall", "")
    process = start(*LONG_RUN, "--jobs", 1)
    wait_until(lambda: (tmp_path / "stalled").exists() or process.poll() is not None)
    children = psutil.Process(process.pid).children(recursive=True)
    assert children and list(tmp_path.glob("results/*/unfinished.npz"))
    yield process, children
    process.kill()
    process.communicate()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_interrupted_run_leaves_nothing_running_and_resumes(
    cli, stalled, tmp_path, monkeypatch, name
):
    process, children = stalled
    process.send_signal(getattr(signal, name))
    out, err = process.communicate(timeout=60)
    if name != "SIGKILL":
        assert (process.returncode, out) == (130, "")
        assert err.splitlines()[-1] == "Interrupted. `tournament run --resume` finishes the run."
    wait_until(lambda: not any(map(is_alive, children)), seconds=20)
    os.remove("stall")
    os.remove("blocks")
    unbroken = cli(*LONG_RUN, "--no-save", "--format", "json").json
    blocks = os.path.getsize("blocks")
    write("class/latecomer.py", HOLD_AT_20)
    monkeypatch.chdir("class")
    resumed = cli("run", "--resume", "--results", "../results", "--format", "json")
    assert resumed.json == unbroken and "Leaving out class/latecomer.py" in resumed.err
    assert os.path.getsize("../blocks") - blocks < blocks  # It did not start from nothing.
    assert len(list(tmp_path.glob("results/*/*"))) == 3


def test_resume_refuses_what_would_change_the_result(cli, refused, stalled):
    assert "still going on" in refused("run", "--resume", status=1)
    stalled[0].kill()
    stalled[0].wait()
    os.remove("stall")
    assert "is unfinished" in refused("show", status=1)
    assert "cannot change --seed" in refused("run", "--resume", "--seed", 6)
    assert "cannot change its entrants" in refused("run", "optimal", "--resume")
    for file, original in (("class/gated.py", GATED), ("class/_limit.py", "LIMIT = 12")):
        write(file, original.replace("12", "13") + "\n\n")
        assert f"{file} has changed" in refused("run", "--resume", status=1)
        os.remove(file)
        assert f"{file} has gone" in cli("run", "--resume", status=1).err
        write(file, original)
    copy_folder("class", "moved/class")
    shutil.move("results", "moved")
    shutil.rmtree("class")
    os.chdir("moved")
    assert "gated" in names(cli(*LONG_RUN, "--format", "json", "--resume").json["standings"])
