import random
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from pytest import approx

from tournament import DiceStatistics, Die


def test_the_race_prints_exactly_two_lines(cli):
    result = cli("scenario", "race", "--seed", 1)
    pattern = (
        r"Alice's winning percentage: (\d\d\.\d{3})\nBob's winning percentage: (\d\d\.\d{3})\n"
    )
    alice, bob = map(Fraction, re.fullmatch(pattern, result.out).groups())
    assert alice + bob == 100 and abs(alice - Fraction("36.363")) < 0.2
    assert result.err == "Seed: 1\n"
    assert (
        cli("scenario", "race", "--seed", 1).out
        == result.out
        != cli("scenario", "race", "--seed", 2).out
    )


def test_the_exact_race(cli):
    assert cli("scenario", "race", "--exact").out.splitlines() == [
        "Alice's winning percentage: 36.363",
        "Bob's winning percentage: 63.637",
        "Alice's exact chance: 890485435/2448880128",
    ]


@pytest.mark.parametrize(("sides", "repeats"), [(4, 3), (2, 1), (2, 2), (3, 7), (7, 2), (8, 5)])
def test_other_races_match_following_every_roll(cli, sides, repeats):
    @cache
    def alice(counts):
        if counts[-1] == repeats or counts[0] > 0:
            return Fraction(counts[-1] < repeats)
        after = (
            sorted(n + (face == rolled) for face, n in enumerate(counts)) for rolled in range(sides)
        )
        return sum(alice(tuple(each)) for each in after) / sides

    truth = alice((0,) * sides)
    options = ["--sides", sides, "--repeats", repeats, "--games", "200,000", "--seed", 1]
    found = cli("scenario", "race", *options, "--format", "json").json
    assert Fraction(found["fraction"]) == truth and found["exact_alice"] == float(truth)
    assert (found["games"], found["alice"], found["bob"]) == approx(
        (200_000, truth, 1 - truth), abs=0.005
    )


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


def test_the_default_dice(cli):
    experiments = cli("scenario", "dice", "--seed", 1, "--format", "json").json["experiments"]
    assert [(each["dice"], each["rolls"], each["most_likely"]) for each in experiments] == [
        ("2d6", 100_000, [7]),
        ("d6+d8", 100_000, [7, 8, 9]),
        ("d3+d4+d5", 100_000, [7, 8]),
    ]
    for each, dice in zip(experiments, [(6, 6), (6, 8), (3, 4, 5)], strict=True):
        throws = [sum(faces) for faces in product(*(range(1, sides + 1) for sides in dice))]
        assert {row["total"]: row["exact"] for row in each["totals"]} == {
            total: ways / len(throws) for total, ways in Counter(throws).items()
        }
        assert sum(row["count"] for row in each["totals"]) == 100_000
        assert all(
            row["count"] / 100_000 == approx(row["exact"], abs=0.005) for row in each["totals"]
        )
    printed = cli("scenario", "dice", "--seed", 1).out
    assert "7, 8 and 9 (tied at 12.50% each)" in printed and "Most popular total: 7 (16." in printed


def test_other_dice(cli):
    found = cli(
        "scenario", "dice", "d20", "3d4+d8", "2D6 + d8", "2D6", "+", "d8", "--format", "json"
    ).json
    assert [each["dice"] for each in found["experiments"]] == ["d20", "3d4+d8", "2d6+d8", "2d6+d8"]
    lines = cli("scenario", "dice", "100d100", "--rolls", 2000).out.splitlines()
    assert len(lines) < 60 and max(map(len, lines)) <= 80 and "likely total: 5050" in lines[-1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dice 0d6", "has no dice"),
        ("dice d0", "sides must be a whole number from 1"),
        ("dice 2x6", "Cannot read '2x6'"),
        ("dice d6+", "Cannot read"),
        ("dice 999999999999d6", "to 200"),
        ("dice 200d9999", "the limit is 50,000"),
        ("dice --rolls 0", "--rolls must be"),
        ("race --faces 1,7", "'7' cannot be rolled. The faces are 1 to 6"),
        ("race --sides 101", "from 2 to 100"),
        ("race --games 99999999999999", "--games must be"),
        ("pig --faces 3,0", "'0' cannot be rolled. The faces are 1 to 6"),
        ("pig --variant piglet --faces 1", "heads and tails"),
        ("pig --vs optimul", "Did you mean 'optimal'?"),
    ],
)
def test_bad_input_names_the_cause(refused, arguments, cause):
    assert cause in refused("scenario", *arguments.split())


class Loaded(Die):
    def roll(self):
        return self.sides


@pytest.mark.parametrize("generator", [random.Random, np.random.default_rng, np.random.RandomState])
def test_a_die_follows_its_generator(generator):
    first, second = Die(8, rng=generator(1)), Die(8, rng=generator(1))
    faces = [first.roll() for _ in range(200)]
    assert faces == [second.roll() for _ in range(200)] and set(faces) == set(range(1, 9))


def test_replacing_a_die_resets_the_totals_and_their_range():
    statistics, d8 = DiceStatistics(), Die(8)
    total = statistics.roll_once()
    before = {each: int(each == total) for each in range(2, 13)}
    for index in (-1, 2):
        with pytest.raises(IndexError):
            statistics.replace_die(index, d8)
    assert statistics.totals == before
    assert statistics.replace_die(1, d8) is None
    assert statistics.totals == dict.fromkeys(range(2, 15), 0)
    assert statistics.replace_die(1, Die(4)) is d8 and max(statistics.totals) == 10


def test_each_die_rolls_through_its_own_method(capsys):
    statistics = DiceStatistics(2)
    statistics.replace_die(0, Loaded(5))
    statistics.replace_die(1, Die(1))
    assert statistics.roll_once() == 6
    statistics.roll_many(99)
    assert statistics.totals[6] == 100
    statistics.print_statistics()
    printed = capsys.readouterr().out
    assert "Most popular total: 6 (100.00%)" in printed and "If fair" in printed
    statistics.reset()
    assert not any(statistics.totals.values())


def test_ten_million_rolls():
    random.seed(1)
    statistics = DiceStatistics()
    statistics.roll_many(10_000_000)
    assert sum(statistics.totals.values()) == 10_000_000
    assert statistics.totals[7] / 10_000_000 == approx(1 / 6, abs=0.0005)
