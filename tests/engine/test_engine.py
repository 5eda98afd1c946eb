"""The fast code against slow and obvious code, on random small games."""

import math
from dataclasses import replace
from functools import cache
from itertools import permutations
from random import Random

import numpy as np
import pytest
import slow
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tournament import Rules, Variant, optimal_policy
from tournament.analysis.explain import explain_tables
from tournament.engine import turns
from tournament.engine.compiling import interpreted
from tournament.engine.exact import exact_rates, values_buffer
from tournament.engine.exact_three import exact_rates_of_three
from tournament.engine.margins import margin_of_rate, t_quantile
from tournament.engine.optimal import best_response, solve
from tournament.engine.player import LookupPlayer
from tournament.engine.referee import play_block
from tournament.engine.samplers import without_idle_rounds
from tournament.engine.seatings import all_seatings
from tournament.engine.shadows import Scorer, Shadow
from tournament.engine.simulate import simulate, simulate_seatings
from tournament.engine.tabulate import tabulate
from tournament.engine.tabulated import Tabulated
from tournament.engine.turns import GAIN, LOWEST, START, STOP, WIN, WIPE
from tournament.pig.dice import rolls
from tournament.pig.game import Game
from tournament.pig.questions import COIN, GAME, ROLLS, TURN_TOTAL, rolls_on
from tournament.pig.rules import MAX_GOAL, turn_limit
from tournament.pig.variants import BUILT_IN_VARIANTS, outcomes_of, pig


@st.composite
def small_rules(draw):
    weights = draw(st.dictionaries(st.integers(1, 8), st.integers(1, 5), min_size=1, max_size=4))
    lose_turn, lose_all = draw(st.integers(0, 2)), draw(st.sampled_from([0, 0, 1]))
    whole = sum(weights.values()) + lose_turn + lose_all
    points = {amount: weight / whole for amount, weight in weights.items()}
    variant = Variant("random", points, lose_turn / whole, lose_all / whole)
    return Rules(goal=draw(st.integers(1, 9)), variant=variant)


@st.composite
def players(draw):
    """Thresholds, arbitrary choices and chances, some of which depend on the count of rolls."""
    seed, counts_rolls = draw(st.integers(0, 10**6)), draw(st.booleans())
    answers = draw(st.sampled_from([None, (True, True, False), (True, False, 0.3, 0.8)]))

    def player(total, score, opponent_score, rolls):
        if answers is None:
            return total < Random(f"{seed} {score} {opponent_score}").randint(1, 8)
        return Random(f"{seed} {total} {score} {opponent_score} {rolls * counts_rolls}").choice(
            answers
        )

    player.counts_rolls = counts_rolls
    return player


def hold_at(limit):
    return lambda total, *_: total < limit


class Asked:
    """A function of (turn total, score, opponent's score, rolls) as a player."""

    reads_scripts = True

    def __init__(self, player):
        self.player, self.answers = player, []

    def ask(self, positions):
        chances = []
        for row in positions.rows.tolist():
            chances.append(float(self.player(*row[TURN_TOTAL : ROLLS + 1])))
            self.answers.append((*row[: ROLLS + 1], chances[-1]))
            if row[COIN] and not rolls_on(chances[-1], row[COIN]):
                break
        return np.array(chances)


def written(player, rules):
    arguments = ["score", "opponent_score", *["rolls"] * getattr(player, "counts_rolls", False)]
    return Tabulated(tabulate(Asked(player), rules, arguments), rules)


def stepped(rules, players, dice, rng):
    """One game under the rules that humans play by."""
    game = Game(rules)
    while not game.is_over:
        chance = (
            players[game.mover](*game.position, game.rolls) if game.has_choice else not game.rolls
        )
        game.roll(next(dice).outcome) if rng.random() < chance else game.hold()
    return game


def any_shadow(rules, seed):
    rng = np.random.default_rng(seed)
    chances = rng.choice([0, 0.3, 1, 1], (3, rules.goal)).astype(np.float32)
    return Shadow(
        LookupPlayer(rng.integers(3, size=(rules.goal,) * 2, dtype=np.uint32), chances), rules
    )


def refereed(rules, players, table, games, in_order=False):
    """The games as they ended, their scores under arbitrary shadows, and what was asked."""
    shadows = [any_shadow(rules, seed) for seed in range(len(players))]
    scorer, gains = Scorer(shadows, table and table.turns, rules), np.zeros(games)
    sides = list(map(Asked, players))

    def hear(side, rows, answers):
        np.add.at(gains, rows[:, GAME], scorer.gains(side, rows, answers))

    ended = play_block(
        [*sides, *([table.sampler] if table else [])], rules, games, 7, hear, in_order=in_order
    )
    return ended, scorer.scores(ended, gains), [side.answers for side in sides]


