"""Every part of the engine against slow.py, over house rules, variants and small goals."""

import itertools
import math
from bisect import bisect
from dataclasses import replace
from random import Random
from unittest import mock

import numpy as np
import pytest
import slow
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from small_games import (
    SIGMAS,
    BySeat,
    Live,
    agrees,
    by_turn_total,
    in_seat,
    players,
    small_rules,
    stepped_game,
    tabulated,
)

from tournament import Rules, Variant, optimal_policy
from tournament.analysis.explanation import explain_tables
from tournament.engine.exact import exact_rates
from tournament.engine.lanes import NOBODY
from tournament.engine.optimal import best_response, solve
from tournament.engine.referee import play_block
from tournament.engine.shadows import Scorer, Shadow
from tournament.engine.simulate import simulate_seatings
from tournament.options.options import Options
from tournament.pig.dice import Roll, rolls
from tournament.pig.questions import COLUMNS, GAME, NEW_TURNS, ROLLS, SEAT, TURN_TOTAL
from tournament.pig.rules import ENDINGS
from tournament.pig.variants import outcomes_of
from tournament.scenarios.computer import Computer
from tournament.scenarios.recording import Recorder

NEVER_HOLDS = by_turn_total(lambda total: 1)
ALWAYS_PASSES = by_turn_total(lambda total: 0)


