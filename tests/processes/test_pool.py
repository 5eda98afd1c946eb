"""What the pool keeps, and what it clears away."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from support import HOLD_AT_20, posix_only, spawn, start, wait_until, write, write_all

from tournament.entrants.find import find
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.limits import Limits
from tournament.processes.pool import MAX_KEPT, Abandoned, Kept, Pool
from tournament.support.open_files import most_jobs

LIMITS = Limits(timeout=5, memory=100)


def kept_as(key, ended):
    resources = ExitStack()
    resources.callback(ended.append, key)
    return Kept(key, f"player {key}", resources)


def test_what_is_kept_can_be_taken_once_and_only_by_its_key():
    with Pool(LIMITS) as pool:
        pool.keep(kept_as("ann", []))
        assert pool.take("bo") is None
        assert pool.take("ann").value == "player ann"
        assert pool.take("ann") is None


def test_the_oldest_makes_room_and_the_rest_end_with_the_pool():
    ended = []
    with Pool(LIMITS) as pool:
        for key in range(MAX_KEPT + 1):
            pool.keep(kept_as(key, ended))
        assert ended == [0]
    assert ended == list(range(MAX_KEPT + 1))


def test_a_closed_pool_keeps_nothing_and_stops_the_work():
    ended = []
    with Pool(LIMITS) as pool:
        folder = pool.scratch_folder()
        (folder / "file").touch()
    pool.keep(kept_as("late", ended))
    assert ended == ["late"] and not folder.exists()
    with pytest.raises(Abandoned):
        pool.check_open()


def test_threads_share_what_is_made_once():
    with Pool(LIMITS) as pool, ThreadPoolExecutor(8) as threads:
        folders = set(threads.map(lambda _: pool.once("key", pool.scratch_folder), range(50)))
    assert len(folders) == 1


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The temporary folder, for this process and for those that it starts."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def use_a_pool():
    with Pool(LIMITS) as pool:
        pool.scratch_folder()


def test_a_pool_makes_no_folder_until_one_is_needed(temporary):
    with Pool(LIMITS) as pool:
        assert not any(temporary.iterdir())
        pool.scratch_folder()
        assert any(temporary.iterdir())
    assert not any(temporary.iterdir())


def test_a_killed_runs_folder_is_cleared_but_not_while_it_lives(temporary, tmp_path):
    loaded = tmp_path / "loaded"
    write("class/a.py", f"import time\nopen({str(loaded)!r}, 'w')\ntime.sleep(99)\n{HOLD_AT_20}")
    with start("list", "class", "--timeout", 99) as process:
        try:
            wait_until(loaded.exists)
            use_a_pool()
            [folder] = temporary.iterdir()
            assert any("a.py" in files for _, _, files in os.walk(folder))
        finally:
            process.kill()

    def is_cleared():
        use_a_pool()
        return not folder.exists()

    wait_until(is_cleared, seconds=20)  # Windows holds the entrant's files until it has ended too.
    assert Path("class/a.py").exists()


def test_one_pool_leaves_alone_another_of_the_same_process(temporary):
    with Pool(LIMITS) as pool:
        folder = pool.scratch_folder()
        use_a_pool()
        assert folder.exists()
    assert not any(temporary.iterdir())


@posix_only
def test_only_this_users_own_abandoned_folders_are_cleared(temporary, monkeypatch):
    abandoned = Path(write(temporary / "tournament-scratch-1/files/x", ""))
    being_set_up = Path(write(temporary / "tournament-scratch-2/lock", ""))
    named_alike = Path(write(temporary / "tournament-results/files/x", ""))
    (temporary / "tournament-scratch-3").symlink_to(temporary / "tournament-results")
    with monkeypatch.context() as as_another_user:
        as_another_user.setattr(os, "getuid", lambda: abandoned.stat().st_uid + 1)
        use_a_pool()
    assert abandoned.exists()
    use_a_pool()
    assert not abandoned.exists() and being_set_up.exists() and named_alike.exists()


@posix_only
def test_many_jobs_keep_within_a_hard_limit_of_256_open_files():
    import resource

    write(
        "bots.py",
        """
        import time
        from tournament import Strategy, hookimpl

        time.sleep(0.2)  # So that all the jobs have their processes at once.

        @hookimpl
        def tournament_strategies():
            return [Strategy(f"bot{n}", lambda: True) for n in range(70)]
        """,
    )
    checked = spawn(
        *("check", "bots.py", "--jobs", 100, "--goal", 5, "--format", "json"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)),
    )
    assert checked.status == 0, checked.err
    assert len(checked.json["passed"]) == 70


@posix_only
def test_loading_more_files_leaves_no_more_open():
    options = Options(rules=Rules(), jobs=1)
    write_all("class", {"ann": HOLD_AT_20, "bo": HOLD_AT_20, "cy": HOLD_AT_20})
    with Pool(options.limits) as pool:
        find([write("first.py", HOLD_AT_20)], options, pool)
        after_one = psutil.Process().num_fds()
        assert len(find(["class"], options, pool).entrants) == 3
        assert psutil.Process().num_fds() <= after_one


@posix_only
def test_a_soft_limit_is_raised_instead():
    import resource

    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
    try:
        jobs = most_jobs()
        soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)
    assert soft >= 1_024 and jobs >= 24


def test_a_roster_counts_each_student_once_among_too_many(refused, monkeypatch):
    monkeypatch.delattr("tournament.entrants.find.gather")
    Path("roster.csv").write_text("name\nann\n")
    names = ["ann/one.py", "ann/two.py", *(f"hold-at-{number}" for number in range(10_000))]
    assert "this one has 10,001" in refused("run", *names, "--roster", "roster.csv")


@pytest.mark.parametrize("name", ["missing/{}.py", "hold-at-{}"])
def test_too_many_named_entrants_are_refused_before_any_is_looked_for(refused, monkeypatch, name):
    monkeypatch.delattr("tournament.entrants.find.gather")
    names = [name.format(number) for number in range(10_001)]
    assert "this one has 10,001" in refused("run", *names)
