"""Live pairings: the luck is taken out, and the margins are honest."""

import numpy as np
import pytest
from playing import figures, holders
from pytest import approx
from support import LIVE_HOLD_AT_20, by_name, pairing, run_in, write, write_all

from benchmarks.coverage import KINDS, LASTING_LUCK, READ_THE_CLOCK, coverage
from benchmarks.timing import verdict_of
from tournament import evaluate
from tournament.engine import shadows
from tournament.engine.margins import INDEPENDENT, SHARE_LUCK, SHARE_MEMORY
from tournament.entrants import examine
from tournament.entrants.find import find
from tournament.entrants.rehearsal import rehearse
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes import watchdog
from tournament.processes.pool import Pool
from tournament.runs import live_games, stopping
from tournament.runs.live_games import LiveSide
from tournament.runs.sums import PAIRING_SUMS, live_margins
from tournament.support.errors import TournamentError

DICEY = "import random\ndef should_roll(turn_total): return turn_total < random.randint(15, 25)"
AS_CHANCES = "def should_roll(turn_total): return min(1, max(0, (25 - turn_total) / 11))"


def made_up_sums(scores):
    """The sums of pairings whose pairs of games had these scores, at [pairing, load, pair]."""
    pairings, loads, pairs = scores.shape
    sums = np.zeros(pairings, PAIRING_SUMS)
    sums["blocks"] = loads
    sums["games"] = loads * pairs
    sums["scores"] = scores.sum(axis=(1, 2))[:, None]
    sums["squares"] = (scores**2).sum(axis=(1, 2))
    sums["load_squares"] = (scores.sum(axis=2) ** 2 / pairs).sum(axis=1)
    return sums


@pytest.mark.parametrize(
    ("dependence", "share_of_bad_loads", "share_of_bad_games", "widest"),
    [
        (INDEPENDENT, 0, 0, 0.007),
        (INDEPENDENT, 0, 0.002, 0.007),
        (SHARE_MEMORY, 0.5, 0, 0.07),
        (SHARE_LUCK, 0.5, 0, 0.08),
        (SHARE_LUCK, 0.04, 0, 0.05),
    ],
)
def test_margins_cover_the_truth_of_made_up_games(
    dependence, share_of_bad_loads, share_of_bad_games, widest
):
    """A pair of games is worth about 0.6, and 0.4 less if it is bad or its load is."""
    rng = np.random.default_rng(1)
    scores = rng.normal(0.6, 0.1, (2000, 40, 25))
    scores -= 0.4 * (rng.random((2000, 40, 1)) < share_of_bad_loads)
    scores -= 0.4 * (rng.random(scores.shape) < share_of_bad_games)
    truth = 0.6 - 0.4 * (share_of_bad_loads + share_of_bad_games)

    margins = live_margins(made_up_sums(scores), dependence)

    assert np.mean(abs(scores.mean(axis=(1, 2)) - truth) <= margins) >= 0.94
    assert margins.mean() < widest


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in READ_THE_CLOCK])
def test_estimates_are_unbiased_and_narrow_margins_cover_the_truth(kind, tmp_path, monkeypatch):
    seeds = 80
    if kind in LASTING_LUCK:
        seeds = 10  # Each takes many loads. benchmarks/coverage.py tries more.
        monkeypatch.setattr(stopping, "BLOCK", 6)  # So that even a learner has over 30 loads.
    found = coverage(kind, tmp_path, seeds, games=200, goal=30)
    assert found.margin < 0.1  # A wide one would cover anything.
    assert found.covered >= 0.9
    assert abs(found.bias) <= 3.5 * found.error_of_bias + 1e-9


def test_a_bad_shadow_widens_the_margin_but_adds_no_bias(tmp_path):
    kind = "a limit tossed at each decision"
    good = coverage(kind, tmp_path, seeds=5, games=200, goal=30)  # It gets more seeds above.
    bad = coverage(kind, tmp_path, seeds=40, games=200, goal=30, bad_shadow=True)
    assert 1.5 * good.margin < bad.margin < 0.1
    assert bad.covered >= 0.9
    assert abs(bad.bias) <= 3.5 * bad.error_of_bias


@pytest.mark.parametrize(
    ("variant", "goal"),
    [("pig", 40), ("two-dice", 40), ("big-pig", 40), ("piglet", 5), ("pass-the-pigs", 40)],
)
def test_a_pairing_stops_at_the_margin_with_fewer_games(variant, goal):
    write_all("class", {"dicey": DICEY, "chances": AS_CHANCES, "live": LIVE_HOLD_AT_20})
    result = run_in(".", "class", "hold-at-20", "--variant", variant, "--goal", goal, "--exact")

    truth = pairing(result, "chances", "hold-at-20")["win_rate"]
    for opponent in ("hold-at-20", "live"):
        row = pairing(result, "dicey", opponent)
        assert 0 < row["margin"] <= 0.005
        assert row["games"] <= 4000
        assert row["win_rate"] == approx(truth, abs=1.5 * row["margin"])
        assert row["win_rate"] == approx((row["live_first"] + row["live_second"]) / 2)

    rates, margins = figures(result, "vs_optimal"), figures(result, "vs_optimal_margin")
    assert margins["chances"] == 0 < margins["dicey"] <= 0.005
    assert rates["dicey"] == approx(rates["chances"], abs=1.5 * margins["dicey"])


