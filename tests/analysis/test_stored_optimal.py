"""Whatever is in the cache folder, `check` gets the optimal play that the solver gives."""

from pathlib import Path

import numpy as np
import pytest

from tournament.analysis import stored_optimal as store
from tournament.engine.optimal import solve
from tournament.pig.rules import Rules
from tournament.pig.variants import Variant

RULES = Rules(goal=25)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache"
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *name, **options: folder)
    return folder


def assert_is_right(rules=RULES):
    stored, solved = store.stored_optimal(rules), solve(rules).tabulated
    assert stored.decisions.digest == solved.decisions.digest
    assert all(map(np.array_equal, stored.turns, solved.turns))


def test_a_game_is_solved_only_once(monkeypatch):
    assert_is_right()
    monkeypatch.delattr(store, "solve")
    assert_is_right()


@pytest.mark.parametrize(
    "damaged",
    [
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: data[: len(data) // 2], id="half written"),
        pytest.param(lambda data: data.replace(b"<f8", b">f8"), id="other numbers"),
        pytest.param(lambda data: data.replace(b"PK\1\2", b"PK\1\2\xff\xff\xff"), id="no zip"),
    ],
)
def test_a_damaged_file_is_replaced(cache, damaged):
    assert_is_right()
    [file] = cache.iterdir()
    broken = damaged(file.read_bytes())
    file.write_bytes(broken)
    assert_is_right()
    assert file.read_bytes() != broken


def test_variants_of_one_name_are_kept_apart_even_if_their_files_are_swapped(cache):
    games = [Rules(variant=Variant("mine", {points: 0.75}, 0.25), goal=25) for points in (2, 3)]
    for rules in games:
        assert_is_right(rules)
    first, second = cache.iterdir()
    contents = first.read_bytes(), second.read_bytes()
    second.write_bytes(contents[0])
    first.write_bytes(contents[1])
    for rules in games:
        assert_is_right(rules)


def test_what_another_solver_stored_is_not_used(cache, monkeypatch):
    monkeypatch.setattr(store, "_PACKAGE", Path())
    Path("engine").mkdir()
    for code in ("old", "new"):
        Path("engine/optimal.py").write_text(code)
        assert_is_right()
    assert len(list(cache.iterdir())) == 2


def test_a_folder_that_cannot_be_written_does_no_harm(cache):
    cache.write_text("A file is in the way.")
    assert_is_right()
