"""Tips: whoever pastes one, as its message says to, gets the win rate that it promises."""

import re
import textwrap
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from support import HOLD_AT_20, holds_at, needs_java, write

from tournament import evaluate, explain
from tournament.reports.analyses import explain_output
from tournament.reports.output import as_text

pytestmark = pytest.mark.usefixtures("in_shared_pool")

GOAL = {"goal": 40}
SHY = """
def should_roll(turn_total, score, opponent_score):
    return turn_total < 8
"""


def screen_of(explained):
    return as_text(explain_output(explained).blocks)


def prose(explained):
    return " ".join(screen_of(explained).split())


def start_of_the_tip_in(code):
    """Later tips go just above the first one, and so below any lines that house rules need."""
    if code[-1].startswith("    return"):  # The tip has no `if`.
        return len(code) - 1
    ifs = [row for row, line in enumerate(code) if line.lstrip().startswith("if ")]
    return ifs[-1] if ifs else 0


def files_as_edited(screen, text):
    """Follow the screen as a reader would, and yield the file's text after each tip."""
    lines = text.split("\n")
    paragraphs = screen.split("\n\n")
    top = None
    for words, code in zip(paragraphs, [*paragraphs[1:], ""], strict=True):
        words, code = " ".join(words.split()), code.split("\n")
        if words.startswith("Try this first"):
            number = int(re.search(r"line (\d+)", words)[1])
            if "just after the {" in words:
                before, _, after = lines[number - 1].rpartition(") {")
                lines[number - 1 : number] = [before + ") {", after]
                number += 1
            if "what follows the colon" in words:
                before, _, after = lines[number - 1].partition(": ")
                lines[number - 1 : number] = [before + ":", "    " + after]
                number += 1
            lines[number - 1 : number - 1] = code
            top = number - 1 + start_of_the_tip_in(code)
        elif words.startswith("Then"):
            lines[top:top] = code
        elif words.startswith("It needs"):
            start = code[0].partition("(")[0] + "("
            [row] = [row for row, line in enumerate(lines) if line.startswith(start)]
            lines[row] = code[0]
        elif "That takes it from" in words:
            yield "\n".join(lines)


def assert_promises_are_kept(file, code, settings="", against=None, **options):
    options = GOAL | options
    write(file, code)
    explained = explain(file + settings, against=against, seed=1, **options)
    edits = list(files_as_edited(screen_of(explained), Path(file).read_text(encoding="utf-8")))
    assert len(edits) == len(explained.tips) > 0
    last = explained.win_rate
    for number, (text, tip) in enumerate(zip(edits, explained.tip_rows, strict=True)):
        assert textwrap.indent(tip["code"], explained.advice.indent) in screen_of(explained)
        edited = Path(f"tip{number}", file)
        edited.parent.mkdir()
        edited.write_text(text, encoding="utf-8")
        rivals = [
            evaluate(f"{edited}{settings}", it, seed=2, **options) for it in against or [None]
        ]
        margin = tip.get("margin", 0) + max(rival.margin for rival in rivals)
        real = np.mean([rival.win_rate for rival in rivals])
        assert real == approx(tip["win_rate"], abs=margin + 1e-12)
        assert tip["win_rate"] >= last + 0.0005
        last = tip["win_rate"]
    return explained


