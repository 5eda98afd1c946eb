"""The race between Alice and Bob."""

import re
from fractions import Fraction
from functools import cache

import pytest
from pytest import approx

TWO_LINES = r"Alice's winning percentage: (\d\d\.\d{3})\nBob's winning percentage: (\d\d\.\d{3})\n"


def test_the_race_prints_exactly_two_lines(cli):
    result = cli("scenario", "race", "--seed", 1)
    alice, bob = map(Fraction, re.fullmatch(TWO_LINES, result.out).groups())
    assert alice + bob == 100
    assert abs(alice - Fraction("36.363")) < 0.2
    assert result.err == "Seed: 1\n"


def test_the_seed_decides_the_races(cli):
    def printed(seed):
        return cli("scenario", "race", "--games", 10_000, "--seed", seed).out

    assert printed(1) == printed(1) != printed(2)


def test_the_exact_race(cli):
    assert cli("scenario", "race", "--exact").out.splitlines() == [
        "Alice's winning percentage: 36.363",
        "Bob's winning percentage: 63.637",
        "Alice's exact chance: 890485435/2448880128",
    ]


@cache
def alice_wins(counts, repeats):
    """Work out her chance by following every roll, from how often each face has appeared."""
    if max(counts) == repeats:
        return Fraction(0)
    if min(counts) > 0:
        return Fraction(1)
    total = 0
    for face in range(len(counts)):
        after = list(counts)
        after[face] += 1
        total += alice_wins(tuple(sorted(after)), repeats)
    return total / len(counts)


@pytest.mark.parametrize(("sides", "repeats"), [(4, 3), (2, 1), (2, 2), (3, 7), (7, 2), (8, 5)])
def test_other_races_match_following_every_roll(cli, sides, repeats):
    truth = alice_wins((0,) * sides, repeats)
    options = ["--sides", sides, "--repeats", repeats, "--games", "200,000", "--seed", 1]
    result = cli("scenario", "race", *options, "--format", "json").json
    assert Fraction(result["fraction"]) == truth
    assert result["exact_alice"] == float(truth)
    assert result["games"] == 200_000
    assert (result["alice"], result["bob"]) == approx((truth, 1 - truth), abs=0.005)


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [
        ("2,5,4,5,3,6,6,5,1", "Alice wins on roll 9: all 6 faces have appeared."),
        ("4,6,3,6,6,1,2,2,6,5", "Bob wins on roll 9: face 6 has appeared 4 times."),
        ("1, 2, 3, 3", "The race is undecided after 4 rolls: Alice still needs 4, 5 and 6"),
    ],
)
def test_one_race_is_replayed(cli, faces, verdict):
    assert cli("scenario", "race", "--faces", faces).prose.startswith(verdict)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--faces 1,7", "'7' cannot be rolled. The faces are 1 to 6"),
        ("--faces 1 --exact", "cannot go with --exact or --plot"),
        ("--sides 101", "from 2 to 100"),
        ("--games 99999999999999", "--games must be"),
    ],
)
def test_bad_input_names_the_cause(refused, arguments, cause):
    assert cause in refused("scenario", "race", *arguments.split())
