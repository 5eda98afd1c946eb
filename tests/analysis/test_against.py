"""`--against`, "Vs optimal" in `check`, and strategies that play backwards."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from support import DATA, LIVE_HOLD_AT_20, holds_at, write, write_all

from tournament import check, evaluate, explain, solve, tune
from tournament.engine.mistakes import Mistake
from tournament.pig.game import Position
from tournament.records.loading import load
from tournament.reports.panels import Plays

pytestmark = pytest.mark.usefixtures("in_shared_pool")

GOAL = {"goal": 30}
SHY_ARRAY = np.indices((19, 19, 19))[2] < 14
BY_SEAT = "def should_roll(turn_total, seat):\n    return turn_total < (4 if seat else 14)\n"


@pytest.mark.parametrize("rules", [{}, {"ending": "equal-turns"}, {"variant": "two-dice"}])
@pytest.mark.parametrize("rival", [holds_at(7), BY_SEAT])
@pytest.mark.usefixtures("with_one_tip")
def test_mistakes_against_a_rival_add_up_to_the_best_response(rival, rules):
    rules = GOAL | rules
    explained = explain("hold-at-12", against=write("rival.py", rival), **rules)
    best = solve(against="rival.py", **rules).win_rate
    assert explained.win_rate == approx(evaluate("hold-at-12", "rival.py", **rules).win_rate)
    assert explained.mistakes.cost.sum() == approx(best - explained.win_rate, abs=1e-10)
    assert explained.mistakes.when.is_unique


@pytest.mark.usefixtures("with_one_tip")
def test_a_live_strategys_mistakes_against_a_rival_are_those_of_its_twin():
    exact = explain("hold-at-20", against="hold-at-7", goal=50)
    live = explain(write("live.py", LIVE_HOLD_AT_20), against="hold-at-7", goal=50, seed=1)
    assert live.mistakes.cost.sum() == approx(exact.mistakes.cost.sum(), abs=2 * live.margin)


@pytest.mark.usefixtures("with_one_tip")
def test_a_mistake_names_the_turn_total_at_which_perfect_play_holds():
    holds = ~solve(goal=60).policy.astype(bool)
    for entrant in ("hold-at-9", "hold-at-33"):
        mistakes = explain(entrant, goal=60).mistakes
        assert mistakes.sentence.str.contains("hold at").any()
        for row in mistakes.itertuples():
            totals = [
                t for t in range(2, 60 - row.score) if holds[row.score, row.opponent_score, t]
            ]
            if row.habit == "holds too early":
                totals = [total for total in totals if total > row.turn_total]
            assert row.sentence.endswith(f"hold at {totals[0]}." if totals else "to the goal.")
            assert "early on" not in row.when or max(row.score, row.opponent_score) < 30


def test_a_folder_is_a_field_without_the_broken_or_the_entrant_itself(cli):
    write_all("class", {"me": holds_at(5), "ann": holds_at(9), "bo": holds_at(14), "cy": "x = ("})
    said = cli("explain", "class/me.py", "--against", "class", "--goal", 30, "--format", "json")
    rates = [evaluate("hold-at-5", f"hold-at-{limit}", **GOAL).win_rate for limit in (9, 14)]
    assert said.json["against"] == ["ann", "bo"]
    assert said.json["win_rate"] == approx(sum(rates) / 2)
    assert said.json["vs_optimal"] == approx(evaluate("hold-at-5", **GOAL).win_rate)
    assert said.json["mistakes"] == [] != said.json["tips"]
    assert "me is left out of its own field" in said.err
    assert "left out of the field: class/cy.py:1" in said.err


def test_a_live_rival_gets_measured_tips_and_games_that_never_end_get_no_mistakes():
    live = explain("hold-at-5", against=write("live.py", LIVE_HOLD_AT_20), seed=1, **GOAL)
    assert live.mistakes.empty
    assert (live.tips.margin > 0).all()
    write("greedy.py", "def should_roll():\n    return True\n")
    endless = explain("greedy.py", against="greedy.py", auto_hold=False, **GOAL)
    assert (endless.win_rate, list(endless.tips.win_rate)) == (0.5, [approx(1)])


def test_tune_takes_the_mean_over_a_field(refused):
    rivals = ["hold-at-5", "hold-at-25"]
    trials = tune("hold-at-20", {"limit": [8, 30]}, against=rivals, **GOAL).trials
    for limit, win_rate in zip(trials.limit, trials.win_rate, strict=True):
        rates = [evaluate(f"hold-at-{limit}", rival, **GOAL).win_rate for rival in rivals]
        assert win_rate == approx(sum(rates) / 2)
    both = ["--against", "hold-at-5", "--baseline", "hold-at-9"]
    assert "not both" in refused("tune", "hold-at-20", "limit=8,9", *both)


@pytest.mark.parametrize("command", [["check"], ["run", "--exact"], ["tune", "limit=8,9"]])
def test_a_second_baseline_gets_a_warning(cli, command):
    baselines = ["--baseline", "hold-at-5", "--baseline", "hold-at-7", "--goal", 20]
    said = cli(command[0], "hold-at-20", *command[1:], *baselines)
    assert "only the last --baseline counts, which is hold-at-7" in said.err


@pytest.mark.parametrize("options", [{}, {"players": 3}, {"ending": "last-turn"}])
def test_check_has_the_figure_that_explain_has_before_and_after_it_is_cached(options):
    rules = {"goal": 19, "ending": options.get("ending", "first")}
    expected = evaluate(SHY_ARRAY, **rules).win_rate
    for _ in range(2):
        checked = check([SHY_ARRAY], baseline=SHY_ARRAY, games=1000, **rules | options)
        assert list(checked.passed.vs_optimal) == [approx(expected, abs=1e-14)]


def test_a_rival_that_shares_the_strategys_code_gets_a_warning(cli):
    write_all(
        "class",
        {
            "me": holds_at(5),
            "ann": holds_at(9),
            "bo": "from me import should_roll as ask\ndef should_roll(turn_total):\n    return ask(turn_total - 1)\n",
        },
    )
    said = cli("explain", "class/me.py", "--against", "class", "--goal", 15)
    assert "win rates are against bo as it is now" in said.err


def test_an_array_that_plays_backwards_is_told_so():
    [warning] = check([~SHY_ARRAY], goal=19).warnings
    swapped = evaluate(SHY_ARRAY, goal=19).win_rate
    assert f"swapped it would win about {swapped:.0%}" in str(warning)


def test_a_strategy_that_plays_backwards_is_told_so(cli):
    files = {
        "backwards": "def should_roll(turn_total):\n    return turn_total >= 20\n",
        "live": "def should_roll(turn_total, history):\n    return turn_total >= 20\n",
        "timid": holds_at(1),
    }
    said = cli("check", write_all("class", files), "--seed", 1)
    assert said.err.count("True and False swapped it would win about 46%") == 2
    assert "backwards Plays, but backwards? 0.36% (exact) 0.93% (exact)" in said.prose
    assert "timid OK" in said.prose
    assert "True and False swapped" in cli("explain", "class/backwards.py", "--goal", 40).err


def test_an_older_runs_page_has_one_verdict_to_a_situation_and_the_same_total():
    when = "the scores are close early on"
    saved = [
        Mistake(when, "holds too early", 0.03, 0.002, Position(4, 0, 0)),
        Mistake(when, "rolls too long", 0.01, 0.001, Position(30, 2, 0)),
    ]
    run = replace(load(DATA / "format-1/run.json"), live_mistakes={"dicey": saved})
    threshold = list(solve(goal=run.rules.goal).policy[0, 0]).index(0, 4)

    [shown] = Plays(run, [], {}).of("dicey").mistakes

    assert (shown.habit, shown.figure) == ("holds too early", "4.00% ± 0.30")
    assert shown.advice.endswith(f"of 4, where it should roll on, and hold at {threshold}.")