@pytest.mark.parametrize(
    ("code", "options", "expected"),
    [
        pytest.param(holds_at(8), {}, "def should_roll(turn_total, ", id="arguments to add"),
        pytest.param("def should_roll():\n\treturn 0.7\n", {}, "\n\treturn", id="tabs, a chance"),
        pytest.param(
            "def should_roll(rolls): return rolls < 2\n", {}, "after moving", id="one line"
        ),
        pytest.param(
            '''
            class Bot:
                def __init__(self, limit=30):
                    self.limit = limit

                def should_roll(self, turn_total, extra=0):
                    """Déjà vu."""
                    score = turn_total + extra
                    return "R" if score < self.limit else "S"
            ''',
            {"settings": ":limit=7"},
            'return "R"',
            id="a class, a parameter, a local called score, words",
        ),
        pytest.param(
            """
            score = 8
            def should_roll(turn_total):
                return turn_total < score
            """,
            {},
            "above line 3",
            id="a global called score",
        ),
        pytest.param(
            """
            def should_roll(turn_total):
                return turn_total < 8 and (turn_total < 1 or should_roll(turn_total - 1))
            """,
            {},
            "return turn_total <",
            id="calls itself, so can gain no argument",
        ),
        pytest.param(
            "def pick(theirs, pot, mine):\n    return pot < 8\n",
            {"entry": "pick(opponent_score, turn_total, score)"},
            "theirs",
            id="its own names",
        ),
        pytest.param(
            "class Bot:\n  def go(me, state):\n    return state[0] < 8\n",
            {"entry": "self.bank = score; go((turn_total, opponent_score))"},
            "state[",
            id="a field and a tuple",
        ),
        pytest.param(
            """
            LIMITS = {0: 99}
            def should_roll(turn_total, score, opponent_score):
                return turn_total < LIMITS[score]
            """,
            {"goal": 70},
            "KeyError",
            id="fails where it never came",
        ),
        pytest.param(
            "def should_roll(turn_total, score):\n    return turn_total < (5 if score else 99)\n",
            {"goal": 70},
            "Try this first",
            id="is bad where it never came",
        ),
        pytest.param(holds_at(8), {"auto_roll": False}, "turn_total == 0", id="no auto-roll"),
        pytest.param(holds_at(8), {"auto_hold": False}, "turn_total >= 40", id="no auto-hold"),
        pytest.param(SHY, {"ending": "last-turn", "goal": 25}, "<= opponent_score", id="last turn"),
        pytest.param(
            SHY, {"ending": "equal-turns", "goal": 25}, "The tip starts at", id="equal turns"
        ),
        pytest.param(SHY, {"variant": "two-dice"}, "Try this first", id="two dice"),
        pytest.param(SHY, {"against": ["hold-at-5", "race-aware"]}, "a field of 2", id="a field"),
        pytest.param(
            """
            class Bot:
                def __init__(self):
                    self.calls = 0

                def should_roll(self, turn_total, rng):
                    self.calls += 1
                    return turn_total < 3 + self.calls % 4 + rng.random()
            """,
            {"games": 1000},
            " ± ",
            id="live",
        ),
    ],
)
def test_python_gets_what_it_is_promised(code, options, expected):
    assert expected in screen_of(assert_promises_are_kept("bot.py", code, **options))


@needs_java
@pytest.mark.usefixtures("in_own_pool")
@pytest.mark.parametrize(
    ("code", "options", "expected"),
    [
        pytest.param(
            """
            public class Bot {
                enum Move { BANK, CONTINUE }
                public Bot.Move shouldRoll(int turn_total) {
                    int score = 8;
                    return turn_total < score ? Move.CONTINUE : Move.BANK;
                }
            }
            """,
            {"goal": 25},
            "Bot.Move.CONTINUE",
            id="an enum, and a local called score",
        ),
        pytest.param(
            """
            public class Bot {
                int pot;
                Double go(long mine, double pot) { return 0.5; }
            }
            """,
            {"goal": 25, "entry": "self.pot = turn_total; go(score, opponent_score)"},
            "1.0",
            id="one line, a chance, and a hidden field",
        ),
    ],
)
def test_java_gets_what_it_is_promised(code, options, expected):
    assert expected in screen_of(assert_promises_are_kept("Bot.java", code, **options))


@pytest.mark.parametrize(
    ("entrant", "target"),
    [("hold-at-20", 0.491), ("strategies/mine.py", 0.49), ("coin-flip", 0.488)],
)
def test_three_tips_come_close_to_perfect_play(cli, entrant, target):
    cli("new", "mine")
    tips = cli("explain", entrant, "--format", "json").json["tips"]
    assert [list(tip) for tip in tips] == 3 * [["condition", "limit", "code", "win_rate"]]
    assert tips[-1]["win_rate"] >= target


def with_tips(tips, otherwise):
    """The policy that the JSON's conditions and limits describe."""
    score, opponent_score, turn_total = np.indices(otherwise.shape)
    for condition, limit in zip(tips.condition, tips.limit, strict=True):
        test = np.vectorize(eval(f"lambda score, opponent_score: {condition}"))
        applies = test(score[..., :1], opponent_score[..., :1])
        otherwise = np.where(applies, limit is None or turn_total < limit, otherwise)
    return otherwise


