"""Optimal play, best responses, and what a strategy loses beside them."""

from random import Random

import numpy as np
import pytest
import slow
from hypothesis import given
from pytest import approx
from small_games import hold_at, players, small_rules, stepped_game, tabulated

from tournament import Rules, optimal_policy
from tournament.analysis.explanation import explain_tables
from tournament.engine.exact import exact_rates
from tournament.engine.optimal import best_response, solve
from tournament.pig.dice import rolls

pytestmark = pytest.mark.xdist_group("solvers")


@given(small_rules())
def test_optimal_play_matches_the_slow_solver(rules):
    expected = approx(slow.first_player_chance(rules, None, None), abs=1e-9)
    solution = solve(rules)
    assert solution.first == expected
    assert exact_rates(solution.tabulated.turns, solution.tabulated.turns, rules)[0] == expected


@given(small_rules(), players())
def test_best_response_matches_the_slow_solver(rules, player):
    expected = approx(slow.seats(rules, None, player), abs=1e-9)
    opponent = tabulated(player, rules)
    response = best_response(opponent.decisions, rules)
    assert (response.first, response.second) == expected
    assert exact_rates(response.tabulated.turns, opponent.turns, rules) == expected


@given(small_rules(), players())
def test_nothing_beats_optimal_play(rules, player):
    first, second = exact_rates(tabulated(player, rules).turns, solve(rules).tabulated.turns, rules)
    assert first + second <= 1 + 1e-12


@given(small_rules(), players(), players())
def test_nothing_does_better_than_the_best_response(rules, player, other):
    opponent = tabulated(other, rules)
    response = best_response(opponent.decisions, rules).tabulated
    best_first, best_second = exact_rates(response.turns, opponent.turns, rules)
    first, second = exact_rates(tabulated(player, rules).turns, opponent.turns, rules)
    assert first <= best_first + 1e-12
    assert second <= best_second + 1e-12


def test_optimal_play_keeps_its_judgement_when_far_ahead():
    """Far ahead in Piglet, the chance to win rounds to 1, yet the choices still differ."""
    rules = Rules(goal=120, variant="piglet")
    assert 0 < solve(rules).moving[0][0, 110] < 1e-20
    assert not optimal_policy(rules)(1, 100, 0)
    assert optimal_policy(rules)(3, 0, 110)


def test_optimal_play_is_not_a_threshold():
    should_roll = optimal_policy(Rules())
    assert [total for total in range(21, 29) if should_roll(total, 41, 49)] == [21, 27]


def test_moving_first_is_worth_between_four_and_five_points():
    moving_first = solve(Rules()).moving[0]
    assert moving_first[0, [4, 5]] == approx([0.5015947430, 0.4942327998], abs=1e-9)


def test_optimal_play_never_holds_in_a_game_to_20():
    assert not solve(Rules(goal=20)).tabulated.decisions.totals


@given(small_rules(), players())
def test_mistakes_add_up_to_the_shortfall(rules, player):
    explanation = explain_tables(tabulated(player, rules))
    cost = sum(mistake.cost for mistake in explanation.mistakes)
    assert cost == approx(0.5 - explanation.win_rate, abs=1e-11)


def test_points_per_turn_and_turns_per_game_match_real_games():
    rules = Rules(goal=40, variant="two-dice")
    dice, rng = rolls(rules.roll, seed=3), Random(0)
    should_roll = optimal_policy(rules)

    def optimal(total, score, opponent_score, rolls):
        return should_roll(total, score, opponent_score)

    banked = []
    for _ in range(3000):
        banked += stepped_game(rules, [hold_at(12), optimal], dice, rng).banked[0::2]
        banked += stepped_game(rules, [optimal, hold_at(12)], dice, rng).banked[1::2]
    habits = explain_tables(tabulated(hold_at(12), rules)).habits
    assert habits == approx((np.mean(banked), len(banked) / 6000), rel=0.02)
