"""Live pairings: the luck is taken out, and the margins are honest."""

import numpy as np
import pytest
from pytest import approx
from support import LIVE_HOLD_AT_20, by_name, pairing, write, write_all

from benchmarks.coverage import KINDS, coverage
from tournament.engine import shadows
from tournament.support.errors import TournamentError

DICEY = "import random\ndef should_roll(turn_total): return turn_total < random.randint(15, 25)"
AS_CHANCES = "def should_roll(turn_total): return min(1, max(0, (25 - turn_total) / 11))"


@pytest.fixture
def auto(cli):
    return lambda *options: cli("run", *options, "--seed", 1, "--no-save", "--format", "json").json


@pytest.mark.parametrize("kind", KINDS)
def test_estimates_are_unbiased_and_margins_cover_the_truth(kind, tmp_path):
    found = coverage(kind, tmp_path, seeds=80, games=200, goal=30, bad_shadow=len(kind) % 2)
    assert found.covered >= 0.9 and abs(found.bias) <= 3.5 * found.error_of_bias + 1e-9


@pytest.mark.parametrize("variant", ["pig", "two-dice", "big-pig", "piglet", "pass-the-pigs"])
def test_a_pairing_stops_at_the_margin_with_fewer_games(auto, variant):
    write_all("class", {"dicey": DICEY, "chances": AS_CHANCES, "live": LIVE_HOLD_AT_20})
    goal = 5 if variant == "piglet" else 60
    result = auto("class", "hold-at-20", "--variant", variant, "--goal", goal, "--exact")
    truth = pairing(result, "chances", "hold-at-20")["win_rate"]
    for row in (pairing(result, "dicey", other) for other in ("hold-at-20", "live")):
        assert 0 < row["margin"] <= 0.005 and row["games"] <= 4000
        assert row["win_rate"] == approx(truth, abs=1.5 * row["margin"])
        assert row["win_rate"] == approx((row["live_first"] + row["live_second"]) / 2)
    dicey, chances = (by_name(result["standings"])[name] for name in ("dicey", "chances"))
    assert chances["vs_optimal_margin"] == 0 < dicey["vs_optimal_margin"] <= 0.005
    assert dicey["vs_optimal"] == approx(
        chances["vs_optimal"], abs=1.5 * dicey["vs_optimal_margin"]
    )


def test_a_smaller_margin_takes_more_games_whatever_the_jobs(auto):
    command = [write("dicey.py", DICEY), "hold-at-20", "--goal", 40, "--margin", 0.04]
    result = auto(*command, "--jobs", 1)
    [row] = result["pairings"]
    assert 0.00038 < row["margin"] <= 0.0004 and row["games"] > 40_000
    assert auto(*command, "--jobs", 3) == result and "--margin 0.04" in result["command"]


@pytest.mark.parametrize("command", ["check", "explain", "tune"])
def test_the_analyses_stop_at_the_margin_too(cli, command):
    write(
        "mine.py", DICEY.replace("turn_total)", "turn_total, *, top=25)").replace(", 25)", ", top)")
    )
    arguments = [command, "mine.py", *["top=25"] * (command == "tune"), "--margin", 0.2]
    found = cli(*arguments, "--seed", 1, "--format", "json").json
    row = found["passed"][0] if command == "check" else found.get("best", found)
    assert 0.0015 < row["margin"] <= 0.002


@pytest.mark.parametrize("variant", ["pig", "two-dice", "pass-the-pigs"])
@pytest.mark.parametrize("goal", [7, 100])
def test_playing_ahead_gives_just_what_being_asked_does(run, variant, goal):
    code = """
        class Player:
            def __init__(self):
                self.asked = 0
            def should_roll(self, history, rolls, opponent_score, turn_total, score):
                self.asked += 1
                past = sum((n + 1) * (turn.points + turn.mine) for n, turn in enumerate(history))
                mixed = past + 3 * rolls + 5 * opponent_score + 7 * score + self.asked
                return [0.9, True, turn_total < 25, "roll", 0.4][mixed % 5]
    """
    options = ["--baseline", "coin-flip:chance=0.8", "--variant", variant, "--goal", goal]
    interleaved = run(write("mine.py", code), *options, games=600)["pairings"]
    write("mine.py", code.replace("mixed % 5", "getattr(mixed, 'real') % 5"))  # Unprovable.
    assert run("mine.py", *options, games=600)["pairings"] == interleaved


def test_where_shadows_cannot_be_solved_wins_are_counted(run, monkeypatch):
    def unsolvable(*arguments):
        raise TournamentError

    monkeypatch.setattr(shadows, "turn_values", unsolvable)
    [row] = run(write("dicey.py", DICEY), "hold-at-20")["pairings"]
    assert row["win_rate"] == approx(row["wins"] / row["games"])
    assert row["margin"] == approx(1.96 * np.sqrt(0.25 / row["games"]), rel=0.05)


def test_the_table_says_why_a_rate_is_not_the_share_won(cli):
    printed = cli(
        "run", write("my_rule.py", AS_CHANCES), "optimal", "--live", "my_rule", "--no-save"
    )
    assert (
        "A live win rate has the dice's luck taken out, so it is not the share won." in printed.out
    )


def test_a_verdict_does_not_depend_on_who_else_entered(run):
    write(
        "slow.py",
        "import time\ndef should_roll(turn_total, score):\n    time.sleep(1e-4)\n    return turn_total < 20",
    )
    for others in (1, 12):
        result = run("slow.py", *(f"hold-at-{n + 2}" for n in range(others)), games=2)
        assert not by_name(result["standings"])["slow"]["live"]


@pytest.mark.parametrize(
    "own",
    ["import random\nown = random.Random(42)", "import numpy\nown = numpy.random.default_rng(42)"],
)
def test_a_generator_with_a_seed_of_its_own_is_not_replayed(run, own):
    write("own.py", own + "\ndef should_roll(): return own.random() < 0.7")
    result = run(
        "own.py", "coin-flip:chance=0.7", "--baseline", "hold-at-20", "--goal", 30, games=50_000
    )
    ours, truth = (by_name(result["standings"])[name] for name in ("own", "coin-flip:chance=0.7"))
    assert abs(ours["win_rate"] - truth["win_rate"]) <= 1.3 * ours["margin"] < 0.003


@pytest.mark.parametrize(
    "draw",
    [
        "N = None\ndef limit():\n    global N\n    N = N or random.choice([2] + [20] * 99)\n    return N",
        "limit = functools.cache(lambda: random.choice([2] + [20] * 99))",
        "numpy.random.seed(0)\nnumpy.random.seed()\nN = numpy.random.choice([2] + [20] * 99)\nlimit = lambda: N",
    ],
)
def test_a_draw_that_lasts_for_the_load_widens_the_margin(auto, draw):
    write(
        "mine.py",
        f"import functools, numpy, random\n{draw}\ndef should_roll(turn_total): return turn_total < limit()",
    )
    [row] = auto("mine.py", "hold-at-20", "--goal", 20)["pairings"]
    assert row["margin"] >= 1.5 / 40


def test_a_loose_margin_still_gets_enough_loads(auto):
    write(
        "mine.py",
        "n = 0\ndef should_roll(turn_total):\n    global n\n    n += 1\n    return turn_total < 9",
    )
    [row] = auto("mine.py", "hold-at-20", "--goal", 20, "--margin", 5)["pairings"]
    assert row["margin"] <= 0.05 and row["games"] == 5000
