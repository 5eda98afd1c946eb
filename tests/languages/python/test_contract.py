"""What a strategy may ask for, and what it may answer."""

import pytest
from pytest import approx
from support import by_name, exact_seats, names, pairing, warnings_of, write, write_all

HOLD_AT_25 = approx((0.5434824221, 0.4799660842), abs=1e-9)  # Against hold-at-20.

WAYS_TO_HOLD_AT_25 = {
    "any-order": "def should_roll(goal, opponent_score, rolls, turn_total, rules): return turn_total < goal / 4",
    "opponent-only": "def should_roll(opponent_score, turn_total): return turn_total < 25",
    "numbers": "def should_roll(turn_total): return 1 if turn_total < 25 else 0",
    "floats": "def should_roll(turn_total): return 1.0 if turn_total < 25 else -0.0",
    "words": "def should_roll(turn_total): return ['R', 'Roll'][turn_total % 2] if turn_total < 25 else ['hold', 'H', 'STOP', 's'][turn_total % 4]",
    "numpy-bool": "import numpy\ndef should_roll(turn_total): return numpy.int64(turn_total) < 25",
    "numpy-where": "import numpy\ndef should_roll(turn_total): return numpy.where(turn_total < 25, True, False)",
    "none": "def should_roll(turn_total):\n    if turn_total < 25:\n        return True",
    "parameter": "def should_roll(turn_total, *, limit=25, goal=3): return turn_total < limit * goal / 3",
    "default": "def should_roll(limit=25, turn_total=0): return turn_total < limit",
    "lambda": "should_roll = lambda turn_total: turn_total < 25",
    "partial": "import functools\nshould_roll = functools.partial(lambda n, turn_total: turn_total < n, 25)",
    "class": "class Mine:\n    def __init__(self, limit=25): self.limit = limit\n    def should_roll(self, turn_total): return turn_total < self.limit",
    "dataclass": "from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\nclass Mine:\n    limit: int = 25\n    def should_roll(self, turn_total): return turn_total < self.limit",
    "only-what-can-occur": "def should_roll(turn_total, score, opponent_score):\n    assert 2 <= turn_total <= min(30, 99 - score) and opponent_score != 1 and not 0 < score < 25\n    return turn_total < 25",
}


def test_every_way_to_write_one_strategy_is_solved_alike(run):
    result = run(write_all("class", WAYS_TO_HOLD_AT_25), "--baseline", "hold-at-20")
    assert result["rejected"] == []
    for name in WAYS_TO_HOLD_AT_25:
        assert exact_seats(result, name, "hold-at-20") == HOLD_AT_25, name
    assert {row["rank"] for row in result["standings"]} == {1}
    assert "plays identically to class, dataclass" in warnings_of(result, "any-order")
    assert "None at turn_total=25, score=0, opponent_score=0" in warnings_of(result, "none")