def agrees(wins, games, chance):
    return abs(wins - games * chance) <= 4.5 * math.sqrt(games * max(0, chance * (1 - chance))) + 1


@given(small_rules(), players(), players())
def test_exact_rates_match_the_slow_solver(rules, a, b):
    found = exact_rates(written(a, rules).turns, written(b, rules).turns, rules)
    assert found == approx(slow.seats(rules, a, b), abs=1e-9)


@given(small_rules(), players(), players())
def test_what_an_earlier_pairing_left_in_the_room_changes_no_bit(rules, a, b):
    a, b, room = written(a, rules).turns, written(b, rules).turns, values_buffer(rules) + 0.3
    assert exact_rates(a, b, rules, room) == exact_rates(a, b, rules)


@given(small_rules())
def test_optimal_play_matches_the_slow_solver(rules):
    solution, truth = solve(rules), slow.first_player_chance(rules, None, None)
    assert solution.moving[0, 0] == approx(truth, abs=1e-9)
    assert exact_rates(solution.tabulated.turns, solution.tabulated.turns, rules)[0] == approx(
        truth, abs=1e-9
    )


@given(small_rules(), players())
def test_best_response_matches_the_slow_solver(rules, opponent):
    table = written(opponent, rules)
    response, truth = best_response(table.decisions, rules), slow.seats(rules, None, opponent)
    assert (response.moving[0, 0], response.waiting[0, 0]) == approx(truth, abs=1e-9)
    assert exact_rates(response.tabulated.turns, table.turns, rules) == approx(truth, abs=1e-9)


@given(small_rules(), players(), players())
def test_nothing_beats_optimal_or_the_best_response(rules, a, b):
    a, b = written(a, rules), written(b, rules)
    assert sum(exact_rates(a.turns, solve(rules).tabulated.turns, rules)) <= 1 + 1e-12
    best = exact_rates(best_response(b.decisions, rules).tabulated.turns, b.turns, rules)
    assert all(np.less_equal(exact_rates(a.turns, b.turns, rules), np.add(best, 1e-12)))


@given(small_rules(), players())
def test_mistakes_add_up_to_the_shortfall(rules, player):
    found = explain_tables(written(player, rules))
    assert sum(mistake.cost for mistake in found.mistakes) == approx(
        0.5 - found.win_rate, abs=1e-11
    )


@given(small_rules(), players(), players())
def test_simulator_referee_and_solver_agree(rules, a, b):
    first, second = written(a, rules), written(b, rules)
    chance = exact_rates(first.turns, second.turns, rules)[0]
    turn_by_turn = simulate(first.sampler, second.sampler, rules, 200_001, seed=1)
    for wins, stopped in (turn_by_turn, first.play_first(second, 200_001, seed=1)):
        assert stopped == 0 and agrees(wins, 200_001, chance)
    dice, rng = rolls(rules.roll, seed=1), Random(0)
    assert agrees(sum(stepped(rules, [a, b], dice, rng).mover for _ in range(300)), 300, chance)


@given(small_rules(), players(), players(), st.booleans())
def test_live_games_and_their_scores_agree_with_the_slow_solver(rules, a, b, both_live):
    """The scores are unbiased even though the shadows have nothing to do with the players."""
    sides, table = ([a, b], None) if both_live else ([a], written(b, rules))
    ended, scores, _ = refereed(rules, sides, table, 1200)
    for seat, chance in enumerate(slow.seats(rules, a, b)):
        assert agrees((ended.winners[seat::2] == 0).sum(), 600, chance)
        error = 4.5 * scores[seat::2].std() / math.sqrt(600) + 2 / 600
        assert scores[seat::2].mean() == approx(chance, abs=error)


@given(small_rules(), players(), players(), st.booleans())
def test_looking_ahead_asks_just_what_interleaving_does(rules, a, b, both_live):
    sides, table = ([a, b], None) if both_live else ([a], written(b, rules))
    together, in_order = (refereed(rules, sides, table, 40, each) for each in (False, True))
    assert np.array_equal(together[0].scores, in_order[0].scores) and np.array_equal(
        together[1], in_order[1]
    )
    assert [sorted(asked, key=lambda row: row[GAME]) for asked in together[2]] == in_order[2]


