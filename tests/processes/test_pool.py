"""What the pool keeps, and what it clears away."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tournament.processes.limits import Limits
from tournament.processes.pool import MAX_KEPT, Abandoned, Kept, Pool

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