def test_a_smaller_margin_takes_more_games_whatever_the_jobs(monkeypatch):
    monkeypatch.setattr(stopping, "LUCKY_LOADS", 2)  # So that it takes several stages.
    command = [write("dicey.py", DICEY), "hold-at-20", "--goal", 40, "--margin", 0.1]
    result = run_in(".", *command, "--jobs", 1)
    [row] = result["pairings"]
    assert 0.0009 < row["margin"] <= 0.001
    assert row["games"] > 4000
    assert "--margin 0.1" in result["command"]
    assert run_in(".", *command, "--jobs", 3) == result


@pytest.mark.parametrize(
    ("command", "margin_in"),
    [
        ("check mine.py", lambda found: found["passed"][0]["margin"]),
        ("explain mine.py", lambda found: found["margin"]),
        ("tune mine.py top=25", lambda found: found["best"]["margin"]),
    ],
    ids=["check", "explain", "tune"],
)
def test_the_analyses_stop_at_the_margin_too(cli, command, margin_in):
    write(
        "mine.py",
        """
        import random
        def should_roll(turn_total, *, top=25):
            return turn_total < random.randint(15, top)""",
    )
    options = "--margin", 0.15, "--goal", 40, "--seed", 1, "--format", "json"
    assert 0.0012 < margin_in(cli(*command.split(), *options).json) <= 0.0015


MINDS_EVERYTHING = """
    class Player:
        def __init__(self):
            self.asked = 0

        def should_roll(self, history, rolls, opponent_score, turn_total, score):
            self.asked += 1
            past = sum((n + 1) * (turn.points + turn.mine) for n, turn in enumerate(history))
            mixed = past + 3 * rolls + 5 * opponent_score + 7 * score + self.asked
            return [0.9, True, turn_total < 25, "roll", 0.4][mixed % 5]
"""


@pytest.mark.parametrize(
    ("variant", "goal"), [("pig", 7), ("pig", 60), ("two-dice", 60), ("pass-the-pigs", 30)]
)
def test_playing_ahead_by_a_script_gives_just_what_being_asked_does(
    run, monkeypatch, variant, goal
):
    had_script = []
    ask = LiveSide.ask

    def noting_scripts(side, positions):
        had_script.append(bool(positions.script))
        return ask(side, positions)

    monkeypatch.setattr(LiveSide, "ask", noting_scripts)
    write("mine.py", MINDS_EVERYTHING)
    options = ["--baseline", "coin-flip:chance=0.8", "--variant", variant, "--goal", goal]

    scripted = run("mine.py", *options, games=200)
    assert set(had_script) == {True, False}  # Its mistakes are found without scripts.
    had_script.clear()
    monkeypatch.setattr(live_games, "can_use_scripts", lambda sides, rules: False)
    asked = run("mine.py", *options, games=200)
    assert set(had_script) == {False}
    assert scripted == asked
    had_script.clear()
    in_order = run("mine.py", *options, "--live", "mine", games=200)
    assert set(had_script) == {True}
    assert in_order["pairings"] == asked["pairings"]


@pytest.mark.parametrize(
    ("code", "ignores_order"),
    [
        (MINDS_EVERYTHING, True),
        ("import random\nN = random.random()\ndef should_roll(): return N", True),
        ("def should_roll(history): return len(history) % 3 > 0", True),
        ("def should_roll(history, rng): return len(history) < 99 or rng.random()", False),
        (
            "import random\ndef should_roll(history): return len(history) < 99 or random.random()",
            False,
        ),
        ("seen = []\ndef should_roll(history): return len(history) < 99 or seen.append(1)", False),
    ],
    ids=["instance", "at-load", "history", "rare-rng", "rare-draw", "rare-memory"],
)
def test_order_is_ignored_only_where_the_code_shows_that_it_cannot_matter(code, ignores_order):
    options = Options(rules=Rules(goal=10), games=2)
    with Pool(options.limits) as pool:
        verdict = verdict_of(write("mine.py", code), options, pool)
    assert verdict.live.ignores_order == ignores_order


