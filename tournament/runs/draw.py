"""Who sits with whom at tables of three or more, and for how many games."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from tournament.engine.exact_three import can_solve
from tournament.engine.margins import INDEPENDENT, SHARE_LUCK
from tournament.engine.ndarrays import Integers
from tournament.engine.seatings import all_seatings, rotations
from tournament.engine.simulate import games_per_block
from tournament.entrants.entrant import Verdict
from tournament.options.options import MARGIN, SOLVABLE_GAMES, Options
from tournament.runs.live import LUCKY_LOADS, dependence_of
from tournament.runs.schedule import impersonal_order
from tournament.support.seeds import derive_seed

MAX_COMPLETE = 1_000  # A field that makes more tables than this plays a sample of them.
MAX_SOLVED = 500  # Tables at a goal of 100 or less. Beyond, as many as take the same time.
MIN_ROUNDS = 20  # Enough to tell how much rounds differ.
MAX_SAMPLED = 100_000
# The games at a sampled table, and between fresh loads of an entrant that can remember.
# Both sizes are multiples of any number of seats.
LOAD, LIVE_BLOCK = 240, 1_200


class Draw:
    """A *sitting* is a table as it is played: one stands for all that differ only by twins."""

    def __init__(
        self, entrants: Sequence[Verdict], baseline: Verdict | None, options: Options
    ) -> None:
        self.options, self.ranked, self.seats = options, len(entrants), options.rules.players
        self.margin = (options.margin or MARGIN) / 100
        self.players = [*sorted(entrants, key=impersonal_order), *filter(None, [baseline])]
        # For each player, the first that is known to play as it does; and the first with its key.
        self.twin = _firsts([e.key if e.tabulated else n for n, e in enumerate(self.players)])
        self._lookalike = _firsts([each.key for each in self.players])
        self.is_sample = not baseline and math.comb(self.ranked, self.seats) > MAX_COMPLETE
        self.seatings = (rotations if baseline or self.is_sample else all_seatings)(self.seats)
        if self.is_sample:
            self.sample(MIN_ROUNDS)
        elif baseline:
            self._enter([[n, *[self.ranked] * (self.seats - 1)] for n in range(self.ranked)])
        else:
            self._enter(list(combinations(range(self.ranked), self.seats)))

    def sample(self, rounds: int) -> None:
        """Each round has a table for each entrant. Earlier rounds stay as they were."""
        self.tables = self.sittings = np.concatenate([self._round(n) for n in range(rounds)])
        self.sitting_of: Integers = np.arange(len(self.tables))
        self.dice_of: Integers = self.sitting_of
        self.is_solved = np.zeros(len(self.tables), bool)
        self._plan([self._sized(sides, self.options.games or LOAD) for sides in self._sides()])

    @property
    def most_rounds(self) -> int:
        """By then the margin is reached, unless one entrant's tables differ by 16 points or so."""
        enough = math.ceil(1 / self.margin**2 / 10 / self.seats)
        wanted = 0 if self.options.games else min(enough, MAX_SAMPLED // self.ranked)
        return max(MIN_ROUNDS, wanted)

    def _round(self, number: int) -> Integers:
        """The field stands in a random circle, and a random pattern of seats goes once round it.

        So everyone sits at as many tables as there are seats, and any table is as likely as any.
        """
        size, seed = self.ranked, derive_seed(self.options.seed, "round", number)
        # Unlike a Generator's shuffles, these numbers are the same in every version of NumPy.
        lots = np.random.SeedSequence(seed).generate_state(2 * size, np.uint64)
        circle, pattern = np.argsort(lots.reshape(2, size), kind="stable")
        return np.asarray(circle[(np.arange(size)[:, None] + pattern[: self.seats]) % size])

    def _enter(self, tables: Sequence[Sequence[int]]) -> None:
        self.tables, rules = np.array(tables), self.options.rules
        self.sittings, self.sitting_of = _distinct(self.twin[self.tables])
        self.dice_of = _distinct(self._lookalike[self.tables])[1]  # Equal where the seeds are.
        is_solvable = np.array([bool(each.tabulated) for each in self.players])[self.sittings]
        could_be = is_solvable.all(axis=1) & can_solve(rules)
        budget = MAX_SOLVED * min(1, 100 / rules.goal) ** 3
        self.is_solved = could_be & (could_be.cumsum() <= budget)
        margin = self.margin * math.sqrt(self._independent_tables())
        self._plan(
            [
                self._sized(sides, self._games_at(sides, bool(is_solved), margin))
                for sides, is_solved in zip(self._sides(), self.is_solved, strict=True)
            ]
        )

    def _independent_tables(self) -> float:
        """How many the least fortunate entrant's tables are worth, as some share their dice."""
        seated = np.column_stack([self.tables.ravel(), self.dice_of.repeat(self.seats)])
        kinds, counts = np.unique(seated, axis=0, return_counts=True)
        worth = np.bincount(kinds[:, 0], counts) ** 2 / np.bincount(kinds[:, 0], counts**2)
        return float(worth[: self.ranked].min())

    def _games_at(self, sides: list[Verdict], is_solved: bool, margin: float) -> int:
        """Wins are counted, so it is known beforehand how many games reach a `margin`."""
        if is_solved:
            return self.options.solvable_games
        if self.options.games:
            return self.options.games
        games, live = math.ceil(round(1 / margin**2, 6)), [e.live for e in sides if e.live]
        if not live:
            return max(games, SOLVABLE_GAMES)
        # Loads must be compared, and be so many that one of another kind is unlikely.
        loads = math.ceil(math.log2(4 / margin)) if any(e.remembers for e in live) else 1
        return max(games, LOAD * loads)

    def _sized(self, sides: list[Verdict], games: int) -> tuple[int, int]:
        """Its games, which are shared equally among the seatings, and those in one block."""
        seatings, live = len(self.seatings), [each.live for each in sides if each.live]
        games = _rounded_up(games, seatings)
        if not live:
            return games, _rounded_up(games_per_block(self.options.rules), seatings)
        if dependence_of(live) == INDEPENDENT:
            return games, LIVE_BLOCK
        is_lucky = dependence_of(live) == SHARE_LUCK and not any(each.remembers for each in live)
        if is_lucky and not self.is_sample:  # It is more loads that narrow the margin.
            return games, min(LOAD, _rounded_up(math.ceil(games / LUCKY_LOADS), self.seats))
        return games, LOAD

    def _sides(self) -> list[list[Verdict]]:
        return [[self.players[n] for n in sitting] for sitting in self.sittings.tolist()]

    def _plan(self, sized: list[tuple[int, int]]) -> None:
        self.games, self.sizes = np.array(sized, np.int64).T
        self.blocks = (-(-self.games // self.sizes)).clip(1)


def _firsts(kinds: Sequence[object]) -> Integers:
    first: dict[object, int] = {}
    return np.array([first.setdefault(kind, n) for n, kind in enumerate(kinds)])


def _distinct(rows: Integers) -> tuple[Integers, Integers]:
    distinct, where = np.unique(rows, axis=0, return_inverse=True)
    return distinct, where.ravel()


def _rounded_up(number: int, unit: int) -> int:
    return -(-number // unit) * unit
