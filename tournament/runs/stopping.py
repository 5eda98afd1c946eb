"""How long a live pairing is played, and in blocks of what size.

Whether to play another block depends only on those before it. So nothing else about a run can
change a pairing's result.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tournament.engine.referee import OPENING
from tournament.entrants.entrant import Live
from tournament.options.options import MARGIN, Options
from tournament.runs.live_games import BLOCK, dependence_of, differ_by_load
from tournament.runs.schedule import cut_up, parts_needed
from tournament.runs.sums import live_margins

USUAL_MARGIN = MARGIN / 100  # Margins here are fractions, not points.
# Where loads differ by luck, it is more loads that narrow the margin, not longer ones.
LUCKY_BLOCK = 250
LUCKY_LOADS = 40
BATCH_BLOCKS = 10  # So many are played in one go, if it is known how many are needed.
MAX_BATCHES = 10_000  # Of one pairing in one stage.
ENDLESS_BLOCKS = 4  # If more than these have all ended early, a margin is out of reach.


class Length(NamedTuple):
    """The longest that a pairing can be."""

    block_size: int
    games: int

    @property
    def blocks(self) -> int:
        return parts_needed(self.games, self.block_size)

    def games_in(self, block: int) -> int:
        return min(self.block_size, self.games - block * self.block_size)


class Stopping(NamedTuple):
    """A pairing stops at so many games, or at this margin. With both, whichever comes first."""

    games: int | None
    margin: float | None

    def length(self, live: Sequence[Live]) -> Length:
        if self.games and differ_by_load(live):
            pairs_per_load = parts_needed(self.games, 2 * LUCKY_LOADS)
            return Length(min(BLOCK, 2 * pairs_per_load), self.games)
        if self.games:
            return Length(BLOCK, self.games)
        assert self.margin
        # Even counting wins would reach the margin in as many usual blocks as this.
        blocks = max(LUCKY_LOADS, parts_needed(games_to_count(self.margin), BLOCK))
        block_size = LUCKY_BLOCK if differ_by_load(live) else BLOCK
        return Length(block_size, block_size * blocks)

    def next_blocks(self, live: Sequence[Live], played: int) -> list[range]:
        """List the blocks that can be played next, with a range for each batch."""
        left = range(played, self.length(live).blocks)
        if self.margin:  # Each block may be the last, so batches cannot be played side by side.
            return [left[:LUCKY_LOADS]]
        return cut_up(left[: MAX_BATCHES * BATCH_BLOCKS], BATCH_BLOCKS)

    def is_reached(self, live: Sequence[Live], block: int, sums: np.void) -> bool:
        """Say whether the pairing ends with this block, which has brought it to these sums."""
        if block + 1 >= self.length(live).blocks:
            return True
        if not self.margin:
            return False
        # The referee gives up on a block whose opening games never end.
        is_endless = block >= ENDLESS_BLOCKS and sums["games"] <= (block + 1) * OPENING
        return bool(is_endless or live_margins(sums, dependence_of(live)) <= self.margin)


def stopping_of(options: Options) -> Stopping:
    if options.games:
        return Stopping(options.games, margin=None)
    return Stopping(games=None, margin=wanted_margin(options))


def wanted_margin(options: Options) -> float:
    return options.margin / 100 if options.margin else USUAL_MARGIN


def games_to_count(margin: float) -> int:
    """Say in how many games the share won is sure to come within the margin."""
    return math.ceil(round(1 / margin**2, 6))  # A rounding error must not add a game.
