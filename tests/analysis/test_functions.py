"""What `solve`, `evaluate`, `explain`, `check` and `tune` share, as Python functions."""

import inspect
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support import LIVE_HOLD_AT_20, holds_at, write

from tournament import Strategy, TournamentError, check, evaluate, explain, run, solve, tune
from tournament.processes.pool import Pool

RULES = {"goal": 30, "sides": 8}
FLAGS = ["--goal", 30, "--sides", 8, "--format", "json"]


def steady(turn_total, *, limit=20, if_behind=0):
    return turn_total < limit + if_behind


def policy(limit, goal=30):
    return np.indices((goal,) * 3)[2] < limit


def test_solve_gives_the_numbers_of_its_command(cli):
    printed = cli("solve", "--against", "hold-at-9", *FLAGS).json
    solved = solve("hold-at-9", **RULES)
    assert printed == {key: getattr(solved, key) for key in printed}


@pytest.mark.usefixtures("with_one_tip")
def test_explain_gives_the_numbers_of_its_command(cli):
    write("live.py", LIVE_HOLD_AT_20)
    printed = cli("explain", "live.py", "--seed", 1, *FLAGS).json
    explained = explain("live.py", seed=1, **RULES)
    assert printed["mistakes"]
    assert explained.mistakes.equals(pd.DataFrame(printed["mistakes"]))
    assert (explained.win_rate, explained.margin) == (printed["vs_optimal"], printed["margin"])
    assert explained.vs_optimal == printed["vs_optimal"]
    assert explained.points_per_turn == printed["points_per_turn"]
    assert explained.turns_per_game == printed["turns_per_game"]


def test_check_and_evaluate_give_the_numbers_of_the_command(cli):
    write("live.py", LIVE_HOLD_AT_20)
    write("broken.py", "1 / 0")
    printed = cli("check", "live.py", "broken.py", "--seed", 1, *FLAGS, status=1).json
    checked = check([Path("live.py"), "broken.py"], seed=1, **RULES)
    assert checked.passed.to_dict("records") == printed["passed"]
    assert (checked.rejected, checked.warnings) == (printed["rejected"], printed["warnings"])
    evaluated = evaluate("live.py", "hold-at-20", seed=1, **RULES)
    assert evaluated.win_rate == printed["passed"][0]["win_rate"]


def test_tune_gives_the_numbers_of_its_command(cli):
    printed = cli("tune", "hold-at-20", "limit=10..12:2", *FLAGS).json
    tuning = tune("hold-at-20", {"limit": range(10, 13, 2)}, **RULES)
    assert list(tuning.trials.limit) == [10, 12]
    assert list(tuning.trials.win_rate) == [trial["win_rate"] for trial in printed["trials"]]
    assert tuning.best._asdict() | {"error": None} == printed["best"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (partial(tune, steady, {"limit": [1]}, budget=0), "^budget must"),
        (partial(evaluate, None), "is None"),
        (partial(evaluate, ["hold-at-20", "optimal"]), "An entrant is"),
        (partial(evaluate, lambda: 1 / 0, goal=10), "ZeroDivisionError"),
        (partial(solve, lambda rng: True, goal=10), "^against: lambda cannot be solved"),
        (partial(solve, variant="two-die"), "Did you mean"),
    ],
)
def test_bad_input_raises(call, cause):
    with pytest.raises(TournamentError, match=cause):
        call()


@pytest.mark.parametrize("function", [run, solve, evaluate, explain, check, tune])
def test_keywords_are_spelt_out_and_others_refused(function):
    assert inspect.signature(function).parameters["goal"].default == 100
    with pytest.raises(TypeError, match=r"'goals'\. Did you mean 'goal'"):
        function(goals=5)


def test_solve_takes_no_keywords_for_live_games():
    with pytest.raises(TypeError, match="'games'"):
        solve(games=5)


AWKWARDLY_NAMED = Strategy("<b>\x1b", policy(5, goal=12))