@pytest.fixture(autouse=True, scope="module")
def low_ceiling():
    """Games then come up against it often, and slow.py is not so slow."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tournament.pig.rules.HEADROOM", 2)
        patch.setattr(slow, "HEADROOM", 2)
        yield


@st.composite
def house_rules(draw, players=2, highest_goal=5):
    rules = draw(small_rules())
    return Rules(
        goal=1 + rules.goal % highest_goal,
        # Optimal play is remembered by the rules, so no other test's may be equal to these.
        variant=replace(rules.roll, name="low-ceiling"),
        players=players,
        auto_hold=draw(st.booleans()),
        auto_roll=draw(st.booleans()),
        ending=draw(st.sampled_from(ENDINGS)),
    )


seatless = st.one_of(players(), players(), st.sampled_from([NEVER_HOLDS, ALWAYS_PASSES]))
anybody = st.one_of(seatless, st.builds(BySeat, seatless, seatless))


def slow_seats(rules, a, b):
    first = slow.first_player_chance(rules, in_seat(a, 0), in_seat(b, 1))
    return first, 1 - slow.first_player_chance(rules, in_seat(b, 0), in_seat(a, 1))


@settings(max_examples=60)
@given(house_rules(), anybody, anybody)
def test_the_solver_and_the_simulator(rules, a, b):
    expected = slow_seats(rules, a, b)
    one, other = tabulated(a, rules), tabulated(b, rules)
    assert exact_rates(one.turns, other.turns, rules) == approx(expected, abs=1e-9)

    wins, stopped, tied = one.play_first(other, 2000, seed=1)
    assert agrees(wins + (stopped + tied) / 2, 2000, expected[0])


@settings(max_examples=25)
@given(house_rules(), anybody, anybody, st.booleans(), st.booleans())
def test_the_referee_and_the_scores_with_luck_taken_out(rules, a, b, b_is_live, in_order):
    solvable = tabulated(b, rules)
    sides = [Live(a), Live(b) if b_is_live else solvable.sampler]
    rows = np.zeros((rules.goal, COLUMNS), np.int32)
    rows[:, TURN_TOTAL] = range(rules.goal)
    unlike_them = Shadow.learnt(rows, np.linspace(0.8, 0.3, rules.goal), rules)
    scorer = Scorer([unlike_them] * 2, None if b_is_live else solvable.turns, rules)
    gains = np.zeros(600)

    def add_gains(side, rows, answers):
        np.add.at(gains, rows[:, GAME], scorer.gains(side, rows, answers))

    games = play_block(sides, rules, 600, 7, add_gains, in_order=in_order)
    won = (games.winners == 0) + (games.tied | games.stopped) / 2
    all_scores = scorer.scores(games, gains)
    for seat, chance in enumerate(slow_seats(rules, a, b)):
        scores, count = all_scores[seat::2], len(games) // 2
        assert agrees(won[seat::2].sum(), count, chance)
        margin = SIGMAS * scores.std() / math.sqrt(count) + 4 / count
        assert scores.mean() == approx(chance, abs=margin)


@settings(max_examples=15)
@given(house_rules(), players(), players())
def test_stepped_games(rules, a, b):
    dice, rng = rolls(rules.roll, seed=1), Random(0)
    games = [stepped_game(rules, [a, b], dice, rng) for _ in range(60)]
    won = sum(1 / len(game.winners) for game in games if 0 in game.winners)
    stopped = sum(game.is_stopped for game in games)
    assert agrees(won + stopped / 2, 60, slow.first_player_chance(rules, a, b))


class Questioned:
    """Answers the first question of a batch with no luck, and notes all that it was told."""

    reads_scripts = False

    def __init__(self, player, questions):
        self.player, self.questions = player, questions

    def ask(self, positions):
        row = positions.rows[0].tolist()
        told = [*row[TURN_TOTAL : NEW_TURNS + 1], row[SEAT], positions.new_turns.tolist()]
        self.questions.append([*told, positions.opponent_scores[0].tolist()])
        chance = self.player(*row[TURN_TOTAL : ROLLS + 1])
        return np.array([float(chance > 0.5)])


def referees_dice(rules, seed):
    """The rolls of a block's first game, by SplitMix64."""
    chances = outcomes_of(rules.roll)
    cutoffs = list(itertools.accumulate(chances.values()))[:-1]
    for number in itertools.count():
        bits = (seed // 2 + number * 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield Roll(list(chances)[bisect(cutoffs, (bits ^ bits >> 31) / 2**64)], ("?",))


@settings(max_examples=60, phases=["generate"])
@given(st.data(), st.integers(2, 4), st.integers(0, 2**32))
def test_a_game_to_watch_is_the_referees_game(data, seats, seed):
    """With the same dice, the two ask the same questions and end alike."""
    rules = data.draw(house_rules(seats, highest_goal=9))
    seated = [data.draw(seatless) for _ in range(seats)]
    by_referee, by_recorder = [], []
    sides = [Questioned(player, by_referee) for player in seated]
    games = play_block(sides, rules, 1, seed, lambda *heard: None, in_order=True)

    dice = referees_dice(rules, seed)
    with mock.patch("tournament.scenarios.recording.rolls", return_value=dice):
        recorder = Recorder(Options(rules=rules))
    computers = [Computer(None, Questioned(player, by_recorder), seed) for player in seated]
    game = recorder.game
    while not (game.is_over or game.is_stopped):
        if not rules.auto_roll:
            next(dice)  # The referee spends this one on the coin for the turn's first answer.
        recorder.play_turn(computers[game.mover])

    assert by_recorder == by_referee
    assert (game.scores, len(game.banked)) == (games.scores[0].tolist(), games.turns[0])
    assert game.is_stopped == games.stopped[0]
    assert games.winners[0] == (game.winners[0] if len(game.winners) == 1 else NOBODY)


@given(house_rules())
def test_optimal_play(rules):
    expected = approx(slow.first_player_chance(rules, None, None), abs=1e-9)
    assert solve(rules).first == expected

    should_roll = optimal_policy(rules)
    first, second = (
        lambda *position, seat=seat: should_roll(*position[:3], seat=seat) for seat in (0, 1)
    )
    assert slow.first_player_chance(rules, first, second) == expected


@settings(max_examples=30)
@given(house_rules(), anybody)
def test_the_best_response(rules, player):
    expected = approx(slow_seats(rules, None, player), abs=1e-9)
    opponent = tabulated(player, rules)
    response = best_response(opponent.decisions, rules)
    assert (response.first, response.second) == expected
    assert exact_rates(response.tabulated.turns, opponent.turns, rules) == expected


@given(house_rules(), anybody)
def test_mistakes_add_up_to_the_shortfall(rules, player):
    explanation = explain_tables(tabulated(player, rules))
    cost = sum(mistake.cost for mistake in explanation.mistakes)
    if rules.auto_roll or not rules.roll.lose_all:
        assert cost == approx(0.5 - explanation.win_rate, abs=1e-11)
    else:  # A pass keeps the banked score safe, and may do better than optimal play's roll.
        assert cost >= 0.5 - explanation.win_rate - 1e-11


@settings(max_examples=15)
@given(house_rules(players=3, highest_goal=3), players(), players(), seatless)
def test_three_players(rules, a, b, c):
    samplers = [tabulated(side, rules).sampler for side in (a, b, c)]
    seatings = np.array([[0, 1, 2]])
    simulated = simulate_seatings(samplers, seatings, rules, 20_000, seed=1)
    stopped = 20_000 - simulated.wins.sum() - simulated.tied.sum()
    mixed = [samplers[0], Live(b), samplers[2]]
    games = play_block(
        mixed, rules, 1000, 7, lambda *heard: None, in_order=False, seatings=seatings
    )
    shares = np.array([slow.shares_of(scores) for scores in games.scores.tolist()])
    shares[games.stopped] = 1 / 3

    for seat, chance in enumerate(slow.table_chances(rules, [a, b, c])):
        won = simulated.wins[0, seat] + simulated.tie_shares[0, seat] + stopped / 3
        assert agrees(won, 20_000, chance)
        assert agrees(shares[:, seat].sum(), len(games), chance)


def test_a_game_that_wipes_go_on_in_for_ever_is_shared_out():
    """A banks but never wins. B passes for good on 2, and can win only by jumping over that."""
    roll = Variant("low-ceiling", {1: 0.3, 2: 0.3}, lose_turn=0.2, lose_all=0.2)
    rules = Rules(goal=4, variant=roll, auto_hold=False, auto_roll=False)

    def a(total, score, opponent_score, rolls):
        return total == 0 or score + total >= 4

    def b(total, score, opponent_score, rolls):
        return total == 0 and score != 2

    a.arguments = b.arguments = ["score"]
    rates = exact_rates(tabulated(a, rules).turns, tabulated(b, rules).turns, rules)
    assert rates == approx(slow.seats(rules, a, b), abs=1e-9)
    assert 0.3 < rates[0] < 0.5


@given(house_rules(), seatless)
def test_asking_for_the_seat_changes_no_digest_unless_it_changes_a_choice(rules, player):
    plain = tabulated(player, rules).decisions.digest
    assert tabulated(BySeat(player, player), rules).decisions.digest == plain
