"""Live games: their dice, their endings, and their scores with the luck taken out."""

import math
from collections import Counter
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
import pytest
import slow
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from small_games import (
    SIGMAS,
    Live,
    agrees,
    hold_at,
    players,
    small_rules,
    stepped_game,
    tabulated,
)

from tournament import Rules, Variant
from tournament.engine.lanes import NOBODY
from tournament.engine.ndarrays import Floats
from tournament.engine.player import LookupPlayer
from tournament.engine.referee import OPENING, Games, play_block
from tournament.engine.seatings import all_seatings
from tournament.engine.shadows import Scorer, Shadow
from tournament.engine.simulate import simulate_seatings
from tournament.pig.dice import rolls
from tournament.pig.questions import GAME, SCORE, TURN_TOTAL
from tournament.pig.rules import turn_limit
from tournament.pig.variants import BUILT_IN_VARIANTS, pig

pytestmark = pytest.mark.xdist_group("referee")

SEED = 7


class Refereed(NamedTuple):
    games: Games
    scores: Floats  # Under shadows that have nothing to do with the players.
    answers: list  # For each live side.


def any_shadow(rules, seed):
    rng = np.random.default_rng(seed)
    chances = rng.choice([0, 0.3, 1, 1], (3, rules.goal)).astype(np.float32)
    row_at = rng.integers(3, size=(rules.goal, rules.goal), dtype=np.uint32)
    return Shadow(LookupPlayer(row_at, chances), rules)


def refereed(rules, a, b, games, *, b_is_live=False, in_order=False):
    if b_is_live:
        sides = live = [Live(a), Live(b)]
        scorer = Scorer([any_shadow(rules, 0), any_shadow(rules, 1)], None, rules)
    else:
        live, solvable = [Live(a)], tabulated(b, rules)
        sides = [*live, solvable.sampler]
        scorer = Scorer([any_shadow(rules, 0)], solvable.turns, rules)
    gains = np.zeros(games)

    def add_gains(side, rows, answers):
        np.add.at(gains, rows[:, GAME], scorer.gains(side, rows, answers))

    played = play_block(sides, rules, games, SEED, add_gains, in_order=in_order)
    return Refereed(played, scorer.scores(played, gains), [side.answers for side in live])


def ignore(side, rows, answers):
    pass


@given(small_rules(), players(), players(), st.booleans())
def test_live_games_and_their_scores_agree_with_the_slow_solver(rules, a, b, b_is_live):
    result = refereed(rules, a, b, 1200, b_is_live=b_is_live)
    for seat, chance in enumerate(slow.seats(rules, a, b)):
        winners, scores = result.games.winners[seat::2], result.scores[seat::2]
        assert agrees((winners == 0).sum(), 600, chance)
        assert scores.mean() == approx(chance, abs=SIGMAS * scores.std() / math.sqrt(600) + 2 / 600)


@given(small_rules(), players(), players(), st.booleans())
def test_looking_ahead_asks_just_what_interleaving_does(rules, a, b, b_is_live):
    interleaved = refereed(rules, a, b, 40, b_is_live=b_is_live)
    in_order = refereed(rules, a, b, 40, b_is_live=b_is_live, in_order=True)
    np.testing.assert_equal(vars(interleaved.games), vars(in_order.games))
    np.testing.assert_equal(interleaved.scores, in_order.scores)
    by_game = [sorted(answers, key=lambda answer: answer[GAME]) for answers in interleaved.answers]
    assert by_game == in_order.answers


def test_stopped_games_have_no_winner_and_count_half_in_the_scores():
    rules = Rules(goal=10, variant="piglet")
    games, scores, _ = refereed(rules, hold_at(10), hold_at(10), 300)
    assert 0 < games.stopped.sum() < 300
    assert np.array_equal(games.stopped, games.winners == NOBODY)
    assert set(games.turns[games.stopped]) == {turn_limit(rules)}
    assert scores.mean() == approx(0.5, abs=SIGMAS * scores.std() / math.sqrt(300))


