"""`solve`, `evaluate`, `explain`, `check` and `tune`, from Python."""

import inspect
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support import LIVE_HOLD_AT_20, holds_at, write

import tournament
from tournament import Strategy, TournamentError, check, evaluate, explain, solve, tune
from tournament.processes.pool import Pool

RULES = {"goal": 30, "sides": 8}
FLAGS = ["--goal", 30, "--sides", 8, "--format", "json"]


def steady(turn_total, *, limit=20, if_behind=0):
    return turn_total < limit + if_behind


def test_they_give_the_numbers_of_the_commands(cli):
    live, broken = write("live.py", LIVE_HOLD_AT_20), write("broken.py", "1 / 0")
    printed, best = cli("solve", "--against", "hold-at-9", *FLAGS).json, solve("hold-at-9", **RULES)
    assert printed == {key: getattr(best, key) for key in printed}

    printed, found = cli("explain", live, "--seed", 1, *FLAGS).json, explain(live, seed=1, **RULES)
    assert found.mistakes.equals(pd.DataFrame(printed["mistakes"])) and printed["mistakes"]
    assert (found.win_rate, found.margin) == (printed["vs_optimal"], printed["margin"])
    for key in ("points_per_turn", "turns_per_game"):
        assert getattr(found, key) == printed[key]

    printed = cli("check", live, broken, "--seed", 1, *FLAGS, status=1).json
    checked = check([Path(live), broken], seed=1, **RULES)
    assert checked.passed.to_dict("records") == printed["passed"]
    assert (checked.rejected, checked.warnings) == (printed["rejected"], printed["warnings"])
    assert (
        evaluate(live, "hold-at-20", seed=1, **RULES).win_rate == printed["passed"][0]["win_rate"]
    )

    printed = cli("tune", "hold-at-20", "limit=10..14:2", *FLAGS).json
    tuning = tune("hold-at-20", {"limit": range(10, 15, 2)}, **RULES)
    assert list(tuning.trials.limit) == [10, 12, 14]
    assert list(tuning.trials.win_rate) == [each["win_rate"] for each in printed["trials"]]
    assert tuning.best._asdict() | {"error": None} == printed["best"]


def test_tune_takes_a_function_and_any_kind_of_values():
    expected = {n: evaluate(f"hold-at-{n}", "hold-at-9", goal=30).win_rate for n in (6, 12)}
    for values in (np.array([6, 12]), range(12, 5, -6), iter([6, 12, 6]), "6,12"):
        tuning = tune(steady, {"limit": values}, baseline="hold-at-9", goal=30)
        assert len(tuning.trials) == 2 and tuning.best.entrant is None
        assert tuning.trials.set_index("limit").win_rate.to_dict() == approx(expected)
        assert tuning.best.parameters == {"limit": max(expected, key=expected.get)}
    tuning = tune(partial(steady, if_behind=6), {"limit": [6]}, baseline="hold-at-9", goal=30)
    assert tuning.best.win_rate == approx(expected[12])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (partial(tune, steady, {}), "are a dict"),
        (partial(tune, steady, ["limit=1..2"]), "are a dict"),
        (partial(tune, steady, {"limit": 20}), "a list or a range"),
        (partial(tune, steady, {"limit": range(0)}), "from 1 to"),
        (partial(tune, steady, {"limit": range(10**12)}), "more than"),
        (partial(tune, steady, {"limit": [(1, 2)]}), "is a number"),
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


def test_keywords_are_spelt_out_and_others_refused():
    for function in (tournament.run, solve, evaluate, explain, check, tune):
        assert inspect.signature(function).parameters["goal"].default == 100
        with pytest.raises(TypeError, match=r"'goals'\. Did you mean 'goal'"):
            function(goals=5)
    with pytest.raises(TypeError, match="'games'"):
        solve(games=5)


def test_results_show_as_tables_in_which_text_stays_text():
    named = Strategy("<b>\x1b", partial(steady, limit=5))
    for result in (
        solve(named, goal=12),
        evaluate(named, goal=12),
        explain(named, goal=12),
        check([named, Strategy("<b>", lambda: "<b>")], goal=12),
        tune(steady, {"limit": [3]}, baseline=named, goal=12),
    ):
        html, text = result._repr_html_(), repr(result)
        assert "<table" in html and "&lt;b&gt;" in html and "<b>" not in html
        assert "<b>" in text and "%" in text and "\x1b" not in text + html


