"""A strategy's file, from being loaded to being asked, in real processes."""

import pytest
from pytest import approx
from support import by_name, exact_seats, names, warnings_of, write, write_all

pytestmark = pytest.mark.xdist_group("calling")

HOLD_AT_25 = approx((0.5434824221, 0.4799660842), abs=1e-9)  # Against hold-at-20.

WAYS_TO_HOLD_AT_25 = {
    "any-order": """
        def should_roll(goal, opponent_score, rolls, turn_total, rules):
            return turn_total < goal / 4
    """,
    "opponent-only": "def should_roll(opponent_score, turn_total): return turn_total < 25",
    "numbers": "def should_roll(turn_total): return 1 if turn_total < 25 else 0",
    "floats": "def should_roll(turn_total): return 1.0 if turn_total < 25 else -0.0",
    "words": """
        def should_roll(turn_total):
            if turn_total < 25:
                return ["R", "Roll"][turn_total % 2]
            return ["hold", "H", "STOP", "s"][turn_total % 4]
    """,
    "numpy-bool": """
        import numpy
        def should_roll(turn_total): return numpy.int64(turn_total) < 25
    """,
    "numpy-where": """
        import numpy
        def should_roll(turn_total): return numpy.where(turn_total < 25, True, False)
    """,
    "none": """
        def should_roll(turn_total):
            if turn_total < 25:
                return True
    """,
    "parameter": """
        def should_roll(turn_total, *, limit=25, goal=3): return turn_total < limit * goal / 3
    """,
    "default": "def should_roll(limit=25, turn_total=0): return turn_total < limit",
    "unnamed": """
        def should_roll(turn_total, my_score=0, *, opponent_score=0, **more):
            return turn_total < 25
    """,
    "lambda": "should_roll = lambda turn_total: turn_total < 25",
    "partial": """
        import functools
        should_roll = functools.partial(lambda limit, turn_total: turn_total < limit, 25)
    """,
    "class": """
        class Mine:
            def __init__(self, limit=25): self.limit = limit
            def should_roll(self, turn_total): return turn_total < self.limit
    """,
    "dataclass": """
        from __future__ import annotations
        import dataclasses
        @dataclasses.dataclass
        class Mine:
            limit: int = 25
            def should_roll(self, turn_total): return turn_total < self.limit
    """,
    "only-what-can-occur": """
        def should_roll(turn_total, score, opponent_score):
            assert 2 <= turn_total <= min(30, 99 - score)
            assert opponent_score != 1 and not 0 < score < 25
            return turn_total < 25
    """,
}

# Each with the line at fault, and part of what is said.
BROKEN = {
    "twenty": ("def should_roll(): return 20", 1, "returned 20 at turn_total=2, score=0"),
    "list": ("def should_roll(): return [True]", 1, "returned [True]"),
    "only-none": ("def should_roll(score): print('roll')", 1, "only ever returns None"),
    "only-none-live": ("def should_roll(rng): pass", 1, "only ever returns None"),
    "bold": (
        "# Bold\n\n\ndef should_roll(my_score): return True",
        4,
        "should_roll asks for 'my_score', which the game does not provide. Did you mean 'score'?",
    ),
    "no-self": ("class A:\n    def should_roll(turn_total): return True", 2, "must be 'self'"),
    "misnamed": ("x = 1\ndef shouldRoll(turn_total): return True", 2, "Rename 'shouldRoll'"),
    "decorated": (
        """
        def logged(function):
            return lambda *arguments, **keywords: function(*arguments, **keywords)
        @logged
        def should_roll(score): return True
        """,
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
        """
        def should_roll(turn_total, score, opponent_score):
            return turn_total < 20 + 0 / (abs(score - 63) + abs(opponent_score - 97))
        """,
        2,
        "ZeroDivisionError at turn_total=2, score=63, opponent_score=97",
    ),
    "cached-and-broken": (
        """
        seen = {}
        def should_roll(turn_total, score):
            return turn_total < seen.setdefault(score, 20 + 0 / (score - 63))
        """,
        3,
        "ZeroDivisionError",
    ),
}


@pytest.fixture(scope="module")
def whole_class(shared_run, shared_folder):
    broken = {name: code for name, (code, _, _) in BROKEN.items()}
    write_all(shared_folder / "class", WAYS_TO_HOLD_AT_25 | broken)
    return shared_run("class", "--baseline", "hold-at-20")