BROKEN = {
    "twenty": ("def should_roll(): return 20", 1, "returned 20 at turn_total=2, score=0"),
    "negative": ("def should_roll(): return -2", 1, "returned -2"),
    "nan": ("def should_roll(): return float('nan')", 1, "returned nan"),
    "list": ("def should_roll(): return [True]", 1, "returned [True]"),
    "word": ("def should_roll(): return 'maybe'", 1, "returned 'maybe'"),
    "only-none": ("\n\ndef should_roll(score): print('roll')", 1, "only ever returns None"),
    "only-none-live": ("def should_roll(rng): pass", 1, "only ever returns None"),
    "bold": (
        "# Bold\n\n\ndef should_roll(my_score): return True",
        4,
        "should_roll asks for 'my_score', which the game does not provide. Did you mean 'score'?",
    ),
    "no-self": ("class A:\n    def should_roll(turn_total): return True", 2, "must be 'self'"),
    "misnamed": ("x = 1\ndef shouldRoll(turn_total): return True", 2, "Rename 'shouldRoll'"),
    "theirs": ("def should_roll(their_score): return True", 1, "Did you mean 'opponent_score'?"),
    "nested": ("def main():\n    def should_roll(): return True", 2, "inside another block"),
    "decorated": (
        "def log(f):\n    return lambda *a, **k: f(*a, **k)\n@log\ndef should_roll(score): return True",
        2,
        "functools.wraps",
    ),
    "statistics": ("from statistics import mine", 1, "same name as statistics.py"),
    "loads-the-dice": ("def should_roll(rules):\n    rules.roll.points[6] = 1", 2, "TypeError"),
    "not-a-function": ("should_roll = True", None, "must be a function"),
    "empty": ("", None, "no function named should_roll"),
    "syntax": ("x = 1\ndef should_roll(turn_total)\n    return True", 2, "SyntaxError"),
    "forgot-argument": ("def should_roll():\n    return score < 5", 2, "Add 'score'"),
    "import": ("x = 1\nimport nothing_here", 2, "ModuleNotFoundError while loading"),
    "rarely": (
        "def should_roll(turn_total, score, opponent_score):\n    return turn_total < 20 + 0 / (abs(score - 63) + abs(opponent_score - 97))",
        2,
        "ZeroDivisionError at turn_total=2, score=63, opponent_score=97",
    ),
    "cached-and-broken": (
        "seen = {}\ndef should_roll(turn_total, score):\n    return turn_total < seen.setdefault(score, 20 + 0 / (score - 63))",
        3,
        "ZeroDivisionError",
    ),
}


def test_each_broken_file_is_told_what_to_fix(cli, run):
    folder = write_all("class", {name: code for name, (code, _, _) in BROKEN.items()})
    result = run(folder, "hold-at-20", "hold-at-25")
    assert names(result["standings"]) == {"hold-at-20", "hold-at-25"}
    for name, (_, line, reason) in BROKEN.items():
        row = by_name(result["rejected"])[name]
        assert (row["file"], row["line"]) == (f"class/{name}.py", line) and reason in row[
            "reason"
        ], row
    command = ["run", "class/bold.py", "hold-at-20", "hold-at-25", "--no-save"]
    assert f"class/bold.py:4: {BROKEN['bold'][2]}" in cli(*command, "--strict", status=1).out


def test_if_nobody_can_play_the_run_fails_and_says_why(cli, tmp_path):
    result = cli("run", write_all("class", {"a": "1/0", "b": "x ="}), status=1)
    assert "class/a.py:1: ZeroDivisionError" in result.err and "class/b.py:1: Syntax" in result.err
    assert not list(tmp_path.glob("results/*"))


def test_an_unnamed_argument_is_not_silently_defaulted(run):
    write(
        "mine.py",
        "def should_roll(turn_total, my_score=0, *, opponent_score=0, **more): return turn_total < 20",
    )
    warnings = warnings_of(run("mine.py", "hold-at-25"), "mine")
    assert "'opponent_score' is keyword-only with a default" in warnings
    assert "Did you mean 'score'?" in warnings and "**more is given nothing" in warnings


def test_every_finished_class_in_a_file_enters(run):
    code = """
        class Player:
            def should_roll(self): raise NotImplementedError
        class Careful(Player):
            limit = 15
            def should_roll(self, turn_total): return turn_total < self.limit
        class Bold(Careful):
            limit = 30
    """
    result = run(write("mine.py", code))
    assert names(result["standings"]) == {"mine.Careful", "mine.Bold"} and not result["rejected"]


def test_parameters_reach_functions_and_classes(run):
    folder = write_all("class", {name: WAYS_TO_HOLD_AT_25[name] for name in ("class", "default")})
    result = run(f"{folder}:limit=20", "hold-at-25")
    for name in ("class:limit=20", "default:limit=20"):
        assert exact_seats(result, "hold-at-25", name) == HOLD_AT_25


def test_a_function_is_asked_only_along_the_arguments_that_it_names(cli, tmp_path):
    write(
        "mine.py",
        "def should_roll(turn_total):\n    open('calls', 'a').write('.')\n    return turn_total < 20",
    )
    assert "OK, solvable" in cli("check", "mine.py").out
    assert len((tmp_path / "calls").read_text()) < 12_000  # Nearly all are in 300 games.