def test_a_block_is_cut_short_if_its_first_games_do_not_end():
    rules = Rules(goal=30, variant="piglet")
    assert len(refereed(rules, hold_at(30), hold_at(30), 100).games) == 2 * OPENING


@pytest.mark.parametrize(
    ("ending", "limits", "scores", "winners"),
    [
        ("first", (2, 2), [4, 2], [0]),
        ("first", (1, 2), [2, 4], [1]),
        ("equal-turns", (2, 1), [4, 2], [0]),
        ("equal-turns", (2, 2), [4, 4], [0, 1]),
        ("equal-turns", (4, 9), [4, 5], [1]),
        ("last-turn", (1, 2), [3, 4], [1]),
        ("last-turn", (105, 106), [105, 0], [0]),
        ("last-turn", (106, 105), [0, 105], [1]),
    ],
)
def test_the_referee_and_a_stepped_game_end_alike(ending, limits, scores, winners):
    """Every roll scores 1, so nothing is left to luck, and the ceiling is 105."""
    rules = Rules(goal=4, variant=Variant("sure", {1: 1.0}), ending=ending)
    seated = [hold_at(limit) for limit in limits]

    game = stepped_game(rules, seated, rolls(rules.roll, SEED), Random(0))
    assert (game.scores, game.winners) == (scores, winners)
    games = play_block([Live(player) for player in seated], rules, 1, SEED, ignore, in_order=True)
    assert games.scores.tolist() == [scores]
    assert games.winners.tolist() == (winners if len(winners) == 1 else [NOBODY])
    assert not games.stopped.any()


@pytest.mark.parametrize("variant", [*BUILT_IN_VARIANTS, pig(100)], ids=lambda roll: roll.name)
def test_the_referees_dice_are_fair(variant):
    """It holds at once, so each question shows one roll that scored."""
    rules = Rules(goal=150, variant=variant)
    totals = []

    def note_totals(side, rows, answers):
        totals.extend(rows[rows[:, SCORE] < 50, TURN_TOTAL].tolist())

    timid = LookupPlayer(np.zeros((150, 150), int), np.zeros((1, 150)))
    opponent = tabulated(hold_at(40), rules).sampler
    play_block([timid, opponent], rules, 3000, SEED, note_totals, in_order=False)
    counts = Counter(totals)
    assert len(totals) > 3000
    assert set(counts) <= set(variant.points)
    for points, chance in variant.points.items():
        assert agrees(counts[points], len(totals), chance / sum(variant.points.values()))


@st.composite
def larger_games(draw):
    """Rules for three or four, a player for each side, and one seating of them."""
    sides = draw(st.lists(players(), min_size=3, max_size=4))
    rules = draw(small_rules())
    goals = {3: [2, 3, 4, 5], 4: [2, 3, 4]}[len(sides)]  # The slow solver can manage no more.
    rules = replace(rules, goal=draw(st.sampled_from(goals)), players=len(sides))
    return rules, sides, draw(st.sampled_from(all_seatings(len(sides)).tolist()))


@settings(max_examples=8)
@given(larger_games())
def test_the_simulator_and_the_referee_match_the_slow_solver_with_more_players(game):
    rules, sides, seating = game
    seatings = np.array([seating])
    samplers = [tabulated(side, rules).sampler for side in sides]
    mixed = list(samplers)
    mixed[1::2] = map(Live, sides[1::2])

    [simulated] = simulate_seatings(samplers, seatings, rules, 200_000, seed=1).wins
    interleaved = play_block(mixed, rules, 4000, SEED, ignore, in_order=False, seatings=seatings)
    for seat, chance in enumerate(slow.table_chances(rules, [sides[side] for side in seating])):
        assert agrees(simulated[seat], 200_000, chance)
        assert agrees((interleaved.winners == seating[seat]).sum(), 4000, chance)

    in_order = play_block(mixed, rules, 100, SEED, ignore, in_order=True, seatings=seatings)
    assert np.array_equal(in_order.scores, interleaved.scores[:100])
