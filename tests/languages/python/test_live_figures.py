"""The figures and ranks of Python strategies that are played live."""

import pytest
from live_pairings import pairings_against, pairings_by_seed
from pytest import approx
from support import by_name, pairing, warnings_of, write, write_all

SOLVED = """
    def should_roll(turn_total, score, opponent_score, rolls):
        return 0.9 if rolls < 3 else turn_total < 14 + (opponent_score - score) / 4
"""
THE_SAME_LIVE = """
    def should_roll(turn_total, score, opponent_score, rolls, rng):
        return 0.9 if rolls < 3 else turn_total < 14 + (opponent_score - score) / 4
"""
COIN = "coin-flip:chance=0.7"
THE_COIN_LIVE = "def should_roll(history): return 0.7"


@pytest.mark.parametrize("variant", ["pig", "two-dice", "pass-the-pigs"])
def test_live_play_agrees_with_the_solver(variant):
    write_all(".", {"solved": SOLVED, "live": THE_SAME_LIVE, "rival": THE_COIN_LIVE})
    options = {"goal": 40, "variant": variant, "games": 20_000}
    with_coin = pairings_against(COIN, "solved.py", "live.py", **options)
    with_rival = pairings_against("rival.py", "solved.py", "live.py", **options)
    exact = with_coin["solved"]
    for row in (with_coin["live"], with_rival["live"], with_rival["solved"]):
        assert 0 < row["margin"] < 0.005
        assert row["wins_first"] / row["games_first"] == approx(exact["exact_first"], abs=0.02)
        assert row["win_rate"] == approx(exact["win_rate"], abs=2 * row["margin"])


def test_margins_widen_when_games_are_not_independent():
    """It is good or bad for a whole block of games at a time, so 20,000 games are 40 samples."""
    moody = """
        import random
        LIMIT = random.choice([2, 20])
        def should_roll(turn_total): return turn_total < LIMIT
    """
    [row] = pairings_by_seed(write("moody.py", moody), "hold-at-20", goal=100, games=20_000)
    assert 0.07 < row["margin"] < 0.15


def test_live_intervals_cover_the_exact_value():
    rows, covered = [], []
    for chance in (0.3, 0.41, 0.52, 0.63, 0.74, 0.85, 0.99):
        file = write("live.py", f"def should_roll(history): return {chance}")
        [exact] = pairings_by_seed(f"coin-flip:chance={chance}", "hold-at-8", goal=12, games=2)
        live = pairings_by_seed(file, "hold-at-8", goal=12, games=600, seeds=range(20))
        covered += [abs(row["win_rate"] - exact["win_rate"]) <= row["margin"] for row in live]
        rows += live
    assert sum(covered) / len(covered) >= 0.93
    assert all(0 < row["margin"] < 0.01 for row in rows)


def test_the_standings_show_the_figures_of_a_lone_pairing(run):
    file = write("live.py", "def should_roll(history): return 0.63")
    [expected] = pairings_by_seed(file, "hold-at-8", goal=12, games=600)
    result = run(file, "--baseline", "hold-at-8", "--goal", 12, games=600)
    row = by_name(result["standings"])["live"]
    assert (row["win_rate"], row["margin"]) == approx((expected["win_rate"], expected["margin"]))
    assert pairing(result, "live", "hold-at-8")["exact_first"] is None


def test_identical_entrants_share_a_rank_and_close_ones_are_marked(cli, run):
    files = {
        "a": "def should_roll(turn_total, rng): return turn_total < 20",
        "b": "def should_roll(turn_total, rng): return turn_total < 20",
        "c": "def should_roll(turn_total, rng): return turn_total < 20 + (rng.random() < 0.1)",
    }
    write_all("class", files)
    result = run("class", "hold-at-20", "hold-at-25:limit=20", "hold-at-2", "--goal", 50, games=400)
    rows = by_name(result["standings"])
    assert "plays identically to hold-at-25:limit=20" in warnings_of(result, "hold-at-20")
    assert rows["hold-at-20"]["rank"] == rows["hold-at-25:limit=20"]["rank"]
    assert "has the same code as b" in warnings_of(result, "a")
    assert rows["a"]["rank"] == rows["b"]["rank"] != rows["c"]["rank"]
    assert rows["c"]["rank_uncertain"] and not rows["hold-at-2"]["rank_uncertain"]
    printed = cli("run", "class", "--goal", 50, "--games", 100, "--no-save", "--seed", 1).out
    assert "? marks a rank" in printed


def tiring_after(calls):
    return f"""
        calls = 0
        def should_roll(turn_total):
            global calls
            calls += 1
            return turn_total < (20 if calls < {calls} else 2)
    """


def test_entrants_that_only_start_alike_are_not_called_identical(run):
    write_all("class", {"steady": tiring_after(10**9), "tires": tiring_after(6000)})
    result = run("class", "--baseline", "hold-at-20")
    ranks = [(row["name"], row["rank"]) for row in result["standings"]]
    assert ranks == [("steady", 1), ("tires", 2)]


def test_endless_games_stop_count_half_and_are_flagged(run):
    write("live.py", "def should_roll(rng): return True")
    result = run("live.py", "hold-at-80", "hold-at-79", "--goal", 80, "--sides", 2, games=1000)
    solved = pairing(result, "hold-at-79", "hold-at-80")
    live = pairing(result, "live", "hold-at-80")
    assert solved["draws"] == 1000 and solved["win_rate"] == approx(0.5)
    assert live["draws"] == live["games"] < 1000 and live["win_rate"] == 0.5
    assert "stopped at the limit of 2,600 turns" in warnings_of(result, "hold-at-79")
