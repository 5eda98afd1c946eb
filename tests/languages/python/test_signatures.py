"""What a strategy may ask for."""

import pytest
from in_process import contract_of

from tournament.languages.python.signatures import BrokenContract


@pytest.mark.parametrize(
    ("declared", "arguments", "parameters"),
    [
        ("", [], {}),
        ("score, turn_total", ["score", "turn_total"], {}),
        ("turn_total, *, score", ["turn_total", "score"], {}),
        ("limit=25, turn_total=0", ["turn_total"], {"limit": 25}),
        ("turn_total, *, goal=3", ["turn_total"], {"goal": 3}),
    ],
)
def test_each_argument_reaches_its_name(declared, arguments, parameters):
    contract = contract_of(f"def should_roll({declared}): return locals()")
    assert (contract.arguments, contract.parameters, contract.warnings) == (
        arguments,
        parameters,
        [],
    )
    decide = contract.bind(contract.instantiate({}), {})
    assert decide(*arguments) == {name: name for name in arguments} | parameters


def test_parameters_go_to_the_constructor_or_to_the_method():
    contract = contract_of("""
        class Player:
            def __init__(self, name, limit=20): self.given = (name, limit)
            def should_roll(self, score, bonus=0): return (*self.given, score, bonus)
    """)
    assert contract.parameters == {"name": None, "limit": 20, "bonus": 0}
    assert contract.required == ["name"]
    chosen = {"name": "ann", "bonus": 3}
    assert contract.bind(contract.instantiate(chosen), chosen)(50) == ("ann", 20, 50, 3)


def test_what_the_entry_leaves_out_is_a_parameter():
    contract = contract_of("def choice(a, b=0, limit=20): pass", "choice(score, turn_total)")
    assert (contract.arguments, contract.parameters) == (["score", "turn_total"], {"limit": 20})


@pytest.mark.parametrize(
    ("declared", "warning"),
    [
        ("my_score=0", "'my_score' always keeps its default value. Did you mean 'score'?"),
        ("*, opponent_score=0", "'opponent_score' is keyword-only with a default, so it is a"),
        ("**more", "**more is given nothing: name each argument that you want."),
    ],
)
def test_an_argument_that_is_never_filled_in_gets_a_warning(declared, warning):
    [given] = contract_of(f"def should_roll(turn_total, {declared}): pass").warnings
    assert str(given).startswith(warning)


DECORATED = """
    def logged(function):
        return lambda *arguments, **keywords: function(*arguments, **keywords)
    @logged
    def should_roll(score): return True
"""


@pytest.mark.parametrize(
    ("code", "entry", "reason"),
    [
        ("should_roll = True", None, "should_roll must be a function, not True."),
        (
            "def should_roll(their_score): pass",
            None,
            "should_roll asks for 'their_score', which the game does not provide. Did you mean 'opponent_score'?",
        ),
        (
            "class A:\n    def should_roll(turn_total): pass",
            None,
            "should_roll is a method, so its first argument must be 'self'.",
        ),
        (
            DECORATED,
            None,
            "a decorator hides the arguments of should_roll. Use functools.wraps in it.",
        ),
        (
            "def choice(a): pass",
            "choice(score, turn_total)",
            "choice cannot be called as choice(score, turn_total): too many positional arguments.",
        ),
        (
            "def choice(): pass",
            "self.score = score; choice()",
            "choice must be a method of a class, to be called as self.score = score; choice().",
        ),
    ],
)
def test_one_that_cannot_be_called_is_told_why(code, entry, reason):
    with pytest.raises(BrokenContract) as caught:
        contract_of(code, entry)
    assert str(caught.value.reason) == reason
