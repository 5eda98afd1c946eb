"""Exact chances, for two players and for three."""

from itertools import permutations

import numpy as np
import pytest
import slow
from hypothesis import given, settings
from pytest import approx
from small_games import hold_at, players, small_rules, tabulated

from tournament import Rules, Variant
from tournament.engine.exact import exact_rates, values_buffer
from tournament.engine.exact_three import exact_rates_of_three

pytestmark = pytest.mark.xdist_group("solvers")


@given(small_rules(), players(), players())
def test_exact_rates_match_the_slow_solver(rules, a, b):
    rates = exact_rates(tabulated(a, rules).turns, tabulated(b, rules).turns, rules)
    assert rates == approx(slow.seats(rules, a, b), abs=1e-9)


@given(small_rules(), players(), players())
def test_what_an_earlier_pairing_left_in_the_buffer_changes_no_bit(rules, a, b):
    tables = tabulated(a, rules).turns, tabulated(b, rules).turns
    used_buffer = values_buffer(rules) + 0.3
    assert exact_rates(*tables, rules, used_buffer) == exact_rates(*tables, rules)


def test_games_that_almost_never_end_are_solved_precisely():
    """A wins a turn with chance 2**-200. B banks 199, and then all but wins, twice as often."""
    rules = Rules(goal=200, variant="piglet")
    a, b = tabulated(hold_at(200), rules), tabulated(hold_at(199), rules)
    assert exact_rates(a.turns, b.turns, rules) == approx((1 / 3, 1 / 3), abs=1e-12)


def test_losing_everything_is_solved_even_where_games_last_for_ever():
    rules = Rules(goal=600, variant="two-dice")
    same = tabulated(hold_at(300), rules).turns
    assert exact_rates(same, same, rules) == approx((0.5, 0.5), abs=1e-9)


def for_three(rules):
    """A smaller game of the same kind, in which the banked score is safe."""
    roll = Variant("safe", rules.roll.points, rules.roll.lose_turn + rules.roll.lose_all)
    return Rules(goal=2 + rules.goal % 4, variant=roll, players=3)


@settings(max_examples=8)
@given(small_rules().map(for_three), players(), players(), players())
def test_three_players_match_the_slow_solver_in_every_seat(rules, a, b, c):
    sides = [a, b, c]
    expected = np.zeros((3, 3))  # At [side, seat]. Each side has each seat in two seatings.
    for seating in permutations(range(3)):
        chances = slow.table_chances(rules, [sides[side] for side in seating])
        expected[seating, range(3)] += np.divide(chances, 2)
    tables = [tabulated(side, rules).turns for side in sides]
    assert exact_rates_of_three(tables, rules) == approx(expected, abs=1e-9)
