"""Ordinary strategies that are easy to get wrong. The right rates are from plain simulations."""

import shutil

import pytest
from pytest import approx
from support import DATA, by_name, pairing, warnings_of

EXACT = {10: 0.3043, 25: 0.5117}  # Of holding there, against hold-at-20.


@pytest.fixture
def case(cli):
    def invoke(name, *options, seed=1):
        shutil.copytree(DATA / "wrong-numbers" / name, name, dirs_exist_ok=True)
        result = cli("run", name, *options, "--seed", seed, "--no-save", "--format", "json").json
        assert result["rejected"] == []
        return result

    return invoke


@pytest.fixture
def rates(case):
    return lambda name, *options, **seed: by_name(
        case(name, "--baseline", "hold-at-20", *options, **seed)["standings"]
    )


@pytest.mark.parametrize(
    ("folder", "name", "rate", "why"),
    [
        ("state-in-init", "warmup", 0.501, "in 'games' (line 5)"),
        ("state-in-init", "wild", 0.493, "'RNG' (line 6) is a generator"),
        ("memory-that-resets", "panic90", 0.506, "in 'last' (line"),
        ("helper-in-subfolder", "counts", 0.491, "in 'n' (counter.py:4)"),
        ("iterator", "tires", 0.357, "'LIMITS' (line 7) is an iterator"),
        ("seeds-itself", "moody", 0.3643, "the random module (line 5)"),
    ],
)
def test_hidden_state_is_played_live_and_told_why(case, folder, name, rate, why):
    result = case(folder, "--baseline", "hold-at-20")
    row = by_name(result["standings"])[name]
    assert row["live"] and row["margin"] <= 0.005 and row["win_rate"] == approx(rate, abs=0.007)
    assert why in warnings_of(result, name)


def test_each_has_its_own_helper_of_one_name(case):
    row = pairing(case("same-helper-name"), "ann/strategy", "bo/strategy")
    assert row["win_rate"] == approx(0.935, abs=0.004)


def test_each_has_its_own_cache_file(case, tmp_path):
    for _ in range(2):
        result = case("shared-cache", "--baseline", "hold-at-20")
        rows = by_name(result["standings"])
        assert (rows["ann"]["win_rate"], rows["bo"]["win_rate"]) == approx(
            (EXACT[25], EXACT[10]), abs=1e-4
        )
        assert rows["bo"]["margin"] == 0 and "cache.json" in warnings_of(result, "bo")
        assert not list(tmp_path.rglob("cache.json"))


def test_a_librarys_settings_are_each_entrants_own(case):
    result = case("library-settings")
    assert len(result["standings"]) == 3 and pairing(result, "a", "c")["win_rate"] == approx(0.5)


def test_entrants_that_only_start_alike_get_two_ranks(case):
    result = case("false-twins")
    assert [(row["name"], row["rank"]) for row in result["standings"]] == [("bo", 1), ("ann", 2)]
    assert not result["warnings"]


@pytest.mark.parametrize("games", [2, 40, 1000])
def test_the_margin_covers_chance_at_load(rates, games):
    rows = [rates("chance-at-load", "--games", games, seed=n)["mood"] for n in range(7)]
    assert all(abs(row["win_rate"] - 0.4413) <= row["margin"] for row in rows)


def test_a_seed_of_its_own_does_not_replay_one_set_of_draws(rates):
    row = rates("seeds-itself", "--games", 200_000)["moody"]
    assert abs(row["win_rate"] - 0.3643) <= row["margin"] < 0.001


def test_a_slow_load_is_not_taken_for_slow_deciding(rates):
    rows = rates("slow-to-load", "--timeout", 30)
    assert rows["in-init"]["margin"] == 0
    assert rows["in-init"]["win_rate"] == approx(0.5399, abs=1e-4)
    assert rows["timed"]["win_rate"] == approx(0.5399, abs=0.005)


def test_each_load_starts_in_the_entrants_folder(rates):
    assert rates("own-folder")["ann"]["win_rate"] == approx(EXACT[25], abs=1e-4)
    live = rates("own-folder", "--live", "ann", "--games", 3000)["ann"]
    assert live["win_rate"] == approx(EXACT[25], abs=0.002)
