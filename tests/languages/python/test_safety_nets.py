"""Code below a `return` that is there on purpose gets no warning."""

import pytest
from in_process import SOURCE, module_of, modules, text_of

from tournament.languages.python.assumptions.outline import Outline
from tournament.languages.python.assumptions.played import Played
from tournament.languages.python.assumptions.slips import slips
from tournament.languages.python.contract import Contract


def slips_in(code):
    contract = Contract(module_of(code).should_roll, None)
    return list(slips(Played(contract, Outline({SOURCE.path: text_of(code)}), modules())))


BOTH_RETURN = """
def should_roll(turn_total, score):
    if turn_total < 20:
        return True
    else:
        return False
    {}
"""


@pytest.mark.parametrize(
    ("last_line", "warnings"),
    [
        ("raise AssertionError('unreachable')", 0),
        ("assert False", 0),
        ("return False", 0),
        ("return score >= 70", 1),
    ],
)
def test_a_safety_net_is_no_slip(last_line, warnings):
    assert len(slips_in(BOTH_RETURN.format(last_line))) == warnings


def test_an_empty_generator_is_no_slip():
    assert not slips_in("""
        def bonuses():
            return
            yield
        def should_roll(turn_total):
            return turn_total < 20 + sum(bonuses())
    """)