@pytest.mark.parametrize("variant", ["pig", "two-dice", "pass-the-pigs"])
def test_live_play_agrees_with_the_solver(run, variant):
    body = "return 0.9 if rolls < 3 else turn_total < 14 + (opponent_score - score) / 4"
    write("solved.py", f"def should_roll(turn_total, score, opponent_score, rolls): {body}")
    write("live.py", f"def should_roll(turn_total, score, opponent_score, rolls, rng): {body}")
    write("rival.py", "def should_roll(history): return 0.7")
    entrants = ["solved.py", "live.py", "rival.py", "coin-flip:chance=0.7"]
    result = run(*entrants, "--goal", 40, "--variant", variant, games=20_000)
    truth = pairing(result, "solved", "coin-flip:chance=0.7")
    for ours, theirs in (("live", "coin-flip:chance=0.7"), ("live", "rival"), ("solved", "rival")):
        row = pairing(result, ours, theirs)
        assert row["exact_first"] is None and 0 < row["margin"] < 0.005
        first = truth["exact_first"] if row["a"] == theirs else 1 - truth["exact_second"]
        assert row["wins_first"] / row["games_first"] == approx(first, abs=0.02)
        rate = truth["win_rate"] if row["a"] == theirs else 1 - truth["win_rate"]
        assert row["win_rate"] == approx(rate, abs=2 * row["margin"])


def test_history_and_instances_belong_to_one_game(run):
    code = """
        class Auditor:
            def __init__(self):
                self.turns = 0

            def should_roll(self, turn_total, score, opponent_score, history):
                assert sum(turn.points for turn in history if turn.mine) == score
                assert sum(turn.points for turn in history if not turn.mine) == opponent_score
                assert [turn.mine for turn in reversed(history)] == [n % 2 == 1 for n in range(len(history))]
                assert len(history) >= self.turns
                self.turns = len(history)
                return turn_total < LIMIT
    """
    files = {str(limit): code.replace("LIMIT", str(limit)) for limit in (18, 22)}
    result = run(write_all("class", files), "hold-at-20", games=400)
    assert result["rejected"] == [] and len(result["standings"]) == 3


def test_another_courses_folder_runs_unedited(cli, run):
    code = "def choice(round_score, mine, theirs):\n    return round_score < {} + 0 * mine"
    folder = write_all(
        "class", {"ann": code.format(25), "bo": code.format(20), "cy": "def choice(a): pass"}
    )
    advice = cli("run", folder, status=1).err
    assert '--entry "choice(turn_total, ?, ?)"' in advice
    result = run(folder, "optimal", "--entry", "choice(turn_total, score, opponent_score)")
    assert exact_seats(result, "ann", "bo") == HOLD_AT_25
    assert "cannot be called as choice(" in by_name(result["rejected"])["cy"]["reason"]


def test_new_writes_a_file_that_passes_check_and_never_overwrites(cli, refused, tmp_path):
    assert "strategies/my_idea.py" in cli("new", "my-idea").out
    assert "OK, solvable" in cli("check", "strategies/my_idea.py").out
    write("strategies/my_idea.py", "edited")
    assert "already exists" in refused("new", "My_Idea.py", status=1)
    assert (tmp_path / "strategies/my_idea.py").read_text() == "edited"
    assert "A name has letters" in refused("new", "../outside")


def test_check_gives_a_verdict_for_each(cli):
    files = {
        "good": WAYS_TO_HOLD_AT_25["numbers"],
        "bold": BROKEN["bold"][0],
        "live": "def should_roll(rng): return rng.random()",
    }
    checked = cli(
        "check", write_all("class", files), "--format", "json", "--seed", 1, status=1
    ).json
    passed = by_name(checked["passed"])
    assert passed["good"]["solvable"] and passed["good"]["win_rate"] == approx(
        0.51172425315, abs=1e-9
    )
    assert not passed["live"]["solvable"] and passed["live"]["win_rate"] == approx(0.0959, abs=0.02)
    assert names(checked["rejected"]) == {"bold"}
