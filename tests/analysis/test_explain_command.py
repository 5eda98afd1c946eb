"""`explain`."""

import re
from pathlib import Path

import pytest
from pytest import approx
from support import LIVE_HOLD_AT_20, needs_sandbox, write

from tournament import explain
from tournament.reports.analyses import explain_output
from tournament.reports.output import as_text

VARIANTS = ["pig", "two-dice", "big-pig", "piglet", "pass-the-pigs"]


def prose(explained):
    return " ".join(as_text(explain_output(explained).blocks).split())


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("entrant", ["hold-at-20", "roll-3-times", "coin-flip"])
@pytest.mark.usefixtures("with_one_tip")
def test_the_costs_of_mistakes_add_up(entrant, variant):
    explained = explain(entrant, variant=variant, goal=40)
    costs = list(explained.mistakes.cost)
    assert sum(costs) == approx(0.5 - explained.win_rate, abs=1e-10)
    assert costs == sorted(costs, reverse=True)
    assert costs[-1] > 0


def test_the_json_has_the_published_gap(cli):
    explained = cli("explain", "hold-at-20", "--format", "json").json
    assert explained["gap"] == approx(0.0798404948, abs=1e-9)
    costs = [mistake["cost"] for mistake in explained["mistakes"]]
    assert sum(costs) == approx(0.5 - explained["vs_optimal"], abs=1e-10)


def test_people_are_told_costs_in_per_cent(cli):
    said = cli("explain", "hold-at-20").prose
    assert re.search(
        r"When the opponent has 80 or more, it holds too early: this takes [\d.]+% off", said
    )
    assert (
        "when its score is 66 and the opponent's is 74, it holds on a turn total of 20, "
        "where it should roll on to the goal." in said
    )
    assert "46.01%" in said
    assert "take 3.99% off" in said
    assert said.lower().count("points") == said.count("Points per turn") == 1
    assert "gap" not in said


def test_optimal_play_makes_no_mistakes_and_still_has_a_row_of_csv(cli):
    assert "It makes no mistakes" in cli("explain", "optimal", "--goal", 30).out
    header, row = cli("explain", "optimal", "--goal", 30, "--format", "csv").out.splitlines()
    assert header.startswith("name,vs_optimal,")
    assert row.startswith("optimal,0.")


@pytest.mark.usefixtures("with_one_tip")
def test_a_strategy_that_never_holds_never_holds_too_early(cli):
    assert "holds too early" not in cli("explain", "hold-at-100").prose


@pytest.mark.usefixtures("with_one_tip")
def test_a_live_strategy_is_estimated_with_a_margin():
    exact = explain("hold-at-20")
    live = explain(write("live.py", LIVE_HOLD_AT_20), seed=1, games=4000)
    assert 0 < live.margin < 0.004
    assert live.win_rate == approx(exact.win_rate, abs=2 * live.margin)
    assert live.points_per_turn == approx(exact.points_per_turn, rel=0.03)
    assert live.turns_per_game == approx(exact.turns_per_game, rel=0.03)
    assert live.mistakes.when[0] == exact.mistakes.when[0]
    assert "±" in prose(live)


def test_a_family_of_strategies_is_refused(refused):
    assert "must be one strategy" in refused("explain", "hold-at")


@needs_sandbox
def test_the_copy_that_has_a_tip_is_confined_as_the_strategy_is(cli):
    secret = Path(write("secret.txt", "42")).resolve()
    code = f"""
        import os
        assert not os.path.exists({str(secret)!r})
        def should_roll(turn_total):
            return turn_total < 3
        """
    file = write("class/bot.py", code)
    assert cli("explain", file, "--goal", 15, "--sandbox", "--format", "json").json["tips"]
    assert "AssertionError" in cli("explain", file, "--goal", 15, status=1).err
