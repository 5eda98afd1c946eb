"""`tune`, with real strategies. test_search.py has its ranges and its search."""

import shlex
from functools import partial

import numpy as np
import pytest
from pytest import approx
from support import holds_at, write

from tournament import Rules, TournamentError, evaluate, tune
from tournament.analysis.tune import Best, Trial, Tuning
from tournament.reports.analyses import tune_output


def steady(turn_total, *, limit=20, extra=0):
    return turn_total < limit + extra


def policy(limit, goal=30):
    return np.indices((goal,) * 3)[2] < limit


def test_a_small_grid_is_tried_in_full(cli):
    tuned = cli("tune", "hold-at-20", "limit=24..26", "--format", "json").json
    assert [trial["parameters"]["limit"] for trial in tuned["trials"]] == [24, 25, 26]
    assert tuned["best"]["parameters"] == {"limit": 25}
    assert tuned["best"]["win_rate"] == approx(1 - (0.5512738331 + 0.4908647257) / 2, abs=1e-9)


def test_the_last_line_can_be_entered_in_a_run(cli, run):
    printed = cli("tune", "hold-at-20", "limit=5..15:10", "--goal", 30).out
    [entrant] = shlex.split(printed.splitlines()[-1])
    [row] = run(entrant, "--baseline", "optimal", "--goal", 30)["standings"]
    assert row["win_rate"] == approx(evaluate(policy(15), goal=30).win_rate)


def test_a_large_grid_is_searched_from_the_defaults_and_within_the_budget(cli):
    write("mine.py", "def should_roll(*, a=900, b=10): return (a + b) / 2000")
    command = ["tune", "mine.py", "a=0..999", "b=0..999", "--goal", 15, "--budget", 5, "--seed", 1]
    tuned = cli(*command, "--format", "json").json
    assert len(tuned["trials"]) == 5
    assert tuned["trials"][0]["parameters"] == {"a": 900, "b": 10}
    assert tuned["best"]["win_rate"] == max(trial["win_rate"] for trial in tuned["trials"])


def test_a_live_winner_is_measured_again(cli):
    write("mine.py", "def should_roll(rng, *, chance=0.5): return rng.random() < chance")
    command = ["tune", "mine.py", "chance=0.1..0.9:0.4", "--goal", 20, "--games", 400, "--seed", 1]
    tuned = cli(*command, "--format", "json").json
    assert [trial["parameters"]["chance"] for trial in tuned["trials"]] == [0.1, 0.5, 0.9]
    assert tuned["best"]["parameters"] == tuned["trials"][2]["parameters"]
    assert tuned["best"]["win_rate"] != tuned["trials"][2]["win_rate"]


@pytest.mark.parametrize(
    ("leader", "other", "is_too_close"),
    [
        ((0.5, 0.03), (0.451, 0.04), True),  # The margin of this difference is 0.05.
        ((0.5, 0.03), (0.449, 0.04), False),
        ((0.5, 0.0), (0.47, 0.04), True),
        ((0.5, 0.0), (0.5, 0.0), False),
        ((0.5, 0.03), (None, None), False),
    ],
)
def test_a_lead_within_the_margin_of_the_difference_is_no_verdict(leader, other, is_too_close):
    trials = [Trial({"n": 1}, *other, None), Trial({"n": 2}, *leader, None)]
    tuning = Tuning(Rules(), 1, "optimal", 2, trials, Best({"n": 2}, *leader, "mine:n=2"))
    for shown in (repr(tuning), str(tune_output(tuning).blocks)):
        assert ("too close to call: n=1 may be as good as n=2." in shown) == is_too_close


DIVIDES = "def should_roll(turn_total, *, n=1): return turn_total < 20 / n"


def test_a_failed_trial_is_reported_and_the_search_goes_on(cli):
    result = cli("tune", write("mine.py", DIVIDES), "n=0,4,1", "--goal", 20, "--format", "json")
    assert "mine.py:1 (mine:n=0): ZeroDivisionError" in result.err
    assert result.json["trials"][0]["win_rate"] is None
    assert result.json["best"]["parameters"] == {"n": 1}


def test_it_is_an_error_if_every_trial_fails(cli):
    result = cli("tune", write("mine.py", DIVIDES), "n=0", "--goal", 20, status=1)
    assert "No settings could be measured" in result.err


def test_a_parameter_named_like_a_column_hides_no_figure(cli):
    write("mine.py", "def should_roll(turn_total, *, margin=1): return turn_total < 9 + margin")
    tuned = cli("tune", "mine.py", "margin=3", "--goal", 20, "--format", "csv").out
    assert tuned.startswith("parameter margin,win_rate,margin,error\n3,")


def test_a_function_can_be_tuned():
    expected = {limit: evaluate(policy(limit), policy(9), goal=30).win_rate for limit in (6, 12)}
    tuning = tune(steady, {"limit": np.array([6, 12])}, baseline=policy(9), goal=30)
    assert tuning.trials.set_index("limit").win_rate.to_dict() == approx(expected)
    assert tuning.best.parameters == {"limit": 12}
    assert tuning.best.entrant is None


def test_a_partial_keeps_what_it_fixes():
    tuning = tune(partial(steady, extra=6), {"limit": [6]}, baseline=policy(9), goal=30)
    assert tuning.best.win_rate == approx(evaluate(policy(12), policy(9), goal=30).win_rate)


def test_a_file_named_optimal_is_not_the_default_opponent():
    write("strategies/optimal.py", holds_at(2))
    best = tune(steady, {"limit": [8]}, goal=20).best
    assert best.win_rate == approx(evaluate(policy(8, goal=20), goal=20).win_rate)
    assert best.win_rate < 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hold-at-20 limt=1..5", "Did you mean 'limit'?"),
        ("optimal limit=1..5", "It has none"),
        ("hold-at-20 limit=9..5", "is empty"),
        ("hold-at-20 limit=1..5 --budget 0", "--budget must be"),
    ],
)
def test_bad_input_gets_one_line(refused, arguments, cause):
    assert cause in refused("tune", *arguments.split(), "--goal", 20)


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [
        ({}, "are a dict"),
        (["limit=1..2"], "are a dict"),
        ({"limit": 20}, "a list or a range"),
        ({"limit": range(0)}, "from 1 to"),
        ({"limit": range(10**12)}, "more than"),
        ({"limit": [(1, 2)]}, "is a number"),
    ],
)
def test_bad_ranges_raise(ranges, cause):
    with pytest.raises(TournamentError, match=cause):
        tune(steady, ranges)
