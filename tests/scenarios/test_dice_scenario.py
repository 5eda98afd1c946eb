"""The dice scenario, and the classes Die and DiceStatistics."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from pytest import approx

from tournament import DiceStatistics, Die


def exact_chances(dice):
    throws = list(product(*(range(1, sides + 1) for sides in dice)))
    return {total: ways / len(throws) for total, ways in Counter(map(sum, throws)).items()}


@pytest.mark.parametrize(
    ("index", "name", "dice", "most_likely"),
    [(0, "2d6", (6, 6), [7]), (1, "d6+d8", (6, 8), [7, 8, 9]), (2, "d3+d4+d5", (3, 4, 5), [7, 8])],
)
def test_the_default_dice(cli, index, name, dice, most_likely):
    experiments = cli("scenario", "dice", "--seed", 1, "--format", "json").json["experiments"]
    assert len(experiments) == 3
    experiment = experiments[index]
    assert (experiment["dice"], experiment["most_likely"]) == (name, most_likely)
    rows = experiment["totals"]
    assert sum(row["count"] for row in rows) == experiment["rolls"] == 100_000
    assert {row["total"]: row["exact"] for row in rows} == exact_chances(dice)
    shares = {row["total"]: row["count"] / 100_000 for row in rows}
    assert shares == approx(exact_chances(dice), abs=0.005)


def test_the_peaks_are_named(cli):
    printed = cli("scenario", "dice", "--seed", 1).out
    assert "Most popular total: 7 (16." in printed
    assert "7, 8 and 9 (tied at 12.50% each)" in printed


def test_dice_may_be_typed_in_several_ways(cli):
    typed = ["d20", "3d4+d8", "2D6 + d8", "2D6", "+", "d8"]
    experiments = cli("scenario", "dice", *typed, "--format", "json").json["experiments"]
    assert [each["dice"] for each in experiments] == ["d20", "3d4+d8", "2d6+d8", "2d6+d8"]


def test_many_totals_are_grouped_to_fit_the_screen(cli):
    lines = cli("scenario", "dice", "100d100", "--rolls", 2000).out.splitlines()
    assert len(lines) < 60
    assert max(map(len, lines)) <= 80
    assert "likely total: 5050" in lines[-1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("0d6", "has no dice"),
        ("d0", "sides must be a whole number from 1"),
        ("2x6", "Cannot read '2x6'"),
        ("d6+", "Cannot read"),
        ("999999999999d6", "to 200"),
        ("200d9999", "the limit is 50,000"),
        ("--rolls 0", "--rolls must be"),
    ],
)
def test_bad_input_names_the_cause(refused, arguments, cause):
    assert cause in refused("scenario", "dice", *arguments.split())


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
    before = dict.fromkeys(range(2, 13), 0) | {total: 1}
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