def test_stopped_games_count_half_in_the_scores_too():
    rules = Rules(goal=10, variant="piglet")
    ended, scores, _ = refereed(rules, [hold_at(10)], written(hold_at(10), rules), 300)
    assert 0 < ended.stopped.sum() < 300
    assert scores.mean() == approx(0.5, abs=4.5 * scores.std() / math.sqrt(300))


def test_interpreting_calls_no_compiled_code_and_gives_the_same_bits(monkeypatch):
    rules = Rules(goal=30)
    decisions = written(hold_at(9), rules).decisions
    compiled = turns.turn_table(decisions, rules)
    monkeypatch.setattr(turns._fill, "_compiled", None)
    with interpreted():
        assert all(map(np.array_equal, turns.turn_table(decisions, rules), compiled))
    with pytest.raises(TypeError):
        turns.turn_table(decisions, rules)


@pytest.mark.parametrize("variant", BUILT_IN_VARIANTS, ids=lambda variant: variant.name)
def test_simulator_agrees_at_full_size(variant):
    rules = Rules(variant=variant)
    optimal, coin = solve(rules).tabulated, written(lambda *_: 0.7, rules)
    wins, _ = simulate(coin.sampler, optimal.sampler, rules, 2_000_000, seed=2)
    assert agrees(wins, 2_000_000, exact_rates(coin.turns, optimal.turns, rules)[0])


@given(small_rules(), players())
def test_alias_tables_hold_each_turns_distribution(rules, player):
    strategy = written(player, rules)
    table, slots = strategy.turns, 2**strategy.sampler.bits
    for plan, entries in enumerate(strategy.sampler.entries.reshape(-1, slots).tolist()):
        drawn = np.zeros(2**16)
        for slot, entry in enumerate(entries):
            own = (entry >> 32) / 2**32 - slot / slots
            drawn[entry & 0xFFFF] += own
            drawn[entry >> 16 & 0xFFFF] += 1 / slots - own
        expected, (lowest, start, stop) = np.zeros(2**16), table.spans[plan, [LOWEST, START, STOP]]
        expected[lowest : lowest + stop - start] = table.banks[start:stop]
        expected[[MAX_GOAL, -MAX_GOAL]] = table.ends[plan, [WIN, WIPE]]
        expected[0] = 1 - table.ends[plan, GAIN] - table.ends[plan, WIPE]
        assert np.abs(drawn - expected).max() < 1e-8


