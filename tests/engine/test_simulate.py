"""Samplers, simulated games, and their margins."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from small_games import (
    agrees,
    by_turn_total,
    hold_at,
    players,
    small_rules,
    stepped_game,
    tabulated,
)

from tournament import Rules
from tournament.engine.arrays import decisions_in
from tournament.engine.exact import exact_rates
from tournament.engine.margins import margin_of_rate, t_quantile
from tournament.engine.optimal import solve
from tournament.engine.samplers import WINNING_POINTS, WIPING_POINTS, without_idle_rounds
from tournament.engine.simulate import simulate
from tournament.engine.tabulated import Tabulated
from tournament.engine.turns import GAIN, LOWEST, START, STOP, WIN, WIPE
from tournament.pig.dice import rolls
from tournament.pig.rules import turn_limit
from tournament.pig.variants import BUILT_IN_VARIANTS

pytestmark = pytest.mark.xdist_group("solvers")


@given(small_rules(), players(), players())
def test_simulated_games_agree_with_the_solver(rules, a, b):
    first, second = tabulated(a, rules), tabulated(b, rules)
    chance, _ = exact_rates(first.turns, second.turns, rules)
    turn_by_turn = simulate(first.sampler, second.sampler, rules, 200_001, seed=1)
    with_shortcuts = first.play_first(second, 200_001, seed=1)
    assert turn_by_turn.stopped == with_shortcuts.stopped == 0
    assert agrees(turn_by_turn.wins, 200_001, chance)
    assert agrees(with_shortcuts.wins, 200_001, chance)


@given(small_rules(), players(), players())
def test_stepped_games_agree_with_the_solver(rules, a, b):
    chance, _ = exact_rates(tabulated(a, rules).turns, tabulated(b, rules).turns, rules)
    dice, rng = rolls(rules.roll, seed=1), Random(0)
    winners = [stepped_game(rules, [a, b], dice, rng).winners for _ in range(300)]
    assert agrees(winners.count([0]), 300, chance)


@pytest.mark.parametrize("variant", BUILT_IN_VARIANTS, ids=lambda variant: variant.name)
def test_simulator_agrees_at_full_size(variant):
    rules = Rules(variant=variant)
    coin = tabulated(by_turn_total(lambda total: 0.7), rules)
    optimal = solve(rules).tabulated
    chance, _ = exact_rates(coin.turns, optimal.turns, rules)
    simulated = simulate(coin.sampler, optimal.sampler, rules, 2_000_000, seed=2)
    assert agrees(simulated.wins, 2_000_000, chance)


def chances_in_sampler(sampler, plan):
    """The chance of each change of score, indexed as a 16-bit number."""
    slots = 2**sampler.bits
    chances = np.zeros(2**16)
    for slot, entry in enumerate(sampler.entries.reshape(-1, slots)[plan].tolist()):
        cutoff, alias, points = entry >> 32, entry >> 16 & 0xFFFF, entry & 0xFFFF
        below_cutoff = cutoff / 2**32 - slot / slots
        chances[points] += below_cutoff
        chances[alias] += 1 / slots - below_cutoff
    return chances


def chances_in_turn_table(table, plan):
    lowest, start, stop = table.spans[plan, [LOWEST, START, STOP]]
    chances = np.zeros(2**16)
    chances[lowest : lowest + stop - start] = table.banks[start:stop]
    chances[WINNING_POINTS] = table.ends[plan, WIN]
    chances[WIPING_POINTS] = table.ends[plan, WIPE]
    chances[0] = 1 - table.ends[plan, GAIN] - table.ends[plan, WIPE]
    return chances


@given(small_rules(), players())
def test_samplers_hold_each_turns_distribution(rules, player):
    strategy = tabulated(player, rules)
    for plan in range(len(strategy.turns.ends)):
        sampled = chances_in_sampler(strategy.sampler, plan)
        assert np.abs(sampled - chances_in_turn_table(strategy.turns, plan)).max() < 1e-8


@pytest.fixture(scope="module")
def keeps_pace():
    score, opponent_score, total = np.indices((100, 100, 100))
    policy = total < 21 + (opponent_score - score) // 8
    return Tabulated(decisions_in(policy, Rules()), Rules())


def wavering(total):
    if total < 16:
        return 1
    return 0.6 if total < 22 else 0


@pytest.mark.parametrize("moves_first", [True, False])
@pytest.mark.parametrize(
    "player",
    [hold_at(20), hold_at(100), by_turn_total(wavering)],
    ids=["hold-at-20", "hold-at-100", "wavering"],
)
def test_skipping_idle_rounds_changes_no_chance(keeps_pace, player, moves_first):
    rules = Rules()
    tables = [tabulated(player, rules).turns, keeps_pace.turns]
    first, second = tables if moves_first else reversed(tables)
    chance, _ = exact_rates(first, second, rules)
    simulated = simulate(*without_idle_rounds(first, second, rules), rules, 10**7, seed=1)
    assert agrees(simulated.wins, 10**7, chance)


def test_games_stop_at_the_turn_limit():
    rules = Rules(goal=11, variant="piglet")
    reckless = tabulated(hold_at(11), rules)
    simulated = reckless.play_first(reckless, 100_000, seed=1)
    assert agrees(simulated.stopped, 100_000, (1 - 2**-11) ** turn_limit(rules))


def test_intervals_cover_the_exact_value_95_times_in_100():
    rules = Rules()
    a, b = tabulated(hold_at(25), rules).sampler, tabulated(hold_at(20), rules).sampler
    wins = np.array([simulate(a, b, rules, 1000, seed).wins for seed in range(4000)])
    is_covered = np.abs(wins / 1000 - 0.5434824221) <= margin_of_rate(wins, 1000)
    assert is_covered.mean() == approx(0.95, abs=0.012)


@pytest.mark.parametrize(
    ("degrees", "printed"),
    [(1, 12.706), (2, 4.303), (3, 3.182), (5, 2.571), (19, 2.093), (120, 1.980)],
)
def test_t_quantiles_match_the_printed_table(degrees, printed):
    assert t_quantile(degrees) == approx(printed, rel=2e-3)