def test_where_shadows_cannot_be_solved_wins_are_counted(run, monkeypatch):
    def unsolvable(*arguments):
        raise TournamentError

    monkeypatch.setattr(shadows, "turn_values", unsolvable)
    [row] = run(write("dicey.py", DICEY), "hold-at-20", "--goal", 30)["pairings"]
    assert row["win_rate"] == approx(row["wins"] / row["games"])
    assert row["margin"] == approx(1.96 * np.sqrt(0.25 / row["games"]), rel=0.05)


def test_the_table_says_why_a_rate_is_not_the_share_won(cli):
    write("my_rule.py", AS_CHANCES)
    printed = cli("run", "my_rule.py", "optimal", "--live", "my_rule", "--goal", 20, "--no-save")
    note = "A live win rate has the dice's luck taken out, so it is not the share won."
    assert note in " ".join(printed.out.split())


@pytest.fixture
def slow_file(monkeypatch):
    """With a goal of 40, its table takes about 1,900 decisions, and a game takes 15."""
    monkeypatch.setattr(watchdog, "WINDOW_SECONDS", 0.05)  # So that its pace is judged in time.
    return write(
        "slow.py",
        """
        import time
        def should_roll(turn_total, score):
            time.sleep(3e-4)
            return turn_total < 20""",
    )


def test_a_table_that_is_affordable_is_made_though_its_games_would_cost_less(run, slow_file):
    result = run(slow_file, "hold-at-2", "--goal", 40, games=2)
    assert not by_name(result["standings"])["slow"]["live"]


@pytest.mark.parametrize("others", [1, 12])
def test_a_verdict_does_not_depend_on_who_else_entered(run, slow_file, monkeypatch, others):
    """Its games against one rival would cost less than its table, and those against ten more."""
    monkeypatch.setattr(examine, "AFFORDABLE_TABLE", 0)
    result = run(slow_file, *holders(*range(2, 2 + others)), "--goal", 40, games=20)
    assert not by_name(result["standings"])["slow"]["live"]


@pytest.mark.parametrize(
    "code",
    [
        "import random\nown = random.Random(42)",
        "import random as own\nown.seed(42)",
        "import numpy\nown = numpy.random.default_rng(42)",
        "import numpy.random as own\nown.seed(42)",
    ],
    ids=["Random", "random.seed", "default_rng", "numpy.random.seed"],
)
def test_a_seed_of_its_own_gives_way_to_the_seed_of_each_block(code):
    write("own.py", f"{code}\ndef should_roll(): return own.random() < 0.7")
    options = Options(rules=Rules(goal=10))
    with Pool(options.limits) as pool:
        [entrant] = find(["own.py"], options, pool).entrants

        def answers_with(seed):
            """What a fresh load answers, always to the same dice."""
            with entrant.player(options, pool) as player:
                player.load(entrant.to_load, seed=1)
                player.begin(seed, in_order=True)
                return rehearse(player, options.rules, games=20).key

        assert answers_with(1) == answers_with(1) != answers_with(2)


@pytest.mark.parametrize("generator", ["random.Random(42)", "numpy.random.default_rng(42)"])
def test_a_generator_with_a_seed_of_its_own_is_not_replayed(generator):
    module = generator.split(".")[0]
    write("own.py", f"import {module}\nown = {generator}\ndef should_roll(): return own.random() < 0.7")  # fmt: skip
    truth = evaluate("coin-flip:chance=0.7", "hold-at-20", goal=20)
    found = evaluate("own.py", "hold-at-20", goal=20, games=30_000, seed=1)
    assert abs(found.win_rate - truth.win_rate) <= 1.3 * found.margin < 0.003


# Each draws its limit once in a load, and is unlikely to draw the odd one.
LASTING_DRAWS = {
    "cached": """
        import functools, random
        limit = functools.cache(lambda: random.choice([2] + [20] * 99))
        def should_roll(turn_total):
            return turn_total < limit()""",
    "reseeded": """
        import numpy
        numpy.random.seed(0)
        numpy.random.seed()
        limit = numpy.random.choice([2] + [20] * 99)
        def should_roll(turn_total):
            return turn_total < limit""",
    "late": """
        import random
        limit = None
        def should_roll(turn_total):
            global limit
            limit = limit or random.choice([2] + [20] * 99)
            return turn_total < limit""",
}
COUNTS = """
    calls = 0
    def should_roll(turn_total):
        global calls
        calls += 1
        return turn_total < 9
"""


@pytest.mark.parametrize("name", LASTING_DRAWS)
def test_loads_that_may_differ_are_many_and_widen_the_margin(name):
    found = evaluate(write("mine.py", LASTING_DRAWS[name]), "hold-at-20", goal=10, margin=5, seed=1)
    assert 1.5 / 40 <= found.margin <= 0.05


def test_loads_that_only_remember_are_few():
    result = run_in(".", write("counts.py", COUNTS), "hold-at-20", "--goal", 10, "--margin", 5)
    assert pairing(result, "counts", "hold-at-20")["games"] == 5000
