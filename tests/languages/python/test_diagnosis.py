"""What is said of a file that raises an exception, or has no strategy."""

import json
import os

import msgspec
import pytest
from in_process import SOURCE, module_of, text_of

from tournament.languages.python.diagnosis import diagnose
from tournament.languages.python.missing import no_strategy
from tournament.messages.faults import Fault
from tournament.messages.message import from_json, to_json
from tournament.pig.game import Position

POSITION = Position(2, 0, 7)
THERE = "at turn_total=2, score=0, opponent_score=7"
GUARD = "Put interactive code under `if __name__ == '__main__':`."


def as_received(fault):
    """The fault, after it has travelled from the entrant's process."""
    return msgspec.convert(
        json.loads(json.dumps(fault, default=to_json)), Fault, dec_hook=from_json
    )


def fault_of(code, position=None, folders=()):
    with pytest.raises(BaseException) as caught:
        module_of(code)
    return as_received(diagnose(caught.value, position, SOURCE, [], folders))


@pytest.mark.parametrize(
    ("code", "position", "reason"),
    [
        ("[][0]", None, "IndexError while loading: list index out of range"),
        ("assert False", POSITION, f"AssertionError {THERE}"),
        ("if True", None, "SyntaxError: expected ':'"),
        (
            "return True",
            None,
            "SyntaxError: 'return' outside function. Put it below the `def` line, and indent it.",
        ),
        ("raise SystemExit(3)", None, f"called sys.exit(3) while loading. {GUARD}"),
        ("raise SystemExit", POSITION, f"called sys.exit() {THERE}. Return True or False instead."),
        (
            "raise MemoryError",
            POSITION,
            f"ran out of memory {THERE}. If it truly needs that much, raise memory.",
        ),
        (
            "raise RecursionError",
            None,
            "RecursionError while loading: a function keeps calling itself without end.",
        ),
        (
            "score",
            POSITION,
            f"NameError {THERE}: name 'score' is not defined. Add 'score' to the function's arguments.",
        ),
        ("true", None, "NameError while loading: name 'true' is not defined. Did you mean 'True'?"),
        ("xyz", None, "NameError while loading: name 'xyz' is not defined"),
        ("raise KeyError(object())", None, "KeyError while loading: <object object>"),
        ("raise ValueError('\\ud800')", None, "ValueError while loading: ?"),
    ],
)
def test_an_exception_is_explained_at_its_line(code, position, reason):
    fault = fault_of(f"limit = 20\n{code}", position)
    assert (str(fault.reason), fault.line) == (reason, 2)


def test_a_path_is_given_from_the_entrants_folder():
    folder = os.path.abspath("class")
    fault = fault_of(f"open({os.path.join(folder, 'table.csv')!r})", folders=[folder])
    assert str(fault.reason).endswith("No such file or directory: 'table.csv'")


NONE_NAMED = "it defines no function named should_roll."


@pytest.mark.parametrize(
    ("code", "reason", "line", "functions"),
    [
        ("", NONE_NAMED, None, {}),
        (
            "x = 1\ndef shouldRoll(total): return True",
            f"{NONE_NAMED} Rename 'shouldRoll'.",
            2,
            {"shouldRoll": ("total",)},
        ),
        (
            "def main():\n    def should_roll(): return True",
            "should_roll is inside another block. Move it out, to the left margin.",
            2,
            None,
        ),
        (
            "def show(text): print(text)\nclass A:\n    def again(self, pot): return pot < 20",
            NONE_NAMED,
            None,
            {"again": ("pot",)},
        ),
    ],
)
def test_a_file_with_no_strategy_is_told_what_it_has(code, reason, line, functions):
    fault = as_received(no_strategy(code, "should_roll"))
    assert (str(fault.reason), fault.line, fault.functions) == (reason, line, functions)


def test_a_function_that_plays_a_whole_turn_is_not_offered_as_an_entry():
    code = """
        def take_turn(total):
            while total < 20:
                total += random.randint(1, 6)
            return total
    """
    fault = as_received(no_strategy(text_of(code), "should_roll"))
    assert "take_turn plays a whole turn with its own dice" in str(fault.reason)
    assert fault.functions == {}
