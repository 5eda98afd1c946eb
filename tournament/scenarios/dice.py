"""Experiments with dice that are written like 3d4+d8."""

import re
from collections.abc import Sequence
from random import Random

from tournament.reports.output import Output
from tournament.scenarios.dice_statistics import (
    MAX_DICE,
    MAX_SIDES,
    DiceStatistics,
    Die,
    experiment_of,
)
from tournament.scenarios.dice_table import Experiment
from tournament.support.console import log, progress
from tournament.support.errors import UsageError, flag, whole_number
from tournament.support.seeds import derive_seed, seed_or_random

DEFAULT_DICE = ("2d6", "d6+d8", "d3+d4+d5")
MAX_ROLLS = 10**9
MAX_HIGHEST_TOTAL = 50_000
_ROLLS_PER_STEP = 2**20


def roll_dice(
    written: Sequence[str], rolls: int, seed: int | None
) -> tuple[Output, list[Experiment]]:
    sets = [_parse(text) for text in _regrouped(written) or DEFAULT_DICE]
    rolls, seed = whole_number(flag("rolls"), rolls, 1, MAX_ROLLS), seed_or_random(seed)
    log.info("Seed: %s", seed)
    experiments = []
    with progress("Rolling", rolls * len(sets), delay=0.5) as advance:
        for sides in sets:
            statistics, rng = DiceStatistics(len(sides)), Random(derive_seed(seed, *sides))
            for index, count in enumerate(sides):
                statistics.replace_die(index, Die(count, rng=rng))
            for done in range(0, rolls, _ROLLS_PER_STEP):
                statistics.roll_many(step := min(_ROLLS_PER_STEP, rolls - done))
                advance(step)
            experiments.append(experiment_of(statistics))
    data = [experiment.data() for experiment in experiments]
    records = [{"dice": each["dice"], **row} for each in data for row in each["totals"]]
    blocks = [block for experiment in experiments for block in experiment.blocks()]
    return Output(blocks, records, {"seed": seed, "experiments": data}), experiments


def _regrouped(words: Sequence[str]) -> list[str]:
    """The shell splits an unquoted `2d6 + d8` into three words."""
    return (re.sub(r"\s*\+\s*", "+", " ".join(words)).split() or [""]) if words else []


def _parse(text: str) -> list[int]:
    """The sides of each die."""
    sides: list[int] = []
    for term in text.split("+"):
        if not (match := re.fullmatch(r"([0-9]{0,30})[dD]([0-9]{1,30})", term)):
            raise UsageError(f"Cannot read {text!r} as dice. Write them like d20, 2d6 or 3d4+d8.")
        count = whole_number(
            f"{text}: the number of dice", len(sides) + int(match[1] or 1), 0, MAX_DICE
        )
        if count == len(sides):
            raise UsageError(f"{text}: {term} has no dice. The number of dice must be at least 1.")
        sides += [whole_number(f"{text}: a die's sides", int(match[2]), 1, MAX_SIDES)] * (
            count - len(sides)
        )
    if sum(sides) > MAX_HIGHEST_TOTAL:
        raise UsageError(
            f"{text}: its highest total is {sum(sides):,}; the limit is {MAX_HIGHEST_TOTAL:,}."
        )
    return sides