@pytest.mark.parametrize("name", WAYS_TO_HOLD_AT_25)
def test_every_way_to_write_one_strategy_is_solved_alike(whole_class, name):
    assert exact_seats(whole_class, name, "hold-at-20") == HOLD_AT_25
    assert by_name(whole_class["standings"])[name]["rank"] == 1


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("any-order", "plays identically to class, dataclass"),
        ("none", "None at turn_total=25, score=0, opponent_score=0"),
        ("unnamed", "'opponent_score' (line 1) is keyword-only with a default"),
        ("unnamed", "Did you mean 'score'?"),
        ("unnamed", "**more (line 1) is given nothing"),
    ],
)
def test_what_was_assumed_is_said(whole_class, name, warning):
    assert warning in warnings_of(whole_class, name)


@pytest.mark.parametrize("name", BROKEN)
def test_each_broken_file_is_told_what_to_fix(whole_class, name):
    _, line, reason = BROKEN[name]
    row = by_name(whole_class["rejected"])[name]
    assert (row["file"], row["line"]) == (f"class/{name}.py", line)
    assert reason in row["reason"]


def test_only_the_broken_are_rejected(whole_class):
    assert names(whole_class["rejected"]) == set(BROKEN)
    assert names(whole_class["standings"]) == set(WAYS_TO_HOLD_AT_25)


def test_a_strict_run_fails_on_a_broken_file(cli):
    code, _, reason = BROKEN["bold"]
    write("class/bold.py", code)
    result = cli("run", "class", "hold-at-20", "hold-at-25", "--no-save", "--strict", status=1)
    assert f"class/bold.py:4: {reason}" in result.out


def test_if_nobody_can_play_the_run_fails_and_says_why(cli, tmp_path):
    result = cli("run", write_all("class", {"a": "1/0", "b": "x ="}), status=1)
    assert "class/a.py:1: ZeroDivisionError" in result.err and "class/b.py:1: Syntax" in result.err
    assert not list(tmp_path.glob("results/*"))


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
    result = run(write("mine.py", code), "--goal", 40)
    assert names(result["standings"]) == {"mine.Careful", "mine.Bold"} and not result["rejected"]


def test_parameters_reach_functions_and_classes(run):
    folder = write_all("class", {name: WAYS_TO_HOLD_AT_25[name] for name in ("class", "default")})
    result = run(f"{folder}:limit=20", "hold-at-25")
    assert exact_seats(result, "hold-at-25", "class:limit=20") == HOLD_AT_25
    assert exact_seats(result, "hold-at-25", "default:limit=20") == HOLD_AT_25


def test_a_function_is_asked_only_along_the_arguments_that_it_names(cli, tmp_path):
    code = """
        calls = open("calls", "ab", buffering=0)
        def should_roll(turn_total):
            calls.write(b".")
            return turn_total < 20
    """
    assert "OK, solvable" in cli("check", write("mine.py", code)).out
    assert 0 < len((tmp_path / "calls").read_text()) < 12_000  # Nearly all are in 300 games.


def test_history_and_instances_belong_to_one_game(run):
    auditor = """
        class Auditor:
            def __init__(self, limit=18):
                self.limit = limit
                self.turns = 0

            def should_roll(self, turn_total, score, opponent_score, history):
                assert sum(turn.points for turn in history if turn.mine) == score
                assert sum(turn.points for turn in history if not turn.mine) == opponent_score
                whose = [turn.mine for turn in reversed(history)]
                assert whose == [n % 2 == 1 for n in range(len(history))]
                assert len(history) >= self.turns
                self.turns = len(history)
                return turn_total < self.limit
    """
    write("auditor.py", auditor)
    result = run("auditor.py", "auditor.py:limit=22", "hold-at-20", "--goal", 50, games=400)
    assert result["rejected"] == [] and len(result["standings"]) == 3


def test_new_writes_a_file_that_passes_check_and_never_overwrites(cli, refused, tmp_path):
    assert "strategies/my_idea.py" in cli("new", "my-idea").out
    assert "OK, solvable" in cli("check", "strategies/my_idea.py", "--goal", 30).out
    write("strategies/my_idea.py", "edited")
    assert "already exists" in refused("new", "My_Idea.py", status=1)
    assert (tmp_path / "strategies/my_idea.py").read_text() == "edited"
    assert "A name has letters" in refused("new", "../outside")


def test_check_gives_a_verdict_for_each(cli):
    write("class/good.py", "def should_roll(turn_total): return turn_total < 25")
    write("class/live.py", "def should_roll(rng): return rng.random()")
    write("class/bold.py", "def should_roll(my_score): return True")
    checked = cli("check", "class", "--format", "json", "--seed", 1, status=1).json
    good, live = by_name(checked["passed"])["good"], by_name(checked["passed"])["live"]
    assert good["solvable"] and good["win_rate"] == approx(0.51172425315, abs=1e-9)
    assert not live["solvable"] and live["win_rate"] == approx(0.0959, abs=0.02)
    assert names(checked["rejected"]) == {"bold"}
