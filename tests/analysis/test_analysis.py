"""solve, explain and tune."""

import re
import shlex

import pytest
from pytest import approx
from support import HOLD_AT_20, LIVE_HOLD_AT_20, by_name, exact_seats, write

VARIANTS = ["pig", "two-dice", "big-pig", "piglet", "pass-the-pigs"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_written_solution_gets_the_printed_win_rate(cli, run, variant):
    rules = ["--variant", variant, "--goal", 45]
    solved = cli(
        "solve", *rules, "--against", "hold-at-9", "--output", "reply.py", "--format", "json"
    ).json
    cli("solve", *rules, "--output", "perfect.py")
    result = run("reply.py", "perfect.py", "optimal", "hold-at-9", *rules)
    assert exact_seats(result, "reply", "hold-at-9") == approx((solved["first"], solved["second"]))
    rows = by_name(result["standings"])
    assert rows["perfect"]["rank"] == rows["optimal"]["rank"]
    assert "was solved for" in run("reply.py", "--goal", 44)["rejected"][0]["reason"]


def test_solve_summarises_the_policy(cli):
    printed = cli("solve").out
    assert "53.059273%" in printed and re.search(r"^ +0 +21 +22 ", printed, re.MULTILINE)
    assert "never holds short of the goal" in cli("solve", "--goal", 20).out


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("entrant", ["hold-at-20", "roll-3-times", "coin-flip"])
def test_the_costs_of_mistakes_add_up(cli, entrant, variant):
    found = cli("explain", entrant, "--variant", variant, "--format", "json").json
    costs = [mistake["cost"] for mistake in found["mistakes"]]
    assert sum(costs) == approx(0.5 - found["vs_optimal"], abs=1e-10)
    assert costs == sorted(costs, reverse=True) and costs[-1] > 0


def test_explain_speaks_in_points_of_win_rate(cli):
    assert cli("explain", "hold-at-20", "--format", "json").json["gap"] == approx(
        0.0798404948, abs=1e-9
    )
    prose = cli("explain", "hold-at-20").prose
    assert re.search(
        r"When the opponent has 80 or more, it holds too early: this costs [\d.]+ points", prose
    )
    assert (
        "when its score is 66 and the opponent's is 74, it holds on a turn total of 20, "
        "where it should roll." in prose
    )
    assert "46.01%" in prose and "3.99 points" in prose and "gap" not in prose
    assert "It makes no mistakes" in cli("explain", "optimal").out
    assert "holds too early" not in cli("explain", "hold-at-100").prose


def test_a_live_strategy_is_estimated_with_a_margin(cli):
    exact = cli("explain", "hold-at-20", "--format", "json").json
    command = ["explain", write("live.py", LIVE_HOLD_AT_20), "--seed", 1, "--games", 4000]
    live = cli(*command, "--format", "json").json
    assert 0 < live["margin"] < 0.004 and live["gap"] == approx(
        exact["gap"], abs=4 * live["margin"]
    )
    for key in ("points_per_turn", "turns_per_game"):
        assert live[key] == approx(exact[key], rel=0.03)
    assert live["mistakes"][0]["when"] == exact["mistakes"][0]["when"]
    assert "±" in cli(*command).out


def test_a_small_grid_is_tried_in_full(cli, run):
    tuned = cli("tune", "hold-at-20", "limit=18..27", "--format", "json").json
    assert [trial["parameters"]["limit"] for trial in tuned["trials"]] == list(range(18, 28))
    assert tuned["best"]["parameters"] == {"limit": 25}
    assert tuned["best"]["win_rate"] == approx(1 - (0.5512738331 + 0.4908647257) / 2, abs=1e-9)
    [entrant] = shlex.split(cli("tune", "hold-at-20", "limit=15..30:5").out.splitlines()[-1])
    assert run(entrant, "--baseline", "optimal")["standings"][0]["win_rate"] == approx(
        tuned["best"]["win_rate"]
    )


def test_a_large_grid_is_searched_within_the_budget(cli):
    write(
        "mine.py",
        "def should_roll(*, a=900, b=10): return 1 / (1 + abs(a - 317) / 900 + abs(b - 640) / 900)",
    )
    command = ["tune", "mine.py", "a=0..999", "b=0..999", "--goal", 15, "--budget", 90, "--seed", 1]
    tuned = cli(*command, "--format", "json").json
    assert len(tuned["trials"]) == 90 and tuned["best"]["parameters"] == approx(
        {"a": 317, "b": 640}, abs=3
    )


def test_a_live_winner_is_measured_again(cli):
    write("mine.py", "def should_roll(rng, *, chance=0.5): return rng.random() < chance")
    command = ["tune", "mine.py", "chance=0.1..0.9:0.4", "--goal", 20, "--games", 4000, "--seed", 1]
    tuned = cli(*command, "--format", "json").json
    assert [trial["parameters"]["chance"] for trial in tuned["trials"]] == [0.1, 0.5, 0.9]
    best, trial = tuned["best"], tuned["trials"][2]
    assert best["parameters"] == trial["parameters"] and best["win_rate"] != trial["win_rate"]


def test_a_failed_trial_is_reported_and_the_search_goes_on(cli):
    write("mine.py", "def should_roll(turn_total, *, n=1): return turn_total < 50 / n")
    result = cli("tune", "mine.py", "n=0..3", "--baseline", "hold-at-20", "--format", "json")
    assert "mine.py:1 (mine:n=0): ZeroDivisionError" in result.err
    assert result.json["trials"][0]["win_rate"] is None and result.json["best"]["parameters"] == {
        "n": 2
    }
    assert "No settings could be measured" in cli("tune", "mine.py", "n=0", status=1).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("tune hold-at-20 limt=1..5", "Did you mean 'limit'?"),
        ("tune optimal limit=1..5", "It has none"),
        ("tune hold-at-20 limit=9..5", "is empty"),
        ("tune hold-at-20 limit=1..5:0", "is empty"),
        ("tune hold-at-20 limit=", "A range looks like"),
        ("tune hold-at-20 limit=a..b", "A range looks like"),
        ("tune hold-at-20 limit=1..5 limit=2", "two ranges"),
        ("tune hold-at-20 limit=1..5 --budget 0", "--budget must be"),
        ("solve --against live.py", "cannot be solved, because it asks for 'history'"),
        ("solve --variant big-pig --sides 8", "applies only"),
        ("solve --plot policy.jpg", "must end in .png or .svg"),
        ("explain hold-at", "must be one strategy"),
    ],
)
def test_bad_input_gets_one_line(refused, arguments, cause):
    write("live.py", LIVE_HOLD_AT_20)
    assert cause in refused(*arguments.split())


