import pytest

from tournament.languages.python.answering.callers import caller_for_position, caller_for_rows
from tournament.processes.activity import ROW

POSITION = (7, 30, 41, 2, "turns", 1)  # In the order of the first six arguments below.
CONSTANTS = {"goal": 100, "rules": "usual", "rng": "luck"}


def given(*values):
    return values


@pytest.mark.parametrize(
    ("arguments", "values"),
    [
        ("turn_total score opponent_score rolls history seat", POSITION),
        ("", ()),
        ("opponent_scores", ((41,),)),
        ("rng score goal score rules", ("luck", 30, 100, 30, "usual")),
    ],
)
def test_a_strategy_gets_what_it_names_in_its_own_order(arguments, values):
    ask = caller_for_position(tuple(arguments.split()))(CONSTANTS)
    assert ask(given, *POSITION) == values


@pytest.mark.parametrize("values", [(), (5,), (5, 6, 7)])
def test_each_row_goes_to_its_own_game(values):
    games = {3: given, 4: lambda *values: len(values)}
    rows = [(0, 4, *values), (1, 3, *values)]
    assert caller_for_rows(len(values))(games, rows, [0] * 10) == [len(values), values]


def test_an_error_is_placed_at_its_row_even_if_it_would_end_an_iterator():
    activity = [0] * 10
    rows = [(0, 0, iter("a")), (1, 0, iter("")), (2, 0, iter("b"))]
    with pytest.raises(StopIteration):
        caller_for_rows(1)({0: next}, rows, activity)
    assert activity[ROW] == 1