def test_an_array_a_function_a_lambda_and_a_built_in_get_the_same_true_tips():
    array = np.indices((40, 40, 40))[2] < 12
    write("short.py", "should_roll = lambda turn_total: turn_total < 12")
    tips = explain(array, **GOAL).tips

    assert evaluate(with_tips(tips, array), **GOAL).win_rate == approx(tips.win_rate.iloc[-1])
    for entrant in (lambda turn_total: turn_total < 12, "short.py", "hold-at-12"):
        assert explain(entrant, **GOAL).tips.equals(tips)


def test_a_live_function_still_hears_of_the_turns_that_tips_play():
    def forgetful(turn_total, score, history):
        if sum(turn.points for turn in history if turn.mine) != score:
            raise ValueError("a turn is missing")
        return turn_total < 20

    tips = explain(forgetful, goal=60, seed=1, games=2000).tips

    real = evaluate(with_tips(tips, np.indices((60, 60, 60))[2] < 20), goal=60).win_rate
    assert tips.condition[0] != "True"
    assert real == approx(tips.win_rate.iloc[-1], abs=tips.margin.iloc[-1])


def test_a_notebook_that_calls_its_function_gets_all_its_tips_and_is_told_the_cell():
    sources = ("%matplotlib inline", holds_at(8), "print(should_roll(3))", "broken = (")
    cells = [{"cell_type": "code", "source": code} for code in sources]
    write("bot.ipynb", repr({"cells": cells}).replace("'", '"'))
    explained = explain("bot.ipynb", **GOAL)
    as_an_array = explain(np.indices((40, 40, 40))[2] < 8, **GOAL)
    assert explained.tips.equals(as_an_array.tips)
    said = prose(explained)
    assert "above cell 2, line 2:" in said
    assert "and wherever your own code calls should_roll:" in said


def test_a_language_without_an_editor_gets_tips_in_words(monkeypatch):
    in_python = explain(write("bot.py", SHY), **GOAL).tips
    monkeypatch.setattr("tournament.analysis.tips.language_of", lambda file: object())
    in_words = explain("bot.py", **GOAL).tips
    assert list(in_words.win_rate) == list(in_python.win_rate)
    assert all(re.fullmatch(r"(If .*,|Always) roll.*\.", code) for code in in_words.code)


def test_it_says_so_where_no_line_helps():
    assert "No simple line adds even 0.05%" in prose(explain("optimal", **GOAL))
    write("blind.py", "def pick(pot):\n    return pot < 9\n")
    explained = explain("blind.py", entry="pick(turn_total)", auto_hold=False, **GOAL)
    assert explained.tips.empty
    assert "a tip needs score, which it is not given" in prose(explained)


def test_a_tip_that_a_decorator_would_undo_is_not_given():
    code = """
        from functools import wraps
        def backwards(function):
            return wraps(function)(lambda *values: not function(*values))
        @backwards
        def should_roll(turn_total, score, opponent_score):
            return turn_total >= 8
        """
    explained = explain(write("bot.py", code), **GOAL)
    assert explained.tips.empty
    assert "does not gain what it should" in prose(explained)


def test_pages_have_the_tips_that_explain_gives_under_the_runs_own_options(cli):
    write("class/ann.py", "def pick(pot, theirs):\n    return pot < 8\n")
    write("class/bo.py", HOLD_AT_20)
    options = ["--goal", 30, "--entry", "pick(turn_total, opponent_score)", "--no-auto-roll"]
    cli("run", "class", "hold-at-9", "--exact", *options)

    cli("report", "--each", "pages", "--output", "class.html", "--tips")

    tips = cli("explain", "class/ann.py", *options, "--format", "json").json["tips"]
    for file in ("pages/ann.html", "class.html"):
        page = Path(file).read_text(encoding="utf-8")
        assert "    if pot == 0:\n        return True\n" in page
        assert f"to {tips[-1]['win_rate']:.2%} against optimal play" in page
    assert "pot ==" not in Path("pages/bo.html").read_text(encoding="utf-8")
    cli("report", "--each", "pages", "--output", "class.html", "--tips", "--anonymous")
    assert "pot ==" not in Path("class.html").read_text(encoding="utf-8")
    write("class/bo.py", holds_at(21))
    assert "class/bo.py has changed" in cli("report", "--each", "pages", "--tips", status=1).err