def test_solve_replaces_only_its_own_files(cli, refused, tmp_path):
    assert "already exists" in refused("solve", "--output", write("mine.py", HOLD_AT_20), status=1)
    assert (tmp_path / "mine.py").read_text() == HOLD_AT_20
    for goal in (10, 11):
        cli("solve", "--goal", goal, "--output", "solved.py")
    assert "Pig to 11" in (tmp_path / "solved.py").read_text()


@pytest.mark.parametrize(
    ("command", "label"),
    [
        ("scenario dice d6 30d20 --rolls 100", "30d20"),
        ("scenario race --games 5000", "Exact: 36.363%"),
        ("scenario race --exact", "63.637%"),
        ("solve --goal 10", "Rolls for the goal"),
        ("explain optimal", "Holds too early: 0.00"),
        ("tune race-aware limit=20..21 race=28,29", "Win rate against optimal"),
    ],
)
def test_plots(cli, tmp_path, command, label):
    cli(*command.split(), "--plot", "picture.svg")
    assert label in (tmp_path / "picture.svg").read_text(encoding="utf-8")
    cli(*command.split(), "--plot", "picture.PNG")
    assert (tmp_path / "picture.PNG").read_bytes().startswith(b"\x89PNG")


def test_the_best_response_to_a_hopeless_opponent_always_wins(cli, run):
    rules = ["--variant", "piglet"]
    solved = cli(
        "solve", *rules, "--against", "hold-at-100", "--output", "reply.py", "--format", "json"
    )
    assert (solved.json["first"], solved.json["second"]) == approx((1, 1), abs=1e-12)
    [row] = run("reply.py", "--baseline", "hold-at-100", "--exact", *rules)["standings"]
    assert row["win_rate"] == approx(1, abs=1e-12)


def test_csv_keeps_every_figure(cli):
    write("mine.py", "def should_roll(turn_total, *, margin=1): return turn_total < 9 + margin")
    tuned = cli("tune", "mine.py", "margin=3", "--goal", 20, "--format", "csv").out
    assert tuned.startswith("parameter margin,win_rate,margin,error\n3,")
    explained = cli("explain", "optimal", "--goal", 30, "--format", "csv").out
    assert explained.startswith("name,vs_optimal,") and "\noptimal,0." in explained
