"""Who sits with whom at tables of three or more, and for how many games.

A small field plays every table that it can make, and a large one a sample of them, in rounds.
With a baseline, each entrant has one table, at which the baseline takes every other seat.

*Twins* are solvable entrants that play alike. Tables that differ only by twins have the same
result, so they are played once, as one *group*.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tournament.engine.exact_three import can_solve
from tournament.engine.margins import INDEPENDENT, loads_for_memory
from tournament.engine.ndarrays import Integers
from tournament.engine.seatings import all_seatings, rotations
from tournament.engine.simulate import games_per_block
from tournament.entrants.entrant import Live, Verdict
from tournament.options.options import SOLVABLE_GAMES, Options
from tournament.runs.live_games import dependence_of, differ_by_load, live_among
from tournament.runs.schedule import impersonal_order, parts_needed
from tournament.runs.stopping import LUCKY_LOADS, Length, games_to_count, wanted_margin
from tournament.support.seeds import derive_seed

MAX_COMPLETE = 1_000  # A field that makes more tables than this plays a sample of them.
MAX_SOLVED = 500  # Groups, at a goal of up to SOLVED_GOAL. Beyond, as many as take the same time.
SOLVED_GOAL = 100
MIN_ROUNDS = 20  # Enough to tell how much rounds differ.
MAX_SAMPLED = 100_000  # Tables.

# These numbers of games are multiples of any number of seats.
SAMPLED_GAMES = 240
LOAD_GAMES = 240  # Between fresh loads of an entrant that can remember.
LIVE_BLOCK = 1_200  # For one that cannot.


class Group(NamedTuple):
    number: int  # Its row in the run's sums.
    players: list[int]  # By side.
    games: int  # They are shared equally among the seatings.
    block_size: int
    is_live: bool
    is_solved: bool = False
    is_sampled: bool = False

    @property
    def blocks(self) -> int:
        """A group with no games has one block, to be solved in."""
        return max(1, parts_needed(self.games, self.block_size))

    def games_in(self, block: int) -> int:
        return Length(self.block_size, self.games).games_in(block)


@dataclass(frozen=True)
class TablePlan:
    players: list[Verdict]  # The entrants, in impersonal order, and then any baseline.
    entrant_count: int
    seatings: Integers
    tables: Integers  # The player at [table, side].
    groups: list[Group]
    group_of: Integers  # By table.
    dice_of: Integers  # By table. Tables with the same number here have the same seeds.
    is_sample: bool

    @property
    def seats(self) -> int:
        return int(self.tables.shape[1])

    @property
    def rounds(self) -> int:
        """In each round of a sample there are as many tables as entrants."""
        return len(self.tables) // self.entrant_count


def plan_tables(
    entrants: Sequence[Verdict], baseline: Verdict | None, options: Options
) -> TablePlan:
    """Plan every table if there are few enough, or else the first rounds of a sample."""
    players = sorted(entrants, key=impersonal_order)
    count = len(players)
    seats = options.rules.players
    if baseline:
        tables = np.array([[entrant] + [count] * (seats - 1) for entrant in range(count)])
        return _plan_all([*players, baseline], count, tables, rotations(seats), options)
    if math.comb(count, seats) > MAX_COMPLETE:
        return plan_sample(players, MIN_ROUNDS, options)
    tables = np.array(list(combinations(range(count), seats)))
    return _plan_all(players, count, tables, all_seatings(seats), options)


def first_twins(players: Sequence[Verdict]) -> Integers:
    """For each player, find the first that is known to play as it does. A live one has no twin."""
    kinds = [player.key if player.tabulated else number for number, player in enumerate(players)]
    return _first_equal(kinds)


def plan_sample(players: list[Verdict], rounds: int, options: Options) -> TablePlan:
    """Plan so many rounds. A plan with more rounds starts with the same ones."""
    seatings = rotations(options.rules.players)
    tables = np.concatenate([_round(number, len(players), options) for number in range(rounds)])
    games = _rounded_up(options.games or SAMPLED_GAMES, len(seatings))
    groups = []
    for number, sides in enumerate(tables.tolist()):
        live = live_among(players[player] for player in sides)
        block_size = _block_size(live, len(seatings), options)
        groups.append(Group(number, sides, games, block_size, bool(live), is_sampled=True))
    its_own = np.arange(len(tables))
    return TablePlan(
        players=players,
        entrant_count=len(players),
        seatings=seatings,
        tables=tables,
        groups=groups,
        group_of=its_own,
        dice_of=its_own,
        is_sample=True,
    )


def most_rounds(entrant_count: int, options: Options) -> int:
    """Return the most rounds that a sample may grow to, in its attempt to reach the margin."""
    if options.games:
        return MIN_ROUNDS
    # A mean of n tables has a margin of 1.96 * deviation / √n. Allow for an entrant whose win rate
    # has a deviation of 0.16 from table to table. Then n is about 1 / margin² / 10.
    tables_each = 1 / wanted_margin(options) ** 2 / 10
    enough = math.ceil(tables_each / options.rules.players)  # A round gives it one for each seat.
    return max(MIN_ROUNDS, min(enough, MAX_SAMPLED // entrant_count))


def _round(number: int, entrant_count: int, options: Options) -> Integers:
    """Draw the tables of one round of a sample.

    The field stands in a random circle, and a random pattern of seats goes once round it. So
    everyone sits at as many tables as there are seats, and every table is equally likely.
    """
    seed = derive_seed(options.seed, "round", number)
    # Unlike a Generator's shuffles, these numbers are the same in every version of NumPy.
    lots = np.random.SeedSequence(seed).generate_state(2 * entrant_count, np.uint64)
    circle = np.argsort(lots[:entrant_count], kind="stable")
    pattern = np.argsort(lots[entrant_count:], kind="stable")[: options.rules.players]
    places = (np.arange(entrant_count)[:, None] + pattern) % entrant_count
    return np.asarray(circle[places])


def _plan_all(
    players: list[Verdict],
    entrant_count: int,
    tables: Integers,
    seatings: Integers,
    options: Options,
) -> TablePlan:
    """Plan a run that plays each of these tables, with as many as possible solved exactly."""
    with_first_twins = first_twins(players)[tables]
    distinct, group_of = _distinct_rows(with_first_twins)
    dice_of = _tables_sharing_dice(players, tables)
    # An entrant's win rate is a mean over its tables, so each can have a wider margin than that.
    margin = wanted_margin(options) * math.sqrt(_independent_tables(tables, dice_of, entrant_count))
    left_to_solve = _most_solved(options)
    groups = []
    for number, sides in enumerate(distinct.tolist()):
        live = live_among(players[player] for player in sides)
        is_solved = not live and left_to_solve > 0
        if is_solved:
            left_to_solve -= 1
            games = options.solvable_games
        else:
            games = options.games or _games_to_reach(margin, live)
        games = _rounded_up(games, len(seatings))
        block_size = _block_size(live, len(seatings), options)
        if differ_by_load(live):  # It is more loads that narrow the margin, not longer ones.
            per_load = parts_needed(games, LUCKY_LOADS)
            block_size = min(block_size, _rounded_up(per_load, options.rules.players))
        groups.append(Group(number, sides, games, block_size, bool(live), is_solved))
    return TablePlan(
        players=players,
        entrant_count=entrant_count,
        seatings=seatings,
        tables=tables,
        groups=groups,
        group_of=group_of,
        dice_of=dice_of,
        is_sample=False,
    )


def _tables_sharing_dice(players: Sequence[Verdict], tables: Integers) -> Integers:
    """Number the tables, with one number for those that have the same seeds.

    A group's tables all do, and more besides. Seeds are made from keys, which two live entrants
    share if they began alike. Those are no twins, since they may go on differently.
    """
    first_with_its_key = _first_equal([player.key for player in players])
    _, numbers = _distinct_rows(first_with_its_key[tables])
    return numbers


def _most_solved(options: Options) -> int:
    """Say how many groups may be solved. The time for each grows as the cube of the goal."""
    if not can_solve(options.rules):
        return 0
    return int(MAX_SOLVED * min(1, SOLVED_GOAL / options.rules.goal) ** 3)


def _independent_tables(tables: Integers, dice_of: Integers, entrant_count: int) -> float:
    """Say how many independent tables an entrant's are worth, for the entrant with the fewest.

    Tables that share their dice also share their error, so they count as one table with a greater
    weight. Weights w are worth (Σw)² / Σw² equal ones, which is Kish's effective sample size.
    """
    player_and_dice = np.column_stack([tables.ravel(), dice_of.repeat(tables.shape[1])])
    distinct, repeats = np.unique(player_and_dice, axis=0, return_counts=True)
    player = distinct[:, 0]
    worth = np.bincount(player, repeats) ** 2 / np.bincount(player, repeats**2)
    return float(worth[:entrant_count].min())


def _games_to_reach(margin: float, live: Sequence[Live]) -> int:
    """Say how many games a margin takes. At a table wins are counted, so that is known at once."""
    if not live:
        fewest = SOLVABLE_GAMES
    elif any(player.remembers for player in live):
        fewest = loads_for_memory(allowance=margin / 4) * LOAD_GAMES
    else:
        fewest = LOAD_GAMES
    return max(fewest, games_to_count(margin))


def _block_size(live: Sequence[Live], seatings: int, options: Options) -> int:
    if not live:
        return _rounded_up(games_per_block(options.rules), seatings)
    if dependence_of(live) == INDEPENDENT:
        return LIVE_BLOCK
    return LOAD_GAMES


def _first_equal(kinds: Sequence[Hashable]) -> Integers:
    """For each item, find the place of the first that equals it."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(kind, place) for place, kind in enumerate(kinds)])


def _distinct_rows(rows: Integers) -> tuple[Integers, Integers]:
    """Return the distinct rows, and which of them each row is."""
    distinct, which = np.unique(rows, axis=0, return_inverse=True)
    return distinct, which.ravel()


def _rounded_up(number: int, unit: int) -> int:
    return parts_needed(number, unit) * unit