def test_a_built_in_is_examined_once_until_something_takes_its_name(monkeypatch, install):
    policy = np.indices((30,) * 3)[2] < 7
    built_in = evaluate(policy, "hold-at-20", goal=30)
    with monkeypatch.context() as patch:
        patch.delattr(Pool, "process")
        assert evaluate(policy, "hold-at-20", goal=30) == built_in
    write("strategies/hold_at_20.py", holds_at(7))
    assert evaluate(policy, "hold-at-20", goal=30).win_rate == approx(0.5)
    write("strategies/hold_at_20.py", holds_at(2))
    assert evaluate(policy, "hold-at-20", goal=30).win_rate > 0.6 > 0.5 > built_in.win_rate
    assert evaluate(policy, "coin-flip", goal=30).win_rate != approx(0.5)
    install("coin_flip", holds_at(7))
    assert evaluate(policy, "coin-flip", goal=30).win_rate == approx(0.5)


def test_partials_are_named_with_what_they_fix():
    def looks_up(table, scale, turn_total):
        return turn_total < table[0] * scale

    entrants = [partial(steady, limit=5), partial(partial(steady, limit=6), if_behind=np.int64(2))]
    entrants += [partial(steady), partial(looks_up, np.ones(3), 0.5), partial(looks_up, (4, 2), 1)]
    assert list(check(entrants, goal=12).passed.name) == [
        "steady:limit=5",
        "steady:limit=6,if_behind=2",
        "steady",
        "looks-up:table=ndarray,scale=0.5",
        "looks-up:table=(4, 2),scale=1",
    ]


def test_a_strategy_can_be_its_own_baseline(cli):
    saved = cli("run", "hold-at-20", "--baseline", "hold-at-20", "--format", "json").json
    [row] = saved["standings"]
    assert (row["name"], saved["baseline"]) == ("hold-at-20", "hold-at-20#2")
    assert (row["first"], row["second"]) == approx((0.5346983262, 0.4653016738), abs=1e-9)
    assert cli("show", "--format", "json").json == saved
    cli("report", "--output", "page.html")
    for entrant in (write("live.py", LIVE_HOLD_AT_20), steady, np.indices((30,) * 3)[2] < 20):
        [row] = tournament.run(entrant, baseline=entrant, goal=30, seed=1).standings.itertuples()
        assert row.win_rate == approx(0.5, abs=1e-12 + 2 * row.margin) and row.first > 0.55


def test_a_built_in_that_is_remembered_stands_in_for_nothing_else():
    totals = np.indices((20, 20, 20))[2]
    before = evaluate(totals < 8, totals < 2, goal=20)
    evaluate(totals < 8, Path("hold-at-20"), goal=20)
    assert evaluate(totals < 8, totals < 2, goal=20) == before


def test_a_file_named_optimal_is_not_the_default_opponent():
    write("strategies/optimal.py", holds_at(2))
    best = tune(steady, {"limit": [8]}, goal=20).best
    assert best.win_rate == approx(evaluate("hold-at-8", goal=20).win_rate) and best.win_rate < 0.5


def test_a_best_responses_value_is_true_where_the_opponent_never_goes():
    """The figures are from a plain value iteration."""
    for opponent in ("hold-at-8", np.indices((20, 20, 20))[2] < 8):
        value = solve(opponent, goal=20).value
        assert [value[0, 4, 0], value[1, 0, 0]] == approx([0.7224, 0.8157], abs=5e-5)
    write(
        "fussy.py",
        "def should_roll(turn_total, score):\n    return turn_total < 8 + 0 / (score - 4)",
    )
    value = solve("fussy.py", goal=20).value
    assert np.isnan(value[0, 4, 0]) and value[0, 0, 0] == approx(0.8010, abs=5e-5)


def test_an_array_that_is_given_again_enters_again():
    def training(policy):
        for limit in (3, 8):
            policy[:] = np.indices(policy.shape)[2] < limit
            yield policy

    policy = np.zeros((20, 20, 20), bool)
    assert check(training(policy), goal=20).passed.win_rate.nunique() == 2
    assert list(check([policy, policy], goal=20).passed.name) == ["policy", "policy#2"]


def test_a_partial_can_be_played_live_by_its_functions_name():
    entrants = [partial(steady, limit=3), "hold-at-5"]
    assert tournament.run(entrants, live=["steady"], games=20, goal=20).standings.live.sum() == 1


def test_live_games_that_are_stopped_are_pointed_out(cli):
    write("never.py", "def should_roll(rng):\n    return True")
    options = "--variant", "piglet", "--goal", 40, "--baseline", "never.py"
    assert "reached the turn limit" in cli("check", "never.py", *options).err
