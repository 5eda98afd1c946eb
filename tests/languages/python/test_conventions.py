"""Strategies that were written for another course."""

import pytest
from support import CLASSES, by_name, exact_seats, write

FOLDER = CLASSES / "conventions"


@pytest.mark.parametrize(
    ("file", "entry"),
    [
        ("other_order.py", "go_on(score, turn_total, opponent_score)"),
        ("method_and_helper.py", "roll_again(turn_total)"),
        ("hand_score.py", "should_roll(turn_total)"),
        ("callable_class.py", "__call__(score, turn_total)"),
        ("state_tuple.py", "decide((0, score, opponent_score, turn_total))"),
        ("state_dict.py", "decide({'pot': turn_total})"),
        ("needs_name.py:name=ann", None),
    ],
)
def test_each_plays_exactly_as_hold_at_25_does(cli, file, entry):
    options = ["--entry", entry] if entry else []
    # With a goal of 50, it would hold only while it had no score.
    options += ["--baseline", "hold-at-25", "--goal", 60, "--format", "json"]
    [row] = cli("check", FOLDER / file, *options).json["passed"]
    assert row["solvable"] and row["win_rate"] == pytest.approx(0.5, abs=1e-12)


def test_a_score_that_is_kept_on_self_is_set(cli):
    entry = "self.score = score; is_rolling(turn_total, opponent_score)"
    checked = cli("check", FOLDER / "score_on_self.py", "--entry", entry, "--format", "json")
    [row] = checked.json["passed"]
    assert row["solvable"] and round(100 * row["win_rate"], 2) == 51.88


@pytest.mark.parametrize(
    ("file", "advice"),
    [
        ("other_order.py", '--entry "go_on(score, ?, opponent_score)"'),
        ("method_and_helper.py", '--entry "roll_again(turn_total)"'),
        ("hand_score.py", "It provides turn_total, score,"),
        ("whole_turn.py", "plays a whole turn with its own dice"),
    ],
)
def test_advice_never_guesses(cli, file, advice):
    result = cli("check", FOLDER / file, status=1)
    assert advice in " ".join((result.out + result.err).split())
    assert "Did you mean" not in result.out + result.err


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("go(score, ?)", "replace each ?"),
        ("go(scor)", "Did you mean 'score'?"),
        ("x = 1; go(score)", "must look like"),
        ("go(open('x'))", "'open'"),
    ],
)
def test_a_wrong_entry_is_refused(refused, entry, cause):
    assert cause in refused("check", write("a.py", ""), "--entry", entry)


@pytest.mark.parametrize(
    "entry",
    [
        "again(rolls, turn_total, goal - score)",
        "decide({'pot': turn_total})",
        "decide((0, score, opponent_score, turn_total))",
        "self.score = score; is_rolling(turn_total, opponent_score)",
        "__call__(score, pot=turn_total)",
    ],
)
def test_a_starter_follows_the_entry(cli, entry):
    cli("new", "mine", "--entry", entry)
    options = ["--goal", 30, "--exact", "--format", "json"]
    result = cli("run", "mine", "--baseline", "hold-at-18", "--entry", entry, *options).json
    assert result["standings"][0]["win_rate"] == pytest.approx(0.5, abs=1e-12)


def test_one_students_names_do_not_decide_the_order_for_all(cli):
    write("class/ann.py", "def choice(t, s): return True")
    write("class/bo.py", "def choice(t, s): return True")
    write("class/cy.py", "def choice(score, turn_total): return True")
    assert '--entry "choice(?, ?)"' in cli("check", "class", status=1).err


def test_another_courses_folder_runs_unedited(cli, run):
    write("class/ann.py", "def choice(round_score, mine, theirs): return round_score < 25")
    write("class/bo.py", "def choice(round_score, mine, theirs): return round_score < 20")
    write("class/cy.py", "def choice(a): pass")
    assert '--entry "choice(turn_total, ?, ?)"' in cli("run", "class", status=1).err

    result = run("class", "optimal", "--entry", "choice(turn_total, score, opponent_score)")
    assert exact_seats(result, "ann", "bo") == pytest.approx((0.5434824221, 0.4799660842), abs=1e-9)
    assert "cannot be called as choice(" in by_name(result["rejected"])["cy"]["reason"]
