"""A memory is found even in a method that Python calls, and that no code names."""

from textwrap import dedent

import pytest
from in_process import activity, contract_of, modules
from support import by_name, write_all

from tournament.languages.python.inspection.proof import inspect_code

START = """
import enum, functools
calls = 0
def tick(*ignored):
    global calls
    calls += 1
    return calls
"""
DESCRIBES_ITSELF = """
class Player:
    def __repr__(self): return f"{id(self)}: {self.__dict__}"
    def should_roll(self, turn_total): return turn_total < 5
"""
COUNTS_IN_ITS_TEXT = f"""{START}
class Thing:
    def __str__(self): return str(tick())
thing = Thing()
def should_roll(turn_total): return turn_total < 5 + int(str(thing)) % 2
"""


def is_proved_pure(classes, expression):
    code = f"{START}{dedent(classes)}\nthing = Thing()\ndef should_roll(): return {expression}"
    contract = contract_of(code)
    return inspect_code(contract, lambda: None, modules(), activity()).proof.is_pure


@pytest.mark.parametrize(
    ("member", "expression"),
    [
        ("def __str__(self): return str(tick())", "str(thing) < '5'"),
        ("def __repr__(self): return str(tick())", "f'{[thing]}' < '[5'"),
        ("__call__ = functools.lru_cache(0)(tick)", "thing() < 5"),
        ("__call__ = functools.partial(tick)", "thing() < 5"),
        ("__call__ = functools.partialmethod(tick)", "thing() < 5"),
        ("__call__ = property(lambda self: tick)", "thing() < 5"),
        ("__call__ = type('Inner', (), {'__call__': tick})()", "thing() < 5"),
        ("__call__ = type('Inner', (), {'__get__': lambda *_: tick})()", "thing() < 5"),
        ("def __init__(self): self.n = tick()", "type(thing)().n < 5"),
        ("def __init__(self): self.n = tick()", "thing.__class__().n < 5"),
        ("def __init__(self): self.n = tick()\n    new = classmethod(lambda cls: cls())", "thing.new().n < 5"),
        ("def __init_subclass__(cls): cls.n = tick()", "type('Child', (Thing,), {}).n < 5"),
    ],
)  # fmt: skip
def test_a_special_method_that_counts_spoils_the_proof(member, expression):
    assert not is_proved_pure(f"class Thing:\n    {member}", expression)


def test_so_does_an_enums_method_for_a_missing_value():
    classes = """
        class Mood(enum.Enum):
            CALM, BOLD = 0, 1
            _missing_ = classmethod(lambda cls, value: cls(tick() % 2))
        Thing = object
    """
    assert not is_proved_pure(classes, "Mood(5) is Mood.BOLD")


@pytest.mark.parametrize(
    "classes",
    [
        "class Thing:\n    def __init__(self): self.n = tick()",
        "class Limits(enum.IntEnum):\n    n = 5\nThing = lambda: Limits",
    ],
)
def test_an_ordinary_class_is_still_proved_pure(classes):
    assert is_proved_pure(classes, "thing.n < 9")


def test_a_class_that_only_describes_itself_stays_exact_and_one_that_counts_is_live(cli):
    write_all("class", {"describes": DESCRIBES_ITSELF, "counts": COUNTS_IN_ITS_TEXT})
    rows = by_name(cli("check", "class", "--goal", 12, "--format", "json").json["passed"])
    assert (rows["describes"]["solvable"], rows["counts"]["solvable"]) == (True, False)
