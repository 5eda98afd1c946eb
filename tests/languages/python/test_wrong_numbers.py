"""Ordinary strategies that are easy to get wrong. The right rates are from plain simulations."""

import shutil

import pytest
from live_pairings import pairings_against, pairings_by_seed
from pytest import approx
from support import DATA, by_name, pairing, warnings_of

from tournament import evaluate
from tournament.processes import watchdog

CASES = DATA / "wrong-numbers"
VS_20 = ("--baseline", "hold-at-20")
HOLD_AT_25 = 0.5117  # Its win rate against hold-at-20.


@pytest.fixture
def case(cli):
    """Runs a copy of one of the folders, in which nobody may be rejected."""

    def invoke(folder, *options, seed=1):
        shutil.copytree(CASES / folder, folder, dirs_exist_ok=True)
        result = cli("run", folder, *options, "--seed", seed, "--no-save", "--format", "json").json
        assert result["rejected"] == []
        return result

    return invoke


def standing(result, name):
    return by_name(result["standings"])[name]


def rate_to_40(*limits):
    """The mean win rate of holding at these, against hold-at-20 with a goal of 40."""
    rates = [evaluate(f"hold-at-{limit}", "hold-at-20", goal=40).win_rate for limit in limits]
    return sum(rates) / len(rates)


@pytest.fixture(scope="module")
def with_state(shared_folder):
    folders = "state-in-init memory-that-resets helper-in-subfolder iterator seeds-itself"
    for folder in folders.split():
        shutil.copytree(CASES / folder, shared_folder / "class", dirs_exist_ok=True)
    return pairings_against("hold-at-20", shared_folder / "class")


@pytest.mark.xdist_group("wrong-numbers")
@pytest.mark.parametrize(
    ("name", "rate", "why"),
    [
        ("warmup", 0.501, "in 'games' (line 5)"),
        ("wild", 0.493, "'RNG' (line 6) is a generator"),
        ("panic90", 0.506, "in 'last' (line"),
        ("counts", 0.491, "in 'n' (counter.py:4)"),
        ("tires", 0.357, "'LIMITS' (line 7) is an iterator"),
        ("moody", 0.3643, "the random module (line 5)"),
    ],
)
def test_hidden_state_is_played_live_and_told_why(with_state, name, rate, why):
    row = with_state[name]
    assert 0 < row["margin"] <= 0.005 and row["win_rate"] == approx(rate, abs=0.007)
    assert why in row["warnings"]


def test_each_has_its_own_helper_of_one_name(case):
    row = pairing(case("same-helper-name"), "ann/strategy", "bo/strategy")
    assert row["win_rate"] == approx(0.935, abs=0.004)


def test_each_has_its_own_cache_file(case, tmp_path):
    result = case("shared-cache", *VS_20, "--goal", 40)
    assert standing(result, "ann")["win_rate"] == approx(rate_to_40(25))
    assert standing(result, "bo")["win_rate"] == approx(rate_to_40(10))
    assert standing(result, "bo")["margin"] == 0 and "cache.json" in warnings_of(result, "bo")
    assert not list(tmp_path.rglob("cache.json"))
    assert case("shared-cache", *VS_20, "--goal", 40) == result


def test_a_librarys_settings_are_each_entrants_own():
    """With a's settings, b would fail and c would hold at another total."""
    a, b, c = (CASES / "library-settings" / file for file in ("a.py", "b.py", "c.py"))
    rows = pairings_against(a, b, c, goal=40, games=400)
    assert set(rows) == {"b", "c"} and rows["c"]["win_rate"] == approx(0.5)


def test_entrants_that_only_start_alike_get_two_ranks(case):
    result = case("false-twins", *VS_20, "--games", 4000)
    assert [(row["name"], row["rank"]) for row in result["standings"]] == [("bo", 1), ("ann", 2)]
    assert not result["warnings"]


@pytest.mark.parametrize("games", [2, 40, 1000])
def test_the_margin_covers_chance_at_load(games):
    mood = CASES / "chance-at-load" / "mood.py"
    truth = rate_to_40(12, 25)
    for row in pairings_by_seed(mood, "hold-at-20", goal=40, games=games, seeds=range(7)):
        assert abs(row["win_rate"] - truth) <= row["margin"]


def test_the_standings_margin_covers_chance_at_load(case):
    row = standing(case("chance-at-load", *VS_20, "--goal", 40, "--games", 40), "mood")
    assert abs(row["win_rate"] - rate_to_40(12, 25)) <= row["margin"]


def test_a_seed_of_its_own_does_not_replay_one_set_of_draws():
    row = pairings_against("hold-at-20", CASES / "seeds-itself", goal=40, games=150_000)["moody"]
    assert abs(row["win_rate"] - rate_to_40(8, 25)) <= row["margin"] < 0.001


def test_a_slow_load_is_not_taken_for_slow_deciding(case, monkeypatch):
    """Each takes longer to get ready than two of the windows in which its pace is measured."""
    monkeypatch.setattr(watchdog, "WINDOW_SECONDS", 0.05)
    result = case("slow-to-load", *VS_20, "--goal", 40, "--games", 1000)
    in_init, timed = standing(result, "in-init"), standing(result, "timed")
    assert (in_init["win_rate"], in_init["margin"]) == (approx(0.5), 0)
    assert timed["win_rate"] == approx(0.5, abs=0.005)
    assert 0 < timed["margin"] < 0.005
    assert "will not repeat" in warnings_of(result, "timed")


@pytest.mark.parametrize(
    ("options", "tolerance"), [([], 1e-4), (["--live", "ann", "--games", 3000], 0.002)]
)
def test_each_load_starts_in_the_entrants_folder(case, options, tolerance):
    result = case("own-folder", *VS_20, *options)
    assert standing(result, "ann")["win_rate"] == approx(HOLD_AT_25, abs=tolerance)