@pytest.mark.parametrize(
    "call",
    [
        partial(solve, AWKWARDLY_NAMED),
        partial(evaluate, AWKWARDLY_NAMED),
        partial(explain, AWKWARDLY_NAMED),
        partial(check, [AWKWARDLY_NAMED, Strategy("<b>", lambda: "<b>")]),
        partial(tune, steady, {"limit": [3]}, baseline=AWKWARDLY_NAMED),
    ],
    ids=lambda call: call.func.__name__,
)
def test_a_result_shows_as_a_table_in_which_text_stays_text(call):
    result = call(goal=12)
    html = result._repr_html_()
    text = repr(result)
    assert "<table" in html and "&lt;b&gt;" in html and "<b>" not in html
    assert "<b>" in text and "%" in text
    assert "\x1b" not in text + html


def test_a_built_in_is_examined_only_once(monkeypatch):
    first = evaluate(policy(7), "hold-at-20", goal=30)
    monkeypatch.delattr(Pool, "process")
    assert evaluate(policy(7), "hold-at-20", goal=30) == first


def test_it_is_examined_again_once_a_file_takes_its_name():
    assert evaluate(policy(7), "hold-at-20", goal=30).win_rate < 0.5
    write("strategies/hold_at_20.py", holds_at(7))
    assert evaluate(policy(7), "hold-at-20", goal=30).win_rate == approx(0.5)
    write("strategies/hold_at_20.py", holds_at(2))
    assert evaluate(policy(7), "hold-at-20", goal=30).win_rate > 0.6


def test_it_is_examined_again_once_a_package_takes_its_name(install):
    assert evaluate(policy(7), "coin-flip", goal=30).win_rate != approx(0.5)
    install("coin_flip", holds_at(7))
    assert evaluate(policy(7), "coin-flip", goal=30).win_rate == approx(0.5)


def test_a_built_in_that_is_remembered_stands_in_for_nothing_else():
    before = evaluate(policy(8), policy(2), goal=30)
    evaluate(policy(8), Path("hold-at-20"), goal=30)
    assert evaluate(policy(8), policy(2), goal=30) == before


def test_partials_are_named_with_what_they_fix():
    def looks_up(table, scale, turn_total):
        return turn_total < table[0] * scale

    entrants = {
        "steady:limit=5": partial(steady, limit=5),
        "steady:limit=6,if_behind=2": partial(partial(steady, limit=6), if_behind=np.int64(2)),
        "steady": partial(steady),
        "looks-up:table=ndarray,scale=0.5": partial(looks_up, np.ones(3), 0.5),
        "looks-up:table=(4, 2),scale=1": partial(looks_up, (4, 2), 1),
    }
    assert list(check(entrants.values(), goal=12).passed.name) == list(entrants)


def test_a_partial_can_be_played_live_by_its_functions_name():
    entrants = [partial(steady, limit=3), policy(5, goal=20)]
    assert run(entrants, live=["steady"], games=20, goal=20).standings.live.sum() == 1


def test_a_strategy_can_be_its_own_baseline_in_a_saved_run(cli):
    saved = cli("run", "hold-at-20", "--baseline", "hold-at-20", "--format", "json").json
    [row] = saved["standings"]
    assert (row["name"], saved["baseline"]) == ("hold-at-20", "hold-at-20#2")
    assert (row["first"], row["second"]) == approx((0.5346983262, 0.4653016738), abs=1e-9)
    assert cli("show", "--format", "json").json == saved
    cli("report", "--output", "page.html")


@pytest.mark.parametrize(
    "entrant", ["live.py", steady, policy(20)], ids=["live", "function", "array"]
)
def test_any_kind_of_entrant_can_be_its_own_baseline(entrant):
    write("live.py", LIVE_HOLD_AT_20)
    [row] = run(entrant, baseline=entrant, goal=30, seed=1).standings.itertuples()
    assert row.win_rate == approx(0.5, abs=1e-12 + 2 * row.margin)
    assert row.first > 0.55


def test_an_array_that_is_given_again_enters_again():
    def training(array):
        for limit in (3, 8):
            array[:] = policy(limit)
            yield array

    array = policy(0)
    assert check(training(array), goal=30).passed.win_rate.nunique() == 2
    assert list(check([array, array], goal=30).passed.name) == ["policy", "policy#2"]


def test_live_games_that_are_stopped_are_pointed_out(caplog):
    write("never.py", "def should_roll(rng):\n    return True")
    check("never.py", baseline=policy(40, goal=40), variant="piglet", goal=40, games=2)
    assert "reached the turn limit" in caplog.text
