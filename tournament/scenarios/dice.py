"""The dice scenario: reading dice that are written like 3d4+d8, and rolling them."""

import re
from collections.abc import Sequence
from random import Random

from tournament.reports.output import Block, Output
from tournament.scenarios.dice_experiment import Experiment
from tournament.scenarios.dice_statistics import (
    MAX_DICE,
    MAX_SIDES,
    DiceStatistics,
    Die,
    experiment_of,
)
from tournament.support.console import Advance, log, progress
from tournament.support.errors import UsageError, flag, whole_number
from tournament.support.seeds import derive_seed

DEFAULT_DICE = ("2d6", "d6+d8", "d3+d4+d5")
MAX_ROLLS = 10**9
MAX_HIGHEST_TOTAL = 50_000

_ROLLS_PER_STEP = 2**20  # Of the progress bar.
_TERM = re.compile(r"(?P<count>[0-9]{0,30})[dD](?P<sides>[0-9]{1,30})")

SetOfDice = list[int]  # The sides of each die.


def parse_dice(words: Sequence[str]) -> list[SetOfDice]:
    """Read the sets of dice that were typed, or give the default ones if none were."""
    # The shell splits an unquoted `2d6 + d8` into three words.
    line = re.sub(r"\s*\+\s*", "+", " ".join(words or DEFAULT_DICE))
    if not line.strip():
        raise _unreadable("")
    return [_parse_set(text) for text in line.split()]


def _parse_set(text: str) -> SetOfDice:
    dice: SetOfDice = []
    for term in text.split("+"):
        match = _TERM.fullmatch(term)
        if not match:
            raise _unreadable(text)
        count = int(match["count"] or 1)
        whole_number(f"{text}: the number of dice", len(dice) + count, 0, MAX_DICE)
        if count == 0:
            raise UsageError(f"{text}: {term} has no dice. The number of dice must be at least 1.")
        sides = whole_number(f"{text}: a die's sides", int(match["sides"]), 1, MAX_SIDES)
        dice += [sides] * count
    if sum(dice) > MAX_HIGHEST_TOTAL:
        raise UsageError(
            f"{text}: its highest total is {sum(dice):,}; the limit is {MAX_HIGHEST_TOTAL:,}."
        )
    return dice


def _unreadable(text: str) -> UsageError:
    return UsageError(f"Cannot read {text!r} as dice. Write them like d20, 2d6 or 3d4+d8.")


def roll_dice(sets_of_dice: Sequence[SetOfDice], rolls: int, seed: int) -> list[Experiment]:
    """Roll each set of dice this many times."""
    rolls = whole_number(flag("rolls"), rolls, 1, MAX_ROLLS)
    log.info("Seed: %s", seed)
    with progress("Rolling", rolls * len(sets_of_dice), delay=0.5) as advance:
        return [_roll_set(dice, rolls, seed, advance) for dice in sets_of_dice]


def _roll_set(dice: SetOfDice, rolls: int, seed: int, advance: Advance) -> Experiment:
    rng = Random(derive_seed(seed, *dice))
    statistics = DiceStatistics(len(dice))
    for index, sides in enumerate(dice):
        statistics.replace_die(index, Die(sides, rng=rng))
    for done in range(0, rolls, _ROLLS_PER_STEP):
        step = min(_ROLLS_PER_STEP, rolls - done)
        statistics.roll_many(step)
        advance(step)
    return experiment_of(statistics)


def dice_output(experiments: Sequence[Experiment], seed: int) -> Output:
    """Put the experiments together, to be printed in any format."""
    blocks: list[Block] = []
    records = []
    for experiment in experiments:
        blocks += experiment.blocks()
        records += [{"dice": experiment.dice, **record} for record in experiment.records()]
    data = {"seed": seed, "experiments": [experiment.data() for experiment in experiments]}
    return Output(blocks, records, data)