@pytest.mark.parametrize(
    "other", [hold_at(20), hold_at(100), lambda total, *_: total < 16 or 0.6 * (total < 22)]
)
def test_skipping_idle_rounds_changes_no_chance(other):
    rules = Rules()
    pace = written(lambda total, score, rival, _: total < 21 + (rival - score) // 8, rules)
    tables = [pace.turns, written(other, rules).turns]
    for first, second in (tables, tables[::-1]):
        wins, _ = simulate(*without_idle_rounds(first, second, rules), rules, 10**7, seed=1)
        assert agrees(wins, 10**7, exact_rates(first, second, rules)[0])


def test_intervals_cover_the_exact_value_95_times_in_100():
    rules = Rules()
    a, b = written(hold_at(25), rules), written(hold_at(20), rules)
    wins = np.array([simulate(a.sampler, b.sampler, rules, 1000, seed)[0] for seed in range(4000)])
    covered = np.abs(wins / 1000 - 0.5434824221) <= margin_of_rate(wins, 1000)
    assert covered.mean() == approx(0.95, abs=0.012)


def test_t_quantiles_match_the_printed_table():
    assert t_quantile([1, 2, 3, 5, 19, 120]) == approx(
        [12.706, 4.303, 3.182, 2.571, 2.093, 1.980], rel=2e-3
    )


def test_games_stop_at_the_turn_limit():
    rules = Rules(goal=11, variant="piglet")
    reckless = written(hold_at(11), rules)
    _, stopped = reckless.play_first(reckless, 100_000, seed=1)
    assert agrees(stopped, 100_000, (1 - 2**-11) ** turn_limit(rules))


def test_games_that_almost_never_end_are_solved_precisely():
    """A wins a turn with chance 2**-200. B banks 199, and then all but wins, twice as often."""
    rules = Rules(goal=200, variant="piglet")
    a, b = written(hold_at(200), rules), written(hold_at(199), rules)
    assert exact_rates(a.turns, b.turns, rules) == approx((1 / 3, 1 / 3), abs=1e-12)


def test_losing_everything_is_solved_even_where_games_last_for_ever():
    rules = Rules(goal=600, variant="two-dice")
    same = written(hold_at(300), rules).turns
    assert exact_rates(same, same, rules) == approx((0.5, 0.5), abs=1e-9)


def test_optimal_play_keeps_its_judgement_when_far_ahead():
    """Far ahead in Piglet, the chance to win rounds to 1, yet the choices still differ."""
    rules = Rules(goal=120, variant="piglet")
    assert 0 < solve(rules).moving[0, 110] < 1e-20
    assert not optimal_policy(rules)(1, 100, 0)
    assert optimal_policy(rules)(3, 0, 110)


def test_optimal_play_is_not_a_threshold():
    policy = optimal_policy(Rules())
    assert [policy(total, 41, 49) for total in range(21, 29)] == [1, 0, 0, 0, 0, 0, 1, 0]
    assert solve(Rules()).moving[0, [4, 5]] == approx([0.5015947430, 0.4942327998], abs=1e-9)
    assert not solve(Rules(goal=20)).tabulated.decisions.totals


def test_points_per_turn_and_turns_per_game_match_the_referee():
    rules = Rules(goal=40, variant="two-dice")
    policy, dice, rng = optimal_policy(rules), rolls(rules.roll, seed=3), Random(0)
    seated, banked = [hold_at(12), lambda *position: policy(*position[:3])], []
    for game in range(6000):
        banked += stepped(rules, seated, dice, rng).banked[game % 2 :: 2]
        seated.reverse()
    found = explain_tables(written(hold_at(12), rules)).habits
    assert found == approx((np.mean(banked), len(banked) / 6000), rel=0.02)


@pytest.mark.parametrize("variant", [*BUILT_IN_VARIANTS, pig(100)], ids=lambda v: v.name)
def test_the_referees_dice_are_fair(variant):
    """It holds at once, so each question shows one roll that scored."""
    rules = Rules(goal=150, variant=variant)
    _, _, [asked] = refereed(rules, [lambda *_: 0], written(hold_at(40), rules), 3000)
    totals = [total for _, total, score, *_ in asked if score < 50]
    scoring = {points: p for points, p in outcomes_of(variant).items() if points > 0}
    assert len(totals) > 3000 and set(totals) <= set(scoring)
    for points, chance in scoring.items():
        assert agrees(totals.count(points), len(totals), chance / sum(scoring.values()))


@settings(max_examples=8)
@given(small_rules(), players(), players(), players())
def test_three_players_match_the_slow_solver_in_every_seat(rules, a, b, c):
    roll = Variant("safe", rules.roll.points, rules.roll.lose_turn + rules.roll.lose_all)
    rules, sides = Rules(goal=2 + rules.goal % 4, variant=roll, players=3), [*map(cache, (a, b, c))]
    expected = np.zeros((3, 3))
    for seating in permutations(range(3)):
        chances = slow.table_chances(rules, [sides[side] for side in seating])
        expected[seating, range(3)] += np.divide(chances, 2)
    found = exact_rates_of_three([written(each, rules).turns for each in sides], rules)
    assert found == approx(expected, abs=1e-9)


@settings(max_examples=8)
@given(small_rules(), st.lists(players(), min_size=3, max_size=4), st.integers(0, 23))
def test_the_simulator_and_the_referee_match_the_slow_solver_at_a_table(rules, sides, number):
    seats, sides = len(sides), [*map(cache, sides)]
    rules = replace(rules, goal=2 + rules.goal % (7 - seats), players=seats)
    seatings = all_seatings(seats)[[number % math.factorial(seats)]]
    chances = slow.table_chances(rules, [sides[side] for side in seatings[0]])
    samplers = [written(each, rules).sampler for each in sides]
    [wins] = simulate_seatings(samplers, seatings, rules, 200_000, 1)
    assert all(map(agrees, wins, [200_000] * seats, chances))
    mixed = [Asked(each) if n % 2 else samplers[n] for n, each in enumerate(sides)]
    at_once, in_order = (
        play_block(mixed, rules, games, 7, lambda *_: None, in_order=not n, seatings=seatings)
        for n, games in ((1, 4000), (0, 100))
    )
    wins = (at_once.winners[:, None] == seatings[0]).sum(axis=0)
    assert all(map(agrees, wins, [4000] * seats, chances))
    assert (in_order.scores == at_once.scores[:100]).all()
