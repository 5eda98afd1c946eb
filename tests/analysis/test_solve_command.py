"""`solve`, and the strategy files that it writes."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from support import HOLD_AT_20, LIVE_HOLD_AT_20, by_name, exact_seats, write

from tournament import Rules, evaluate, solve
from tournament.analysis.export import write_strategy_file

VARIANTS = ["pig", "two-dice", "big-pig", "piglet", "pass-the-pigs"]


def holds_at(limit, goal):
    return np.indices((goal,) * 3)[2] < limit


def written_and_read(solved):
    """Write a solution as a file, and return that file's answers as a policy array."""
    rules = solved.solution.policy.rules
    write_strategy_file(Path("solved.py"), solved.solution.policy, "A solution.")
    should_roll = runpy.run_path("solved.py")["should_roll"]
    policy = np.zeros((rules.goal,) * 3, bool)
    for score, opponent_score, turn_total in np.ndindex(policy.shape):
        if score + turn_total < rules.goal:
            policy[score, opponent_score, turn_total] = should_roll(
                turn_total, score, opponent_score, rules
            )
    return policy


@pytest.mark.parametrize("variant", VARIANTS)
def test_written_optimal_play_makes_every_choice_as_it_was_solved(variant):
    solved = solve(goal=45, variant=variant)
    assert (written_and_read(solved) == solved.policy).all()


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_written_best_response_gets_the_win_rate_that_was_solved(variant):
    opponent = holds_at(9, goal=45)
    solved = solve(opponent, goal=45, variant=variant)
    played = evaluate(written_and_read(solved), opponent, goal=45, variant=variant)
    assert (played.first, played.second) == approx((solved.first, solved.second))


def test_written_solutions_can_enter_a_run_under_their_own_rules_only(cli, run):
    against = ["--against", "hold-at-9", "--format", "json"]
    solved = cli("solve", "--goal", 30, *against, "--output", "reply.py").json
    cli("solve", "--goal", 30, "--output", "perfect.py")
    cli("solve", "--goal", 29, "--output", "other.py")
    result = run("reply.py", "perfect.py", "other.py", "optimal", "hold-at-9", "--goal", 30)
    assert exact_seats(result, "reply", "hold-at-9") == approx((solved["first"], solved["second"]))
    rows = by_name(result["standings"])
    assert rows["perfect"]["rank"] == rows["optimal"]["rank"]
    assert f"was solved for {Rules(goal=29)}" in by_name(result["rejected"])["other"]["reason"]


def test_the_best_response_to_a_hopeless_opponent_always_wins():
    hopeless = holds_at(100, goal=100)
    solved = solve(hopeless, variant="piglet")
    assert (solved.first, solved.second) == approx((1, 1), abs=1e-12)
    played = evaluate(written_and_read(solved), hopeless, variant="piglet")
    assert played.win_rate == approx(1, abs=1e-12)


def test_the_policy_is_summarised(cli):
    printed = cli("solve").out
    assert "53.059273%" in printed
    assert re.search(r"^ +0 +21 +22 ", printed, re.MULTILINE)
    assert "never holds short of the goal" in cli("solve", "--goal", 20).out


@pytest.mark.parametrize("opponent", ["hold-at-8", holds_at(8, goal=20)], ids=["name", "array"])
def test_a_best_responses_value_is_true_where_the_opponent_never_goes(opponent):
    """The figures are from a plain value iteration."""
    value = solve(opponent, goal=20).value
    assert [value[0, 4, 0], value[1, 0, 0]] == approx([0.7224, 0.8157], abs=5e-5)


def test_an_opponent_may_read_our_score_from_opponent_scores():
    code = "def should_roll(turn_total, {}):\n    return turn_total < 2 + {}\n"
    plain = write("plain.py", code.format("opponent_score", "opponent_score"))
    from_a_list = write("listed.py", code.format("opponent_scores", "opponent_scores[0]"))
    assert solve(from_a_list, goal=12).value == approx(solve(plain, goal=12).value)


def test_it_is_unknown_there_if_the_opponent_cannot_answer():
    write(
        "fussy.py",
        """
        def should_roll(turn_total, score):
            return turn_total < 8 + 0 / (score - 4)
        """,
    )
    value = solve("fussy.py", goal=20).value
    assert np.isnan(value[0, 4, 0])
    assert value[0, 0, 0] == approx(0.8010, abs=5e-5)


def test_somebodys_file_is_not_replaced(refused):
    assert "already exists" in refused("solve", "--output", write("mine.py", HOLD_AT_20), status=1)
    assert Path("mine.py").read_text() == HOLD_AT_20


def test_an_earlier_solution_is_replaced(cli):
    cli("solve", "--goal", 10, "--output", "solved.py")
    cli("solve", "--goal", 11, "--output", "solved.py")
    assert "Pig to 11" in Path("solved.py").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--against live.py --goal 10", "cannot be solved, because it asks for 'history'"),
        ("--variant big-pig --sides 8", "applies only"),
        ("--plot policy.jpg", "must end in .png or .svg"),
    ],
)
def test_bad_input_gets_one_line(refused, arguments, cause):
    write("live.py", LIVE_HOLD_AT_20)
    assert cause in refused("solve", *arguments.split())
