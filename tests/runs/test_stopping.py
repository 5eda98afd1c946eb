"""How long a live pairing is played."""

import numpy as np
import pytest
from playing import FORGETFUL, LUCKY, REMEMBERING

from tournament import Rules
from tournament.engine.referee import OPENING
from tournament.options.options import Options
from tournament.runs.stopping import Length, Stopping, games_to_count, stopping_of
from tournament.runs.sums import PAIRING_SUMS

USUAL = Stopping(games=None, margin=0.005)


def sums_of(blocks, spread, pairs_per_block=500):
    """The sums of blocks that are all alike, whose pairs of games score 0.5 ± spread."""
    pairs = blocks * pairs_per_block
    sums = np.zeros(1, PAIRING_SUMS)
    sums["blocks"] = blocks
    sums["games"] = pairs
    sums["scores"] = pairs / 2
    sums["squares"] = pairs * (0.25 + spread**2)
    sums["load_squares"] = pairs / 4
    return sums[0]


@pytest.mark.parametrize(
    ("chosen", "stopping"),
    [({}, USUAL), ({"margin": 2}, Stopping(None, 0.02)), ({"games": 60}, Stopping(60, None))],
)
def test_it_goes_by_the_games_or_else_by_a_margin(chosen, stopping):
    assert stopping_of(Options(rules=Rules(), **chosen)) == stopping


@pytest.mark.parametrize(("margin", "games"), [(0.005, 40_000), (0.1, 100), (0.03, 1112)])
def test_the_games_in_which_counting_wins_reaches_a_margin(margin, games):
    assert games_to_count(margin) == games


@pytest.mark.parametrize(
    ("stopping", "sides", "length"),
    [
        (Stopping(2500, None), [FORGETFUL], Length(1000, 2500)),
        (USUAL, [FORGETFUL], Length(1000, 40_000)),
        (Stopping(None, 0.001), [FORGETFUL], Length(1000, 1_000_000)),
        # Luck that lasts a load needs many loads, unless the other side needs long ones to learn.
        (Stopping(2000, None), [LUCKY], Length(50, 2000)),
        (USUAL, [LUCKY], Length(250, 10_000)),
        (Stopping(2000, None), [LUCKY, REMEMBERING], Length(1000, 2000)),
    ],
)
def test_the_longest_that_a_pairing_can_be(stopping, sides, length):
    assert stopping.length(sides) == length


def test_the_last_block_has_the_games_that_are_left():
    length = Length(block_size=1000, games=2500)
    assert [length.games_in(block) for block in range(length.blocks)] == [1000, 1000, 500]


@pytest.mark.parametrize(
    ("stopping", "played", "batches"),
    [
        (Stopping(25_000, None), 0, [range(10), range(10, 20), range(20, 25)]),
        (Stopping(25_000, None), 20, [range(20, 25)]),
        (Stopping(None, 0.001), 40, [range(40, 80)]),
    ],
)
def test_batches_go_side_by_side_only_if_all_are_sure_to_be_needed(stopping, played, batches):
    assert stopping.next_blocks([FORGETFUL], played) == batches


@pytest.mark.parametrize(
    ("stopping", "side", "spread", "blocks"),
    [
        (Stopping(2500, None), FORGETFUL, 0.0, 3),
        (USUAL, FORGETFUL, 0.0, 1),
        (USUAL, FORGETFUL, 0.2, 13),  # (1.96 × 0.2 / 0.005)² is 6,147 pairs.
        (USUAL, FORGETFUL, 0.5, 40),  # It never gets there.
        (Stopping(None, 0.05), REMEMBERING, 0.0, 5),  # All loads may have gone the same way.
        (Stopping(None, 0.049), LUCKY, 0.0, 31),  # One load in 30 may be of a kind not seen yet.
    ],
)
def test_the_block_with_which_a_pairing_ends(stopping, side, spread, blocks):
    is_reached = [stopping.is_reached([side], n, sums_of(n + 1, spread)) for n in range(blocks)]
    assert is_reached == [False] * (blocks - 1) + [True]


def test_a_pairing_whose_games_never_end_is_given_up():
    sums = [sums_of(n + 1, spread=0.5, pairs_per_block=OPENING // 2) for n in range(5)]
    is_reached = [USUAL.is_reached([FORGETFUL], n, sums[n]) for n in range(5)]
    assert is_reached == [False, False, False, False, True]
